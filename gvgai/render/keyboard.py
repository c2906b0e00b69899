"""A person at the keyboard, as a seat of an episode."""

import time
from collections import deque
from collections.abc import Mapping

import pygame

from gvgai.enums import Action
from gvgai.seats import Reply
from gvgai.state import StateObservation

_ACTIONS = (Action.UP, Action.LEFT, Action.DOWN, Action.RIGHT, Action.USE)
LEFT_HAND = dict(zip((pygame.K_w, pygame.K_a, pygame.K_s, pygame.K_d, pygame.K_SPACE), _ACTIONS, strict=True))
RIGHT_HAND = dict(
    zip((pygame.K_UP, pygame.K_LEFT, pygame.K_DOWN, pygame.K_RIGHT, pygame.K_RETURN), _ACTIONS, strict=True)
)

HOLD_SECONDS = 0.18  # longer than a tap


class KeyboardSeat:
    """A tap is exactly one action, however it falls between ticks. A key held for `repeat_after` repeats."""

    def __init__(self, keys: Mapping[int, Action], repeat_after: float = HOLD_SECONDS) -> None:
        self.keys = keys
        self.repeat_after = repeat_after
        self._taps: deque[Action] = deque(maxlen=3)
        self._held: dict[int, float] = {}  # since when; the latest key comes last

    def press(self, key: int) -> None:
        self._taps.append(self.keys[key])
        self._held[key] = time.monotonic()

    def release(self, key: int) -> None:
        self._held.pop(key, None)

    def act(self, state: StateObservation) -> Reply:
        if self._taps:
            return Reply(self._taps.popleft())
        # Timed from the first key, so that rolling on to a second one round a corner does not stall.
        if self._held and time.monotonic() - min(self._held.values()) >= self.repeat_after:
            return Reply(self.keys[next(reversed(self._held))])
        return Reply()

    def start(self, state: StateObservation, seed: int) -> Reply:
        return Reply()

    def finish(self, state: StateObservation) -> Reply:
        return Reply()
