"""Games and levels: finding them, reading them, and starting play."""

import operator
import os
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gvgai.engine.encoding import NEVER, Encoding
from gvgai.engine.layout import State
from gvgai.engine.vocabulary import VOCABULARY
from gvgai.errors import UserError
from gvgai.library import find_game
from gvgai.results import MAX_TICKS
from gvgai.stage import Stage
from gvgai.vgdl import Diagnostic, VGDLError, read_game, read_level, read_text
from gvgai.vgdl.description import Description, LevelPlan
from gvgai.vgdl.diagnostics import suggestion

if TYPE_CHECKING:
    from gvgai.state import StateObservation

Value = int | float | bool
Choices = tuple[tuple[str, Value], ...]
CACHED_LEVELS = 32


@dataclass(frozen=True)
class Level:
    """The text of a level, and the file that it came from, if any."""

    text: str
    path: Path | None = None


LevelLike = int | str | os.PathLike[str] | Level


class Game:
    """The checked rules of a game. `load_game` and `parse_game` make one."""

    def __init__(
        self, text: str, name: str, path: Path | None, parameters: Mapping[str, Value] | None
    ) -> None:
        self.text, self.name, self.path, self.parameters = text, name, path, dict(parameters or {})
        self.description = self._describe(())
        self._check_parameters()
        if self.parameters:
            self.description = self._describe(tuple(self.parameters.items()))
        self.warnings: tuple[Diagnostic, ...] = self.description.warnings
        self.type_names = tuple(sprite_type.name for sprite_type in self.description.types)
        self.players: int = self.description.header["no_players"]
        self._encoding = lru_cache(CACHED_LEVELS)(self._encode)
        self._opening: Callable[..., tuple[Stage, bytearray]] = lru_cache(CACHED_LEVELS)(self._open)

    def start(self, level: LevelLike = 0, seed: int = 0, max_ticks: int = MAX_TICKS) -> "StateObservation":
        """The state before the first tick. The game is lost if it is undecided after `max_ticks` advances."""
        from gvgai.state import (
            StateObservation,  # loads the compiled engine, which reading a game can do without
        )

        if not 1 <= max_ticks <= NEVER // 2:
            raise UserError(f"The tick limit must be from 1 to {NEVER // 2:,}, not {max_ticks:,}.")
        seed = operator.index(seed)
        stage, opening = self._opening(self.level(level), self._choices(seed))
        data = opening.copy()
        State(data).max_ticks = max_ticks
        state = StateObservation(stage, data)
        state.reseed(seed)
        return state

    def level(self, level: LevelLike) -> Level:
        """The level with this number, or in this file."""
        if isinstance(level, Level):
            return level
        if isinstance(level, str) and "\n" in level.strip():
            raise VGDLError(
                [Diagnostic("<text>", 0, "This is no path. For a level's text, use gvgai.Level(text).")]
            )
        path = Path(level) if isinstance(level, str | os.PathLike) else self._numbered_level(level)
        if path is None:
            raise VGDLError([Diagnostic(self.description.source, 0, self._no_such_level(level))])
        return Level(read_text(path), path)

    @property
    def level_count(self) -> int:
        return next(number for number in count() if self._numbered_level(number) is None)

    def stranded_levels(self) -> list[Diagnostic]:
        """The levels that a gap in the numbers, of up to twenty, cuts off from those that count."""
        missing = self.level_count
        later = filter(None, map(self._numbered_level, range(missing + 1, missing + 21)))
        message = f"This is not among the game's levels, because level {missing} is missing."
        return [Diagnostic(str(path), 0, message) for path in later]

    def level_warnings(self, level: LevelLike) -> tuple[Diagnostic, ...]:
        return self._plan(self.level(level), self.description).warnings

    def _numbered_level(self, number: int) -> Path | None:
        if self.path is None:
            return None
        beside = self.path.with_name(f"{self.path.stem}_lvl{number}.txt")
        in_folder = self.path.absolute().parent.parent / "levels" / self.path.stem / f"{number}.txt"
        return next((path for path in (beside, in_folder) if path.is_file()), None)

    def _no_such_level(self, number: Any) -> str:
        if self.path is None:
            return "A game that was given as text has no numbered levels. Pass a path or a gvgai.Level."
        if levels := self.level_count:
            return f"There is no level {number}. The levels are numbered from 0 to {levels - 1}."
        return f"There is no level {number}. It would be {self.path.stem}_lvl{number}.txt, beside the game."

    @staticmethod
    def _plan(level: Level, description: Description) -> LevelPlan:
        return read_level(level.text, description, str(level.path or "<level>"))

    def _open(self, level: Level, choices: Choices) -> tuple[Stage, bytearray]:
        from gvgai.engine.building import build

        encoding = self._encoding(choices)
        tables, opening = build(encoding, self._plan(level, encoding.description))
        return Stage(
            tables, self, tuple(self.type_names[number] for number in encoding.resource_types)
        ), opening

    # GameSpace

    def _describe(self, choices: Choices) -> Description:
        chosen = dict(choices)
        source = str(self.path or f"<{self.name}>")
        return read_game(self.text, VOCABULARY, source, lambda name, points: chosen.get(name, points[0]))

    def _encode(self, choices: Choices) -> Encoding:
        return Encoding(self._describe(choices) if choices else self.description)

    def _check_parameters(self) -> None:
        space = self.description.space
        for name, value in self.parameters.items():
            if name not in space:
                hint = suggestion(name, space) if space else " It has none."
                raise UserError(f"{self.name} has no GameSpace parameter {name!r}.{hint}")
            # 0.3 is meant to choose the point 0.1 + 2 * 0.1.
            fitting = [p for p in space[name] if isinstance(value, int | float) and abs(p - value) < 1e-9]
            if not fitting:
                points = ", ".join(f"{p:g}" if isinstance(p, float) else str(p) for p in space[name][:30])
                raise UserError(f"{name} cannot be {value!r} in {self.name}. Its values are {points}.")
            self.parameters[name] = fitting[0]

    def _choices(self, seed: int) -> Choices:
        """What the caller chose, and the rest drawn from the seed."""
        return tuple(
            (name, self.parameters.get(name, random.Random(f"{seed} {name}").choice(points)))
            for name, points in self.description.space.items()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.text, self.name, self.path, self.parameters)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


def parse_game(text: str, name: str = "game", parameters: Mapping[str, Value] | None = None) -> Game:
    """A game from VGDL text. `parameters` chooses GameSpace values; the rest are drawn from each seed."""
    return Game(text, name, None, parameters)


def load_game(name_or_path: str | os.PathLike[str], parameters: Mapping[str, Value] | None = None) -> Game:
    """A bundled game, a VGDL file, or a name such as `gridphysics/zelda` under a folder in GVGAI_GAMES."""
    name, path = find_game(os.fspath(name_or_path))
    return Game(read_text(path), name, path, parameters)
