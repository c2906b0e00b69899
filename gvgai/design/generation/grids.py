"""Levels as arrays of characters, and measurements of them."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

Grid = np.ndarray  # of characters, by row and column
Cell = tuple[int, int]  # row, column
INSIDE = np.s_[1:-1, 1:-1]
FLIPS = ((), (0,), (1,), (0, 1))


def to_grid(rows: Iterable[str]) -> Grid:
    return np.array([list(row) for row in rows])


def to_text(grid: Grid) -> str:
    return "".join("".join(row) + "\n" for row in grid.tolist())


def cells_of(mask: np.ndarray) -> list[Cell]:
    return [(row, column) for row, column in np.argwhere(mask).tolist()]


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    row, column = cell
    return (row - 1, column), (row, column - 1), (row + 1, column), (row, column + 1)


def spread(start: Cell, unvisited: set[Cell]) -> dict[Cell, int]:
    """The walking distance to each cell that can be reached. Those cells leave `unvisited`."""
    distances, queue = {start: 0}, [start]
    unvisited.discard(start)
    for cell in queue:
        for other in neighbours(cell):
            if other in unvisited:
                unvisited.remove(other)
                distances[other] = distances[cell] + 1
                queue.append(other)
    return distances


def regions(mask: np.ndarray) -> Iterator[list[Cell]]:
    cells = cells_of(mask)
    unvisited = set(cells)
    return (list(spread(cell, unvisited)) for cell in cells if cell in unvisited)


def surroundings(grid: Grid) -> np.ndarray:
    """The 3 x 3 characters round each cell, with an empty string beyond the edge."""
    padded = np.pad(grid, 1, constant_values="")
    return np.lib.stride_tricks.sliding_window_view(padded, (3, 3))


def doorways(is_wall: np.ndarray) -> np.ndarray:
    """The cells with a wall on two opposite sides, and a way through."""
    padded = np.pad(is_wall, 1, constant_values=True)
    above, below, left, right = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    return ~is_wall & (above == below) & (left == right) & (above != left)


def texture(grid: Grid) -> dict[tuple[str, ...], float]:
    """The share of each mixture of characters among the 2 x 2 squares."""
    corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]], axis=-1).reshape(-1, 4)
    counts = Counter(map(tuple, np.sort(corners).tolist()))
    return {square: count / len(corners) for square, count in counts.items()}


def likeness(one: Grid, other: Grid) -> float:
    """How far the insides agree beyond chance (Cohen's kappa), when mirrored and slid to agree best.

    A copy scores 1, and unrelated levels about 0.2.
    """
    if min(*one.shape, *other.shape) > 2:
        one, other = one[INSIDE], other[INSIDE]
    characters = np.union1d(one, other)[:, None, None]
    area, size = max(one.size, other.size), np.add(one.shape, other.shape).tolist()
    ours, theirs = one == characters, other == characters
    by_chance = float(ours.sum(axis=(1, 2)) @ theirs.sum(axis=(1, 2))) / area
    mirrored = np.stack([np.flip(theirs, tuple(axis + 1 for axis in axes)) for axes in FLIPS])
    spectrum = (np.fft.rfft2(ours, size) * np.fft.rfft2(mirrored, size)).sum(axis=1)
    agreeing = round(np.fft.irfft2(spectrum, size).max())
    return (agreeing - by_chance) / (area - by_chance) if by_chance < area else 1.0
