"""Experiments that tell what kind of game a state is from. They stop when the timer shows `until_ms`."""

from typing import NamedTuple

import numpy as np

from gvgai.clocks import Timer
from gvgai.compiled import jit
from gvgai.enums import Category, Outcome
from gvgai.search.features import summarize
from gvgai.search.pacing import is_due, new_pace
from gvgai.state import StateObservation

_WATCHED_TICKS, _GLANCE = 80, 7
_WALKS, _WALK_TICKS = 12, 60


@jit
def restless_types(state: StateObservation, timer: Timer, until_ms: float) -> np.ndarray:
    """For each type, whether it is an NPC, or keeps reaching new cells while the player does nothing."""
    restless, shots = np.zeros(state.type_count, np.bool_), np.zeros(state.type_count, np.bool_)
    future, earlier, area = state.copy(), state.grid().ravel(), state.rows * state.columns
    for tick in range(_WATCHED_TICKS):
        if future.is_over or timer.elapsed_ms >= until_ms:
            break
        if tick % _GLANCE == 0:
            for sprite in future.sprites():
                restless[sprite.type] |= sprite.category == Category.NPC
                shots[sprite.type] |= sprite.category == Category.FROM_AVATAR
            grid = future.grid().ravel()
            for place in range(len(grid) if tick > _GLANCE else 0):  # a level may settle in its first ticks
                if grid[place] > earlier[place]:
                    restless[place // area] = True
            earlier = grid
        future.advance(0)
    for type in range(len(restless)):
        restless[type] &= not shots[type]
    return restless


class Manner(NamedTuple):
    is_deterministic: bool  # as far as short walks show: chance may set in later
    stride: float  # the avatar's mean step, in pixels, when it moves
    is_continuous: bool  # its steps vary in length


@jit
def probe(state: StateObservation, timer: Timer, until_ms: float) -> Manner:
    """Take random walks, each in two random futures."""
    is_deterministic, pace, nothing = state.players == 1, new_pace(), np.ones(state.type_count, np.bool_)
    steps = np.zeros(state.block_size + 1, np.int64)
    for _ in range(_WALKS):
        one, other, action = state.copy(), state.copy(), 0
        for _ in range(_WALK_TICKS):
            if not len(one.available_actions) or is_due(timer, until_ms, pace):
                break
            if np.random.random() < 0.4:
                action = one.available_actions[np.random.randint(len(one.available_actions))] + 0
            before = summarize(one, nothing)
            one.advance(action)
            other.advance(action)
            is_deterministic &= one.key() == other.key() and one.score == other.score
            after = summarize(one, nothing)
            if one.outcome == Outcome.UNDECIDED:
                steps[min(abs(after.x - before.x) + abs(after.y - before.y), state.block_size)] += 1
    moves = pixels = lengths = 0
    for length in range(1, len(steps)):
        moves += steps[length]
        pixels += length * steps[length]
        lengths += steps[length] > 0
    return Manner(is_deterministic, pixels / moves if moves else float(state.block_size), lengths > 4)
