"""Rolling horizon evolution: evolves short plans afresh each tick, and plays the first action of the best.

After the framework's sample, described by Gaina et al., "Rolling Horizon Evolutionary Algorithms for
General Video Game Playing", IEEE Transactions on Games, 2021.
"""

from collections.abc import Sequence

import numpy as np

from gvgai import Action, Controller, StateObservation, Timer
from gvgai.planning import actions_of, advances_left, iterations, random_plans, require, values_of


class RollingHorizon(Controller):
    def __init__(self, state: StateObservation, timer: Timer, population: int = 10, depth: int = 10) -> None:
        require(population >= 2 and depth >= 1, "population must be at least 2, and depth at least 1")
        self.population = population
        self.depth = depth  # actions in a plan

    def act(self, state: StateObservation, timer: Timer) -> Action:
        actions = [*actions_of(state), Action.NIL]
        depth = min(self.depth, advances_left(timer))
        size = min(self.population, advances_left(timer) // depth)
        plans = random_plans(actions, size, depth)
        fitness = values_of(state.evaluate(plans), prize=1000)
        for _ in iterations(timer, max(size - 1, 1) * depth):
            elite = fitness.argmax()
            children = breed(plans, actions)
            plans[0], fitness[0] = plans[elite], fitness[elite]
            plans[1:], fitness[1:] = children, values_of(state.evaluate(children), prize=1000)
        return Action(plans[fitness.argmax(), 0])


def breed(plans: np.ndarray, actions: Sequence[Action]) -> np.ndarray:
    """A child for each plan but the elite: two different parents, uniform crossover, one gene redrawn."""
    size, depth = plans.shape
    count = size - 1
    mothers = np.random.randint(size, size=count)
    fathers = (mothers + np.random.randint(1, size, size=count)) % size
    children = np.where(np.random.random((count, depth)) < 0.5, plans[mothers], plans[fathers])
    children[np.arange(count), np.random.randint(depth, size=count)] = random_plans(actions, count)
    return children
