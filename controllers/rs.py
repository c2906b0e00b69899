"""Random search: scores random plans until time is up, and plays the first action of the best.

After the framework's sample (Perez-Liebana et al., General Video Game Artificial Intelligence, 2019).
"""

import math

from gvgai import Action, Controller, StateObservation, Timer
from gvgai.planning import actions_of, advances_left, iterations, random_plans, require, values_of

BATCH = 20  # plans scored by one call of the compiled model, once smaller batches have shown the pace


class RandomSearch(Controller):
    def __init__(self, state: StateObservation, timer: Timer, depth: int = 10) -> None:
        require(depth >= 1, "depth must be at least 1")
        self.depth = depth  # actions in a plan

    def act(self, state: StateObservation, timer: Timer) -> Action:
        actions = [*actions_of(state), Action.NIL]
        depth = min(self.depth, advances_left(timer))
        best_value, best_action = -math.inf, Action.NIL
        for done in iterations(timer, depth):
            count = min(1 + done, BATCH, advances_left(timer) // depth)
            plans = random_plans(actions, count, depth)
            values = values_of(state.evaluate(plans), prize=1000)
            if values.max() > best_value:
                best_value, best_action = values.max(), Action(plans[values.argmax(), 0])
        return best_action
