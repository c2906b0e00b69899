"""Everything that can be said of a game and its levels without searching."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gvgai.design.faults import design_faults
from gvgai.game import Game, Level, LevelLike, Value, load_game
from gvgai.vgdl import Diagnostic, VGDLError


@dataclass
class Diagnosis:
    game: Game | None = None
    levels: list[Level] = field(default_factory=list)
    """Those that can be played."""
    errors: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    faults: list[Diagnostic] = field(default_factory=list)


def diagnose(
    name: str | Path, levels: Sequence[LevelLike] = (), parameters: Mapping[str, Value] | None = None
) -> Diagnosis:
    """Check a game with all of its numbered levels, or with `levels` alone."""
    try:
        game = load_game(name, parameters)
    except VGDLError as error:
        return Diagnosis(errors=list(error.diagnostics))
    found = Diagnosis(game, warnings=list(game.warnings))
    for wanted in levels or range(max(1, game.level_count)):
        try:
            level = game.level(wanted)
            found.warnings += game.level_warnings(level)
            found.levels.append(level)
        except VGDLError as error:
            found.errors += error.diagnostics
    if not levels:
        found.warnings += game.stranded_levels()
    # What some of the levels lack, the others may have.
    found.faults = design_faults(game, found.levels, are_all=not (levels or found.errors))
    return found


def level_path(game: Game, number: int) -> Path:
    """Where the game looks for a level with this number, whether or not there is one."""
    assert game.path
    first = game.level(0).path if game.level_count else None
    if first and first.name == "0.txt":
        return first.with_name(f"{number}.txt")
    return game.path.with_name(f"{game.path.stem}_lvl{number}.txt")
