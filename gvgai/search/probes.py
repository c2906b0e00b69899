"""Experiments that tell what kind of game a state is from."""

import numpy as np

from gvgai.enums import Action, Category
from gvgai.state import StateObservation

SETTLING_TICKS = 40


def restless_types(state: StateObservation) -> np.ndarray:
    """For each type, whether it is an NPC or keeps moving while the player does nothing."""
    restless = np.zeros(state.type_count, np.bool_)
    future = state.copy()
    earlier = None
    for tick in range(2 * SETTLING_TICKS):
        if future.is_over:
            break
        if tick % 7 == 0:
            sprites, grid = future.sprites(), future.grid()
            restless[sprites["type"][sprites["category"] == Category.NPC]] = True
            if earlier is not None:
                restless |= (grid > earlier).any(axis=(1, 2))
            earlier = grid
        future.advance(Action.NIL)
    return restless
