"""One-step look-ahead: tries each action once, and plays the one whose result looks best.

A sample of the 2014 competition (Perez et al., IEEE TCIAIG 8(3), 2016), with the heuristic of its code.
"""

from gvgai import Action, Category, Controller, Outcome, StateObservation, Timer
from gvgai.planning import actions_of, advances_left, best_of, shuffled, successor, value_of


class OneStep(Controller):
    def act(self, state: StateObservation, timer: Timer) -> Action:
        actions = shuffled(actions_of(state))[: advances_left(timer)]
        return best_of(actions, lambda action: heuristic(successor(state, action)))


def heuristic(state: StateObservation) -> float:
    """Head for a portal if there is one; otherwise close in on the NPCs and thin them out."""
    if state.outcome != Outcome.UNDECIDED:
        return value_of(state.score, state.outcome, prize=1e12)
    if portal := state.nearest(Category.PORTAL):
        return state.score - 10 * portal.sq_distance
    if npc := state.nearest(Category.NPC):
        return state.score - 100 * len(state.sprites(Category.NPC)) - npc.sq_distance / 100
    return state.score
