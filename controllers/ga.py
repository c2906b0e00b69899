"""A microbial genetic algorithm, with one small population of plans for each first action.

A sample of the 2014 competition (Perez et al., IEEE TCIAIG 8(3), 2016).
"""

import math
import random
from collections.abc import Sequence

import numpy as np

from gvgai import Action, Controller, StateObservation, Timer
from gvgai.planning import actions_of, best_of, iterations, require, shuffled, value_of


class Microbial(Controller):
    def __init__(
        self,
        state: StateObservation,
        timer: Timer,
        population: int = 5,  # genomes for each first action, kept from tick to tick
        depth: int = 7,  # actions in a genome
        rounds: int = 100,  # tournaments for each first action in a tick, at most
        discount: float = 0.9,
        crossover: float = 0.1,  # the chance that a loser's gene is replaced by the winner's
    ) -> None:
        require(population >= 2, "population must be at least 2")
        require(depth >= 1 and rounds >= 1, "depth and rounds must be at least 1")
        self.depth, self.rounds, self.discount, self.crossover = depth, rounds, discount, crossover
        self.populations = {
            first: [random.choices(actions_of(state), k=depth) for _ in range(population)] for first in Action
        }

    def act(self, state: StateObservation, timer: Timer) -> Action:
        actions = shuffled(actions_of(state))
        best = dict.fromkeys(actions, -math.inf)
        for _, first in zip(iterations(timer, 2 * (1 + self.depth)), actions * self.rounds, strict=False):
            best[first] = max(best[first], self.tournament(state, first, actions))
        return best_of(actions, best.__getitem__)

    def tournament(self, state: StateObservation, first: Action, actions: Sequence[Action]) -> float:
        """Two genomes compete, and the winner infects the loser. Returns the winner's fitness."""
        pair = random.sample(self.populations[first], 2)
        results = state.evaluate(np.array([[first, *genome] for genome in pair]))
        fitness = [self.discount ** row["ticks"] * value_of(row["score"], row["outcome"]) for row in results]
        winner, loser = pair if fitness[0] > fitness[1] else pair[::-1]
        for gene in range(self.depth):
            if random.random() < self.crossover:
                loser[gene] = winner[gene]
            if random.random() < 1 / self.depth:
                loser[gene] = random.choice(actions)
        return max(fitness)
