"""Every picture that a game can show, at one tile size, and the table by which a sprite picks its own."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from gvgai.render.colors import INK, PALETTE, RGB
from gvgai.render.image_files import find_images
from gvgai.render.looks import Look, choose_looks, ground_type, image_name
from gvgai.render.tiles import SIDE, Pixels, Pose, outlined, tile_set
from gvgai.vgdl.description import Description, SpriteType

# What picks one of a type's pictures. Angles start at the right and run clockwise.
BY_NOTHING, BY_SIDE, BY_ORIENTATION, BY_ROTATION, BY_NEIGHBOURS, BY_LINKS, BY_CELL = range(7)

STYLE = np.dtype(
    [
        ("first", np.int32),  # its pictures start here: the variants of frame 0, then those of frame 1
        ("pick", np.int32),
        ("variants", np.int32),
        ("frames", np.int32),
        ("frame_ticks", np.int32),
        ("at_rest", np.int32),  # the variant of a sprite with no orientation
        ("swatch", np.int32),  # a picture of its plain colour, for gauges
        ("scale", np.float32),  # a `shrinkfactor` above 1; a smaller one is already in the pictures
    ]
)
EMPTY_GAUGE, HEALTH_GAUGE = 0, 1  # the first pictures of every atlas

_STEERING = ("SpaceshipAvatar", "LanderAvatar", "CarAvatar", "AimedAvatar")
_FINE_ANGLES = 32


class Atlas:
    """With `images`, a type whose image files exist is drawn from them instead of from the tile set."""

    def __init__(self, description: Description, path: Path | None, tile_size: int, images: bool) -> None:
        self.tile_size = tile_size
        self.styles = np.zeros(len(description.types), STYLE)
        self._pictures = [self._swatch(INK), self._swatch(PALETTE["r"])]
        for number, look in choose_looks(description).items():
            type_ = description.types[number]
            files = find_images(type_, path) if images else []
            pick, frames = _from_files(type_, files) if files else _from_tile(type_, look)
            self._add(type_, pick, frames, look.color, is_tile=not files)

        floor = tile_set()["floor"]
        self.ground_type = ground_type(description)
        self.plain_floor = len(self._pictures)
        self._pictures.append(_resized(Image.fromarray(floor.paint(floor.color)), tile_size))
        self.pictures: Pixels = np.stack([np.asarray(picture) for picture in self._pictures])
        """RGBA, indexed by picture, row and column."""

    def icon(self, number: int) -> Pixels:
        style = self.styles[number]
        return self.pictures[style["first"] + style["at_rest"]]

    def _add(
        self, type_: SpriteType, pick: int, frames: list[list[Image.Image]], color: RGB, is_tile: bool
    ) -> None:
        shrink = type_.values["shrinkfactor"]
        if is_tile and image_name(type_).lower() not in ("", *tile_set()):
            shrink = min(shrink, 1)  # more makes up for the margins of an image that is not here
        share = shrink
        if is_tile:  # tiles of small things are drawn small already, and should not shrink twice
            left, top, right, bottom = frames[0][0].getbbox() or (0, 0, 1, 1)
            share = max(shrink, 0.25) * frames[0][0].width / max(right - left, bottom - top)
        variants = len(frames[0])
        at_rest = _resting_variant(type_, variants, is_tile) if pick == BY_ORIENTATION else 0
        first = len(self._pictures) + 1
        frame_ticks = min(max(1, type_.values["frameRate"]), 10_000)
        style = (
            first,
            pick,
            variants,
            len(frames),
            frame_ticks,
            at_rest,
            first - 1,
            min(max(shrink, 1), 100),
        )
        self.styles[type_.number] = style
        self._pictures.append(self._swatch(color))
        self._pictures += [self._fitted(picture, share) for frame in frames for picture in frame]

    def _swatch(self, color: RGB) -> Image.Image:
        return Image.new("RGBA", (self.tile_size, self.tile_size), color)

    def _fitted(self, picture: Image.Image, share: float) -> Image.Image:
        size = max(1, round(self.tile_size * min(max(share, 0), 1)))
        margin = (self.tile_size - size) // 2
        far = self.tile_size - margin
        return _resized(picture, size).crop((-margin, -margin, far, far))


def _resized(picture: Image.Image, size: int) -> Image.Image:
    """Keeps pixels square at any size: enlarge by a whole factor, then average down."""
    width, height = (side * math.ceil(size / side) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.NEAREST).resize(
        (size, size), Image.Resampling.BOX
    )


def _resting_variant(type_: SpriteType, variants: int, is_tile: bool) -> int:
    """A turret points where it fires; anything else stands as it was drawn."""
    x, y = type_.values.get("spawnorientation") or (0, 0)
    if (x, y) == (0, 0):
        x, y = (0, -1) if is_tile else (1, 0)
    return round(math.atan2(y, x) / math.tau * variants) % variants


def _from_tile(type_: SpriteType, look: Look) -> tuple[int, list[list[Image.Image]]]:
    pose = look.tile.pose
    if pose in (Pose.JOINS, Pose.POOLS, Pose.LINKS):
        pick = BY_LINKS if pose is Pose.LINKS else BY_NEIGHBOURS
        return pick, [[Image.fromarray(look.tile.paint(look.color, bits)) for bits in range(16)]]
    pixels = look.tile.paint(look.color)
    mirrored = pixels[:, ::-1] if pose in (Pose.MIRRORS, Pose.SCATTERS) else pixels
    is_steered = type_.sprite_class in _STEERING
    is_continuous = bool(type_.values["physicstype"])
    # A FlakAvatar keeps pointing where it fires as it slides sideways.
    if is_steered or (pose is Pose.TURNS and type_.sprite_class != "FlakAvatar"):
        pointing_right = Image.fromarray(np.rot90(pixels, -1) if pose is Pose.TURNS else pixels)
        turned = _turned(pointing_right, _FINE_ANGLES if is_steered or is_continuous else 4)
        return BY_ROTATION if is_steered else BY_ORIENTATION, [turned]
    if _faces_somewhere(type_) and not is_continuous:
        pick, variants = (
            BY_ORIENTATION,
            [_marked(mirrored if side == 2 else pixels, side) for side in range(4)],
        )
    elif pose is Pose.MIRRORS:
        pick, variants = BY_SIDE, [pixels, mirrored]
    elif pose is Pose.SCATTERS:
        pick, variants = BY_CELL, [pixels, mirrored, np.roll(pixels, 8, 0), np.roll(mirrored, 8, 0)]
    else:
        pick, variants = BY_NOTHING, [pixels]
    return pick, [[Image.fromarray(variant) for variant in variants]]


def _from_files(type_: SpriteType, files: Sequence[list[Image.Image]]) -> tuple[int, list[list[Image.Image]]]:
    frames = [list(sides) for sides in zip(*files, strict=False)]
    if type_.values["autotiling"] and len(files) == 1 and len(frames) >= 16:
        return BY_NEIGHBOURS, [files[0][:16]]
    if type_.values["frameRate"] <= 0:
        frames = frames[:1]
    if len(files) > 1:
        return BY_ORIENTATION, frames
    if _faces_somewhere(type_):
        angles = _FINE_ANGLES if type_.values["physicstype"] or type_.sprite_class in _STEERING else 4
        return BY_ROTATION, [_turned(picture, angles) for [picture] in frames]
    return BY_NOTHING, frames


def _faces_somewhere(type_: SpriteType) -> bool:
    return type_.is_avatar and type_.values["is_oriented"]


def _turned(picture: Image.Image, angles: int) -> list[Image.Image]:
    side = max(picture.size) if angles == 4 else max(*picture.size, 4 * SIDE)  # room for slanted pixels
    square = _resized(picture, side)
    return [square.rotate(-360 * step / angles) for step in range(angles)]


def _marked(pixels: Pixels, side: int) -> Pixels:
    """With a small arrow at the edge that an avatar faces: a figure seen from the side cannot look up."""
    arrow = np.zeros_like(pixels)
    arrow[6:10, 14] = arrow[7:9, 15] = (*PALETTE["y"], 255)
    arrow = np.rot90(outlined(arrow), -side)
    return np.where(arrow[..., 3:] > 0, arrow, pixels)
