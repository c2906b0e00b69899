"""Iterated width: a breadth-first search that drops each state in which nothing is true for the first time.

From Geffner and Geffner, 2015, as Soemers describes it (MSc thesis, Maastricht, 2016). Atoms are "this type
is in this cell" and "the avatar has this position, orientation and type". The discount and the random
tie-break are this file's own.
"""

import math
from collections import deque
from collections.abc import Hashable

import numpy as np

from gvgai import Action, Controller, Outcome, StateObservation, Timer
from gvgai.planning import (
    actions_of,
    advances_left,
    best_of,
    iterations,
    require,
    shuffled,
    successor,
    value_of,
)

SAFETY_SHARE = 1 / 4  # of the clock, at most, for sampling the first move


class Novelty:
    """The atoms seen together with each anchor. A set of atoms is an integer with a bit for each."""

    def __init__(self, root: StateObservation, width: float) -> None:
        self.width = width
        self.root = root.grid()
        self.seen: dict[Hashable, int] = {}
        self.is_new(root)

    def is_new(self, state: StateObservation) -> bool:
        grid = state.grid()
        atoms = int.from_bytes(np.packbits(grid).tobytes())
        avatar = state.avatar.position, state.avatar.orientation, state.avatar.type
        if self.width == 1:
            pairs: list[tuple[Hashable, int]] = [("anything", atoms), (avatar, 1)]
        else:
            pairs = [(avatar, atoms)]
        if self.width == 2:  # a new pair has at least one atom that the root lacks
            pairs += [(atom, atoms) for atom in np.flatnonzero(grid > self.root).tolist()]
        is_new = False
        for anchor, found in pairs:
            before = self.seen.get(anchor, 0)
            if found & ~before:
                self.seen[anchor] = before | found
                is_new = True
        return is_new


class IteratedWidth(Controller):
    def __init__(
        self,
        state: StateObservation,
        timer: Timer,
        width: float = 1,  # 1: atoms; 2: pairs of atoms; 1.5: pairs of which one is the avatar's
        samples: int = 10,  # tries of each first move, to count its deaths
        discount: float = 0.995,
    ) -> None:
        require(width in (1, 1.5, 2), "width must be 1, 1.5 or 2")
        self.width, self.samples, self.discount = width, samples, discount

    def act(self, state: StateObservation, timer: Timer) -> Action:
        first_moves = self.safest(state, timer)
        best = dict.fromkeys(first_moves, -math.inf)
        novelty = Novelty(state, self.width)
        # Each entry is a move still to try: (from, action, the first move of the path, depth, reward so far).
        queue = deque((state, action, action, 0, 0.0) for action in first_moves)
        for _ in iterations(timer):
            parent, action, first, depth, reward = queue.popleft()
            child = successor(parent, action)
            reward += self.discount**depth * (value_of(child.score, child.outcome) - parent.score)
            best[first] = max(best[first], reward)
            if child.outcome is Outcome.WIN:
                break
            if not child.is_over and novelty.is_new(child):
                queue.extend((child, move, first, depth + 1, reward) for move in shuffled(actions_of(child)))
            if not queue:
                break
        return best_of(first_moves, best.__getitem__)

    def safest(self, state: StateObservation, timer: Timer) -> list[Action]:
        """The actions that die least often at once."""
        deaths = dict.fromkeys(shuffled(actions_of(state)), 0)
        for _ in range(min(self.samples, int(advances_left(timer) * SAFETY_SHARE) // len(deaths))):
            if timer.elapsed_ms > SAFETY_SHARE * timer.limit_ms:
                break
            for action in deaths:
                deaths[action] += successor(state, action).outcome is Outcome.LOSS
        return [action for action, count in deaths.items() if count == min(deaths.values())]
