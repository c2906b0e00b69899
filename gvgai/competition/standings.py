"""What the record adds up to. All that is published comes from here, so nothing here is secret."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from gvgai.competition import ranking
from gvgai.competition.rules import Offence, Rules
from gvgai.competition.store import Row, Store
from gvgai.errors import UserError


@dataclass
class Tally:
    """One controller's episodes, in one game or in all."""

    episodes: int = 0
    wins: int = 0
    disqualified: int = 0
    score: float = 0.0
    ticks: int = 0
    late_ticks: int = 0
    thinking_ms: float = 0.0
    slowest_ms: float = 0.0

    def add(self, row: Row) -> None:
        self.episodes += 1
        self.wins += row.outcome == "WIN"
        self.disqualified += row.outcome == "DISQUALIFIED"
        self.score += row.score
        self.ticks += row.ticks
        self.late_ticks += row.late_ticks
        self.thinking_ms += row.thinking_ms
        self.slowest_ms = max(self.slowest_ms, row.slowest_ms)

    @property
    def win_rate(self) -> float:
        return self.wins / self.episodes

    @property
    def win_interval(self) -> tuple[float, float]:
        return ranking.wilson_interval(self.wins, self.episodes)

    @property
    def mean_score(self) -> float:
        return self.score / self.episodes

    @property
    def mean_ms(self) -> float:
        return self.thinking_ms / max(self.ticks, 1)


@dataclass
class GameResult(Tally):
    place: int = 0
    points: int = 0
    time: int = 0
    """As the ranking counts it."""
    relative_score: float = 0.0
    """From 0 for the worst total of those never disqualified, to 1 for the best."""
    best: Row | None = None


@dataclass
class Standing(Tally):
    controller: str = ""
    rank: int = 0
    points: int = 0
    rank_shares: list[float] = field(default_factory=list)
    """How often it came first, second and so on when the event was resampled."""
    rank_interval: tuple[int, int] = (0, 0)
    games: dict[str, GameResult] = field(default_factory=lambda: defaultdict(GameResult))
    offences: Counter[str] = field(default_factory=Counter)
    examples: dict[str, Row] = field(default_factory=dict)
    """The first episode with each offence."""


@dataclass
class PhaseResult:
    name: str
    secret: bool
    games: list[str]
    standings: list[Standing]
    """Best first."""

    def leaders(self, game: str) -> list[Standing]:
        return sorted(self.standings, key=lambda standing: standing.games[game].place)


class Results:
    """`phases[-1]` decides the competition."""

    def __init__(self, store: Store) -> None:
        if (missing := len(store.unplayed())) or not store.scheduled():
            raise UserError(
                f"{missing:,} episode(s) are still to be played. Run `gvgai compete` again to finish."
            )
        self.folder = store.path.parent
        self.event: dict[str, Any] = store.fact("event")
        self.name: str = self.event["name"]
        self.rules = TypeAdapter(Rules).validate_python(self.event["rules"])
        self.clocks = self.rules.clocks
        self.episodes = store.scheduled()
        self.unit = "advances" if self.clocks.advances else "ms"
        self._store = store
        self._secret = {phase["name"] for phase in self.event["phases"] if phase["secret"]}
        self.phases = [self._phase(**phase) for phase in self.event["phases"]]

    def rows(self) -> Iterator[Row]:
        """An entrant can put what it saw into a reason, so in a secret game only the offence is given."""
        for row in self._store.rows():
            yield row._replace(reason=row.offence) if row.offence and not self.may_quote(row) else row

    def may_quote(self, row: Row) -> bool:
        return row.phase not in self._secret or row.offence == Offence.LOAD

    def in_unit(self, ms: float) -> float:
        """Thinking time in the clocks' own unit."""
        return ms / self.clocks.act_ms * self.clocks.advances if self.clocks.advances else ms

    def _phase(self, name: str, secret: bool, games: list[str]) -> PhaseResult:
        standings = {entry: Standing(controller=entry) for entry in self.event["entries"]}
        column = {entry: number for number, entry in enumerate(standings)}
        plays: dict[str, dict[tuple[str, int], np.ndarray]] = {
            game: defaultdict(lambda: np.zeros((3, len(standings)))) for game in games
        }
        for row in self.rows():
            if row.phase == name:
                _count(standings[row.controller], row)
                won = row.outcome == "WIN"
                time = ranking.counted_time(won, row.ticks, self.rules.max_ticks)
                plays[row.game][row.level, row.repetition][:, column[row.controller]] += (
                    won,
                    row.score,
                    time,
                )
        _rank(
            list(standings.values()), {game: np.stack(list(plays[game].values()), axis=1) for game in games}
        )
        return PhaseResult(
            name, secret, games, sorted(standings.values(), key=lambda standing: standing.rank)
        )


def _count(standing: Standing, row: Row) -> None:
    standing.add(row)
    game = standing.games[row.game]
    game.add(row)
    if game.best is None or _merit(row) > _merit(game.best):
        game.best = row
    if row.offence:
        standing.offences[row.offence] += 1
        standing.examples.setdefault(row.offence, row)


def _merit(row: Row) -> tuple[bool, float, int]:
    won = row.outcome == "WIN"
    return won, row.score, -ranking.counted_time(won, row.ticks, 0)


def _rank(standings: list[Standing], games: dict[str, np.ndarray]) -> None:
    places = np.array([ranking.game_places(*totals.sum(axis=1)) for totals in games.values()])
    points, ranks = ranking.points_for(places), ranking.overall_ranks(places)
    resampled = ranking.resampled_ranks(list(games.values()))
    low, high = np.quantile(resampled, [0.025, 0.975], axis=0, method="nearest")
    for column, standing in enumerate(standings):
        standing.rank, standing.points = int(ranks[column]), int(points[:, column].sum())
        standing.rank_interval = int(min(low[column], standing.rank)), int(max(high[column], standing.rank))
        counts = np.bincount(resampled[:, column] - 1, minlength=len(standings))
        standing.rank_shares = (counts / len(resampled)).tolist()
        for number, (name, totals) in enumerate(games.items()):
            game = standing.games[name]
            game.place, game.points = int(places[number, column]), int(points[number, column])
            game.time = int(totals[2, :, column].sum())
    for name in games:
        clean = [one.games[name] for one in standings if not one.games[name].disqualified]
        scores = [game.score for game in clean]
        for game in clean:
            game.relative_score = (game.score - min(scores)) / (max(scores) - min(scores) or 1)
