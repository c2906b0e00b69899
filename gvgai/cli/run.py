"""`gvgai run`"""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from gvgai.cli.options import (
    GameName,
    LevelName,
    MaxTicks,
    Parameters,
    Seed,
    check_outputs,
    level_from,
    parameters_from,
    report,
)
from gvgai.clocks import Clocks
from gvgai.results import MAX_TICKS, PlayerResult


def _clock(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Clocks")


def _output(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Output")


def run(
    game_name: GameName,
    controllers: Annotated[
        list[str] | None,
        typer.Option(
            "--controller",
            "-c",
            help="A bundled name, a file, a folder or an import path, with options as in mcts:depth=20. "
            "Give it twice for two players, or once to take both seats.",
            show_default="mcts",
        ),
    ] = None,
    level_name: LevelName = "0",
    seed: Seed = 0,
    max_ticks: MaxTicks = MAX_TICKS,
    parameters: Parameters = None,
    act_ms: Annotated[float, _clock("CPU time for each tick. A later answer becomes NIL.")] = Clocks.act_ms,
    grace_ms: Annotated[float, _clock("Being later by more than this disqualifies.")] = Clocks.grace_ms,
    construct_ms: Annotated[float, _clock("CPU time for the constructor.")] = Clocks.construct_ms,
    result_ms: Annotated[float, _clock("CPU time for the last call.")] = Clocks.result_ms,
    advances: Annotated[int | None, _clock("Allow this many advances a tick, instead of CPU time.")] = None,
    enforce: Annotated[bool, _clock("Penalise lateness. Turn off for a debugger or profiler.")] = True,
    warm_up: Annotated[bool, _clock("First play a few unscored ticks of practice games.")] = True,
    as_json: Annotated[bool, _output("Print the result as JSON.", "--json")] = False,
    save: Annotated[Path | None, _output("Write a replay file.")] = None,
    log: Annotated[Path | None, _output("Write an action log in the Java framework's format.")] = None,
    overwrite: Annotated[bool, _output("Replace those files if they exist.", "--overwrite")] = False,
) -> None:
    """Play one episode with a controller, in this process."""
    from gvgai.game import load_game
    from gvgai.running import run_episode
    from gvgai.specs import ControllerSpec

    clocks = Clocks(construct_ms, act_ms, grace_ms, result_ms, advances, enforce)
    specs = [ControllerSpec.parse(text) for text in controllers or ["mcts"]]
    check_outputs(save, log, overwrite=overwrite)
    if log:
        from gvgai.replays.action_log import check_seed_fits

        check_seed_fits(seed)
    game = load_game(game_name, parameters_from(parameters))
    level = game.level(level_from(level_name))
    for warning in (*game.warnings, *game.level_warnings(level)):
        print(warning, file=sys.stderr)

    # What a controller prints must not spoil the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        makers = [spec.load() for spec in specs]
        result = run_episode(
            game, *makers, level=level, seed=seed, clocks=clocks, max_ticks=max_ticks, warm_up=warm_up
        )

    names = tuple(spec.name for spec in specs) * (game.players // len(specs))
    if as_json:
        players = [_summary(name, player) for name, player in zip(names, result.players, strict=True)]
        episode = {"game": game.name, "level": level_from(level_name), "seed": seed, "ticks": result.ticks}
        print(json.dumps(episode | players[0] | {"players": players}))
    else:
        print(f"{game.name}, level {level_name}, seed {seed} ({clocks})")
        print(report(names, result))

    if save or log:
        from gvgai.replays import Replay, save_replay

        replay = Replay(game, level, seed, result, max_ticks, names)
        if save:
            save_replay(replay, save, overwrite=overwrite)
        if log:
            save_replay(replay, log, as_log=True, overwrite=overwrite)
            if result.ticks == max_ticks != MAX_TICKS or parameters:
                print(f"{log} has no place for a tick limit or parameters; --save has.", file=sys.stderr)


def _summary(name: str, player: PlayerResult) -> dict[str, Any]:
    return {
        "controller": name,
        "outcome": player.outcome.name,
        "score": player.score,
        "late_ticks": player.late_ticks,
        "disqualification": player.disqualification or None,
    }
