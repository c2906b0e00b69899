"""The compiled part of drawing: from sprites to strokes, and from strokes to pixels.

A stroke is one picture of the atlas, stretched over a rectangle. Gauges are strokes of a plain colour.
"""

import math
from typing import Any

import numpy as np
from numba import uint16, uint64

from gvgai.compiled import jit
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

Array = Any

# The columns of a stroke. Strokes come in the order of painting, which is that of (LAYER, KEY).
KEY, LAYER, PICTURE, X, Y, WIDTH, HEIGHT = range(7)
_PARTS = 4  # keys for each sprite: its picture, and the two strokes of its health gauge


@jit
def scatter(column: int, row: int) -> int:
    """A number that looks random from cell to cell."""
    mixed = (column * 374761393 + row * 668265263) & 0x7FFFFFFF
    return ((mixed ^ mixed >> 13) * 1274126177 >> 16) & 0xFFFF


@jit
def arrange(
    sprites: Array, styles: Array, order: Array, tick: int, block: int, tile: int, columns: int, rows: int
) -> Array:
    """The strokes for the sprites of the types in `order`. `sprites` must be grouped by type."""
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
    for layer, number in enumerate(order):
        style, own = styles[number], sprites[starts[number] : ends[number]]
        first = style.first + tick // style.frame_ticks % style.frames * style.variants
        variants = _variants(own, style, block, columns, rows)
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
def paint(frame: Array, strokes: Array, colors: Array, clearness: Array, is_opaque: Array) -> None:
    """Paint on an RGB frame. `colors` is the atlas times its alpha; `clearness` is 255 less that alpha."""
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
