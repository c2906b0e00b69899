"""Finding a win in a state's own random future, for checking and generating levels."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from gvgai.clocks import Timer
from gvgai.compiled import advances_made
from gvgai.enums import Action, Outcome
from gvgai.search.explorer import BY_CENSUS, BY_KIT, BY_SCARCITIES, Explorer, Style
from gvgai.search.probes import restless_types
from gvgai.state import StateObservation

STYLES = (
    Style(),
    Style(greed=0.0, stages=BY_CENSUS, restraint=6.0, tidiness=0.5, noise=0.3, settling=40),
    Style(greed=1.5, haste=0.002, restraint=6.0, noise=1.0),
    Style(greed=0.0, stages=BY_SCARCITIES, restraint=6.0, tidiness=0.2, noise=0.3, settling=60),
    Style(greed=0.7, restraint=10.0, tidiness=1.5, noise=0.5),
    Style(greed=0.0, stages=BY_KIT, haste=0.005, restraint=4.0, noise=0.3, settling=20),
    Style(greed=3.0, haste=0.3, restraint=10.0, noise=2.0),
    Style(greed=0.1, stages=BY_CENSUS, restraint=2.0, noise=1.0),
)


@dataclass(frozen=True)
class Solution:
    actions: tuple[Action, ...] | None
    """They win from `state.copy(same_future=True)`, though others may win sooner. None if none was found."""
    advances: int
    exhausted: bool = False
    """Every position that can be reached was tried, and none wins. Positions are told apart by `key()`, so a
    win that depends only on the tick, the score or the luck with which one is reached could be missed."""
    exhaustive: bool = False
    """Every sequence of actions was played to the end, with no pruning, so there is no win."""

    @property
    def won(self) -> bool:
        return self.actions is not None


def attempts(first_nodes: int) -> Iterator[tuple[Style, int]]:
    """Each style in turn, with more nodes in every round, as nobody knows which suits a game."""
    for round in itertools.count():
        for style in STYLES:
            yield style, first_nodes * 3 ** min(round, 10)


def solve(state: StateObservation, budget: int = 1_000_000) -> Solution:
    """Search for the observer's win, with about `budget` advances at most. An opponent plays NIL."""
    if budget < 1:
        raise ValueError("The budget is a number of advances, at least 1.")
    timer, first = Timer.start(budget, ms_per_advance=1), advances_made()
    state = state.copy(same_future=True)
    if state.outcome != Outcome.UNDECIDED:
        has_won = state.outcome == Outcome.WIN
        return Solution(() if has_won else None, 0, not has_won, not has_won)
    restless = restless_types(state, timer, budget / 4)
    explorer = Explorer(nodes=min(max(budget, 64), 2**22))
    for style, nodes in attempts(max(budget // 64, 2**14)):
        explorer.start(state, restless, style)
        if not explorer.run(timer, budget, nodes) or explorer.won or explorer.exhausted:
            break
    actions = tuple(map(Action, explorer.plan.tolist())) if explorer.won else None
    exhaustive = False
    if explorer.exhausted:
        actions, exhaustive = _try_everything(state, min(int(timer.remaining_ms), 5000))
    exhausted = explorer.exhausted and actions is None
    return Solution(actions, advances_made() - first, exhausted, exhaustive)


def _try_everything(state: StateObservation, budget: int) -> tuple[tuple[Action, ...] | None, bool]:
    """A win if plain depth-first search meets one, and whether it ended without."""
    stack: list[tuple[StateObservation, tuple[Action, ...]]] = [(state, ())]
    while stack and budget > 0:
        parent, path = stack.pop()
        for action in (Action.NIL, *parent.available_actions):
            child, budget = parent.copy(same_future=True), budget - 1
            child.advance(action)
            if child.outcome == Outcome.WIN:
                return (*path, action), False
            if child.outcome == Outcome.UNDECIDED:
                stack.append((child, (*path, action)))
    return None, not stack
