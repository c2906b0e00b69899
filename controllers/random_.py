"""Plays a legal action at random."""

import random

from gvgai import Action, Controller, StateObservation, Timer


class Random(Controller):
    def act(self, state: StateObservation, timer: Timer) -> Action:
        return random.choice(state.available_actions or [Action.NIL])
