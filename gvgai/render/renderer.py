"""States as arrays of pixels."""

import io
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image

from gvgai import debug
from gvgai.errors import UserError
from gvgai.game import Game
from gvgai.render.atlas import BY_CELL, EMPTY_GAUGE, Atlas
from gvgai.render.looks import is_invisible
from gvgai.render.motion import Sprites
from gvgai.render.strokes import arrange, paint, scatter
from gvgai.render.tiles import Pixels
from gvgai.state import StateObservation

MAX_TILE_SIZE = 256
MAX_PIXELS = 64_000_000


class Renderer:
    """Draws the states of one game, on any of its levels.

    With a `seat` it draws only what that player may observe: nothing `hidden` from it, and no other
    player's resources. With none it draws what people at the screen would see. With `images=False` it
    ignores image files, so that a frame is the same on every machine.
    """

    def __init__(self, game: Game, tile_size: int = 16, seat: int | None = None, images: bool = True) -> None:
        if not 1 <= tile_size <= MAX_TILE_SIZE:
            raise UserError(f"A tile is from 1 to {MAX_TILE_SIZE} pixels wide, not {tile_size}.")
        if seat is not None and not 0 <= seat < game.players:
            raise UserError(f"{game.name} has no seat {seat}.")
        self.tile_size = tile_size
        self.seat = seat
        self.atlas = atlas = Atlas(game.description, game.path, tile_size, images)
        types = [game.description.types[number] for number in game.description.sprite_order]
        shown = [
            type_ for type_ in types if type_.sprite_class and not is_invisible(type_, game.players, seat)
        ]
        if seat is not None:
            shown = [type_ for type_ in shown if not (type_.values["hidden"] or (False,))[: seat + 1][-1]]
        if shown and shown[0] is atlas.ground_type:  # it is painted once, under everything
            del shown[0]
        self._order = np.array([type_.number for type_ in shown], np.int64)
        self._shown = frozenset(self._order.tolist())

        self.resources = _resources(game)

        alpha = atlas.pictures[..., 3:].astype(np.uint16)
        self._colors = (atlas.pictures[..., :3] * alpha // 255).astype(np.uint8)
        self._clearness = np.repeat(255 - atlas.pictures[..., 3:], 3, axis=3)
        self._is_opaque = ~self._clearness.any(axis=(1, 2, 3))
        self._grounds: dict[tuple[int, int], Pixels] = {}

    def draw(self, state: StateObservation, sprites: Sprites | None = None) -> Pixels:
        """A new RGB array of shape (rows * tile_size, columns * tile_size, 3)."""
        frame = self.ground(state).copy()
        paint(frame, self.strokes(state, sprites), self._colors, self._clearness, self._is_opaque)
        return frame

    def strokes(self, state: StateObservation, sprites: Sprites | None = None) -> Any:
        """What `draw` paints on the ground. `sprites` stands in for the state's own, as between two ticks."""
        shape = (state.block_size, self.tile_size, state.columns, state.rows)
        listed = debug.sprites(state) if sprites is None else sprites
        strokes = arrange(listed, self.atlas.styles, self._order, state.tick, *shape)
        # People have a status bar, but a player that sees only the board must find its resources there.
        if self.seat is not None and self.resources and (gauges := self._gauges(state, self.seat)):
            return np.concatenate((strokes, gauges))
        return strokes

    def ground(self, state: StateObservation) -> Pixels:
        """The empty board. Do not write to it."""
        shape = (state.rows, state.columns)
        if shape not in self._grounds:
            self._grounds[shape] = self._lay_ground(state)
        return self._grounds[shape]

    def _lay_ground(self, state: StateObservation) -> Pixels:
        tile, atlas = self.tile_size, self.atlas
        check_size(state, tile)
        frame = np.zeros((state.rows * tile, state.columns * tile, 3), np.uint8)
        cells = [(column, row) for row in range(state.rows) for column in range(state.columns)]
        layers = [[atlas.plain_floor] * len(cells)]
        if atlas.ground_type:
            style = atlas.styles[atlas.ground_type.number]
            first, last = int(style["first"]), int(style["first"] + style["variants"] - 1)
            layers.append(
                [first + scatter(*cell) % 4 if style["pick"] == BY_CELL else last for cell in cells]
            )
        for pictures in layers:
            places = zip(pictures, cells, strict=True)
            strokes = np.array(
                [(0, 0, picture, x * tile, y * tile, tile, tile) for picture, (x, y) in places]
            )
            paint(frame, strokes, self._colors, self._clearness, self._is_opaque)
        return frame

    def _gauges(self, state: StateObservation, seat: int) -> list[tuple[int, ...]]:
        avatar, tile = state.avatars[seat], self.tile_size
        held = [
            (*self.resources[name], amount)
            for name, amount in avatar.resources.items()
            if name in self.resources
        ]
        if not held or not avatar.alive or avatar.type not in self._shown:
            return []
        x, y = (round(place * tile / state.block_size) for place in avatar.position)
        thickness = max(1, tile // 8)
        gauges = []
        for place, (number, limit, amount) in enumerate(held, 1):
            top, full = y + tile - place * thickness, -(-tile * min(max(amount, 0), limit) // limit)
            gauges.append((0, 0, EMPTY_GAUGE, x, top, tile, thickness))
            gauges.append((0, 0, int(self.atlas.styles["swatch"][number]), x, top, full, thickness))
        return gauges  # type: ignore[return-value]


def _resources(game: Game) -> dict[str, tuple[int, int]]:
    """What avatars can hold: by name, the type's number and the most that can be held."""
    resources = {}
    for type_ in game.description.types:
        if type_.sprite_class == "Resource":
            number = type_.number if (given := type_.values["resource_name"]) is None else given
            resources[game.type_names[number]] = (number, max(type_.values["limit"], 1))
    return resources


renderer_for = lru_cache(maxsize=8)(Renderer)


def check_size(state: StateObservation, tile_size: int) -> None:
    if state.columns * state.rows * tile_size**2 > MAX_PIXELS:
        size = f"{state.columns * tile_size} by {state.rows * tile_size}"
        raise UserError(f"A picture of {size} is over the limit of {MAX_PIXELS:,} pixels. Use smaller tiles.")


def fitting_tile_size(state: StateObservation) -> int:
    """32 pixels, halved until the picture fits on a screen."""
    return next((size for size in (32, 16, 8, 4, 2) if size * max(state.columns, state.rows) <= 1600), 1)


def to_array(
    state: StateObservation, tile_size: int | None = None, seat: int | None = None, images: bool = True
) -> Pixels:
    """The state in RGB. See `Renderer`, which this keeps for the games last drawn."""
    if state.game is None:
        raise UserError("A state from a competition has no game to draw. It can still be printed as text.")
    return renderer_for(state.game, tile_size or fitting_tile_size(state), seat, images).draw(state)


def to_png(
    state: StateObservation, tile_size: int | None = None, seat: int | None = None, images: bool = True
) -> bytes:
    return png_of(to_array(state, tile_size, seat, images))


def png_of(pixels: Pixels) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()
