"""Whether a level can be won, and how idle, random and strong play fare on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from gvgai.clocks import Clocks
from gvgai.design.proof import after_idling, as_replay, find_win, random_plays, tidied
from gvgai.enums import Outcome
from gvgai.game import Game, Level
from gvgai.replays import Replay
from gvgai.results import final_score
from gvgai.running import run_episode

RANDOM_PLAYS = 100
STRONG_PLAYS = 3
STRONG_CLOCKS = Clocks(advances=2_000, enforced=False)  # in advances, so that any machine gives the same


class Record(NamedTuple):
    """The first player's, over some episodes."""

    wins: int
    plays: int
    score: float  # the mean, as is the next
    ticks: float


@dataclass(frozen=True)
class Playtest:
    proof: Replay | None
    verdict: str
    idle: Record
    random: Record
    strong: Record

    @property
    def remark(self) -> str:
        """What the comparison says of the design, if it is bad."""
        if (
            self.proof and self.proof.game.players > 1
        ):  # half of all duels are won, and a draw counts for both
            return ""
        if self.idle.wins:
            return "It is won by doing nothing."
        if self.random.wins > self.random.plays / 2:
            return "Random play wins it more often than not."
        return ""


def playtest(game: Game, level: Level, controller: str, budget: int, seed: int = 0) -> Playtest:
    """`budget` is the advances of the search for a win. With two players, `controller` takes both seats."""
    start = game.start(level, seed)
    idle = after_idling(start)
    seeds = range(seed, seed + STRONG_PLAYS)
    strong = [
        run_episode(game, controller, level=level, seed=s, clocks=STRONG_CLOCKS, warm_up=False) for s in seeds
    ]
    finding = find_win(start, budget)
    proof: Replay | None
    if finding.plan is not None:
        proof = as_replay(game, level, seed, tidied(start, finding.plan))
    else:  # the controller may have done what the search could not
        won = [(s, result) for s, result in zip(seeds, strong, strict=True) if result.outcome == Outcome.WIN]
        proof = Replay(game, level, *won[0], controllers=(controller,) * game.players) if won else None
    if proof:
        proof.verify()
        verdict = f"winnable, in {proof.result.ticks} ticks with seed {proof.seed}"
    elif finding.exhaustive:
        verdict = f"unwinnable with seed {seed}: every sequence of actions was tried"
    elif finding.exhausted:
        verdict = "no win found, in any position that the search could reach"
    else:
        verdict = f"no win found in {budget:,} advances"
    random = random_plays(start, RANDOM_PLAYS)[["outcome", "score", "ticks"]].tolist()
    return Playtest(
        proof,
        verdict,
        _record([(idle.outcome, idle.score, idle.tick)]),
        _record(random),
        _record([(result.outcome, result.score, result.ticks) for result in strong]),
    )


def _record(episodes: Sequence[tuple[Outcome, float, int]]) -> Record:
    outcomes, scores, ticks = zip(*episodes, strict=True)
    return Record(
        outcomes.count(Outcome.WIN), len(episodes), fmean(map(final_score, outcomes, scores)), fmean(ticks)
    )
