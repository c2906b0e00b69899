"""What every episode of a competition is played under, and the ways of breaking it."""

from dataclasses import dataclass
from enum import StrEnum

from gvgai.clocks import STANDARD_CLOCKS, Clocks
from gvgai.results import MAX_TICKS


@dataclass(frozen=True)
class Limits:
    load_seconds: float = 120.0
    """CPU time for an entry's imports, its compiling and its practice."""
    practice_seconds: float = 5.0
    """How far practice may overrun its clocks, compiling apart, before the entry has to do without it."""
    sleep_ms: float = 1000.0
    """How long an entrant may keep the referee waiting in one episode without computing."""
    memory_mb: int = 2048
    scratch_mb: int = 128
    log_kb: int = 16
    """How much of what it prints in one episode is kept."""


@dataclass(frozen=True)
class Rules:
    """Referee and entrants both get these. A result counts only under the rules that it was played under."""

    clocks: Clocks = STANDARD_CLOCKS
    limits: Limits = Limits()
    max_ticks: int = MAX_TICKS
    forward_model: bool = True
    """False for the learning track, where entrants' states have no rules and cannot be advanced."""


class Offence(StrEnum):
    """Why an entrant was disqualified, in words that it cannot choose and that reveal nothing of a game."""

    LOAD = "did not load"
    EXCEPTION = "raised an exception"
    ANSWER = "gave an answer that is no action"
    EXIT = "exited"
    CRASH = "crashed"
    KILLED = "was killed"
    TIME = "ran out of time"
    SLEEP = "slept"
    MEMORY = "used too much memory"
    DISK = "used too much disk"
    TAMPERING = "interfered with the referee"


class Fault(Exception):
    """An entrant cannot go on. The reason is for its author."""

    def __init__(self, offence: Offence, reason: str) -> None:
        super().__init__(offence, reason)
        self.offence = offence
        self.reason = reason
