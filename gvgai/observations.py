"""The values that a state's queries return. Positions are top-left corners, in pixels."""

from typing import NamedTuple

import numpy as np

from gvgai.engine import forward, layout, queries
from gvgai.enums import Action, Outcome

# The structured arrays.
SIGHTING = np.dtype(queries.Sighting.layout.dtype, align=True)
DETAIL = np.dtype(queries.Detail.layout.dtype, align=True)
EVENT = np.dtype(layout.Event.layout.dtype, align=True)
PLAYOUT = np.dtype(forward.Playout.layout.dtype, align=True)


class Observation(NamedTuple):
    """A sprite as a controller sees it."""

    id: int
    type: int
    category: int  # equal to a `Category`
    x: int
    y: int
    sq_distance: float  # to the point that the query was given

    @property
    def position(self) -> tuple[int, int]:
        return self.x, self.y


class Event(NamedTuple):
    """A collision rule fired on an avatar, or on something that an avatar made: the active sprite."""

    tick: int
    from_avatar: bool  # the active sprite is a shot, not the avatar itself
    active_type: int
    passive_type: int
    active_id: int
    passive_id: int
    x: int  # of the active sprite, after the effect
    y: int

    @property
    def position(self) -> tuple[int, int]:
        return self.x, self.y


class Avatar(NamedTuple):
    """A player, at the moment of asking."""

    score: float
    outcome: Outcome
    health: int
    max_health: int
    health_limit: int
    position: tuple[int, int]
    orientation: tuple[float, float]
    speed: float
    alive: bool
    type: int
    last_action: Action
    available_actions: tuple[Action, ...]
    resources: dict[str, int]
