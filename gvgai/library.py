"""Finding a game by its name: among the bundled ones, or under the folders in GVGAI_GAMES."""

import os
from pathlib import Path

from gvgai import bundled
from gvgai.vgdl.diagnostics import Diagnostic, VGDLError, suggestion

HOW_TO_GET_OFFICIAL_GAMES = (
    "The official games are not bundled. Get them with"
    " `git clone --depth 1 https://github.com/GAIGResearch/GVGAI`"
    " and set the environment variable GVGAI_GAMES to that checkout's examples folder."
)


def game_folders() -> list[Path]:
    """The folders listed in `GVGAI_GAMES`. A checkout's root stands for its examples too."""
    listed = [Path(entry) for entry in os.environ.get("GVGAI_GAMES", "").split(os.pathsep) if entry]
    return [folder for root in listed for folder in (root / "examples", root) if folder.is_dir()]


def game_file(name: str) -> Path | None:
    paths = (folder / f"{name}.txt" for folder in (bundled.GAMES, *game_folders()))
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113  (never raises)


def find_game(wanted: str) -> tuple[str, Path]:
    """The name and the file of a game that is given by either."""
    if "\n" in wanted.strip():
        raise VGDLError([Diagnostic("<text>", 0, "This is no name or path. For VGDL text, use parse_game.")])
    given = Path(wanted)
    if os.path.isfile(given):  # noqa: PTH113
        return given.stem, given
    # A bare file name means a file, so a mistyped one never falls back on a bundled game.
    name = wanted.removesuffix(".txt") if "/" in wanted else wanted
    if path := game_file(name):
        return (path.stem if given.is_absolute() else name), path
    known = [
        path.relative_to(folder).with_suffix("").as_posix()
        for folder in (bundled.GAMES, *game_folders())
        for pattern in ("*.txt", "*/*.txt")
        for path in sorted(folder.glob(pattern))
        if "_lvl" not in path.stem
    ]
    in_a_folder = [each for each in known if each.endswith(f"/{name}")]
    hint = f" Did you mean {in_a_folder[-1]!r}?" if in_a_folder else suggestion(name, known)
    if wanted == name and "/" in name and not game_folders():
        hint = f" {HOW_TO_GET_OFFICIAL_GAMES}"
    raise VGDLError([Diagnostic(wanted, 0, f"There is no such game or file.{hint or ' Try `gvgai list`.'}")])
