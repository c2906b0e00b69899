"""JinJerry, second in the 2014 competition: one short random walk for each action, and a rich heuristic.

From Perez et al., IEEE TCIAIG 8(3), 2016. The length of the walk, the test for a blocked move and the way
that hostile types are learned follow the entry's code.
"""

import math
import random
from collections import Counter

from gvgai import Action, Category, Controller, Outcome, StateObservation, Timer
from gvgai.planning import (
    MOVES,
    actions_of,
    advances_left,
    cell_of,
    iterations,
    play,
    require,
    shuffled,
    successor,
)

PRIZE = 1e6  # for a win, and against a loss


class JinJerry(Controller):
    def __init__(self, state: StateObservation, timer: Timer, depth: int = 7) -> None:
        require(depth >= 0, "depth must be 0 or more")
        self.depth = depth  # random actions after the first
        self.area = state.columns * state.rows
        self.visits: Counter[tuple[int, int]] = Counter()  # real visits to each cell
        self.hostile: set[int] = set()  # the types that have killed the avatar in a simulation

    def act(self, state: StateObservation, timer: Timer) -> Action:
        self.visits[cell_of(state)] += 1
        actions = shuffled(actions_of(state))
        depth = max(0, min(self.depth, advances_left(timer) // len(actions) - 1))
        tried = zip(actions, iterations(timer, 1 + depth), strict=False)
        return max((action for action, _ in tried), key=lambda action: self.value(state, action, depth))

    def value(self, state: StateObservation, action: Action, depth: int) -> float:
        """The better of the state after the action, and the state after a random walk from there."""
        (column, row), (right, down) = cell_of(state), MOVES.get(action, (0, 0))
        visits = self.visits[column + right, row + down]
        future = successor(state, action)
        value = self.evaluate(future, visits)
        if future.is_over:
            return value
        if is_blocked(state, action, future):
            return -PRIZE / 2  # as good as lost, though still better than dying
        for _ in range(depth):
            play(future, random.choice(actions_of(future)))
        later = self.evaluate(future, visits)
        return value if future.is_over else max(value, later)

    def evaluate(self, state: StateObservation, visits: int) -> float:
        if state.outcome is Outcome.WIN:
            return PRIZE
        if state.outcome is Outcome.LOSS:
            self.hostile.update(
                event.passive_type for event in state.last_events[-1:] if not event.from_avatar
            )
            return -PRIZE

        hostile, friendly = self.distances(state, Category.NPC)
        hostile_movable, _ = self.distances(state, Category.MOVABLE)
        resource = min(self.distances(state, Category.RESOURCE))
        portal = min(self.distances(state, Category.PORTAL))
        far = math.hypot(state.columns, state.rows) / self.area  # stands for a threat that is absent

        value = state.score + sum(state.avatar.resources.values()) + 5 * (1 - visits / self.area)
        if resource < math.inf:
            value += 2 * (1 - resource)
        else:
            value += 2 + (1 - portal if portal < math.inf else 1)
        value += 3 * min(hostile, far) - (friendly if friendly < math.inf else 0)
        return value + min(hostile_movable, far)

    def distances(self, state: StateObservation, category: Category) -> tuple[float, float]:
        """The cells to the nearest hostile sprite of a category, and to the nearest other, over the area."""
        nearest = {True: math.inf, False: math.inf}
        sprites = state.sprites(category, near=state.avatar.position)
        for kind, sq_distance in zip(sprites["type"].tolist(), sprites["sq_distance"].tolist(), strict=True):
            nearest[kind in self.hostile] = min(nearest[kind in self.hostile], sq_distance)
        scale = state.block_size * self.area
        return math.sqrt(nearest[True]) / scale, math.sqrt(nearest[False]) / scale


def is_blocked(state: StateObservation, action: Action, future: StateObservation) -> bool:
    before, after = state.avatar, future.avatar
    stood_still = (before.position, before.orientation) == (after.position, after.orientation)
    return action in MOVES and stood_still and any(not event.from_avatar for event in future.last_events)
