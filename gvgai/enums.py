"""The small enumerations that controllers and the engine share."""

from enum import IntEnum


class Action(IntEnum):
    """What a player does in one tick. `ESCAPE` resigns."""

    NIL = 0
    UP = 1
    LEFT = 2
    DOWN = 3
    RIGHT = 4
    USE = 5
    ESCAPE = 6


class Outcome(IntEnum):
    """How a game stands for one player. Only a referee disqualifies."""

    UNDECIDED = 0
    WIN = 1
    LOSS = 2
    DISQUALIFIED = 3


class Category(IntEnum):
    """What a controller is told about the role of a sprite."""

    AVATAR = 0
    RESOURCE = 1
    PORTAL = 2
    NPC = 3
    IMMOVABLE = 4
    FROM_AVATAR = 5
    MOVABLE = 6
