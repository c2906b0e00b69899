"""How long a controller may think, and the timer that tells it."""

import math
import sys
import time
from dataclasses import dataclass
from typing import NamedTuple

import gvgai
from gvgai.errors import UserError

# Windows counts a thread's time in steps of 16 ms, too coarse for a 40 ms clock.
cpu_seconds = time.perf_counter if sys.platform == "win32" else time.thread_time


class Timer(NamedTuple):
    """The time that one call has left. It counts CPU time, or under a budget the calls of `advance`.

    It can be passed to an `@njit` function, and has the same attributes there.
    """

    limit_ms: float
    started: float
    """The clock's reading at the start: seconds of CPU time, or advances."""
    ms_per_advance: float
    """0 when the clock counts CPU time."""

    @classmethod
    def start(cls, limit_ms: float = 40.0, ms_per_advance: float = 0.0) -> "Timer":
        import gvgai.compiled_timer  # not at the top, where it would make `gvgai --help` wait for Numba

        now = gvgai.compiled.advances_made() if ms_per_advance else cpu_seconds()
        return cls(float(limit_ms), float(now), float(ms_per_advance))

    @property
    def elapsed_ms(self) -> float:
        if self.ms_per_advance:
            return (gvgai.compiled.advances_made() - self.started) * self.ms_per_advance
        return (cpu_seconds() - self.started) * 1000

    @property
    def remaining_ms(self) -> float:
        """Negative once the limit has passed."""
        return self.limit_ms - self.elapsed_ms


@dataclass(frozen=True)
class Clocks:
    """The limits on a controller's calls. The defaults are the competition's standard ones."""

    construct_ms: float = 1000.0
    act_ms: float = 40.0
    """A later answer is replaced by `NIL`."""
    grace_ms: float = 10.0
    """An answer later than `act_ms` by more than this disqualifies."""
    result_ms: float = 100.0
    advances: int | None = None
    """Count calls of `advance` instead of CPU time: this many take `act_ms`."""
    enforced: bool = True
    """If false, timers run down but lateness has no penalty, as when debugging."""

    def __post_init__(self) -> None:
        for name in ("construct_ms", "act_ms", "result_ms", "advances"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise UserError(f"The clock setting {name} must be a number above 0, not {value}.")
        if not 0 <= self.grace_ms < math.inf:
            raise UserError(f"The clock setting grace_ms must be a number from 0 up, not {self.grace_ms}.")

    def __str__(self) -> str:
        if self.advances:
            return f"{self.advances} advances a tick"
        return f"{self.act_ms:g} ms a tick, {self.construct_ms:g} ms to construct"

    @property
    def disqualify_ms(self) -> float:
        """When `act` is disqualified. The reference compares whole milliseconds: "over 50" means from 51."""
        return math.floor(self.act_ms + self.grace_ms) + 1.0

    def timer(self, limit_ms: float) -> Timer:
        """A timer that starts now."""
        return Timer.start(limit_ms, self.act_ms / self.advances if self.advances else 0.0)

    def describe(self, ms: float) -> str:
        """A span of these clocks, in their own unit."""
        return f"{ms / self.act_ms * self.advances:.0f} advances" if self.advances else f"{round(ms, 1):g} ms"

    def is_late(self, elapsed_ms: float, limit_ms: float) -> bool:
        # Rounding must not make a controller late for spending exactly its budget.
        return self.enforced and elapsed_ms > limit_ms + 1e-9


STANDARD_CLOCKS = Clocks()
