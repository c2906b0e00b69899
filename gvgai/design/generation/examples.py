"""What a game's levels have in common.

A level is *terrain*, the characters that come in patches (walls, water, rails), with *pieces* standing on it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gvgai.design.generation.grids import (
    INSIDE,
    Cell,
    Grid,
    cells_of,
    doorways,
    regions,
    spread,
    surroundings,
    texture,
)
from gvgai.vgdl.description import Description

_SIDES = ([0, 1, 1, 2], [1, 0, 2, 1])  # of a 3 x 3 square
_PATCHY = 0.6  # the share of a terrain character's cells that touch another of its kind


class Piece(NamedTuple):
    character: str
    cell: Cell


class Motif(NamedTuple):
    """A patch of terrain on the ground."""

    shape: Grid  # an empty string where it is not
    corner: Cell
    material: str  # its commonest character


@dataclass(frozen=True)
class Example:
    terrain: Grid
    pieces: tuple[Piece, ...]  # the avatars first
    ground: str
    motifs: tuple[Motif, ...]
    texture: dict[tuple[str, ...], float]
    areas: int  # into which the walls divide it
    depths: np.ndarray


class Manner:
    """The examples, taken apart."""

    def __init__(self, description: Description, levels: Sequence[Grid]) -> None:
        self._mapping = description.mapping
        self.avatars = avatar_characters(description)
        everything = Counter(np.concatenate([level.ravel() for level in levels]).tolist())
        scenery = [character for character, _ in everything.most_common() if character not in self.avatars]
        self.wall = "w" if "w" in scenery[1:] else _border(levels, scenery)
        self._terrain = {c for c in scenery if _patchiness(levels, c) >= _PATCHY} | {self.wall, *scenery[:1]}
        # Where a character always lies along an axis, from 0 to 1, if it does.
        self.homes = [
            {c: at for c in everything if (at := _home(levels, c, axis)) is not None} for axis in (0, 1)
        ]
        # An axis has a direction if some terrain keeps to one end of it, as a sky does.
        self.directed = [bool(self._terrain & homes.keys()) for homes in self.homes]
        framed = Counter(np.concatenate([level[doorways(level == self.wall)] for level in levels]).tolist())
        self.doors = {character for character, count in framed.items() if count > 0.7 * everything[character]}
        self.examples = [self._take_apart(level) for level in levels]

    def depths(self, terrain: Grid, start: Cell) -> np.ndarray:
        """How far each cell is from `start` on foot, from 0 to 1. What is walled off counts as furthest."""
        distances = spread(start, set(cells_of(terrain != self.wall)))
        depths = np.ones(terrain.shape)
        depths[tuple(np.transpose(list(distances)))] = np.divide(
            list(distances.values()), max(1, *distances.values())
        )
        return depths

    def areas(self, terrain: Grid) -> int:
        return len(list(regions(terrain != self.wall)))

    def _take_apart(self, level: Grid) -> Example:
        open_terrain = self._terrain - {self.wall}
        ground = _commonest([c for c in level.ravel().tolist() if c in open_terrain] or [" "])
        pieces = [Piece(str(level[cell]), cell) for cell in cells_of(~np.isin(level, list(self._terrain)))]
        counts = Counter(piece.character for piece in pieces)
        pieces.sort(key=lambda piece: (piece.character not in self.avatars, counts[piece.character], piece))
        terrain, around = level.copy(), surroundings(level)
        for character, cell in pieces:
            terrain[cell] = self._beneath(character, around[cell][_SIDES].tolist(), ground)
        depths = self.depths(terrain, pieces[0].cell)
        return Example(
            terrain,
            tuple(pieces),
            ground,
            _motifs(terrain, ground),
            texture(terrain),
            self.areas(terrain),
            depths,
        )

    def _beneath(self, piece: str, sides: list[str], ground: str) -> str:
        """The terrain that a piece stands on: what is beside it, or what its own character includes."""

        def evidence(character: str) -> float:
            types = set(self._mapping.get(character, ()))
            is_included = bool(types) and types <= set(self._mapping.get(piece, ()))
            return sides.count(character) + 2.5 * is_included + 0.25 * (character == ground)

        return max(sorted(self._terrain - {self.wall} | {ground}), key=evidence)


def avatar_characters(description: Description) -> list[str]:
    return [
        c for c, types in description.mapping.items() if any(description.types[n].is_avatar for n in types)
    ]


def _commonest(characters: list[str]) -> str:
    return Counter(characters).most_common(1)[0][0]


def _border(levels: Sequence[Grid], scenery: list[str]) -> str:
    """The character that frames the levels, or an empty string if that is only their ground."""
    edges = [edge for level in levels for edge in (level[0], level[-1], level[:, 0], level[:, -1])]
    framing = _commonest(np.concatenate(edges).tolist())
    inside = np.concatenate([level[INSIDE].ravel() for level in levels])
    is_ground = framing != "w" and (not inside.size or (inside == framing).mean() > 0.5)
    return framing if framing in scenery and not is_ground else "w" * ("w" in scenery)


def _patchiness(levels: Sequence[Grid], character: str) -> float:
    sides = [surroundings(level)[level == character][:, *_SIDES] for level in levels]
    return float((np.concatenate(sides) == character).any(axis=1).mean())


def _home(levels: Sequence[Grid], character: str, axis: int) -> float | None:
    places = [np.nonzero(level == character)[axis] / max(1, level.shape[axis] - 1) for level in levels]
    pooled = np.concatenate(places)
    has_precedent = sum(map(np.size, places)) > 2 or len(levels) == 1
    is_settled = has_precedent and pooled.std() < 0.14 and abs(pooled.mean() - 0.5) > 0.2
    return float(pooled.mean()) if is_settled else None


def _motifs(terrain: Grid, ground: str) -> tuple[Motif, ...]:
    inside = np.zeros(terrain.shape, bool)
    inside[INSIDE] = True
    motifs = []
    for region in regions(inside & (terrain != ground)):
        cells = np.array(region)
        corner = cells.min(axis=0)
        shape = np.full(np.ptp(cells, axis=0) + 1, "")
        shape[tuple((cells - corner).T)] = characters = terrain[tuple(cells.T)]
        motifs.append(Motif(shape, tuple(corner.tolist()), _commonest(characters.tolist())))
    return tuple(motifs)
