"""`gvgai new`"""

import shlex
from typing import Annotated

import typer

from gvgai.design.starters import new_controller, new_game
from gvgai.errors import printable

new = typer.Typer(no_args_is_help=True, help="Write a working, commented start for a game or a controller.")
Name = Annotated[str, typer.Argument(metavar="NAME", help="The file's name, with a folder if you like.")]


@new.command()
def game(name: Name) -> None:
    """Write NAME.txt and its first level."""
    rules, level = (printable(str(path)) for path in new_game(name))
    print(f"Wrote {rules} and {level}. Edit them while you play:\n  gvgai play {shlex.quote(rules)}")


@new.command()
def controller(name: Name) -> None:
    """Write NAME.py."""
    (path,) = (printable(str(path)) for path in new_controller(name))
    print(f"Wrote {path}. Try it:\n  gvgai run honeybear --controller {shlex.quote(path)}")
