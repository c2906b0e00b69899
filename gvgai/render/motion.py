"""What one state cannot show: which way each sprite was walking, and where it is between two ticks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gvgai import debug
from gvgai.state import StateObservation

Sprites = NDArray[Any]
"""As `gvgai.debug.sprites` gives them."""

_LONGEST_GLIDE = 2  # cells; anything further is a teleport


class Motion:
    """Follows the sprites of one episode from tick to tick."""

    def __init__(self, state: StateObservation) -> None:
        self.sprites = debug.sprites(state)
        self._steps = np.zeros((2, len(self.sprites)))

    def follow(self, state: StateObservation) -> None:
        old, new = self.sprites, debug.sprites(state)
        _, was, now = np.intersect1d(old["id"], new["id"], assume_unique=True, return_indices=True)
        # A transformed sprite is a new one, which only its last position ties to the old.
        steps = np.array([new["x"] - new["last_x"], new["y"] - new["last_y"]], float)
        steps[:, now] = new["x"][now] - old["x"][was], new["y"][now] - old["y"][was]
        steps[:, np.abs(steps).max(axis=0) > _LONGEST_GLIDE * state.block_size] = 0

        # Chasers, and avatars that walk without turning, have no orientation of their own.
        facing = np.zeros_like(steps)
        facing[:, now] = old["orientation_x"][was], old["orientation_y"][was]
        moved = steps.any(axis=0)
        # A trace of the old side remains, so that a figure walking up keeps looking left.
        facing[0, moved] = np.where(steps[0], steps[0], np.sign(facing[0]) / 100)[moved]
        facing[1, moved] = steps[1, moved]
        unoriented = (new["orientation_x"] == 0) & (new["orientation_y"] == 0)
        new["orientation_x"][unoriented], new["orientation_y"][unoriented] = facing[:, unoriented]
        self.sprites, self._steps = new, steps

    def at(self, share: float) -> Sprites:
        """The sprites `share` of the way through their last step."""
        if share >= 1:
            return self.sprites
        sprites = self.sprites.copy()
        for axis, steps in zip("xy", self._steps, strict=True):
            sprites[axis] -= np.rint(steps * (1 - share)).astype(sprites.dtype[axis])
        return sprites
