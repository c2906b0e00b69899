"""The base of every controller."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gvgai.clocks import Timer
    from gvgai.enums import Action
    from gvgai.state import StateObservation


class Controller(ABC):
    """Plays one seat for one episode. Only `act` is required."""

    def __init__(self, state: StateObservation, timer: Timer) -> None:  # noqa: B027
        """Sees the level before the first tick. Options arrive as further keyword arguments."""

    @abstractmethod
    def act(self, state: StateObservation, timer: Timer) -> Action:
        """Choose this tick's action. The state is the controller's own, to advance or to keep."""

    def result(self, state: StateObservation, timer: Timer) -> None:  # noqa: B027
        """Sees the final state."""

    def warm_up(self, state: StateObservation, timer: Timer) -> None:  # noqa: B027
        """Called once in practice, off the clocks: call here any `@njit` code that a few ticks may miss."""
