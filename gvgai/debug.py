"""For designers and tests: what a controller is not told. It refuses the states that entrants get."""

from typing import NamedTuple

import numpy as np

from gvgai.engine.layout import NONE, Sprite, State
from gvgai.game import Game
from gvgai.state import StateObservation
from gvgai.vgdl.description import Rule


class Party(NamedTuple):
    """A sprite just before a rule fired on it."""

    id: int
    type: int
    x: int
    y: int


class Firing(NamedTuple):
    rule: Rule
    first: Party | None
    second: Party | None
    delayed: bool  # this is the effect that an addTimer rule put off


def _game_of(state: StateObservation) -> Game:
    if state.game is None:
        raise PermissionError("gvgai.debug is not for states that a competition hands to an entrant.")
    return state.game


def sprites(state: StateObservation) -> np.ndarray:
    """Every living sprite, hidden ones too, by type and then by age.

    The fields are id, type, category, x, y, last_x, last_y, width, height, health, max_health,
    orientation_x, orientation_y, speed and rotation.
    """
    _game_of(state)
    return state._details()


def explain(state: StateObservation, *actions: int) -> list[Firing]:
    """Advance the state, and list the rules that fired in that tick, in order."""
    lines = _game_of(state).description.rules
    if state.is_over:
        return []
    State(state._data).explaining = True
    try:
        state.advance(*actions)
    finally:
        view = State(state._data)
        view.explaining = False
    rules = [*lines, *(line for line in lines if line.delayed is not None)]
    noted = (view.firings[index] for index in range(view.firing_count))
    return [
        Firing(rules[each.rule], _party(each.first), _party(each.second), each.rule >= len(lines))
        for each in noted
    ]


def _party(sprite: Sprite) -> Party | None:
    return None if sprite.type == NONE else Party(sprite.id, sprite.type, sprite.x, sprite.y)
