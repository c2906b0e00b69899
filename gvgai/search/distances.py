"""Distances round obstacles, on the planes of `state.grid()`."""

import numpy as np

from gvgai.compiled import jit

UNREACHABLE = 2**30


@jit
def path_distances(goals: np.ndarray, obstacles: np.ndarray) -> np.ndarray:
    """The steps from each cell to the nearest goal, or UNREACHABLE. All three are rows x columns.

    A goal counts even if it is an obstacle, as a locked door is.
    """
    if goals.shape != obstacles.shape:
        raise ValueError("The goals and the obstacles must have the same shape.")
    rows, columns = goals.shape
    distances = np.full((rows, columns), UNREACHABLE, np.int32)
    queue = [(row, column) for row in range(rows) for column in range(columns) if goals[row, column]]
    for cell in queue:
        distances[cell] = 0
    for row, column in queue:  # it grows as it is read
        for y, x in ((row - 1, column), (row, column - 1), (row + 1, column), (row, column + 1)):
            if 0 <= y < rows and 0 <= x < columns and not obstacles[y, x] and distances[y, x] == UNREACHABLE:
                distances[y, x] = distances[row, column] + 1
                queue.append((y, x))
    return distances
