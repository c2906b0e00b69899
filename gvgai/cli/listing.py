"""`gvgai list`"""

import ast
import itertools
import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gvgai import bundled


class Kind(StrEnum):
    games = "games"
    controllers = "controllers"
    sets = "sets"
    official = "official"


def list_command(
    kind: Annotated[
        Kind | None, typer.Argument(help="One kind only. 'official' lists the games under GVGAI_GAMES.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print names and summaries as JSON.")] = False,
) -> None:
    """List the bundled games, controllers and game sets."""
    from rich.console import Console
    from rich.table import Table

    finders = {Kind.games: _games, Kind.controllers: _controllers, Kind.sets: _sets, Kind.official: _official}
    kinds = [kind] if kind else [Kind.games, Kind.controllers, Kind.sets]
    sections = {one.value: finders[one]() for one in kinds}
    if as_json:
        print(json.dumps(sections, indent=2))
        return
    console = Console(markup=False, highlight=False, emoji=False)
    for title, rows in sections.items():
        table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
        table.add_column(style="cyan", no_wrap=True)
        for row in rows.items():
            table.add_row(*row)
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


def _official() -> dict[str, str]:
    from gvgai.errors import UserError
    from gvgai.sets import HOW_TO_GET_OFFICIAL_GAMES, game_folders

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
