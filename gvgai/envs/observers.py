"""Observations that are arrays: `grid` and `rgb`. Each has one shape, whatever the level."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
from gymnasium import spaces

from gvgai.compiled import jit
from gvgai.engine.queries import draw_grid
from gvgai.errors import UserError
from gvgai.game import Game
from gvgai.render.renderer import Renderer, renderer_for
from gvgai.render.strokes import Kit, paint_state
from gvgai.state import StateObservation

Shape = tuple[int, int, int]


class Observer(Protocol):
    """Turns a state into a new observation, of what that state's player may see."""

    def __call__(self, state: StateObservation) -> Any: ...

    def space(self) -> spaces.Space[Any]: ...

    def check(self, state: StateObservation) -> None:
        """Refuse a game or a level that this observer cannot show."""

    def for_game(self, game: Game) -> Self:
        """An observer that shows another game in the same form."""


@dataclass(frozen=True)
class GridObserver:
    """A channel for each sprite type. The level lies at the top left, or is `centred` on the avatar."""

    shape: Shape
    """Types, rows and columns."""
    centred: bool = False

    def __call__(self, state: StateObservation) -> np.ndarray:
        grid, stage = np.empty(self.shape, np.uint8), state._tables
        if self.centred or (len(stage.actions), stage.rows, stage.columns) != self.shape:
            look_at_grid(grid, state, self.centred)
        else:  # the engine's own entry is several times quicker to call
            draw_grid(stage, state._data, grid.ravel())
        return grid

    def space(self) -> spaces.Box:
        return spaces.Box(0, 1, self.shape, np.uint8)

    def check(self, state: StateObservation) -> None:
        check_types(state, self.shape[0])
        _check_fit(state, self.shape[1], self.shape[2], self.centred)

    def for_game(self, game: Game) -> Self:
        return self


@dataclass
class PixelObserver:
    """RGB, in the built-in tiles. The level lies at the top left, or is `centred` on the avatar."""

    game: Game
    shape: Shape
    """Height and width in pixels, and 3."""
    tile_size: int = 8
    centred: bool = False
    _renderers: tuple[Renderer, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        # Image files are left out, so that a policy sees the same on every machine.
        seats = range(self.game.players)
        self._renderers = tuple(renderer_for(self.game, self.tile_size, seat, False) for seat in seats)

    def __call__(self, state: StateObservation) -> np.ndarray:
        check_types(state, len(self.game.type_names))
        frame, renderer = np.empty(self.shape, np.uint8), self._renderers[state.player]
        look_at_pixels(frame, state, self.centred, renderer.ground(state), renderer.kit)
        return frame

    def paints(self, seat: int, states: Sequence[StateObservation]) -> tuple[np.ndarray, Kit]:
        """The last arguments of `look_at_pixels`, good for the levels of all these states."""
        renderer = self._renderers[seat]
        grounds = [renderer.ground(state) for state in states]
        largest = np.zeros(np.max([ground.shape for ground in grounds], axis=0), np.uint8)
        for ground in grounds:
            largest[: ground.shape[0], : ground.shape[1]] = ground
        return largest, renderer.kit

    def space(self) -> spaces.Box:
        return spaces.Box(0, 255, self.shape, np.uint8)

    def check(self, state: StateObservation) -> None:
        check_types(state, len(self.game.type_names))
        _check_fit(state, self.shape[0] // self.tile_size, self.shape[1] // self.tile_size, self.centred)

    def for_game(self, game: Game) -> Self:
        return replace(self, game=game)


def check_types(state: StateObservation, expected: int) -> None:
    if state.type_count != expected:
        raise UserError(f"This observer is for a game of {expected} sprite types, not of {state.type_count}.")


def _check_fit(state: StateObservation, rows: int, columns: int, centred: bool) -> None:
    if not centred and (state.rows > rows or state.columns > columns):
        raise UserError(
            f"A level of {state.rows} rows and {state.columns} columns does not fit in an observation of "
            f"{rows} by {columns}. Give a larger `size`, or a `view` round the avatar, which suits any level."
        )


@jit
def look_at_grid(grid: np.ndarray, state: Any, centred: bool) -> None:
    _, rows, columns = grid.shape
    if not centred and grid.shape == (state.type_count, state.rows, state.columns):
        draw_grid(state._tables, state._data, grid)
    else:
        top, left = _corner(state, rows, columns) if centred else (0, 0)
        _cut_out(grid, state.grid(), top, left)


@jit
def look_at_pixels(frame: np.ndarray, state: Any, centred: bool, ground: np.ndarray, kit: Kit) -> None:
    """`ground` is at least as large as the level."""
    tile = kit.colors.shape[1]
    height, width, _ = frame.shape
    shape = (state.rows * tile, state.columns * tile, 3)
    is_whole = not centred and frame.shape == shape
    board = frame if is_whole else np.empty(shape, np.uint8)
    _cut_out(_as_plane(board), _as_plane(ground), 0, 0)
    paint_state(board, state, kit)
    if not is_whole:
        top, left = _corner(state, height // tile, width // tile) if centred else (0, 0)
        _cut_out(_as_plane(frame), _as_plane(board), top * tile, left * tile * 3)


@jit
def _as_plane(pixels: np.ndarray) -> np.ndarray:
    return pixels.reshape((1, pixels.shape[0], pixels.shape[1] * 3))


@jit
def _corner(state: Any, rows: int, columns: int) -> tuple[int, int]:
    """The top left cell of a window that has the avatar in its middle."""
    (x, y), block = state.avatar.position, state.block_size
    return (y + block // 2) // block - rows // 2, (x + block // 2) // block - columns // 2


@jit
def _cut_out(window: np.ndarray, planes: np.ndarray, top: int, left: int) -> None:
    """Fill `window` from that corner of `planes`, with 0 wherever it reaches past them."""
    depth, height, width = window.shape
    first, end = max(0, -left), min(width, planes.shape[2] - left)
    window.reshape(-1)[:] = 0
    for plane in range(min(depth, len(planes))):
        for row in range(max(0, -top), min(height, planes.shape[1] - top)):
            for step in range(end - first):
                # Unsigned indices spare Numba's test for negative ones, so that the loop is vectorised.
                to, at = np.uint64(first + step), np.uint64(left + first + step)
                window[plane, row, to] = planes[plane, top + row, at]
