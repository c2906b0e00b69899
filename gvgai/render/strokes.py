"""The compiled part of drawing: from sprites to strokes, and from strokes to pixels.

A stroke is one picture of the atlas, stretched over a rectangle. Gauges are strokes of a plain colour.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import uint16, uint64
from numba.extending import overload

from gvgai.compiled import jit
from gvgai.engine.layout import Tables
from gvgai.render.atlas import (
    BY_CELL,
    BY_LINKS,
    BY_NEIGHBOURS,
    BY_ORIENTATION,
    BY_ROTATION,
    BY_SIDE,
    EMPTY_GAUGE,
    HEALTH_GAUGE,
)
from gvgai.render.tiles import DOWN, LEFT, RIGHT, UP
from gvgai.state import StateObservation

Array = Any

# The columns of a stroke. Strokes come in the order of painting, which is that of (LAYER, KEY).
KEY, LAYER, PICTURE, X, Y, WIDTH, HEIGHT = range(7)
_PARTS = 4  # keys for each sprite: its picture, and the two strokes of its health gauge

NO_SEAT = -1


class Kit(NamedTuple):
    """All that compiled code needs to draw one game."""

    styles: Array  # by type
    order: Array  # the types to draw, from the lowest layer
    colors: Array  # the atlas in RGB, times its alpha
    clearness: Array  # 255 less that alpha, for each channel
    is_opaque: Array  # by picture
    resources: Array  # rows of a type and the most that can be held
    seat: int  # whose view it is


@jit
def scatter(column: int, row: int) -> int:
    """A number that looks random from cell to cell."""
    mixed = (column * 374761393 + row * 668265263) & 0x7FFFFFFF
    return ((mixed ^ mixed >> 13) * 1274126177 >> 16) & 0xFFFF


@jit
def paint_state(frame: Array, state: StateObservation, kit: Kit) -> None:
    """Paint a state of the kit's game on an RGB frame that already holds the ground."""
    paint(frame, arrange(state, state._details(), kit), kit)
    # People have a status bar, but a player that sees only the board must find its resources there.
    if kit.seat != NO_SEAT and len(kit.resources):
        paint(frame, _resource_gauges(state, kit), kit)


def _tables(state: Any) -> Tables:
    return Tables(state._tables)


overload(_tables, strict=False)(lambda state: lambda state: state._tables)  # compiled, it is a struct already


@jit
def _is_hidden(state: StateObservation, number: int, seat: int) -> bool:
    # The state's own tables, since in a GameSpace what is hidden can depend on the seed.
    return seat != NO_SEAT and _tables(state).kinds[number].hidden >> seat & 1 != 0


@jit
def _resource_gauges(state: StateObservation, kit: Kit) -> Array:
    avatar, held, tile = state._avatar(kit.seat), state.holdings(kit.seat), kit.colors.shape[1]
    strokes, count = np.empty((2 * len(kit.resources), 7), np.int64), 0
    if avatar.alive and not _is_hidden(state, avatar.type, kit.seat):
        x, y = avatar.position[0] * tile // state.block_size, avatar.position[1] * tile // state.block_size
        thickness = max(1, tile // 8)
        for number, limit in kit.resources:
            if held[number] > 0:
                y -= thickness
                full = math.ceil(tile * min(held[number], limit) / limit)
                _set(strokes, count, (0, 0, EMPTY_GAUGE, x, y + tile, tile, thickness))
                _set(
                    strokes,
                    count + 1,
                    (0, 0, np.int64(kit.styles[number].swatch), x, y + tile, full, thickness),
                )
                count += 2
    return strokes[:count]


@jit
def arrange(state: StateObservation, sprites: Array, kit: Kit) -> Array:
    """The strokes for these sprites of a state, which must be grouped by type."""
    styles, tile, block = kit.styles, kit.colors.shape[1], state.block_size
    if state.type_count != len(styles):
        raise ValueError("This state is not of the renderer's game.")
    starts, ends = np.zeros(len(styles), np.int64), np.zeros(len(styles), np.int64)
    needed = len(sprites)
    for index in range(len(sprites)):
        number = sprites[index].type
        if ends[number] == 0:
            starts[number] = index
        ends[number] = index + 1
        needed += 2 * (sprites[index].health > 0)

    strokes = np.empty((needed, 7), np.int64)
    count = 0
    zoom = tile / block
    for layer, number in enumerate(kit.order):
        if not ends[number] or _is_hidden(state, number, kit.seat):
            continue
        style, own = styles[number], sprites[starts[number] : ends[number]]
        first = style.first + state.tick // style.frame_ticks % style.frames * style.variants
        variants = _variants(own, style, block, state.columns, state.rows)
        for index in range(len(own)):
            sprite = own[index]
            width, height = (
                int(sprite.width * zoom * style.scale + 0.5),
                int(sprite.height * zoom * style.scale + 0.5),
            )
            x = math.floor(sprite.x * zoom + (sprite.width * zoom - width) / 2 + 0.5)
            y = math.floor(sprite.y * zoom + (sprite.height * zoom - height) / 2 + 0.5)
            key = sprite.id * _PARTS
            _set(strokes, count, (key, layer, first + variants[index], x, y, width, height))
            count += 1
            if sprite.health > 0:
                margin, thickness = tile // 8, max(1, tile // 10)
                length = width - 2 * margin
                full = math.ceil(length * sprite.health / max(sprite.max_health, sprite.health))
                _set(strokes, count, (key + 1, layer, EMPTY_GAUGE, x + margin, y, length, thickness))
                _set(strokes, count + 1, (key + 2, layer, HEALTH_GAUGE, x + margin, y, full, thickness))
                count += 2
    return strokes[:count]


@jit
def _set(strokes: Array, index: int, stroke: tuple[int, ...]) -> None:
    for column in range(7):
        strokes[index, column] = stroke[column]


@jit
def _variants(sprites: Array, style: Any, block: int, columns: int, rows: int) -> Array:
    """Which of their type's pictures these sprites show."""
    if style.pick in (BY_NEIGHBOURS, BY_LINKS):
        return _neighbours(sprites, block, columns, rows, style.pick == BY_NEIGHBOURS)
    variants = np.zeros(len(sprites), np.int64)
    for index in range(len(sprites)):
        sprite = sprites[index]
        if style.pick == BY_SIDE:
            variants[index] = sprite.orientation_x < 0
        elif style.pick == BY_CELL:
            variants[index] = scatter(int(sprite.x / block), int(sprite.y / block)) % 4
        elif style.pick == BY_ORIENTATION and sprite.orientation_x == sprite.orientation_y == 0:
            variants[index] = style.at_rest
        elif style.pick == BY_ORIENTATION:
            variants[index] = _nearest(math.atan2(sprite.orientation_y, sprite.orientation_x), style.variants)
        elif style.pick == BY_ROTATION:
            variants[index] = _nearest(sprite.rotation, style.variants)
    return variants


@jit
def _nearest(angle: float, angles: int) -> int:
    return math.floor(angle % math.tau / math.tau * angles + 0.5) % angles if math.isfinite(angle) else 0


@jit
def _neighbours(sprites: Array, block: int, columns: int, rows: int, edge_counts: bool) -> Array:
    """The sides on which each has another of them."""
    stride = columns + 2
    present = np.full((rows + 2) * stride, edge_counts, np.uint8)
    present.reshape(rows + 2, stride)[1:-1, 1:-1] = 0
    cells = np.zeros(len(sprites), np.int64)  # 0 for one between cells, or off the board
    for index in range(len(sprites)):
        x, y = sprites[index].x, sprites[index].y
        column, row = int(x / block), int(y / block)
        if column * block == x and row * block == y and 0 <= column < columns and 0 <= row < rows:
            cells[index] = (row + 1) * stride + column + 1
            present[cells[index]] = 1
    for index, cell in enumerate(cells):
        if cell:
            across = LEFT * present[cell - 1] + RIGHT * present[cell + 1]
            cells[index] = across + UP * present[cell - stride] + DOWN * present[cell + stride]
    return cells


@jit
def paint(frame: Array, strokes: Array, kit: Kit) -> None:
    colors, clearness, is_opaque = kit.colors, kit.clearness, kit.is_opaque
    rows, columns, _ = frame.shape
    tile = colors.shape[1]
    # Flat arrays and unsigned indices let LLVM turn the inner loops into a few vector instructions.
    target, source, behind = frame.reshape(-1), colors.reshape(-1), clearness.reshape(-1)
    for index in range(len(strokes)):
        picture, x, y = strokes[index, PICTURE], strokes[index, X], strokes[index, Y]
        width, height = strokes[index, WIDTH], strokes[index, HEIGHT]
        left, right, top, bottom = max(x, 0), min(x + width, columns), max(y, 0), min(y + height, rows)
        if left >= right:
            continue
        length = uint64(3 * (right - left))
        for row in range(top, bottom):
            to = uint64(3 * (row * columns + left))
            if width == tile and height == tile:
                at = uint64(3 * ((picture * tile + row - y) * tile + left - x))
                if is_opaque[picture]:
                    for byte in range(length):
                        target[to + byte] = source[at + byte]
                else:
                    for byte in range(length):
                        target[to + byte] = _over(source[at + byte], behind[at + byte], target[to + byte])
            else:
                line = (picture * tile + (row - y) * tile // height) * tile
                for column in range(left, right):
                    at = uint64(3 * (line + (column - x) * tile // width))
                    for byte in range(uint64(3)):
                        target[to + byte] = _over(source[at + byte], behind[at + byte], target[to + byte])
                    to += uint64(3)


@jit
def _over(color: int, clearness: int, under: int) -> int:
    return color + (uint16(uint16(under) * uint16(clearness) + uint16(255)) >> 8)
