"""What planning controllers have in common: pacing a search, simulating a move, valuing a state."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from gvgai.clocks import Timer
from gvgai.enums import Action, Outcome
from gvgai.errors import UserError
from gvgai.state import StateObservation

T = TypeVar("T")

RESERVE = 1 / 8
"""The share of a CPU clock that a search leaves unused: 5 ms of the standard 40."""

MOVES = {Action.UP: (0, -1), Action.LEFT: (-1, 0), Action.DOWN: (0, 1), Action.RIGHT: (1, 0)}

# Looking up a member of an enumeration costs about as much as a tick of a small game.
_WIN, _LOSS = int(Outcome.WIN), int(Outcome.LOSS)


def iterations(timer: Timer, advances: int = 1) -> Iterator[int]:
    """Count 0, 1, 2, ... while there is time for another iteration, each of at most `advances` advances."""
    count = 0
    if timer.ms_per_advance:
        while advances_left(timer) >= advances:
            yield count
            count += 1
        return
    reserve = timer.limit_ms * RESERVE
    at_start = remaining = timer.remaining_ms
    while count == 0 or remaining > reserve + 2 * (at_start - remaining) / count:
        yield count
        count += 1
        remaining = timer.remaining_ms


def advances_left(timer: Timer) -> int:
    """What is left of a budget of advances. Under a CPU clock, more than can be used."""
    return round(timer.remaining_ms / timer.ms_per_advance) if timer.ms_per_advance else 2**62


def actions_of(state: StateObservation) -> Sequence[Action]:
    """The observer's actions, or just `NIL` if it has none."""
    return state.available_actions or (Action.NIL,)


def shuffled(items: Iterable[T]) -> list[T]:
    result = list(items)
    random.shuffle(result)
    return result


def best_of(items: Iterable[T], value: Callable[[T], float]) -> T:
    """The item of highest value, with ties broken at random."""
    return max(shuffled(items), key=value)


def play(state: StateObservation, action: Action) -> None:
    """Advance with the observer's action. An opponent moves at random."""
    if state.players == 1:
        state.advance(action)
    else:
        actions = [random.choice(avatar.available_actions or (Action.NIL,)) for avatar in state.avatars]
        actions[state.player] = action
        state.advance(*actions)


def successor(state: StateObservation, action: Action) -> StateObservation:
    """One sample of what follows the action. The given state stays as it is."""
    future = state.copy()
    play(future, action)
    return future


def value_of(score: float, outcome: int, prize: float = 1e7) -> float:
    """The score, plus the prize for a win or minus it for a loss."""
    return score + prize if outcome == _WIN else score - prize if outcome == _LOSS else score


def values_of(results: NDArray[np.void], prize: float = 1e7) -> NDArray[np.float64]:
    """`value_of` each row that `state.rollouts` or `state.evaluate` gave."""
    outcome = results["outcome"]
    return results["score"] + prize * (outcome == _WIN) - prize * (outcome == _LOSS)


def random_plans(actions: Sequence[Action], *shape: int) -> NDArray[np.int64]:
    """An array of actions drawn uniformly."""
    return np.array(actions, dtype=np.int64)[np.random.randint(len(actions), size=shape)]


def cell_of(state: StateObservation) -> tuple[int, int]:
    """The column and row nearest to the observer's avatar."""
    x, y = state.avatar.position
    return round(x / state.block_size), round(y / state.block_size)


def distance_to(
    state: StateObservation, category: int | None = None, type: int | None = None, default: float = math.inf
) -> float:
    """Cells in a straight line from the avatar to the nearest such sprite, or `default` if there is none."""
    nearest = state.nearest(category, type)
    return default if nearest is None else math.sqrt(nearest.sq_distance) / state.block_size


def require(condition: bool, rule: str) -> None:
    """Refuse an option that breaks its rule, in a message for the user."""
    if not condition:
        raise UserError(f"A controller's option is out of range: {rule}.")
