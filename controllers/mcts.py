"""Open-loop Monte Carlo tree search: a node stands for a sequence of actions, replayed in each iteration.

The defaults are those of the framework's sample (Perez et al., IEEE TCIAIG 8(3), 2016). Mixmax,
macro-actions, partial expansion and roulette selection are from Jacobsen, Greve and Togelius, GECCO 2014;
tree reuse from Soemers et al., CIG 2016; the final-move rules from Browne et al., IEEE TCIAIG 4(1), 2012.
"""

import random
from math import inf, log, sqrt
from typing import Literal

from gvgai import Action, Category, Controller, StateObservation, Timer
from gvgai.planning import actions_of, advances_left, distance_to, iterations, play, require, value_of

DANGER_CELLS = 3  # macro-actions drop to single steps this near an NPC
OVERTIME = 0.25  # the share of the clock that max-robust keeps for searching on


class Node:
    """Statistics of the values backed up through one sequence of actions, for the observer."""

    __slots__ = ("action", "children", "highest", "lowest", "total", "untried", "visits")

    def __init__(self, action: Action = Action.NIL) -> None:
        self.action = action
        self.children: list[Node] = []
        self.untried: list[Action] | None = None  # known once a state has reached the node
        self.visits = 0.0
        self.total = 0.0
        self.lowest = inf
        self.highest = -inf

    @property
    def mean(self) -> float:
        return self.total / self.visits


class MCTS(Controller):
    def __init__(
        self,
        state: StateObservation,
        timer: Timer,
        depth: int = 10,  # moves from the root to the end of a rollout
        exploration: float = sqrt(2),
        mixmax: float = 0.0,  # the weight of a node's best value against its mean; Monte Mario's is 0.125
        macro: int = 1,  # how many ticks a move in the tree lasts
        partial_expansion: bool = False,  # pass over untried actions while a child looks better
        roulette: bool = False,  # expand first the actions that have paid before
        reuse: float = 0.0,  # the weight kept by last tick's subtree; Soemers et al. use 0.6
        final_move: Literal["robust", "max", "max-robust", "secure"] = "robust",
    ) -> None:
        require(depth >= 1 and macro >= 1, "depth and macro must be at least 1")
        require(0 <= mixmax <= 1 and 0 <= reuse <= 1, "mixmax and reuse must be from 0 to 1")
        self.depth, self.exploration, self.mixmax, self.macro = depth, exploration, mixmax, macro
        self.partial_expansion, self.reuse, self.final_move = partial_expansion, reuse, final_move
        self.weights = dict.fromkeys(Action, 1) if roulette else None
        self.root = Node()
        self.chosen: Node | None = None  # the child played last tick
        self.repeats = macro  # ticks in a move, for now
        self.committed: list[Action] = []  # the rest of a macro-action; the root is the state after it

    def act(self, state: StateObservation, timer: Timer) -> Action:
        self.move_root(state)
        affordable = (advances_left(timer) - len(self.committed)) // self.repeats
        depth = max(1, min(self.depth, affordable))
        for _ in iterations(timer, len(self.committed) + depth * self.repeats):
            self.iterate(state, depth)
            if self.final_move == "max-robust" and self.is_settled(timer):
                break
        if self.committed:
            return self.committed.pop()
        if not self.root.children:
            return Action.NIL
        self.chosen = self.final_child()
        self.committed = [self.chosen.action] * (self.repeats - 1)
        return self.chosen.action

    def move_root(self, state: StateObservation) -> None:
        if self.chosen:
            self.root = decayed(self.chosen, self.reuse) if self.reuse else Node()
            self.chosen = None
        if self.macro > 1:
            repeats = 1 if distance_to(state, Category.NPC) <= DANGER_CELLS else self.macro
            if repeats != self.repeats:
                self.root, self.repeats, self.committed = Node(), repeats, []

    def iterate(self, start: StateObservation, depth: int) -> None:
        """Select, expand, roll out and back up."""
        state = start.copy()
        for action in self.committed:
            play(state, action)
        node = self.root
        path = [node]
        while len(path) <= depth and not state.is_over:
            node = self.select(node, state)
            path.append(node)
            for _ in range(self.repeats):
                play(state, node.action)
            if not node.visits:
                break

        value = roll_out(state, ticks=(depth + 1 - len(path)) * self.repeats)
        for node in path:
            node.visits += 1
            node.total += value
            if value < node.lowest:
                node.lowest = value
            if value > node.highest:
                node.highest = value
        if self.weights and value > start.score:
            for node in path[1:]:
                self.weights[node.action] += 1

    def select(self, node: Node, state: StateObservation) -> Node:
        """A new child for an untried action, or else the child with the highest upper confidence bound."""
        if node.untried is None:
            node.untried = list(actions_of(state))
        if node.untried and not (self.partial_expansion and node.children):
            return self.expand(node, node.untried)
        span = node.highest - node.lowest or 1.0
        curiosity = self.exploration * sqrt(log(node.visits + 1))
        best, best_bound = node, -inf
        for child in node.children:  # added in random order, which breaks ties
            mean = child.total / child.visits
            value = mean + self.mixmax * (child.highest - mean)
            bound = (value - node.lowest) / span + curiosity / sqrt(child.visits)
            if bound > best_bound:
                best, best_bound = child, bound
        if node.untried and 0.5 + curiosity / sqrt(1 + len(node.children)) > best_bound:
            return self.expand(node, node.untried)
        return best

    def expand(self, node: Node, untried: list[Action]) -> Node:
        if self.weights:
            [action] = random.choices(untried, [self.weights[action] for action in untried])
        else:
            action = random.choice(untried)
        untried.remove(action)
        node.children.append(Node(action))
        return node.children[-1]

    def final_child(self) -> Node:
        children = self.root.children
        if self.final_move == "max":
            return max(children, key=lambda child: child.mean)
        if self.final_move == "secure":
            span = self.root.highest - self.root.lowest
            return max(children, key=lambda child: child.mean - span / sqrt(child.visits))
        return max(children, key=lambda child: (child.visits, child.mean))

    def is_settled(self, timer: Timer) -> bool:
        """Whether the usual time is up, and the most visited child also has the best mean."""
        if timer.remaining_ms > OVERTIME * timer.limit_ms or not self.root.children:
            return False
        return self.final_child().mean == max(child.mean for child in self.root.children)


def roll_out(state: StateObservation, ticks: int) -> float:
    """The value at the end of some random play."""
    if state.is_over or not ticks:
        return value_of(state.score, state.outcome)
    end = state.rollouts(1, ticks)[0]
    return value_of(float(end["score"]), int(end["outcome"]))


def decayed(root: Node, weight: float) -> Node:
    """The same tree, in which each old visit counts for less."""
    nodes = [root]
    for node in nodes:
        node.visits *= weight
        node.total *= weight
        nodes += node.children
    return root
