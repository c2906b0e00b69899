"""`StateObservation`: a position in a game, its forward model, and what a controller may ask of it.

The methods that `gvgai.compiled` lists as shared also run under Numba as they stand, so they keep to
what it can compile.
"""

import math
import struct
from typing import TYPE_CHECKING, Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from gvgai.engine import forward, queries
from gvgai.engine.building import resized
from gvgai.engine.forward import (
    CRAMPED,
    EVENT_COUNT_SHIFT,
    NEW_ACTIONS,
    NO_SECOND_SEAT,
    WITHHELD,
    advance,
    fork,
)
from gvgai.engine.growth import EVENT_SIZE
from gvgai.engine.layout import ABSENT, NONE, Player, State
from gvgai.engine.layout import Event as EventRecord
from gvgai.enums import Action, Category, Outcome
from gvgai.errors import NoForwardModel
from gvgai.observations import DETAIL, EVENT, PLAYOUT, SIGHTING, Avatar, Event, Observation
from gvgai.stage import Stage

if TYPE_CHECKING:
    from gvgai.game import Game

Point = tuple[float, float]
# The events so far, as (earlier history, the bytes of one or more ticks' events). Copies share it.
History = tuple[Any, bytearray] | None
GAP = (None, bytearray())  # the history of a state that compiled code has advanced

_FIELDS = State.layout.fields
_TICK, _OBSERVER, _IS_OVER = (_FIELDS[name].offset for name in ("tick", "observer", "is_over"))
_EVENTS, _EVENT_COUNT = _FIELDS["fixed_size"].offset, _FIELDS["event_count"].offset
_PLAYERS, _PLAYER_SIZE = State.layout.size, Player.layout.size  # the players directly follow the header
_SCORE, _OUTCOME = (_PLAYERS + Player.layout.fields[name].offset for name in ("score", "outcome"))
_read_int, _read_float = struct.Struct("i").unpack_from, struct.Struct("d").unpack_from
_ACTIONS, _OUTCOMES = tuple(Action), tuple(Outcome)
_new, _new_tuple = object.__new__, tuple.__new__


@register_jitable
def _or_any(number: int | None) -> int:
    return NONE if number is None else number + 0  # the sum makes an enum a plain number, and refuses text


@register_jitable
def _point(near: Point) -> Point:
    x, y = near
    return float(x), float(y)


@register_jitable
def _action_codes(plans: np.ndarray) -> np.ndarray:
    """As bytes, with NIL for whatever is no action."""
    numbers = plans.ravel()
    codes = numbers.astype(np.uint8)
    return codes * (codes == numbers)


class StateObservation:
    """A game at one tick, as one player sees it. `Game.start` makes the first."""

    __slots__ = ("_data", "_history", "_tables", "available_actions", "is_over")

    is_over: bool
    available_actions: tuple[Action, ...]  # in the reference's order, without NIL; none once it is over

    def __init__(self, stage: Stage, data: bytearray, history: History = None) -> None:
        self._tables, self._data, self._history = stage, data, history
        self._refresh()

    def _refresh(self) -> None:
        """Search loops read these two at every step, so they are attributes rather than properties."""
        self.is_over = bool(self._data[_IS_OVER])
        type = queries.avatar_type(self._data)
        self.available_actions = () if self.is_over else self._tables.actions[type]

    def _grow(self) -> None:
        self._data = resized(self._tables, self._data)

    def _resume(self, data: bytearray, advanced: bool) -> None:
        """Take over from compiled code that has advanced this state, or only drawn on it."""
        self._data, self._history = data, GAP if advanced else self._history
        self._refresh()

    # The forward model

    @property
    def has_forward_model(self) -> bool:
        """False in a learning track, where `advance`, `copy`, `rollouts` and `evaluate` refuse."""
        return not self._tables.withheld

    def advance(self, action: int, second: int = ABSENT) -> None:
        """Play one tick, in place.

        Two actions are those of the two seats. One is the observer's, and any opponent plays NIL.
        """
        try:
            report = advance(self._tables, self._data, action, second)
        except (TypeError, ValueError):
            raise TypeError(
                f"advance takes an Action for each player, such as Action.UP, not {action!r}."
            ) from None
        if not report:
            return
        if report >> EVENT_COUNT_SHIFT:
            start = _read_int(self._data, _EVENTS)[0]
            self._history = (
                self._history,
                self._data[start : start + (report >> EVENT_COUNT_SHIFT) * EVENT_SIZE],
            )
        if report & NEW_ACTIONS:
            self._refresh()
        elif report == CRAMPED:
            self._grow()
            self.advance(action, second)
        elif report == NO_SECOND_SEAT:
            raise ValueError("This game has one player, so advance takes one action.")
        elif report == WITHHELD:
            raise NoForwardModel

    def copy(self, same_future: bool = False) -> "StateObservation":
        """An independent state, with a new random future unless `same_future` is set."""
        if self._tables.withheld:
            raise NoForwardModel
        copy = _new(StateObservation)
        copy._tables, copy._data, copy._history = self._tables, self._data.copy(), self._history
        copy.is_over, copy.available_actions = self.is_over, self.available_actions
        if not same_future:
            fork(self._data, copy._data)
        return copy

    def reseed(self, seed: int) -> None:
        """Give this state the random future of a seed."""
        forward.reseed(self._data, int(seed) & 0xFFFF_FFFF_FFFF)

    def rollouts(self, count: int, depth: int) -> np.ndarray:
        """Play `count` copies at random for up to `depth` ticks: each one's score, outcome and ticks."""
        if count < 0 or depth < 0:
            raise ValueError("The count and the depth of rollouts cannot be negative.")
        at_random = np.empty(0, np.uint8)
        return self._play_out(count, depth, at_random, at_random)

    def evaluate(self, plans: ArrayLike, opponent: ArrayLike | None = None) -> np.ndarray:
        """`rollouts` for each row of the observer's actions. An opponent plays its rows, or at random."""
        rows = np.asarray(plans)
        if rows.ndim != 2 or (opponent is not None and np.asarray(opponent).shape != rows.shape):
            raise ValueError("Plans are an array of shape (count, depth), and the opponent's have the same.")
        if opponent is not None and self.players == 1:
            raise ValueError("This game has one player, so there is no opponent.")
        replies = np.empty(0, np.uint8) if opponent is None else _action_codes(np.asarray(opponent))
        return self._play_out(rows.shape[0], rows.shape[1], _action_codes(rows), replies)

    def _play_out(self, count: int, depth: int, plans: np.ndarray, replies: np.ndarray) -> np.ndarray:
        if self._tables.withheld:
            raise NoForwardModel
        results = np.zeros(count, PLAYOUT)
        done = forward.play_out(self._tables, self._data, depth, plans, replies, results, 0)
        while done < count:
            self._grow()
            done = forward.play_out(self._tables, self._data, depth, plans, replies, results, done)
        return results

    def key(self) -> int:
        """A signed 64-bit hash of the position. The tick, the scores and the random future are not in it."""
        return queries.position_key(self._tables, self._data)

    def observed_by(
        self, seat: int, seed: int, sealed: bool = False, forward_model: bool = True
    ) -> "StateObservation":
        """A copy for the controller in a seat, with a random future that depends on `seed` alone.

        A sealed one is for a stranger: it has no `game`, and `gvgai.debug` refuses it.
        One without the forward model is sealed too, and does not contain the rules.
        """
        if not 0 <= seat < self.players:
            raise ValueError(f"This game has no seat {seat}.")
        data = self._data.copy()
        data[_OBSERVER] = seat
        stage = self._tables.sealed if sealed else self._tables
        view = StateObservation(stage if forward_model else stage.without_rules, data, self._history)
        view.reseed(seed)
        return view

    # The game

    @property
    def game(self) -> "Game | None":
        return self._tables.game

    @property
    def tick(self) -> int:
        """The number of advances made so far."""
        return _read_int(self._data, _TICK)[0]

    @property
    def max_ticks(self) -> int:
        return State(self._data).max_ticks

    @property
    def overloaded(self) -> bool:
        """Whether the game was ended, as a loss, because one tick passed the limit on work."""
        return State(self._data).overloaded

    @property
    def counters(self) -> tuple[int, ...]:
        return tuple(State(self._data).counters)

    @property
    def block_size(self) -> int:
        """Pixels a cell."""
        return self._tables.block_size

    @property
    def columns(self) -> int:
        return self._tables.columns

    @property
    def rows(self) -> int:
        return self._tables.rows

    @property
    def world_size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        return self.columns * self.block_size, self.rows * self.block_size

    @property
    def type_count(self) -> int:
        return len(self._tables.actions)

    # The players

    @property
    def player(self) -> int:
        """The observer's seat."""
        return self._data[_OBSERVER]

    @property
    def players(self) -> int:
        return queries.player_count(self._data)

    @property
    def score(self) -> float:
        return _read_float(self._data, _SCORE + _PLAYER_SIZE * self._data[_OBSERVER])[0]

    @property
    def outcome(self) -> Outcome:
        return _OUTCOMES[self._data[_OUTCOME + _PLAYER_SIZE * self._data[_OBSERVER]]]

    @property
    def avatar(self) -> Avatar:
        return self._avatar(self._data[_OBSERVER])

    @property
    def avatars(self) -> tuple[Avatar, ...]:
        return tuple(map(self._avatar, range(self.players)))

    def _avatar(self, seat: int) -> Avatar:
        stage, data = self._tables, self._data
        score, outcome, *plain, type, last_action = queries.describe_avatar(stage, data, seat)
        resources = {}
        for column, name in enumerate(stage.resource_names):
            if (amount := queries.resource_entry(stage, data, seat, column)) != ABSENT:
                resources[name] = amount
        actions = () if self.is_over else stage.actions[type]
        return _new_tuple(
            Avatar, (score, _OUTCOMES[outcome], *plain, type, _ACTIONS[last_action], actions, resources)
        )

    def holdings(self, seat: int = NONE) -> np.ndarray:
        """What a player, by default the observer, holds of each resource, indexed by type number."""
        if seat < NONE or seat >= self.players:
            raise ValueError("This game has no such seat.")
        amounts = np.zeros(self.type_count, np.int64)
        queries.list_holdings(self._tables, self._data, self.player if seat == NONE else seat, amounts)
        return amounts

    # The sprites. Whatever is hidden from the observer is left out.

    def sprites(
        self, category: int | None = None, type: int | None = None, near: Point | None = None
    ) -> np.ndarray:
        """A structured array with the fields of `Observation`: by type and age, or nearest first."""
        x, y = (-1.0, -1.0) if near is None else _point(near)
        found = np.zeros(
            queries.most_sightings(self._tables, self._data, _or_any(category), _or_any(type)), SIGHTING
        )
        count = queries.list_sightings(
            self._tables, self._data, _or_any(category), _or_any(type), x, y, near is not None, found
        )
        return found[:count]

    def nearest(
        self, category: int | None = None, type: int | None = None, near: Point | None = None
    ) -> Observation | None:
        """The sprite nearest to a point, or to the avatar, or None if there is no such sprite."""
        x, y = (math.nan, math.nan) if near is None else _point(near)
        found = queries.find_nearest(self._tables, self._data, _or_any(category), _or_any(type), x, y)
        return None if found[1] == NONE else Observation(*found)

    def positions(self, category: Category, near: Point | None = None) -> dict[int, list[Observation]]:
        """For each type with a sprite of this category, all its sprites: oldest first, or nearest first."""
        # Only these two categories can share a type, and the reference then lists it whole under both.
        is_mixed = category in (Category.FROM_AVATAR, Category.MOVABLE)
        found = self.sprites(category, None, near).tolist()
        lists: dict[int, list[Observation]] = {type: [] for type in sorted({row[1] for row in found})}
        if is_mixed:
            found = [row for type in lists for row in self.sprites(None, type, near).tolist()]
        for row in found:
            lists[row[1]].append(_new_tuple(Observation, row))
        return lists

    def grid(self) -> np.ndarray:
        """An array of types x rows x columns, 1 where `observation_grid` has a sprite of that type."""
        grid = np.empty(self.type_count * self.rows * self.columns, np.uint8)
        queries.draw_grid(self._tables, self._data, grid)
        return grid.reshape((self.type_count, self.rows, self.columns))

    def observation_grid(self) -> list[list[list[Observation]]]:
        """The sprites in each cell, as `[column][row]`. One that straddles cells is in each of them."""
        cells: list[list[list[Observation]]] = [[[] for _ in range(self.rows)] for _ in range(self.columns)]
        capacity = 4 * queries.most_sightings(self._tables, self._data, NONE, NONE)
        found, places = np.empty(capacity, SIGHTING), np.empty(2 * capacity, np.int64)
        count = queries.list_by_cell(self._tables, self._data, found, places)
        for row, (x, y) in zip(
            found[:count].tolist(), places[: 2 * count].reshape(-1, 2).tolist(), strict=True
        ):
            cells[x][y].append(_new_tuple(Observation, row))
        return cells

    def _details(self) -> np.ndarray:
        found = np.empty(queries.list_details(self._tables, self._data, np.empty(0, DETAIL)), DETAIL)
        queries.list_details(self._tables, self._data, found)
        return found

    # The events

    @property
    def events(self) -> list[Event]:
        """Every event of the game so far, oldest first."""
        return _as_events(self._event_bytes())

    @property
    def last_events(self) -> list[Event]:
        """The events of the latest tick."""
        start = _read_int(self._data, _EVENTS)[0]
        return _as_events(self._data[start : start + _read_int(self._data, _EVENT_COUNT)[0] * EVENT_SIZE])

    def event_array(self) -> np.ndarray:
        """`events` as a structured array."""
        return np.frombuffer(self._event_bytes(), EVENT)

    def _event_bytes(self, since: History = None) -> bytearray:
        pieces, history = [], self._history
        while history is not since and history is not None:
            if history is GAP:
                raise ValueError("Compiled code advanced this state, and keeps only last_events.")
            history, piece = history
            pieces.append(piece)
        return bytearray().join(reversed(pieces))

    # Python's protocols

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            return _unpickle, (self._tables, self._data, self._event_bytes())
        except ValueError:
            return _unpickle, (self._tables, self._data, None)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks this of an argument. Importing the answer teaches it the type."""
        from gvgai.compiled import STATE

        return STATE

    def __copy__(self) -> "StateObservation":
        return self.copy(same_future=True)

    def __deepcopy__(self, memo: Any) -> "StateObservation":
        return self.copy(same_future=True)

    def __sizeof__(self) -> int:
        """Without what it shares with its copies."""
        return object.__sizeof__(self) + self._data.__sizeof__()

    def __repr__(self) -> str:
        return f"<StateObservation tick={self.tick} score={self.score:g} outcome={self.outcome.name}>"

    def __str__(self) -> str:
        from gvgai.render import to_text

        return to_text(self)

    def _repr_png_(self) -> bytes | None:
        from gvgai.render import to_png

        return None if self.game is None else to_png(self)


_unpack_events = struct.Struct(EventRecord.layout.format).iter_unpack


def _as_events(packed: bytearray) -> list[Event]:
    return [_new_tuple(Event, fields) for fields in _unpack_events(packed)]


def _unpickle(stage: Stage, data: bytearray, events: bytearray | None) -> StateObservation:
    return StateObservation(stage, data.copy(), GAP if events is None else (None, events))
