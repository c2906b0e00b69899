"""The search for new levels: draft one, judge it with the forward model, and ease or harden it."""

import math
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from random import Random

from gvgai.compiled import advances_made
from gvgai.design.generation.casting import Casting
from gvgai.design.generation.examples import Example, Manner, Piece
from gvgai.design.generation.grids import Grid, likeness, to_grid, to_text
from gvgai.design.generation.layouts import draw_terrain
from gvgai.design.generation.sketches import Sketcher
from gvgai.design.proof import Plan, after, after_idling, as_replay, find_win, random_plays, tidied
from gvgai.enums import Outcome
from gvgai.errors import UserError
from gvgai.game import Game, Level, LevelLike
from gvgai.replays import Replay
from gvgai.vgdl import read_level

BUDGET = 6_000_000  # advances for each level
MOST_CELLS = 2_500  # in an example
MOST_LIKENESS = 0.5
RANDOM_PLAYS, MOST_RANDOM_WINS = 60, 3
LEAST_TICKS = 15  # to win, and more in a large level
GRACE_TICKS = 5  # in which a player who has not yet moved must not lose

_PROOF_SHARE = 50  # one search takes this share of a level's budget
_SHARES = (1.0, 0.6, 0.3)  # of the pieces, tried in turn while no win is found
_REGROWTH = 6  # tries at putting a piece back
_PATIENCE = 6  # an example has this share of a level's budget to itself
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
    budget: int = BUDGET,
    unlike: Iterable[LevelLike] = (),
) -> Iterator[NewLevel]:
    """Up to `count` levels, unlike each other, the game's own and those in `unlike`.

    There are fewer if `count * budget` advances do not suffice. With no seed, nobody can make them again.
    """
    if count < 1 or budget < 1:
        raise UserError("The count and the budget must be at least 1.")
    dice = Random(secrets.randbits(128) if seed is None else f"{seed}")
    return _Generator(game, dice, budget, unlike).levels(count)


class _Generator:
    def __init__(self, game: Game, dice: Random, budget: int, unlike: Iterable[LevelLike]) -> None:
        self._game, self._dice, self._budget, self._spent = game, dice, budget, 0
        own = [self._read(number) for number in range(game.level_count)]
        self._known = own + [self._read(level) for level in unlike]
        if any(level.size > MOST_CELLS for level in self._known):
            raise UserError(
                f"{game.name} has a level of over {MOST_CELLS:,} cells, the limit for generating."
            )
        self._manner = Manner(game.description, own or Sketcher(game.description).sketches(dice))

    def _read(self, wanted: LevelLike) -> Grid:
        level = self._game.level(wanted)
        return to_grid(read_level(level.text, self._game.description, str(level.path or "<level>")).rows)

    def levels(self, count: int) -> Iterator[NewLevel]:
        """They follow the examples in order. If one proves hard, the most fruitful stand in for it."""
        examples = self._manner.examples
        costs, yields = [0] * len(examples), [0] * len(examples)
        for number in range(count):
            chosen, start = number * len(examples) // count, self._spent
            found = None
            while found is None:
                if (before := self._spent) >= count * self._budget:
                    return
                if before - start > self._budget // _PATIENCE:
                    chosen = min(range(len(examples)), key=lambda n: costs[n] * (n + 2) / (1 + 3 * yields[n]))
                found = self._attempt(examples[chosen])
                costs[chosen] += self._spent - before
            yields[chosen] += 1
            self._known.append(self._read(found.level))
            yield found

    def _attempt(self, example: Example) -> NewLevel | None:
        self._spent += _TERRAIN_COST
        terrain = draw_terrain(self._manner, example, self._dice)
        if terrain is None:
            return None
        self._spent += _CASTING_COST
        pieces = Casting(self._manner, example, terrain).cast(self._dice)
        if pieces is None:
            return None
        tried: list[Piece] = []
        for share in _SHARES:
            kept = _thinned(pieces, share, self._manner.avatars)
            if kept == tried:
                continue
            verdict, tried = self._judge(terrain, kept), kept
            if isinstance(verdict, NewLevel):
                return self._regrown(verdict, terrain, kept, [each for each in pieces if each not in kept])
            if verdict != _Flaw.NO_WIN:
                break
        return None

    def _regrown(self, best: NewLevel, terrain: Grid, kept: list[Piece], spare: list[Piece]) -> NewLevel:
        """An eased level, with as many of its pieces put back as it can bear."""
        for piece in self._dice.sample(spare, min(len(spare), _REGROWTH)):
            if isinstance(verdict := self._judge(terrain, [*kept, piece]), NewLevel):
                best, kept = verdict, [*kept, piece]
        return best

    def _judge(self, terrain: Grid, pieces: list[Piece]) -> NewLevel | _Flaw:
        grid = terrain.copy()
        for character, cell in pieces:
            grid[cell] = character
        before = advances_made()
        verdict = self._playtest(grid)
        self._spent += _LOADING_COST + advances_made() - before
        return verdict

    def _playtest(self, grid: Grid) -> NewLevel | _Flaw:
        """The cheapest tests come first."""
        nearest = max((likeness(grid, other) for other in self._known), default=0.0)
        if nearest > MOST_LIKENESS:
            return _Flaw.FAMILIAR
        level = Level(to_text(grid))
        start = self._game.start(level)
        idle = after_idling(start)
        if idle.outcome == Outcome.WIN or idle.tick <= GRACE_TICKS:
            return _Flaw.TRIVIAL
        plan = find_win(start, self._budget // _PROOF_SHARE).plan
        if plan is None:
            return _Flaw.NO_WIN
        plan = tidied(start, plan)
        if len(plan) < max(LEAST_TICKS, 0.8 * sum(grid.shape)):
            return _Flaw.TRIVIAL
        random_wins = int((random_plays(start, RANDOM_PLAYS)["outcome"] == Outcome.WIN).sum())
        is_a_duel = len({avatar.outcome for avatar in after(start, plan).avatars}) > 1  # someone has to win
        if random_wins > MOST_RANDOM_WINS and not is_a_duel:
            return _Flaw.TRIVIAL
        if not self._needs_no_luck(level, plan):
            return _Flaw.NO_WIN
        return NewLevel(as_replay(self._game, level, 0, plan), random_wins, nearest)

    def _needs_no_luck(self, level: Level, plan: Plan) -> bool:
        """Whether it can be won with a second seed too."""
        start = self._game.start(level, seed=1)
        if after(start, plan).outcome == Outcome.WIN:
            return True
        return find_win(start, 2 * self._budget // _PROOF_SHARE).plan is not None


def _thinned(pieces: list[Piece], share: float, avatars: list[str]) -> list[Piece]:
    """This share of each kind of piece, rounded up."""
    totals = Counter(piece.character for piece in pieces)
    room = {c: total if c in avatars else math.ceil(share * total) for c, total in totals.items()}
    kept = []
    for piece in pieces:
        room[piece.character] -= 1
        if room[piece.character] >= 0:
            kept.append(piece)
    return kept
