"""The ranking of the 2014 competition: places in each game, Formula-1 points, and count-back.

Arrays have one controller in each position of their last axis. Any earlier axes are ranked side by side.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)
RESAMPLINGS = 1000


def places(criteria: Sequence[np.ndarray]) -> np.ndarray:
    """Places from 1, by criteria in which more is better. Ties share a place, and the next are skipped."""
    order = np.lexsort([-criterion for criterion in reversed(criteria)], axis=-1)
    differs = np.zeros(order.shape, bool)
    for criterion in criteria:
        differs[..., 1:] |= np.diff(np.take_along_axis(criterion, order, -1)) != 0
    in_order = np.maximum.accumulate(np.where(differs, np.arange(order.shape[-1]), 0), axis=-1) + 1
    return np.take_along_axis(in_order, np.argsort(order, axis=-1), -1)


def game_places(wins: np.ndarray, score: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Places in one game: by more wins, then a higher total score, then less total time."""
    # Rounded, so that the same fractions added in another order still tie.
    return places([wins, score.round(6), -time])


def counted_time(won: bool, ticks: int, max_ticks: int) -> int:
    """An early win is better than a late one, and a late loss better than an early one."""
    return ticks if won else max_ticks - ticks


def points_for(place: np.ndarray) -> np.ndarray:
    return np.array([*POINTS, 0])[np.minimum(place - 1, len(POINTS))]


def overall_ranks(places_by_game: np.ndarray) -> np.ndarray:
    """Ranks from a place in each game (the first axis): by points, then most firsts, most seconds..."""
    # Comparing sorted places, best first, is the same as comparing how many there are of each.
    return places([points_for(places_by_game).sum(axis=0), *-np.sort(places_by_game, axis=0)])


def resampled_ranks(games: Sequence[np.ndarray]) -> np.ndarray:
    """The ranks in many imagined repeats of the event, which draw its games and their plays anew.

    Each game is an array of wins, score and time, by play, by controller. A play is a level with a seed.
    All controllers met the same plays, so all get the same draw.
    """
    generator = np.random.default_rng(0)
    by_game = []
    for totals in games:
        plays = totals.shape[1]
        weights = generator.multinomial(plays, np.full(plays, 1 / plays), RESAMPLINGS)
        by_game.append(game_places(*(weights @ totals)))
    drawn = generator.integers(len(games), size=(len(games), RESAMPLINGS))
    return overall_ranks(np.array(by_game)[drawn, np.arange(RESAMPLINGS)])


def wilson_interval(wins: int, episodes: int) -> tuple[float, float]:
    """The 95% confidence interval of a win rate."""
    z = NormalDist().inv_cdf(0.975)
    centre = (wins + z**2 / 2) / (episodes + z**2)
    reach = z * (wins * (episodes - wins) / episodes + z**2 / 4) ** 0.5 / (episodes + z**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)
