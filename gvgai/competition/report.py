"""`report.html`: one file, which fetches nothing."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path

import jinja2
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from gvgai.competition import ranking, tables
from gvgai.competition.rules import Rules
from gvgai.competition.standings import Results
from gvgai.competition.store import Store
from gvgai.errors import printable
from gvgai.render.clip import to_clip

FILE_NAME = "report.html"
REPLAY_TICKS = 20_000
REPLAY_BYTES = 8 * 2**20


def write(results: Results, store: Store, out: Path) -> None:
    folder = files(__package__) / "page"
    template, style, script = (
        (folder / f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        printable=printable,
        headline=tables.headline,
        percent=lambda share: f"{share:.0%}",
        along=lambda share: f"{min(share, 1):.1%}",
        time=lambda ms: f"{results.in_unit(ms):,.{0 if results.clocks.advances else 2}f}",
        figure=lambda number: f"{number:,.0f}" if abs(number) >= 99.5 else f"{round(number, 2) + 0:.3g}",
    )
    page = environment.from_string(template).stream(
        results=results,
        rules=describe(results.rules),
        what_decides=what_decides(results),
        ranking=ranking,
        clips=_clips(results, store),
        style=Markup(style),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with tables.replacing(out / FILE_NAME) as file:
        file.writelines(page)


def describe(rules: Rules) -> str:
    clocks, length = rules.clocks, f"An episode lasts at most {rules.max_ticks:,} ticks."
    length += "" if rules.forward_model else " There is no forward model."
    if clocks.advances:
        return f"Budget: {clocks}, as counted by the entrants themselves in good faith. {length}"
    return f"Clocks (CPU time): {clocks}; disqualified over {clocks.disqualify_ms - 1:g} ms. {length}"


def what_decides(results: Results) -> str:
    if not results.event["is_final"]:
        return "These standings are provisional: the deciding phase is not among them."
    return f"The {results.phases[-1].name} phase alone decides the result." if len(results.phases) > 1 else ""


def _clips(results: Results, store: Store) -> dict[int, Markup]:
    """Each controller's best episode of each public game, from the top places down while there is room."""
    by_game = [
        [standing.games[game] for standing in phase.leaders(game)]
        for phase in results.phases
        if not phase.secret
        for game in phase.games
    ]
    clips: dict[int, Markup] = {}
    ticks = size = 0
    for tier in zip(*by_game, strict=True):
        for best in (one.best for one in tier):
            if size > REPLAY_BYTES:
                return clips
            if best and 0 < best.ticks <= REPLAY_TICKS and best.episode not in clips:
                replay = store.replay(best.episode)
                players = [
                    {"name": printable(name), "outcome": player.outcome.name}
                    for name, player in zip(replay.controllers, replay.result.players, strict=True)
                ]
                clip = to_clip(replay.states()) | {"game": best.game, "level": best.level, "players": players}
                clips[best.episode] = htmlsafe_json_dumps(clip, separators=(",", ":"))
                ticks, size = ticks + best.ticks, size + len(clips[best.episode])
        if ticks > REPLAY_TICKS:
            break
    return clips
