"""The compiled side of the batched environment. Its states never leave compiled code unless asked for."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.typed import List

from gvgai.compiled import jit
from gvgai.envs.moves import (
    ACTION_COUNT,
    advance_against_random,
    bonus_for,
    level_of,
    mark_actions,
    next_seed,
)
from gvgai.envs.observers import look_at_grid, look_at_pixels

# An order is an action, or one of these.
RESTART, OBSERVE, SKIP = range(ACTION_COUNT, ACTION_COUNT + 3)


class Report(NamedTuple):
    """What one step gives, with a row for each game."""

    observations: np.ndarray
    rewards: np.ndarray
    terminations: np.ndarray
    truncations: np.ndarray
    outcomes: np.ndarray
    scores: np.ndarray
    ticks: np.ndarray
    action_masks: np.ndarray

    @classmethod
    def empty(cls, count: int, shape: tuple[int, ...]) -> "Report":
        columns = (np.empty(count, dtype) for dtype in (float, bool, bool, np.int64, float, np.int64))
        return cls(np.empty((count, *shape), np.uint8), *columns, np.empty((count, ACTION_COUNT), np.int8))  # type: ignore[call-arg]


def as_list(states: Sequence[Any], count: int = 0) -> Any:
    """Copies of these states in a compiled list, filled up to `count` with more of the first."""
    copies = _repeated(states[0], max(count, len(states)))
    for index, state in enumerate(states):
        put(copies, index, state)
    return copies


def entry_for(*arguments: Any) -> Callable[..., None]:
    """`_carry_out` for arguments like these. Numba would spend 30 microseconds a call on their types."""
    if numba.config.DISABLE_JIT:
        return _carry_out
    return _carry_out.compile(tuple(map(numba.typeof, arguments)))


@jit
def _repeated(state: Any, count: int) -> Any:
    states = List()
    for _ in range(count):
        states.append(state.copy(True))
    return states


@jit
def put(states: Any, index: int, state: Any) -> None:
    states[index] = state.copy(True)


@jit
def fork(states: Any, index: int) -> Any:
    return states[index].copy(False)


@jit(nogil=True)
def _carry_out(
    orders: np.ndarray,
    share: tuple[int, int, Any, Any, np.ndarray, np.ndarray],
    terms: tuple[int, float, bool, bool],
    paints: Any,
    report: Any,
) -> None:
    """Step and observe a thread's share of the games. They are drawn in pixels if there are `paints`."""
    first, end, states, openings, seeds, level_indices = share
    max_ticks, outcome_bonus, opponent_is_random, centred = terms
    observations, rewards, terminations, truncations, outcomes, scores, ticks, action_masks = report
    for index in range(first, end):
        order, reward = int(orders[index]), 0.0
        if order == SKIP:
            continue
        if order == RESTART:
            seeds[index] = next_seed(seeds[index])
            level_indices[index] = level_of(seeds[index], len(openings))
            states[index] = openings[level_indices[index]].copy(True)
            states[index].reseed(int(seeds[index]))
        state = states[index]
        if order < ACTION_COUNT:
            earlier = state.score
            if opponent_is_random:
                advance_against_random(state, order, seeds[index])
            else:
                state.advance(order)
            reward = state.score - earlier + bonus_for(state.outcome, outcome_bonus)
        rewards[index], terminations[index] = reward, state.is_over
        truncations[index] = state.tick >= max_ticks and not state.is_over
        outcomes[index], scores[index], ticks[index] = state.outcome.value, state.score, state.tick
        mark_actions(action_masks[index], state.available_actions)
        if paints is not None:
            look_at_pixels(observations[index], state, centred, *paints)
        elif observations.size:
            look_at_grid(observations[index], state, centred)
