"""Never acts: the floor that every other controller should beat."""

from gvgai import Action, Controller, StateObservation, Timer


class DoNothing(Controller):
    def act(self, state: StateObservation, timer: Timer) -> Action:
        return Action.NIL
