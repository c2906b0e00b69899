"""Arguments, checks and reports that several commands share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from gvgai.errors import UserError, printable
from gvgai.results import EpisodeResult

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A bundled game, a VGDL file, or a name under GVGAI_GAMES.")
]
LevelName = Annotated[str, typer.Option("--level", "-l", help="A level's number, or its file.")]
Seed = Annotated[int, typer.Option("--seed", "-s", help="The game's seed.")]
MaxTicks = Annotated[int, typer.Option(min=1, help="The game is lost after this many ticks.")]
Parameters = Annotated[
    list[str] | None,
    typer.Option("--parameter", "-p", metavar="NAME=VALUE", help="Fix a GameSpace parameter. Repeatable."),
]


def level_from(text: str) -> int | str:
    """A number, or else a path."""
    return int(text) if text.strip().removeprefix("-").isdecimal() else text


def parameters_from(settings: list[str] | None) -> dict[str, bool | int | float] | None:
    from gvgai.specs import read_value

    parameters = {}
    for setting in settings or ():
        name, _, text = setting.partition("=")
        value = read_value(text)
        if not isinstance(value, bool | int | float):
            raise UserError(
                f"Write a parameter as NAME=VALUE, with a number, true or false: not {setting!r}."
            )
        parameters[name.strip()] = value
    return parameters or None


def check_outputs(*paths: Path | None, overwrite: bool) -> None:
    """Refuse now the files that could not be written after the work is done."""
    given = [path for path in paths if path]
    if len({path.resolve() for path in given}) < len(given):
        raise UserError("Each output needs a file of its own.")
    for path in given:
        if path.is_dir():
            raise UserError(f"{path} is a folder. Name a file.")
        if path.exists() and not overwrite:
            raise UserError(f"{path} exists. Choose another name, or add --overwrite.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise UserError(f"Cannot write {path}: {folder} is not a folder that you can write to.")


def report(names: Sequence[str], result: EpisodeResult) -> str:
    """A line for each player. Names and reasons may come from a stranger's replay file."""
    lines = []
    for name, player in zip(names, result.players, strict=True):
        line = f"{name}: {player.outcome.name}, score {player.score:.10g}, {result.ticks} ticks"
        if player.disqualification:
            line += f" ({player.disqualification})"
        if player.late_ticks:
            line += f"; {player.late_ticks} late answer(s) became NIL"
        lines.append(printable(line))
    return "\n".join(lines)
