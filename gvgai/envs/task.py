"""The settings that every kind of environment takes, checked once."""

import math
import operator
import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from gvgai.enums import Action
from gvgai.envs.moves import ACTION_COUNT, level_of, mark_actions
from gvgai.envs.observers import GridObserver, Observer, PixelObserver
from gvgai.envs.text import TextObserver
from gvgai.errors import UserError
from gvgai.game import Game, Level, LevelLike, Value, load_game
from gvgai.results import MAX_TICKS
from gvgai.state import StateObservation
from gvgai.vgdl.diagnostics import suggestion

Cells = int | tuple[int, int]
MAX_OBSERVATION_BYTES = 2**28


class Task:
    """A game, its levels, how they are observed and what is paid. docs/learning.md describes each setting."""

    def __init__(
        self,
        game: str | os.PathLike[str] | Game | None = None,
        level: LevelLike | Iterable[LevelLike] = 0,
        obs_type: str = "grid",
        *,
        tile_size: int = 8,
        size: Cells | None = None,
        view: Cells | None = None,
        anonymous: bool = False,
        outcome_bonus: float = 0.0,
        max_ticks: int = MAX_TICKS,
        parameters: Mapping[str, Value] | None = None,
    ) -> None:
        if game is None:
            raise UserError("Say which game to play, as in game='mower'.")
        if isinstance(game, Game) and parameters:
            raise UserError("This game is already loaded. Give its parameters to load_game or parse_game.")
        self.game = game if isinstance(game, Game) else load_game(game, parameters)
        listed = level if isinstance(level, Iterable) and not isinstance(level, str) else [level]
        self.levels = tuple(self.game.level(each) for each in listed)
        if not self.levels:
            raise UserError("The list of levels is empty.")
        self.outcome_bonus = float(outcome_bonus)
        self.max_ticks = at_least_one("max_ticks", max_ticks)
        self.draws_parameters = len(self.game.description.space) > len(self.game.parameters)
        """Whether an episode's seed also chooses GameSpace values, so that it needs its own opening."""
        self.openings = tuple(self._opening(level, 0) for level in self.levels)
        self.largest = max(each.rows for each in self.openings), max(each.columns for each in self.openings)
        self.observer = self._observer(obs_type, tile_size, size, view, anonymous)
        for opening in self.openings:
            self.observer.check(opening)

    def _observer(
        self, obs_type: str, tile_size: int, size: Cells | None, view: Cells | None, anonymous: bool
    ) -> Observer:
        check_choice("obs_type", obs_type, ("grid", "rgb", "text"))
        if size is not None and view is not None:
            raise UserError("Give `size` for the whole level or `view` for a part of it, not both.")
        centred = view is not None
        rows, columns = _cells("view", view) or _cells("size", size) or self.largest
        if obs_type == "text":
            if centred:
                raise UserError("A text observation shows the whole level, so it takes no `view`.")
            return TextObserver(
                self.game, anonymous, (max(rows, self.largest[0]), max(columns, self.largest[1]))
            )
        if obs_type == "grid":
            return GridObserver(_bounded(len(self.game.type_names), rows, columns), centred)
        tile = at_least_one("tile_size", tile_size)
        return PixelObserver(self.game, _bounded(rows * tile, columns * tile, 3), tile, centred)

    def level_index(self, seed: int, options: Mapping[str, Any] | None) -> int:
        """The level that `reset` was asked for, or else the one that goes with an episode's seed."""
        if not options or options.get("level") is None:
            return level_of(seed, len(self.levels))
        wanted = self.game.level(options["level"])
        if wanted not in self.levels:
            raise UserError(
                f"Level {options['level']!r:.80} is not among this environment's. Add it to `level`."
            )
        return self.levels.index(wanted)

    def start(self, seed: int, level_index: int, seat: int = 0) -> StateObservation:
        level, opening = self.levels[level_index], self.openings[level_index]
        return (self._opening(level, seed) if self.draws_parameters else opening).observed_by(seat, seed)

    def _opening(self, level: Level, seed: int) -> StateObservation:
        # The engine's own limit comes a tick later, so that a truncated game is not taken for a lost one.
        return self.game.start(level, seed, self.max_ticks + 1)

    def check_sides(self, seat: int, opponent: str) -> bool:
        """Whether there is an opponent who plays at random."""
        check_choice("opponent", opponent, ("random", "donothing"))
        if seat not in range(self.game.players):
            raise UserError(f"{self.game.name} has no seat {seat!r}.")
        return self.game.players > 1 and opponent == "random"

    def __deepcopy__(self, memo: Any) -> "Task":
        return self  # it never changes, and a copy of the game would have to be read again


def describe(state: StateObservation, level_index: int) -> dict[str, Any]:
    """The `info` of a step."""
    return {
        "outcome": state.outcome,
        "score": state.score,
        "tick": state.tick,
        "level_index": level_index,
        "action_mask": action_mask(state.available_actions).copy(),
    }


@cache
def action_mask(actions: tuple[Action, ...]) -> np.ndarray:
    """Shared, so copy it before handing it out."""
    mask = np.empty(ACTION_COUNT, np.int8)
    mark_actions(mask, actions)
    return mask


def checked_action(action: Any) -> int:
    try:
        if 0 <= (number := operator.index(action)) < ACTION_COUNT:
            return number
    except TypeError:
        pass
    raise not_an_action(action)


def not_an_action(action: Any) -> UserError:
    names = ", ".join(f"{each.value} {each.name}" for each in list(Action)[:ACTION_COUNT])
    return UserError(f"{action!r:.80} is not an action. The actions are the whole numbers {names}.")


def check_choice(name: str, value: Any, choices: Iterable[str]) -> None:
    if value not in choices:
        hint = suggestion(str(value), choices)
        raise UserError(f"{name} cannot be {value!r}.{hint} It is one of: {', '.join(choices)}.")


def at_least_one(name: str, number: Any) -> int:
    if not isinstance(number, int | np.integer) or number < 1:
        raise UserError(f"{name} must be a whole number from 1, not {number!r}.")
    return int(number)


def _cells(name: str, cells: Cells | None) -> tuple[int, int] | None:
    if cells is None:
        return None
    rows, columns = cells if isinstance(cells, tuple | list) and len(cells) == 2 else (cells, cells)
    return at_least_one(name, rows), at_least_one(name, columns)


def _bounded(first: int, second: int, third: int) -> tuple[int, int, int]:
    shape = (first, second, third)
    if math.prod(shape) > MAX_OBSERVATION_BYTES:
        raise UserError(
            f"An observation of shape {shape} is over the limit of {MAX_OBSERVATION_BYTES >> 20} MB."
        )
    return shape
