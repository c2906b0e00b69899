"""Playing ahead in fresh random futures, to see what a plan is worth and what a move risks."""

from typing import Any, NamedTuple

import numpy as np

from gvgai.clocks import Timer
from gvgai.compiled import jit
from gvgai.enums import Outcome
from gvgai.search.pacing import is_due, new_pace
from gvgai.state import StateObservation

_WARY_SAMPLES = (16, 10, 6, 4, 3, 2)  # the futures in which an escape's first moves must be safe
_SHALLOW_SAMPLES = 4  # of the move alone, for each one that is followed by an escape


class Trial(NamedTuple):
    outcome: int  # UNDECIDED if the plan or the time ran out first
    ticks: int
    points: float


@jit
def try_plan(state: StateObservation, plan: np.ndarray, timer: Timer, until_ms: float) -> Trial:
    """Play a plan on a copy, in the state's own random future. An opponent plays NIL."""
    future, pace = state.copy(True), new_pace()
    for action in plan:
        if future.outcome != Outcome.UNDECIDED or is_due(timer, until_ms, pace):
            break
        future.advance(action + 0)
    return Trial(future.outcome.value, future.tick - state.tick, future.score - state.score)


@jit
def sample(state: StateObservation, action: int) -> Any:
    """The state after an action, in a new random future, against an opponent who plays at random."""
    after = state.copy()
    if state.players == 1:
        after.advance(action)
    elif state.player == 0:
        after.advance(action, np.random.randint(6))
    else:
        after.advance(np.random.randint(6), action)
    return after


@jit
def risk(
    state: StateObservation, plan: np.ndarray, samples: int, depth: int, timer: Timer, until_ms: float
) -> float:
    """From 0 to 1, how likely the plan's first action is to lose, at once or by leaving no escape.

    An escape stays alive for `depth` ticks, and is sought along the rest of the plan first. The later a
    loss, the less it counts, since the search for an escape is not complete.
    """
    if not len(plan) or depth < 0:
        raise ValueError("A risk is that of a plan with an action in it, to a depth of 0 or more.")
    action, pace = np.int64(plan[0]), new_pace()
    moves = deaths = escapes = 0
    while moves < samples * _SHALLOW_SAMPLES and not is_due(timer, until_ms, pace):
        deaths += sample(state, action).outcome == Outcome.LOSS
        moves += 1
    trapped = 0.0
    for _ in range(samples):
        if is_due(timer, until_ms, pace):
            break
        after = sample(state, action)
        if after.outcome == Outcome.LOSS:
            deaths, moves = deaths + 1, moves + 1
            continue
        lived = _longest_escape(after, plan[1:], depth, timer, until_ms, pace)
        if lived == depth or not escapes or not is_due(timer, until_ms, pace):
            trapped += 0.6 * 0.95**lived if lived < depth else 0.0
            escapes += 1
    fatal = deaths / max(moves, 1)
    return fatal + (1 - fatal) * trapped / max(escapes, 1)


@jit
def _longest_escape(
    start: Any, plan: np.ndarray, depth: int, timer: Timer, until_ms: float, pace: Any
) -> int:
    """A walk that avoids each fatal move, and backs up ever further from dead ends."""
    path, longest, setbacks, action = [start], 0, 0, np.int64(0)
    fatal = np.zeros(depth + 1, np.int64)  # a bit for each action: tried again, it would at last be lucky
    while setbacks < 10 and not is_due(timer, until_ms, pace):
        state, step = path[-1], len(path) - 1
        if step == depth or state.outcome == Outcome.WIN:
            return depth
        actions = state.available_actions
        if step < len(plan) and not setbacks:
            action = np.int64(plan[step])
        elif np.random.random() < 0.25:
            action = _action_at(actions, np.random.randint(len(actions) + 1))
        after, first = state, np.random.randint(len(actions) + 1)
        for other in range(len(actions) + 2):
            if not fatal[step] >> action & 1:
                after = _safely(state, action, step)
                if after.outcome != Outcome.LOSS:
                    break
                fatal[step] |= 1 << action
            action = _action_at(actions, first + other)
        if not fatal[step] >> action & 1:
            path.append(after)
            longest, fatal[step + 1] = max(longest, step + 1), 0
        else:
            setbacks += 1
            for _ in range(min(step, np.random.randint(1, 2 + setbacks * setbacks))):
                path.pop()
            action = _action_at(actions, np.random.randint(len(actions) + 1))
    return longest


@jit
def _action_at(actions: np.ndarray, number: int) -> int:
    number %= len(actions) + 1
    return actions[number] + 0 if number < len(actions) else 0


@jit
def _safely(state: Any, action: int, step: int) -> Any:
    """A sample of the next state: a lost one, if any of them is."""
    after = sample(state, action)
    for _ in range(_WARY_SAMPLES[step] - 1 if step < len(_WARY_SAMPLES) else 0):
        if after.outcome != Outcome.LOSS:
            after = sample(state, action)
    return after
