"""Giving each of an example's pieces a place like its old one, on new terrain."""

from collections import Counter
from random import Random

import numpy as np

from gvgai.design.generation.examples import Example, Manner, Piece
from gvgai.design.generation.grids import FLIPS, Cell, Grid, doorways, surroundings

# The cost of a difference in each of the cells round a piece.
_WEIGHTS = np.array([[0.3, 1.5, 0.3], [1.5, 20, 1.5], [0.3, 1.5, 0.3]]).ravel()
_MISFIT = 3.0  # a place that costs this much is no place for the piece
_NEAR = 2  # pieces this close together stay together
_REMEMBERED = 40  # pieces, among which a companion is sought


class Casting:
    def __init__(self, manner: Manner, example: Example, terrain: Grid) -> None:
        self._manner, self._example, self._terrain = manner, example, terrain
        self._axes = np.indices(terrain.shape)
        self._flips = [axes for axes in FLIPS if not any(manner.directed[axis] for axis in axes)]
        self._mirrors = sorted(self._flips[1:], key=lambda axes: (np.flip(terrain, axes) != terrain).sum())[
            :2
        ]
        self._around = surroundings(terrain).reshape(*terrain.shape, 1, 9)
        old = surroundings(example.terrain)
        settings = {old[cell].tobytes(): old[cell] for _, cell in example.pieces}
        misfits = {key: self._misfit(setting) for key, setting in settings.items()}
        elsewhere = np.where(doorways(terrain == manner.wall), 0, np.inf)
        self._misfits = [
            misfits[old[cell].tobytes()] + (elsewhere if character in manner.doors else 0)
            for character, cell in example.pieces
        ]

    def _misfit(self, setting: Grid) -> np.ndarray:
        views = [np.flip(setting, axes) for axes in self._flips]
        views += [] if any(self._manner.directed) else [view.T for view in views]
        return ((self._around != np.reshape(views, (-1, 9))) @ _WEIGHTS).min(axis=-1)

    def cast(self, dice: Random) -> list[Piece] | None:
        """The pieces in new places, the avatars first, or None if too many have none."""
        noise = np.random.default_rng(dice.getrandbits(64))
        placed: list[tuple[Piece, Cell]] = []  # each with its old cell
        crowding, depths = np.zeros(self._terrain.shape), None
        for (character, old), misfit in zip(self._example.pieces, self._misfits, strict=True):
            cost = misfit + crowding + self._homesickness(character) - 0.4 * noise.gumbel(size=misfit.shape)
            if depths is not None:
                cost += 4 * abs(depths - self._example.depths[old]) + self._ties(character, old, placed)
            cost[misfit >= _MISFIT] = np.inf
            if cost.min() == np.inf:
                continue
            cell = divmod(int(cost.argmin()), cost.shape[1])
            placed.append((Piece(character, cell), old))
            crowding += np.array([np.inf, 1.5, 0.5, 0])[np.minimum(self._distances(cell), 3)]
            if depths is None:
                depths = self._manner.depths(self._terrain, cell)
        pieces = [piece for piece, _ in placed]
        counts = Counter(piece.character for piece in pieces)
        wanted = Counter(piece.character for piece in self._example.pieces)
        return pieces if all(counts[each] > count / 2 for each, count in wanted.items()) else None

    def _distances(self, cell: Cell) -> np.ndarray:
        return abs(self._axes[0] - cell[0]) + abs(self._axes[1] - cell[1])

    def _homesickness(self, character: str) -> np.ndarray:
        cost = np.zeros(self._terrain.shape)
        for along, homes in zip(self._axes, self._manner.homes, strict=True):
            if character in homes:
                cost += 12 * abs(along / max(1, along.max()) - homes[character])
        return cost

    def _ties(self, character: str, old: Cell, placed: list[tuple[Piece, Cell]]) -> np.ndarray:
        """A piece stays near, or in line with, its old companions, and likes to mirror its own kind."""
        cost, avatars = np.zeros(self._terrain.shape), self._manner.avatars
        placed = placed[-_REMEMBERED:]
        others = sorted(
            (abs(was[0] - old[0]) + abs(was[1] - old[1]), was[0] == old[0] or was[1] == old[1], piece.cell)
            for piece, was in placed
        )
        gap, _, companion = others[0]
        if gap <= _NEAR:
            cost -= (3.5 - gap) * (self._distances(companion) == gap)
        for row, column in [cell for _, is_in_line, cell in others if is_in_line][:2]:
            cost -= (self._axes[0] == row) | (self._axes[1] == column)
        kin = np.zeros(cost.shape, bool)
        for (other, cell), _ in placed:
            kin[cell] = other == character or (other in avatars and character in avatars)
        for axes, liking in zip(self._mirrors, (9 if character in avatars else 3, 1.5), strict=False):
            cost -= liking * np.flip(kin, axes)
        return cost
