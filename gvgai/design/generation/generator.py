"""The search for new levels: draft one, judge it with the forward model, and ease or harden it."""

import math
import secrets
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations
from random import Random
from statistics import median

import numpy as np

from gvgai.compiled import advances_made
from gvgai.design.generation.casting import Casting
from gvgai.design.generation.examples import Example, Manner, Piece
from gvgai.design.generation.grids import Grid, likeness, to_grid, to_text
from gvgai.design.generation.layouts import draw_terrain
from gvgai.design.generation.sketches import Sketcher
from gvgai.design.proof import (
    Plan,
    after,
    after_idling,
    as_replay,
    compile_searches,
    find_win,
    random_plays,
    tidied,
)
from gvgai.design.reach import types_in
from gvgai.enums import Outcome
from gvgai.errors import UserError
from gvgai.game import Game, Level, LevelLike
from gvgai.replays import Replay
from gvgai.state import StateObservation
from gvgai.vgdl import read_level

SECONDS = 11.0  # of CPU time for each level
MOST_CELLS = 2_500  # in an example
RANDOM_PLAYS = 60
# Each limit is the first figure. It rises towards the second if the game's own levels do not meet it.
MOST_LIKENESS = (0.5, 0.7)
MOST_RANDOM_WINS = (3, 15)
LEAST_TICKS = 15  # to win, and more in a large level
GRACE_TICKS = 5  # in which a player who has not yet moved must not lose

# Advances for one search. Most wins are found early, so most drafts get a short one.
_BUDGETS = (20_000, 20_000, 20_000, 60_000, 60_000, 180_000)
_SHARES = (0.6, 0.25)  # of the pieces, kept in turn while no win is found
_SAMPLE = 5  # of the game's own levels, to set those limits
_REGROWTH = 8  # tries at putting a piece back
_PATIENCE = 1_000_000  # advances in which a level follows its own example
# Drafting is charged in advances too, so that a seed gives the same levels on any machine.
_TERRAIN_COST, _CASTING_COST, _LOADING_COST = 1_000, 3_000, 5_000


@dataclass(frozen=True)
class NewLevel:
    replay: Replay
    """The proof that it can be won."""
    random_wins: int
    """Of `RANDOM_PLAYS`."""
    likeness: float
    """To the level that it is most like: 1 for a copy, and about 0.2 if they are unrelated."""

    @property
    def level(self) -> Level:
        return self.replay.level


class _Flaw(Enum):
    NO_WIN = auto()
    TRIVIAL = auto()
    FAMILIAR = auto()


def generate_levels(
    game: Game,
    count: int = 5,
    seed: int | None = None,
    seconds: float = SECONDS,
    unlike: Iterable[LevelLike] = (),
) -> Iterator[NewLevel]:
    """Up to `count` levels, unlike each other, the game's own and those in `unlike`.

    There are fewer if `count * seconds` of CPU time do not suffice; the clock decides nothing else.
    With no seed, nobody can make them again.
    """
    if not (count > 0 and seconds > 0):
        raise UserError("The count and the time must be above 0.")
    dice = Random(secrets.randbits(128) if seed is None else f"{seed}")
    return _Generator(game, dice, unlike).levels(count, count * seconds)


class _Generator:
    def __init__(self, game: Game, dice: Random, unlike: Iterable[LevelLike]) -> None:
        self._game, self._dice, self._spent, self._budget = game, dice, 0, 0
        description = game.description
        wins = [ending for ending in description.terminations if any(ending.values["win"])]
        self._is_on_points = game.players > 1 and any(
            e.values["count_score"] for e in description.terminations
        )
        counted = {number for ending in wins for number in types_in(description, ending)}
        self._goals = {c for c, types in description.mapping.items() if not counted.isdisjoint(types)}
        own = [self._read(number) for number in range(game.level_count)]
        self._known = own + [self._read(level) for level in unlike]
        if any(level.size > MOST_CELLS for level in self._known):
            raise UserError(
                f"{game.name} has a level of over {MOST_CELLS:,} cells, the limit for generating."
            )
        self._examples = own or Sketcher(description).sketches(dice)
        self._manner = Manner(description, self._examples)
        sample = own[-_SAMPLE:]
        kinship = median([likeness(*pair) for pair in combinations(sample, 2)] or [0])
        ease = min((_random_wins(game.start(Level(to_text(level)))) for level in sample), default=0)
        self._most_likeness = np.clip(kinship, *MOST_LIKENESS)
        self._most_random_wins = np.clip(ease, *MOST_RANDOM_WINS)

    def _read(self, wanted: LevelLike) -> Grid:
        level = self._game.level(wanted)
        return to_grid(read_level(level.text, self._game.description, str(level.path or "<level>")).rows)

    def levels(self, count: int, seconds: float) -> Iterator[NewLevel]:
        """They follow the examples in order. If one proves hard, the most fruitful stand in for it."""
        compile_searches(self._game.start(Level(to_text(self._examples[0]))))
        examples = self._manner.examples
        costs, yields = [0] * len(examples), [0] * len(examples)
        for number in range(count):
            chosen, start = number * len(examples) // count, self._spent
            found, self._deadline = None, time.process_time() + seconds
            while found is None:
                before = self._spent
                if before - start > _PATIENCE:
                    chosen = min(range(len(examples)), key=lambda n: costs[n] * (n + 2) / (1 + 3 * yields[n]))
                try:
                    found = self._attempt(examples[chosen])
                except TimeoutError:
                    return
                costs[chosen] += self._spent - before
            seconds = self._deadline - time.process_time()  # the caller's time is not counted
            yields[chosen] += 1
            self._known.append(self._read(found.level))
            yield found

    def _charge(self, advances: int) -> None:
        self._spent += advances
        if time.process_time() > self._deadline:
            raise TimeoutError

    def _attempt(self, example: Example) -> NewLevel | None:
        self._charge(_TERRAIN_COST)
        terrain = draw_terrain(self._manner, example, self._dice)
        if terrain is None:
            return None
        casting = Casting(self._manner, example, terrain)
        if (pieces := self._cast(casting)) is None:
            return None
        # Nobody knows whether fewer goals make it easier, or fewer of the rest, or only fewer of both.
        others = {piece.character for piece in pieces} - set(self._manner.avatars)
        eased = self._dice.choice(
            [each for each in (others & self._goals, others - self._goals) if each] + [others] * 2
        )
        self._budget = self._dice.choice(_BUDGETS)
        kept, verdict = pieces, self._judge(terrain, pieces)
        for share in _SHARES:
            if verdict == _Flaw.NO_WIN and (fewer := _thinned(pieces, share, eased)) != kept:
                kept, verdict = fewer, self._judge(terrain, fewer)
        if verdict in (_Flaw.NO_WIN, _Flaw.FAMILIAR):
            return None
        # What was left out is put back, piece by piece and in new places, while a win is still found.
        missing = Counter(piece.character for piece in pieces) - Counter(piece.character for piece in kept)
        best = verdict
        for _ in range(_REGROWTH):
            if not missing.total():
                break
            taken = {piece.cell for piece in kept}
            if spare := [
                each
                for each in self._cast(casting) or ()
                if missing[each.character] and each.cell not in taken
            ]:
                piece = self._dice.choice(spare)
                verdict = self._judge(terrain, [*kept, piece])
                if isinstance(verdict, NewLevel) or verdict == best == _Flaw.TRIVIAL:
                    best, kept = verdict, [*kept, piece]
                    missing[piece.character] -= 1
        return best if isinstance(best, NewLevel) else None

    def _cast(self, casting: Casting) -> list[Piece] | None:
        self._charge(_CASTING_COST)
        return casting.cast(self._dice)

    def _judge(self, terrain: Grid, pieces: list[Piece]) -> NewLevel | _Flaw:
        grid = terrain.copy()
        for character, cell in pieces:
            grid[cell] = character
        before = advances_made()
        verdict = self._playtest(grid)
        self._charge(_LOADING_COST + advances_made() - before)
        return verdict

    def _playtest(self, grid: Grid) -> NewLevel | _Flaw:
        """The cheapest tests come first."""
        nearest = max((likeness(grid, other) for other in self._known), default=0.0)
        if nearest > self._most_likeness:
            return _Flaw.FAMILIAR
        level = Level(to_text(grid))
        start = self._game.start(level)
        idle = after_idling(start)
        # Where the higher score wins, a draw counts as a win for both.
        is_a_draw = self._is_on_points and len({avatar.score for avatar in idle.avatars}) == 1
        if (idle.outcome == Outcome.WIN and not is_a_draw) or idle.tick <= GRACE_TICKS:
            return _Flaw.TRIVIAL
        plan = find_win(start, self._budget).plan
        if plan is None:
            return _Flaw.NO_WIN
        plan = tidied(start, plan)
        if len(plan) < max(LEAST_TICKS, 0.8 * sum(grid.shape)):
            return _Flaw.TRIVIAL
        random_wins = _random_wins(start)
        is_a_duel = len({avatar.outcome for avatar in after(start, plan).avatars}) > 1  # someone has to win
        if random_wins > self._most_random_wins and not is_a_duel:
            return _Flaw.TRIVIAL
        if not self._needs_no_luck(level, plan):
            return _Flaw.NO_WIN
        return NewLevel(as_replay(self._game, level, 0, plan), random_wins, nearest)

    def _needs_no_luck(self, level: Level, plan: Plan) -> bool:
        """Whether it can be won with a second seed too."""
        start = self._game.start(level, seed=1)
        if after(start, plan).outcome == Outcome.WIN:
            return True
        return find_win(start, max(_BUDGETS)).plan is not None


def _random_wins(start: StateObservation) -> int:
    return int((random_plays(start, RANDOM_PLAYS)["outcome"] == Outcome.WIN).sum())


def _thinned(pieces: list[Piece], share: float, eased: set[str]) -> list[Piece]:
    """Of each kind that is `eased`, only this share, rounded up."""
    totals = Counter(piece.character for piece in pieces)
    room = {c: math.ceil(share * total) if c in eased else total for c, total in totals.items()}
    kept = []
    for piece in pieces:
        room[piece.character] -= 1
        if room[piece.character] >= 0:
            kept.append(piece)
    return kept
