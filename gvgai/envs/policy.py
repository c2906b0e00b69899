"""A trained policy as a controller, so that it can be run, watched and entered in competitions."""

from abc import abstractmethod
from typing import Any

import numpy as np

from gvgai.clocks import Timer
from gvgai.controller import Controller
from gvgai.enums import Action
from gvgai.envs.observers import Observer
from gvgai.envs.task import action_mask, checked_action
from gvgai.errors import UserError
from gvgai.practice import practice_states
from gvgai.state import StateObservation


class PolicyController(Controller):
    """Set `observer` to that of the environment that the policy learned in, and write `choose`.

    It never uses the forward model. Load weights on import, which is off the game clocks.
    """

    observer: Observer
    _fitted: Observer | None = None

    def __init__(self, state: StateObservation, timer: Timer) -> None:
        self._fitted = self._fit(state)

    @abstractmethod
    def choose(self, observation: Any, action_mask: np.ndarray) -> int:
        """The policy: the action that it would pass to `env.step`."""

    def act(self, state: StateObservation, timer: Timer) -> Action:
        self._fitted = self._fitted or self._fit(state)  # a subclass need not call our constructor
        mask = action_mask(state.available_actions).copy()
        return Action(checked_action(self.choose(self._fitted(state), mask)))

    def _fit(self, state: StateObservation) -> Observer:
        if not hasattr(self, "observer"):
            raise UserError(f"{type(self).__name__} needs an `observer`, such as GridObserver(shape).")
        # Practice is on a game of the runner's. Shown in the shape that it expects, it warms the policy up.
        for practice in practice_states(state.players):
            if practice.game and state._tables in (practice._tables, practice._tables.without_rules):
                return self.observer.for_game(practice.game)
        self.observer.check(state)
        return self.observer
