"""The tile set: pixel art kept as text in `art/`, one file for each kind of tile.

An entry has its `art` (or the left `half` of it), the natural `color` of its material, its `pose`, and
other `words` that suggest it. In the art, a dot is clear, a letter is a colour of the shared palette, and
a digit is a shade of the material. Figures are centred, and outlined unless marked as one that `glows`.
"""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gvgai.render.colors import INK, PALETTE, RGB, WHITE, mix, rgb, shades

SIDE = 16
Pixels = NDArray[np.uint8]

# The bits of a cell's neighbours, numbered as the reference numbers its `autotiling` images.
LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8


class Pose(StrEnum):
    """How a tile's picture depends on the sprite."""

    STILL = "still"
    MIRRORS = "mirrors"  # drawn facing right, and mirrored to face left
    TURNS = "turns"  # drawn pointing up, and turned to the sprite's heading
    SCATTERS = "scatters"  # flipped from cell to cell, to break up the pattern
    JOINS = "joins"  # a wall, with a top and a face where it ends
    POOLS = "pools"  # a liquid, with a shore where it ends
    LINKS = "links"  # drawn running across, and bent to run towards its neighbours


@dataclass(frozen=True)
class Tile:
    name: str
    kind: str  # the file that holds it
    rows: tuple[str, ...]
    color: RGB
    pose: Pose
    words: tuple[str, ...]
    glows: bool

    @property
    def fills_cell(self) -> bool:
        return self.kind in ("ground", "wall")

    def paint(self, color: RGB, neighbours: int = LEFT | RIGHT | UP | DOWN) -> Pixels:
        """The tile in RGBA, made of a material of this colour, with `neighbours` of its own type."""
        contrast = {"ground": 0.3, "wall": 0.6}.get(self.kind, 1.0)
        colors = np.zeros((128, 4), np.uint8)
        for letter, value in (PALETTE | shades(color, contrast)).items():
            colors[ord(letter)] = (*value, 255)
        art = colors[np.array([list(row.encode()) for row in self.rows])]
        height, width = art.shape[:2]
        if self.fills_cell:
            pixels = np.tile(art, (SIDE // height, SIDE // width, 1))
            if self.pose is Pose.LINKS:
                return _linked(pixels, neighbours or LEFT | RIGHT)
            _edge(pixels, self.pose, color, neighbours)
            return pixels
        pixels = np.zeros((SIDE, SIDE, 4), np.uint8)
        top, left = (SIDE - height + 1) // 2, (SIDE - width) // 2
        pixels[top : top + height, left : left + width] = art
        return pixels if self.glows else outlined(pixels)


def outlined(pixels: Pixels) -> Pixels:
    solid = np.pad(pixels[..., 3] > 0, 1)
    beside = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
    pixels[beside & ~solid[1:-1, 1:-1]] = (*INK, 255)
    return pixels


def _linked(pixels: Pixels, neighbours: int) -> Pixels:
    """Each pixel runs towards the nearest side that has a neighbour."""
    y, x = np.indices((SIDE, SIDE))
    distances = {LEFT: x, RIGHT: SIDE - 1 - x, UP: y, DOWN: SIDE - 1 - y}
    left, right, up, down = (far if neighbours & side else x + SIDE for side, far in distances.items())
    runs_across = np.minimum(left, right) <= np.minimum(up, down)
    return np.where(runs_across[..., np.newaxis], pixels, pixels.swapaxes(0, 1))


def _edge(pixels: Pixels, pose: Pose, color: RGB, neighbours: int) -> None:
    """Finish the sides on which a wall or a pool ends."""

    def wash(part: Pixels, tint: RGB, share: float) -> None:
        part[..., :3] = part[..., :3] * (1 - share) + np.array(tint) * share

    sides = {UP: pixels, LEFT: pixels.swapaxes(0, 1), RIGHT: pixels.swapaxes(0, 1)[::-1], DOWN: pixels[::-1]}
    ends = {side: lines for side, lines in sides.items() if not neighbours & side}
    if pose is Pose.POOLS:
        for side, lines in ends.items():
            wash(lines[2 if side == UP else 1], WHITE, 0.25)
        for side, lines in ends.items():  # seen a little from the front, the far bank shows more
            wash(lines[: 2 if side == UP else 1], mix(color, INK, 0.5), 1)
    elif pose is Pose.JOINS:
        for side, lines in ends.items():
            if side == DOWN:
                wash(lines[:5], INK, 0.45)
            wash(lines[5 if side == DOWN else 1], *((INK, 0.2) if side == RIGHT else (WHITE, 0.25)))
        for lines in ends.values():
            wash(lines[0], INK, 0.85)


@cache
def tile_set() -> dict[str, Tile]:
    tiles = {}
    for path in sorted(Path(__file__).with_name("art").glob("*.toml")):
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
            rows = (entry.get("art") or entry["half"]).split()
            width = max(map(len, rows))
            rows = [row.ljust(width, ".") for row in rows]
            tiles[name] = Tile(
                name,
                kind=path.stem,
                rows=tuple(row + row[::-1] if "half" in entry else row for row in rows),
                color=rgb(entry["color"]),
                pose=Pose(entry.get("pose", Pose.STILL)),
                words=tuple(entry.get("words", "").split()),
                glows=entry.get("glows", False),
            )
    return tiles
