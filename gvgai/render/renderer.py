"""States as arrays of pixels."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image

from gvgai.errors import UserError
from gvgai.game import Game
from gvgai.render.atlas import BY_CELL, Atlas
from gvgai.render.looks import is_invisible
from gvgai.render.motion import Sprites
from gvgai.render.strokes import NO_SEAT, Kit, arrange, paint, paint_state, scatter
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
        self.atlas = atlas = Atlas(game.description, game.path, tile_size, images)
        types = [game.description.types[number] for number in game.description.sprite_order]
        shown = [
            type_ for type_ in types if type_.sprite_class and not is_invisible(type_, game.players, seat)
        ]
        if shown and shown[0] is atlas.ground_type:  # it is painted once, under everything
            del shown[0]
        self.resources = _resources(game)
        pictures = atlas.pictures
        clearness = np.repeat(255 - pictures[..., 3:], 3, axis=3)
        self.kit = Kit(
            styles=atlas.styles,
            order=np.array([type_.number for type_ in shown], np.int64),
            colors=(pictures[..., :3] * pictures[..., 3:].astype(np.uint16) // 255).astype(np.uint8),
            clearness=clearness,
            is_opaque=~clearness.any(axis=(1, 2, 3)),
            resources=np.array([*self.resources.values()], np.int64).reshape(-1, 2),
            seat=NO_SEAT if seat is None else seat,
        )
        """For compiled code, which calls `paint_state` on a copy of `ground`."""
        self._grounds: dict[tuple[int, int], Pixels] = {}

    def draw(self, state: StateObservation, sprites: Sprites | None = None) -> Pixels:
        """A new RGB array of shape (rows * tile_size, columns * tile_size, 3).

        `sprites` stands in for the state's own, as between two ticks.
        """
        frame = self.ground(state).copy()
        if sprites is None:
            paint_state(frame, state, self.kit)
        else:
            paint(frame, arrange(state, sprites, self.kit), self.kit)
        return frame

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
            paint(frame, strokes, self.kit)
        return frame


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
