"""The methods and properties that a state has inside compiled code."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from numba.core import types
from numba.extending import intrinsic, overload_attribute, overload_method, register_jitable

from gvgai.compiled.handle import StateType, data_of, new_handle, tables_of
from gvgai.engine import forward, growth, queries
from gvgai.engine.classes.registry import ACTION_LISTS
from gvgai.engine.forward import CRAMPED, NO_SECOND_SEAT, NOT_PLAYED, WITHHELD
from gvgai.engine.growth import EVENT_SIZE, bytes_in_use
from gvgai.engine.layout import ABSENT
from gvgai.engine.population import observed_type
from gvgai.engine.primitives import copy_bytes
from gvgai.enums import Action, Outcome
from gvgai.errors import NoForwardModel
from gvgai.observations import EVENT
from gvgai.state import StateObservation

# A constant array has no reference count, which would cost a third of a small game's tick.
_ACTION_LISTS = np.array(
    [actions + (Action.NIL,) * (len(Action) - len(actions)) for actions in ACTION_LISTS], np.uint8
)


def _method(function: Callable[..., Any]) -> None:
    overload_method(StateType, function.__name__, strict=False)(_accepting_like(function))


def _accepting_like(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def choose(*arguments: Any, **keywords: Any) -> Callable[..., Any]:
        return function

    return choose


def _attribute(function: Callable[..., Any]) -> None:
    overload_attribute(StateType, function.__name__, strict=False)(_accepting_like(function))


# These run just as Python has them.
_SHARED_METHODS = "rollouts evaluate _play_out reseed key holdings sprites nearest grid _details"
for _name in _SHARED_METHODS.split():
    _method(getattr(StateObservation, _name))
for _name in ("world_size", "has_forward_model"):
    _attribute(vars(StateObservation)[_name].fget)


@_attribute
def _tables(state: Any) -> Any:
    return tables_of(state)


@_attribute
def _data(state: Any) -> Any:
    return data_of(state)


@_method
def _grow(state: Any) -> None:
    grown = np.empty(growth.grown_size(tables_of(state), data_of(state)), np.uint8)
    growth.grow(tables_of(state), data_of(state), grown)
    state.state_bytes = grown


@_method
def advance(state: Any, action: int, second: int = ABSENT) -> None:
    report = forward.advance(tables_of(state), data_of(state), action, second)
    if report & NOT_PLAYED:
        _advance_again(state, action, second, report)


# Apart, so that Numba can prune the counting of references from the usual path.
@register_jitable
def _advance_again(state: Any, action: int, second: int, report: int) -> None:
    while report == CRAMPED:
        state._grow()
        report = forward.advance(tables_of(state), data_of(state), action, second)
    if report == NO_SECOND_SEAT:
        raise ValueError("This game has one player, so advance takes one action.")
    if report == WITHHELD:
        raise NoForwardModel


@_method
def copy(state: Any, same_future: bool = False) -> Any:
    if tables_of(state).withheld:
        raise NoForwardModel
    original = data_of(state)
    copied = new_handle(state.stage_bytes, np.empty(original.size, np.uint8))
    copy_bytes(data_of(copied), original, bytes_in_use(original))
    if not same_future:
        forward.fork(original, data_of(copied))
    return copied


@_attribute
def tick(state: Any) -> int:
    return data_of(state).tick


@_attribute
def max_ticks(state: Any) -> int:
    return data_of(state).max_ticks


@_attribute
def is_over(state: Any) -> bool:
    return data_of(state).is_over


@_attribute
def player(state: Any) -> int:
    return data_of(state).observer


@_attribute
def players(state: Any) -> int:
    return len(data_of(state).players)


@_attribute
def block_size(state: Any) -> int:
    return tables_of(state).block_size


@_attribute
def columns(state: Any) -> int:
    return tables_of(state).columns


@_attribute
def rows(state: Any) -> int:
    return tables_of(state).rows


@_attribute
def type_count(state: Any) -> int:
    return len(tables_of(state).kinds)


@_attribute
def counters(state: Any) -> np.ndarray:
    values = np.empty(len(data_of(state).counters), np.int64)
    for index in range(len(values)):
        values[index] = data_of(state).counters[index]
    return values


@_attribute
def score(state: Any) -> float:
    return data_of(state).players[state.player].score


@intrinsic
def _as_outcome(typing_context: Any, number: Any) -> Any:
    signature = types.IntEnumMember(Outcome, types.int64)(types.int64)
    return signature, lambda context, builder, signature, arguments: arguments[0]


@_attribute
def outcome(state: Any) -> Outcome:
    return _as_outcome(data_of(state).players[state.player].outcome)


@register_jitable
def _actions_of(state: Any, type: int) -> np.ndarray:
    kind = tables_of(state).kinds[type]
    return _ACTION_LISTS[kind.action_list, : 0 if state.is_over else len(kind.actions)]


@_attribute
def available_actions(state: Any) -> np.ndarray:
    return _actions_of(state, observed_type(data_of(state)))


class Avatar(NamedTuple):
    """`gvgai.Avatar` without the names of resources, for which there is `state.holdings()`."""

    score: float
    outcome: Outcome
    health: int
    max_health: int
    health_limit: int
    position: tuple[int, int]
    orientation: tuple[float, float]
    speed: float
    alive: bool
    type: int
    last_action: int
    available_actions: np.ndarray


@_method
def _avatar(state: Any, seat: int) -> Avatar:
    fields = queries.describe_avatar(tables_of(state), data_of(state), seat)
    return Avatar(*((fields[0], _as_outcome(fields[1])) + fields[2:] + (_actions_of(state, fields[9]),)))  # noqa: RUF005


@_attribute
def avatar(state: Any) -> Avatar:
    return state._avatar(state.player)


@_attribute
def avatars(state: Any) -> list[Avatar]:
    return [state._avatar(seat) for seat in range(state.players)]


@_attribute
def last_events(state: Any) -> np.ndarray:
    data = data_of(state)
    return (
        state.state_bytes[data.fixed_size : data.fixed_size + data.event_count * EVENT_SIZE]
        .copy()
        .view(EVENT)
    )
