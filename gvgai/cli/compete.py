"""`gvgai compete`, `gvgai results` and `gvgai check-entry`"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gvgai.errors import UserError, printable

if TYPE_CHECKING:
    from gvgai.competition.standings import Results
    from gvgai.competition.store import Store

Trusted = Annotated[
    bool, typer.Option("--trusted", help="Run entries unconfined: they can then do all that you can.")
]


def compete(
    file: Annotated[
        str, typer.Argument(metavar="[FILE]", help="A YAML file, or a bundled competition's name.")
    ] = "quick",
    out: Annotated[
        Path | None, typer.Option(help="The folder for results.", show_default="results/<name>")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, max=1024, help="Episodes at once.", show_default="every core"),
    ] = None,
    phases: Annotated[
        list[str] | None, typer.Option("--phase", help="Play and publish only this phase. Repeatable.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(help="Play on the Dask cluster at this address.")] = None,
    trusted: Trusted = False,
    retry_loading: Annotated[
        bool, typer.Option("--retry-loading", help="Play again the entries that did not load last time.")
    ] = False,
) -> None:
    """Rank controllers in a competition. Run it again to resume, or to play what has changed."""
    from gvgai.competition import organiser

    try:
        results = organiser.compete(
            file,
            out,
            jobs=jobs,
            phases=phases or (),
            scheduler=scheduler,
            trusted=trusted,
            retry_loading=retry_loading,
        )
    except KeyboardInterrupt:
        print("Stopped. Finished episodes are kept; the same command resumes.", file=sys.stderr)
        raise typer.Exit(130) from None
    _show(results)


def results(
    folder: Annotated[Path, typer.Argument(help="The folder of a competition's results.")],
    episode: Annotated[
        int | None,
        typer.Option(min=1, help="Show one episode, by its number in episodes.csv, and verify it."),
    ] = None,
    save: Annotated[Path | None, typer.Option(help="Write that episode as a replay file.")] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Replay every episode against its result.")
    ] = False,
    publish: Annotated[bool, typer.Option("--publish", help="Write the report and CSV files anew.")] = False,
) -> None:
    """Look into the record of a competition."""
    from gvgai.competition import organiser
    from gvgai.competition.standings import Results
    from gvgai.competition.store import Store

    if save and not episode:
        raise UserError("--save needs --episode, with a number from episodes.csv.")
    with Store(folder) as store:
        if episode:
            _show_episode(store, episode, save)
        elif verify:
            numbers = sorted(set(range(1, store.scheduled() + 1)) - store.unplayed())
            for number in numbers:
                store.replay(number).verify()
            print(f"All {len(numbers):,} episodes replay exactly.")
        else:
            _show(organiser.publish(store, store.path.parent) if publish else Results(store))


def check_entry(
    entry: Annotated[str, typer.Argument(help="A .py file, a folder or a zip; or a folder of submissions.")],
    games: Annotated[
        list[str] | None,
        typer.Option("--game", "-g", help="Repeatable.", show_default="three training games"),
    ] = None,
    ticks: Annotated[int, typer.Option(min=1, help="How much of each game to play.")] = 30,
    competition: Annotated[
        Path | None, typer.Option(help="Use this competition's clocks and limits.")
    ] = None,
    trusted: Trusted = False,
) -> None:
    """Check that an entry loads and keeps time under a competition's guards. Exits with 1 if not."""
    from gvgai.competition.tables import quoted
    from gvgai.competition.trial import try_entries

    is_ready = True
    for job, played in try_entries(entry, games or [], ticks, competition, trusted):
        clocks, player = job.rules.clocks, played.result.players[0]
        if played.offences[0]:
            verdict = f"DISQUALIFIED: {played.offences[0]}"
        else:
            mean, slowest = player.thinking_ms / max(played.result.ticks, 1), player.slowest_ms
            verdict = f"LATE on {player.late_ticks} tick(s)" if player.late_ticks else "ok"
            verdict += f"; {clocks.describe(mean)} a tick, at most {clocks.describe(slowest)}"
            verdict += f" of {clocks.describe(clocks.act_ms)}"
        print(printable(f"{job.entries[0].name} on {job.board.name}: {verdict}"))
        print(quoted(player.disqualification, "    ") + quoted(played.logs[0][:2000], "    | "), end="")
        is_ready &= not (played.offences[0] or player.late_ticks)
    print("Ready to enter." if is_ready else "Not ready.")
    raise typer.Exit(not is_ready)


def _show(results: Results) -> None:
    from rich.console import Console

    from gvgai.competition import report, tables

    console = Console(markup=False, highlight=False, emoji=False)
    for phase in results.phases:
        console.print()
        console.print(tables.terminal_table(results, phase))
    lines = [report.describe(results.rules), report.what_decides(results)]
    if any(one.disqualified for phase in results.phases for one in phase.standings):
        lines.append(f"The reasons for disqualifications are in {results.folder / tables.FEEDBACK}.")
    lines.append(f"Report: {results.folder / report.FILE_NAME}")
    if any(phase.secret for phase in results.phases):
        lines.append("Keep results.sqlite to yourself: it holds the secret games and the seed.")
    print("\n".join(map(printable, filter(None, lines))))


def _show_episode(store: Store, number: int, save: Path | None) -> None:
    from gvgai.competition.tables import quoted
    from gvgai.replays import save_replay

    replay = store.replay(number)
    replay.verify()
    print(
        printable(f"{replay.game.name}, seed {replay.seed}, {replay.result.ticks} ticks. It replays exactly.")
    )
    for name, player, log in zip(replay.controllers, replay.result.players, store.logs(number), strict=True):
        print(printable(f"{name}: {player.outcome.name}, score {player.score:.10g}"))
        print(quoted(player.disqualification, "    ") + quoted(log, "    | "), end="")
    if save:
        save_replay(replay, save)
