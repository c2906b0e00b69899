"""A* and hill climbing on heuristics that play switches on: after T2Thompson, tenth in the 2014 competition.

Perez et al., IEEE TCIAIG 8(3), 2016, give only an outline. From it come the six heuristics (win, score,
shoot, strike, exit, collect), switching one on when a matching event raises the score, hill climbing under
threat, and an A* that starts up to 20 ticks ahead and that surprises interrupt.

The rest is invented here: the heuristics' form (minus the distance to the nearest sprite of their type), the
rules in `learn`, the threat test, which search each heuristic uses, and A*'s costs and duplicate test.
"""

import heapq
import math
import random
from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from gvgai import Action, Category, Controller, Outcome, StateObservation, Timer
from gvgai.planning import (
    actions_of,
    advances_left,
    best_of,
    distance_to,
    iterations,
    require,
    shuffled,
    successor,
    value_of,
)

POINT = 100  # cells that are worth walking for one point of score
SAMPLES = 3  # successors that hill climbing draws for each action
MAX_NODES = 3000  # states that one A* holds


class Step(NamedTuple):
    action: Action
    expected: StateObservation


class Heuristics:
    """Win and score always count. The others are switched on for one sprite type at a time."""

    def __init__(self) -> None:
        self.shoot: set[int] = set()  # line up with these (hill climbing)
        self.strike: set[int] = set()  # close in on these, with a weapon (hill climbing)
        self.collect: set[int] = set()  # walk onto these (A*); failing them, onto an exit

    def learn(self, state: StateObservation) -> None:
        """Credit a rise in the score to the events of the last tick."""
        x, y = state.avatar.position
        for event in state.last_events:
            is_close = abs(event.x - x) + abs(event.y - y) <= 2 * state.block_size
            rule = self.collect if not event.from_avatar else self.strike if is_close else self.shoot
            rule.add(event.passive_type)

    def has_prey(self, state: StateObservation) -> bool:
        return any(state.nearest(Category.NPC, kind) for kind in self.shoot | self.strike)

    def __call__(self, state: StateObservation) -> float:
        value = POINT * value_of(state.score, state.outcome)
        if state.is_over:
            return value
        x, y = state.avatar.position
        targets = (state.nearest(type=kind) for kind in self.shoot)
        gaps = [min(abs(target.x - x), abs(target.y - y)) / state.block_size for target in targets if target]
        gaps += [distance_to(state, type=kind) for kind in self.strike | self.collect]
        gap = min(gaps, default=math.inf)
        return value - (gap if gap < math.inf else distance_to(state, Category.PORTAL, default=0))


class Search:
    """An A* that can be resumed. A path costs its length, less the heuristics' value at its end."""

    def __init__(self, start: StateObservation, heuristics: Heuristics, horizon: int) -> None:
        self.heuristics, self.horizon = heuristics, horizon
        self.frontier: list[tuple[float, float, StateObservation, tuple[Step, ...]]] = [(0, 0, start, ())]
        self.seen = {situation(start)}
        self.best_value = -math.inf
        self.best_path: tuple[Step, ...] = ()
        self.is_spent = False

    def run(self, timer: Timer) -> None:
        for _ in iterations(timer, len(Action)):
            if not self.frontier or len(self.seen) > MAX_NODES:
                return
            *_, state, path = heapq.heappop(self.frontier)
            for action in shuffled(actions_of(state)):
                self.add((*path, Step(action, successor(state, action))))

    def add(self, path: tuple[Step, ...]) -> None:
        state = path[-1].expected
        if situation(state) in self.seen or state.outcome is Outcome.LOSS:
            return
        self.seen.add(situation(state))
        value = self.heuristics(state)
        if value > self.best_value:
            self.best_value, self.best_path = value, path
        if len(path) < self.horizon and not state.is_over:
            heapq.heappush(self.frontier, (len(path) - value, random.random(), state, path))


class AStar(Controller):
    def __init__(
        self,
        state: StateObservation,
        timer: Timer,
        horizon: int = 20,  # the longest plan, and so how far ahead the next search starts
        threat: float = 2.0,  # an NPC within this many cells is a threat
    ) -> None:
        require(horizon >= 1, "horizon must be at least 1")
        self.horizon, self.threat = horizon, threat
        self.heuristics = Heuristics()
        self.score = state.score
        self.plan: deque[Step] = deque()
        self.expected = pose(state)
        self.search: Search | None = None  # from the end of the plan

    def act(self, state: StateObservation, timer: Timer) -> Action:
        if state.score > self.score:
            self.heuristics.learn(state)
        self.score = state.score
        must_climb = self.is_threatened(state) or self.heuristics.has_prey(state)
        if must_climb or pose(state) != self.expected:
            self.plan.clear()
            self.search = None
        if not must_climb:
            self.plan_ahead(state, timer)
        if not self.plan:
            return self.climb(state, timer)
        step = self.plan.popleft()
        self.expected = pose(step.expected)
        return step.action

    def is_threatened(self, state: StateObservation) -> bool:
        if self.plan and successor(state, self.plan[0].action).outcome is Outcome.LOSS:
            return True
        return distance_to(state, Category.NPC) <= self.threat

    def plan_ahead(self, state: StateObservation, timer: Timer) -> None:
        """Search on from where the plan will end; when it has ended, take the best path as the next plan."""
        if self.search is None or self.search.is_spent:  # freed here, while there is time for it
            self.search = Search(
                self.plan[-1].expected if self.plan else state, self.heuristics, self.horizon
            )
        self.search.run(timer)
        if not self.plan:
            self.plan.extend(self.search.best_path)
            self.search.is_spent = True

    def climb(self, state: StateObservation, timer: Timer) -> Action:
        """Steepest ascent, judging each action by the worst of a few samples."""
        worst: dict[Action, float] = {}
        for action in (shuffled(actions_of(state)) * SAMPLES)[: advances_left(timer)]:
            value = self.heuristics(successor(state, action))
            if action is Action.USE and self.heuristics.has_prey(state):
                value += 0.5  # a shot pays only later, so prefer it to a move that gets no closer
            worst[action] = min(value, worst.get(action, value))
        return best_of(worst, worst.__getitem__) if worst else Action.NIL


def pose(state: StateObservation) -> Hashable:
    return state.avatar.position, state.avatar.orientation, state.score


def situation(state: StateObservation) -> Hashable:
    """What makes two states the same to A*. Other sprites are left out, or it would never get far."""
    avatar = state.avatar
    return (
        pose(state),
        avatar.type,
        sum(avatar.resources.values()),
        avatar.last_action is Action.USE,
        state.is_over,
    )
