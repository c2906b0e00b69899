"""Watching a timer from a tight loop, where reading the clock would cost more than a step."""

import numpy as np

from gvgai.clocks import Timer
from gvgai.compiled import jit

_GAP_MS = 0.1
_MOST_SKIPS = 15


@jit
def new_pace() -> np.ndarray:
    """What `is_due` remembers for one loop: the calls left to skip, their last number, the last reading."""
    return np.zeros(3)


@jit
def is_due(timer: Timer, until_ms: float, pace: np.ndarray) -> bool:
    """Whether the timer has reached `until_ms`. The quicker the steps, the more of them go unchecked."""
    if pace[0] > 0:
        pace[0] -= 1
        return False
    now = timer.elapsed_ms
    if now >= until_ms:
        return True
    if not timer.ms_per_advance:
        skips = min(2 * pace[1] + 1, _MOST_SKIPS) if now - pace[2] < _GAP_MS else pace[1] // 4
        pace[0], pace[1], pace[2] = skips, skips, now
    return False
