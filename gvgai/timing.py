"""Timing a game through every interface of the forward model, in CPU time.

The workload is a planner's: from the states at ticks 0, 20, ... 180 of a random walk, copy and then
advance up to ten random actions.
"""

import pickle
import random
import time
import timeit
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gvgai.compiled import jit
from gvgai.enums import Category
from gvgai.state import StateObservation

DEPTH = 10
BATCH = 100  # playouts in one call

States = Sequence[StateObservation]


def sample_states(start: StateObservation) -> list[StateObservation]:
    chance, walker, states = random.Random(1), start.copy(), []
    for tick in range(200):
        if walker.is_over:
            walker = start.copy()
        if tick % 20 == 0:
            states.append(walker.copy())
        walker.advance(chance.choice(walker.available_actions))
    return states


def per_second(work: Callable[[StateObservation], int], states: States, seconds: float) -> float:
    """How much `work` says that it has done, per second, going round the states."""
    work(states[0])  # compiles, if it must
    done, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds or not done:
        done += sum(map(work, states))
    return done / max(spent, 1e-9)


def _python_loop(root: StateObservation) -> int:
    advances, choice = 0, random.choice
    for _ in range(BATCH // 10):
        state = root.copy()
        for _ in range(DEPTH):
            if state.is_over:
                break
            state.advance(choice(state.available_actions))
            advances += 1
    return advances


@jit
def _compiled_loop(root: StateObservation) -> int:
    advances = 0
    for _ in range(BATCH):
        state = root.copy()
        for _ in range(DEPTH):
            if state.is_over:
                break
            actions = state.available_actions
            state.advance(actions[int(np.random.random() * len(actions))])
            advances += 1
    return advances


def advance_rates(states: States, seconds: float) -> dict[str, float]:
    """Advances a second through each interface, copies included."""
    chance = np.random.default_rng(1)
    plans = {id(state): chance.choice(state.available_actions, (BATCH, DEPTH)) for state in states}
    interfaces: dict[str, Callable[[StateObservation], int]] = {
        "Python loop": _python_loop,
        "rollouts()": lambda state: int(state.rollouts(BATCH, DEPTH)["ticks"].sum()),
        "evaluate()": lambda state: int(state.evaluate(plans[id(state)])["ticks"].sum()),
        "@njit loop": _compiled_loop,
    }
    return {name: per_second(work, states, seconds) for name, work in interfaces.items()}


QUERIES: dict[str, Callable[[StateObservation], Any]] = {
    "copy()": lambda state: state.copy(),
    "score": lambda state: state.score,
    "avatar": lambda state: state.avatar,
    "key()": lambda state: state.key(),
    "nearest(NPC)": lambda state: state.nearest(Category.NPC),
    "sprites(NPC)": lambda state: state.sprites(Category.NPC),
    "positions(NPC)": lambda state: state.positions(Category.NPC),
    "positions(IMMOVABLE)": lambda state: state.positions(Category.IMMOVABLE),
    "grid()": lambda state: state.grid(),
    "observation_grid()": lambda state: state.observation_grid(),
    "last_events": lambda state: state.last_events,
    "events": lambda state: state.events,
    "pickle and unpickle": lambda state: pickle.loads(pickle.dumps(state)),
}


def query_costs(states: States, seconds: float) -> dict[str, float]:
    """Microseconds for one call of each query from Python."""

    def cost(query: Callable[[StateObservation], Any]) -> float:
        timer = timeit.Timer(lambda: list(map(query, states)), timer=time.process_time)
        rounds = max(1, int(seconds / max(timer.timeit(1), 1e-6)))
        return 1e6 * timer.timeit(rounds) / (rounds * len(states))

    return {name: cost(query) for name, query in QUERIES.items()}
