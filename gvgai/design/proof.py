"""Wins as evidence: finding one, tidying it, and recording it as a replay."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from gvgai.design.endurance import endure
from gvgai.enums import Action, Outcome
from gvgai.game import Game, Level
from gvgai.replays import Replay
from gvgai.results import EpisodeResult, PlayerResult, final_score
from gvgai.search import solve
from gvgai.state import StateObservation

Move = tuple[Action, ...]  # an action for each seat
Plan = tuple[Move, ...]
_WIDEST_BEAM = 5_000
_TIDYING_BUDGET = 60_000  # advances


class Finding(NamedTuple):
    plan: Plan | None  # it wins for the first player
    exhausted: bool = False  # as in `Solution`
    exhaustive: bool = False


def find_win(state: StateObservation, budget: int) -> Finding:
    """Search for the first player's win, with a second player's help if it cannot be done alone."""
    if ticks := _ticks_to_last(state):
        width = min(max(1, budget // (4 * ticks)), _WIDEST_BEAM)
        if actions := endure(state, width).tolist():
            return Finding(_alone(actions, state))
    solution = solve(state, max(1, budget // state.players))
    if solution.actions is not None:
        return Finding(_alone(solution.actions, state))
    if state.players > 1:  # the solver left the second player idle, so its failure proves nothing
        return Finding(_win_together(state, budget // 2))
    return Finding(None, solution.exhausted, solution.exhaustive)


def compile_searches(state: StateObservation) -> None:
    """The first search on a machine compiles, which a caller may not want to time."""
    find_win(state, 100)


def _ticks_to_last(state: StateObservation) -> int:
    """How long the first player must last to win by a Timeout, or 0 if that is no way to win."""
    assert state.game
    timeouts = (each.values for each in state.game.description.terminations if each.name == "Timeout")
    return min(
        (max(1, values["limit"]) for values in timeouts if any(values["win"][:1]) or values["count_score"]),
        default=0,
    )


def _alone(actions: Iterable[int], state: StateObservation) -> Plan:
    return tuple((Action(action), Action.NIL)[: state.players] for action in actions)


def _win_together(start: StateObservation, budget: int) -> Plan | None:
    """Best-first search in which the players take turns, and seldom seen places come first."""
    frontier: list[tuple[int, int, StateObservation, Plan]] = [(0, 0, start, ())]
    seen: set[int] = set()
    visits: Counter[tuple[object, ...]] = Counter()
    while frontier and budget > 0:
        *_, parent, plan = heapq.heappop(frontier)
        first, second = (avatar.available_actions for avatar in parent.avatars)
        for move in [(one, Action.NIL) for one in (Action.NIL, *first)] + [(Action.NIL, a) for a in second]:
            state, budget = parent.copy(same_future=True), budget - 4  # Python's advances cost more
            state.advance(*move)
            if state.outcome == Outcome.WIN:
                return (*plan, move)
            if state.outcome == Outcome.UNDECIDED and (key := state.key()) not in seen:
                seen.add(key)
                places = [(seat, avatar.position, state.score) for seat, avatar in enumerate(state.avatars)]
                visits.update(places)
                heapq.heappush(
                    frontier, (min(map(visits.__getitem__, places)), len(seen), state, (*plan, move))
                )
    return None


def after(start: StateObservation, plan: Sequence[Move]) -> StateObservation:
    state = start.copy(same_future=True)
    for move in plan:
        if state.is_over:
            break
        state.advance(*move)
    return state


def after_idling(start: StateObservation) -> StateObservation:
    return after(start, [(Action.NIL,)] * start.max_ticks)


def tidied(start: StateObservation, plan: Plan) -> Plan:
    """The win without the stretches that it can do without."""
    budget = _TIDYING_BUDGET
    for length in (32, 8, 4, 2, 1):
        state = start.copy(same_future=True)
        while budget > 0 and state.tick + length < len(plan):
            rest = plan[state.tick + length :]
            end = after(state, rest)
            budget -= end.tick - state.tick
            if end.outcome == Outcome.WIN:
                plan = (plan[: state.tick] + rest)[: end.tick]
            elif (state := after(state, plan[state.tick : state.tick + max(1, length // 2)])).is_over:
                break
    return plan


def random_plays(start: StateObservation, count: int) -> np.ndarray:
    """The `score`, `outcome` and `ticks` of whole games of random play."""
    return start.copy(same_future=True).rollouts(count, start.max_ticks)


def as_replay(game: Game, level: Level, seed: int, plan: Plan) -> Replay:
    end = after(game.start(level, seed), plan)
    players = tuple(
        PlayerResult(
            avatar.outcome,
            final_score(avatar.outcome, avatar.score),
            bytes(move[seat] for move in plan[: end.tick]),
        )
        for seat, avatar in enumerate(end.avatars)
    )
    return Replay(game, level, seed, EpisodeResult(players, end.tick), controllers=("solver",) * game.players)
