"""A seat is whoever plays one side of an episode: a controller here or in another process, or a person."""

import gc
import random
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from gvgai.clocks import STANDARD_CLOCKS, Clocks, Timer
from gvgai.compiled import jit
from gvgai.controller import Controller
from gvgai.enums import Action
from gvgai.errors import UserError
from gvgai.state import StateObservation

MakeController = Callable[[StateObservation, Timer], Controller]
"""A controller's class, or that class with its options bound."""


class Reply(NamedTuple):
    """A seat's answer to one call. The episode, not the seat, judges whether it came in time."""

    action: Action = Action.NIL
    elapsed_ms: float = 0.0
    fault: str = ""
    """Why the seat cannot go on (it crashed, it hung). This disqualifies it, and it is not called again."""


class Seat(Protocol):
    def start(self, state: StateObservation, seed: int) -> Reply: ...

    def act(self, state: StateObservation) -> Reply: ...

    def finish(self, state: StateObservation) -> Reply: ...


class LocalSeat:
    """A controller in this process. Its exceptions pass through, so that debuggers see them."""

    controller: Controller

    def __init__(self, make: MakeController, clocks: Clocks = STANDARD_CLOCKS) -> None:
        self.make = make
        self.clocks = clocks

    def start(self, state: StateObservation, seed: int) -> Reply:
        seed_generators(seed)
        self.controller, elapsed_ms = self._timed(self.make, state, self.clocks.construct_ms)
        return Reply(elapsed_ms=elapsed_ms)

    def act(self, state: StateObservation) -> Reply:
        answer, elapsed_ms = self._timed(self.controller.act, state, self.clocks.act_ms)
        return Reply(self._as_action(answer), elapsed_ms)

    def finish(self, state: StateObservation) -> Reply:
        return Reply(elapsed_ms=self._timed(self.controller.result, state, self.clocks.result_ms)[1])

    def _timed(self, call: Callable[..., Any], state: StateObservation, limit_ms: float) -> tuple[Any, float]:
        # Python's cycle collector strikes at random, for longer than a tick. It waits until the call is
        # over, as the reference too leaves collection off the controller's clock.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            timer = self.clocks.timer(limit_ms)
            return call(state, timer), timer.elapsed_ms
        finally:
            if was_collecting:
                gc.enable()

    def _as_action(self, answer: Any) -> Action:
        try:
            return Action.NIL if answer is None else Action(answer)
        except ValueError:
            name = type(self.controller).__name__
            raise UserError(f"{name}.act returned {answer!r:.80}, which is not an Action.") from None


def seed_generators(seed: int) -> None:
    """Seed `random` and `numpy.random`, and the separate generators that they have in compiled code."""
    random.seed(seed)
    np.random.seed(random.getrandbits(32))
    _seed_compiled(random.getrandbits(32), random.getrandbits(32))


@jit
def _seed_compiled(for_random: int, for_numpy: int) -> None:
    random.seed(for_random)
    np.random.seed(for_numpy)
