"""`gvgai generate`"""

from dataclasses import replace
from itertools import count as count_from
from pathlib import Path
from typing import Annotated

import typer

from gvgai.cli.options import GameName, Parameters, check_outputs, parameters_from
from gvgai.errors import UserError, printable


def generate(
    game_name: GameName,
    count: Annotated[int, typer.Option("--count", "-n", min=1, max=1000, help="How many levels.")] = 5,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The folder for them.", show_default="generated/GAME")
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Make them the game's next numbered levels.")] = False,
    seed: Annotated[
        int | None,
        typer.Option(
            "--seed", "-s", help="Whoever knows it can make the same levels.", show_default="secret"
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(min=0.01, help="The most CPU time for each level, on average.", show_default="11"),
    ] = None,
    parameters: Parameters = None,
) -> None:
    """Make new levels by search, each with a replay that wins it. The status is 1 if some are not found."""
    from gvgai import bundled
    from gvgai.design.diagnosis import level_path
    from gvgai.design.generation.generator import RANDOM_PLAYS, SECONDS, generate_levels
    from gvgai.design.starters import write_new
    from gvgai.game import Level, load_game
    from gvgai.replays import save_replay

    game = load_game(game_name, parameters_from(parameters))
    if add and out:
        raise UserError("--add puts the levels beside the game's own, so it does not go with --out.")
    if add and level_path(game, 0).resolve().is_relative_to(bundled.LEVELS):
        raise UserError(f"{game.name} is a bundled game. Use --out, or add to a copy of it.")
    folder = out or Path("generated", Path(game.name).name)
    paths = (level_path(game, n) if add else folder / f"{n}.txt" for n in count_from(game.level_count * add))
    free = (path for path in paths if not (path.exists() or (not add and _has_replay(path))))
    targets = [next(free) for _ in range(count)]
    if taken := next(filter(_has_replay, targets), None):  # passing over its number would leave a gap
        raise UserError(printable(f"{taken.with_suffix('.replay')} is in the way. Move it first."))
    check_outputs(*targets, overwrite=False)
    earlier = [] if add else sorted(path for path in folder.glob("*.txt") if path.stem.isdecimal())

    made = 0
    for found in generate_levels(game, count, seed, seconds or SECONDS, unlike=earlier):
        path, made = targets[made], made + 1
        write_new({path: found.level.text})
        save_replay(replace(found.replay, level=Level(found.level.text, path)), path.with_suffix(".replay"))
        print(
            f"{printable(str(path))}: won in {found.replay.result.ticks} ticks; "
            f"random play won {found.random_wins} of {RANDOM_PLAYS}; likeness {found.likeness:.2f}",
            flush=True,
        )
    if made:
        print("Beside each level is a .replay file that wins it.")
    if made < count:
        advice = "Try more --seconds, or `gvgai check` for faults." + " An example level helps." * (
            not game.level_count
        )
        typer.echo(f"Found {made} of {count} levels. {advice}", err=True)
        raise typer.Exit(1)


def _has_replay(level: Path) -> bool:
    return level.with_suffix(".replay").exists()
