"""Open-loop expectimax tree search, the winner of the 2014 competition (adrienctx).

There are no rollouts: a node's value mixes the iterations that ended in it with the value of its best child.
From Perez et al., IEEE TCIAIG 8(3), 2016, with the constants and the tree reuse of the entry's later code.
"""

import random
from collections import deque
from math import inf, log, sqrt

from gvgai import Action, Controller, Outcome, StateObservation, Timer
from gvgai.planning import actions_of, advances_left, iterations, play, require


class Node:
    __slots__ = ("action", "children", "exit_total", "exits", "taboo", "tick", "total", "value", "visits")

    def __init__(self, action: Action = Action.NIL) -> None:
        self.action = action
        self.children: list[Node] = []
        self.visits = 0  # n_s
        self.exits = 0  # n_e, the iterations that ended here
        self.exit_total = 0.0  # R_e, the sum of their values
        self.total = 0.0  # the sum of all values backed up through here
        self.value = 0.0  # r_M
        self.taboo = 0.0
        self.tick = -1  # the last real tick in which the search came here


class OLETS(Controller):
    def __init__(
        self,
        state: StateObservation,
        timer: Timer,
        exploration: float = sqrt(2),
        epsilon: float = 0.05,  # the chance of descending at random
        taboo: float = 0.5,  # the penalty for a position where the avatar has lately been
        memory: int = 15,  # how many real positions count as lately
    ) -> None:
        require(memory >= 0, "memory must be 0 or more")
        self.exploration, self.epsilon, self.taboo = exploration, epsilon, taboo
        self.recent: deque[tuple[float, float]] = deque(maxlen=memory)
        self.root = self.chosen = Node()

    def act(self, state: StateObservation, timer: Timer) -> Action:
        self.recent.append(state.avatar.position)
        self.root = self.chosen
        self.revisit(self.root, state, state.tick)
        for _ in iterations(timer):
            self.iterate(state.copy(), advances_left(timer))
        self.chosen = max(self.root.children, key=lambda child: (child.visits, child.total))
        return self.chosen.action

    def iterate(self, state: StateObservation, max_depth: int) -> None:
        tick = state.tick
        node = self.root
        path = [node]
        while len(path) <= max_depth and not state.is_over:
            node = self.select(node, state)
            path.append(node)
            play(state, node.action)
            if node.tick != tick:
                self.revisit(node, state, tick)
                if not node.visits or len(path) == 2:
                    break
        back_up(path, evaluate(state, depth=len(path) - 1))

    def select(self, node: Node, state: StateObservation) -> Node:
        """A new child for an untried action, or else the child with the highest upper confidence bound."""
        actions = actions_of(state)
        if len(node.children) < len(actions):
            tried = [child.action for child in node.children]
            node.children.append(Node(random.choice([action for action in actions if action not in tried])))
            return node.children[-1]
        if random.random() < self.epsilon:
            return random.choice(node.children)
        curiosity = self.exploration * sqrt(log(node.visits + 1))
        best, best_bound = node, -inf
        for child in node.children:  # added in random order, which breaks ties
            bound = child.value + curiosity / sqrt(child.visits) - child.taboo
            if bound > best_bound:
                best, best_bound = child, bound
        return best

    def revisit(self, node: Node, state: StateObservation, tick: int) -> None:
        """On the first visit in a tick: renew the taboo, and shrink each child's past to one visit.

        Shrinking only when the search arrives means that a large kept tree costs no time of its own.
        """
        node.tick = tick
        node.taboo = self.taboo if state.avatar.position in self.recent else 0.0
        for child in node.children:
            child.value = child.total = child.total / child.visits
            child.visits = child.exits = 1


def evaluate(state: StateObservation, depth: int) -> float:
    """The score, with a bonus for a win, or a penalty for a loss that fades with its distance."""
    score = state.score
    if state.outcome is Outcome.WIN:
        return score + 100 * (1 + abs(score))
    if state.outcome is Outcome.LOSS:
        return score - 2000 * (1 + abs(score)) / (1 + depth) ** 2
    return score


def back_up(path: list[Node], value: float) -> None:
    path[-1].exits += 1
    path[-1].exit_total += value
    for node in reversed(path):
        node.visits += 1
        node.total += value
        best_child = max([child.value for child in node.children], default=0.0)
        node.value = node.exit_total / node.visits + (1 - node.exits / node.visits) * best_child
