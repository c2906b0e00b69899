"""Cheap summaries of a state, for telling which positions are alike. They leave out hidden sprites."""

from typing import Any, NamedTuple

import numpy as np

from gvgai.compiled import jit
from gvgai.compiled.handle import data_of, tables_of
from gvgai.engine.chance import mix
from gvgai.engine.layout import ABSENT
from gvgai.state import StateObservation

_ONE_FLAG_EACH = "The ignored types are given as a flag for each type."
FEW, PLENTY = 3, 64  # sprites of a type, and units of a resource


class Summary(NamedTuple):
    layout: int  # a hash of where the sprites are, other than the avatar and the ignored types
    census: int  # a hash of how many there are of each of those types
    scarcities: int  # the same, with any count above FEW taken as FEW
    kit: int  # a hash of the avatar's type and resources, each up to PLENTY
    wealth: int  # its resources in all
    health: int
    x: int
    y: int
    facing: int  # 0 to 8, by the signs of its orientation


@jit
def summarize(state: StateObservation, ignored: np.ndarray) -> Summary:
    """`ignored` has a bool for each type."""
    data, tables = data_of(state), tables_of(state)
    if len(ignored) != state.type_count:
        raise ValueError(_ONE_FLAG_EACH)
    own = data.players[data.observer].slot
    avatar = data.sprites[own]
    census = scarcities = layout = wealth = 0
    for type in range(len(ignored)):
        if not ignored[type] and _is_visible(state, type):
            census = census * 1000003 + data.census[type].count
            scarcities = scarcities * 1000003 + min(data.census[type].count, FEW)
    for slot in range(data.slots_used):
        sprite = data.sprites[slot]
        if slot != own and not sprite.dead and not ignored[sprite.type] and _is_visible(state, sprite.type):
            layout += mix(sprite.type << 48, (sprite.x << 24) + sprite.y)
    kit = avatar.type + 0
    for column in range(len(tables.resource_types)):
        amount = min(data.extras[own * tables.extra_columns + column], PLENTY)
        if amount != ABSENT and amount != 0:
            kit, wealth = mix(kit, amount << 16 | column), wealth + amount
    facing = int(3 * np.sign(avatar.orientation_x) + np.sign(avatar.orientation_y)) + 4
    return Summary(
        layout + data.fixtures_digest,  # the sprites that never move can only vanish
        census,
        scarcities,
        kit,
        wealth,
        avatar.health_points + 0,
        avatar.x + 0,
        avatar.y + 0,
        facing if avatar.is_oriented else 4,
    )


@jit(inline="always")
def _is_visible(state: Any, type: int) -> bool:
    return tables_of(state).kinds[type].hidden >> data_of(state).observer & 1 == 0


@jit
def cell_at(state: StateObservation, x: int, y: int) -> int:
    """`row * columns + column` of the cell that a sprite at this pixel mostly covers, or the nearest."""
    size = state.block_size
    column = min(max(x + size // 2, 0) // size, state.columns - 1)
    return min(max(y + size // 2, 0) // size, state.rows - 1) * state.columns + column


@jit
def list_atoms(state: StateObservation, ignored: np.ndarray, atoms: np.ndarray) -> int:
    """Write `cell * type_count + type` of each sprite that can move or change, and give how many fitted."""
    data, count = data_of(state), 0
    if len(ignored) != state.type_count:
        raise ValueError(_ONE_FLAG_EACH)
    for slot in range(data.slots_used):
        sprite = data.sprites[slot]
        if (
            count < len(atoms)
            and not sprite.dead
            and not ignored[sprite.type]
            and _is_visible(state, sprite.type)
        ):
            atoms[count] = cell_at(state, sprite.x + 0, sprite.y + 0) * len(ignored) + sprite.type
            count += 1
    return count
