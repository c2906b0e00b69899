"""What an episode came to."""

from dataclasses import dataclass, field

from gvgai.enums import Outcome

MAX_TICKS = 2001
"""The reference plays ticks 0 to 2000."""

DISQUALIFIED_SCORE = -1000.0


@dataclass(frozen=True)
class PlayerResult:
    outcome: Outcome
    score: float
    """With the final adjustment of `final_score`."""
    actions: bytes = field(default=b"", repr=False)
    """The `Action` played at each tick, after the clock rules."""
    disqualification: str = ""
    """The reason, if there was one."""
    late_ticks: int = 0
    """How many answers came late and were replaced by `NIL`."""
    thinking_ms: float = field(default=0.0, compare=False)
    """The time of all calls of `act` together."""
    slowest_ms: float = field(default=0.0, compare=False)


@dataclass(frozen=True)
class EpisodeResult:
    players: tuple[PlayerResult, ...]
    ticks: int
    """The number of advances."""

    @property
    def outcome(self) -> Outcome:
        """The first player's."""
        return self.players[0].outcome

    @property
    def score(self) -> float:
        """The first player's."""
        return self.players[0].score


def final_score(outcome: Outcome, score: float) -> float:
    """The reference's adjustment at the end: a winner scores above 0, and a disqualified player -1000."""
    if outcome == Outcome.DISQUALIFIED:
        return DISQUALIFIED_SCORE
    return 1.0 if outcome == Outcome.WIN and score <= 0 else float(score)
