"""Arguments and options that several commands share."""

from typing import Annotated

import typer

from gvgai.errors import UserError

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
