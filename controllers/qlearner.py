"""Tabular Q-learning on the forward model: culim's entry, sixth in the 2014 competition.

From Perez et al., IEEE TCIAIG 8(3), 2016. The table starts empty in each episode, and learns from random
walks out of the present state.
"""

import random
from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from gvgai import Action, Category, Controller, StateObservation, Timer
from gvgai.planning import (
    MOVES,
    actions_of,
    advances_left,
    best_of,
    iterations,
    play,
    require,
    shuffled,
    value_of,
)

TABLE_SIZE = 20_000  # states remembered; a fast model would otherwise fill the memory


class QLearner(Controller):
    def __init__(
        self,
        state: StateObservation,
        timer: Timer,
        depth: int = 10,  # steps in a walk
        first_rate: float = 0.7,  # the learning rate, which falls in a straight line over the game
        last_rate: float = 0.1,
        discount: float = 1.0,
    ) -> None:
        require(depth >= 1, "depth must be at least 1")
        self.depth, self.first_rate, self.last_rate, self.discount = depth, first_rate, last_rate, discount
        self.q = lru_cache(TABLE_SIZE)(lambda features: [0.0] * len(Action))

    def act(self, state: StateObservation, timer: Timer) -> Action:
        rate = self.first_rate + (self.last_rate - self.first_rate) * state.tick / state.max_ticks
        actions = shuffled(actions_of(state))
        depth = min(self.depth, advances_left(timer))
        here = self.q(observe(state)[0])
        useful = []
        for walk in iterations(timer, depth):
            future, values = state.copy(), here
            for step in range(depth):
                is_opening = step == 0 and walk < len(actions)
                action = actions[walk] if is_opening else random.choice(actions)
                play(future, action)
                features, reward = observe(future)
                next_values = self.q(features)
                onward = 0.0 if future.is_over else max([next_values[other] for other in actions])
                values[action] += rate * (reward + self.discount * onward - values[action])
                values = next_values
                if is_opening and (action not in MOVES or pose(future) != pose(state)):
                    useful.append(action)
                if future.is_over:
                    break
        return best_of(useful or actions, here.__getitem__)


def observe(state: StateObservation) -> tuple[Hashable, float]:
    """The features that stand for the state in the table, and the reward for reaching it."""
    x, y = position = state.avatar.position
    block = state.block_size
    npcs = state.sprites(Category.NPC, near=position)
    portals = state.sprites(Category.PORTAL, near=position)
    reward = value_of(state.score, state.outcome, prize=10_000) - 0.5 * len(npcs)
    nearest = None
    if len(npcs):
        npc = npcs[npcs["sq_distance"].argmin()]
        nearest = int(npc["id"]), int(npc["x"]) // block, int(npc["y"]) // block
        steps_away = float(abs(npc["x"] - x) + abs(npc["y"] - y)) / block
        reward += 0.75 * (1 - steps_away / (state.columns + state.rows))
    features = position, mean_distance(npcs) // block, mean_distance(portals) // block, nearest, len(npcs)
    return features, reward


def mean_distance(sprites: np.ndarray) -> float:
    return float(np.sqrt(sprites["sq_distance"]).sum()) / len(sprites) if len(sprites) else 0.0


def pose(state: StateObservation) -> Hashable:
    return state.avatar.position, state.avatar.orientation
