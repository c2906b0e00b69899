"""`gvgai list`"""

import ast
import itertools
import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gvgai import bundled
from gvgai.errors import UserError, printable


def list_command(
    kind: Annotated[
        str | None,
        typer.Argument(
            help="games, controllers, sets, official (the games under GVGAI_GAMES), or a set's name."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print names and summaries as JSON.")] = False,
) -> None:
    """List the bundled games, controllers and game sets."""
    from rich.console import Console
    from rich.table import Table

    from gvgai.sets import set_names
    from gvgai.vgdl.diagnostics import suggestion

    finders = {"games": _games, "controllers": _controllers, "sets": _sets, "official": _official}
    finders |= {name: partial(_members, name) for name in set_names()}
    if kind and kind not in finders:
        raise UserError(
            f"Cannot list {kind!r}.{suggestion(kind, finders)} Choose from: {', '.join(finders)}."
        )
    sections = {one: finders[one]() for one in ([kind] if kind else ["games", "controllers", "sets"])}
    if as_json:
        print(json.dumps(sections, indent=2))
        return
    console = Console(markup=False, highlight=False, emoji=False)
    for title, rows in sections.items():
        table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
        table.add_column(style="cyan", no_wrap=True)
        for row in rows.items():
            table.add_row(*map(printable, row))
        console.print(f"{title.capitalize()} ({len(rows)})", style="bold")
        console.print(table)


def _games() -> dict[str, str]:
    return {path.stem: _opening_comment(path) for path in sorted(bundled.GAMES.glob("*.txt"))}


def _controllers() -> dict[str, str]:
    from gvgai.loading import bundled_controllers, main_file

    docstrings = {
        name: ast.get_docstring(ast.parse(main_file(path).read_bytes())) or ""
        for name, path in bundled_controllers().items()
    }
    return {name: text.partition("\n")[0] for name, text in docstrings.items()}


def _sets() -> dict[str, str]:
    from gvgai.sets import SETS, missing_games, set_members, set_names

    rows = {}
    for name in set_names():
        games = set_members(name)
        need = " (needs GVGAI_GAMES)" if missing_games(games) else ""
        rows[name] = f"{len(games)} games{need}. {_opening_comment(SETS / f'{name}.yaml')}"
    return rows


def _members(set_name: str) -> dict[str, str]:
    from gvgai.sets import set_members

    summaries = _games()
    return {name: summaries.get(name, "") for name in set_members(set_name)}


def _official() -> dict[str, str]:
    from gvgai.library import HOW_TO_GET_OFFICIAL_GAMES, game_folders

    rows = {}
    for folder in game_folders():
        for first_level in sorted([*folder.glob("*_lvl0.txt"), *folder.glob("*/*_lvl0.txt")]):
            stem = first_level.name.removesuffix("_lvl0.txt")
            if first_level.with_name(f"{stem}.txt").is_file():
                levels = len(list(first_level.parent.glob(f"{stem}_lvl*.txt")))
                rows[first_level.with_name(stem).relative_to(folder).as_posix()] = f"{levels} levels"
    if not rows:
        raise UserError(HOW_TO_GET_OFFICIAL_GAMES)
    return rows


def _opening_comment(path: Path) -> str:
    """The first sentence of the comment at the top of a file."""
    lines = itertools.takewhile(lambda line: line.startswith("#"), path.read_text("utf-8").splitlines())
    text = " ".join(line.strip("# ") for line in lines)
    return text.partition(". ")[0].rstrip(".") + "." if text else ""
