"""Effects that stop and reflect sprites in continuous physics."""

import math
from typing import NamedTuple

from gvgai.engine.declare import flag, real
from gvgai.engine.effects.motion import back_off
from gvgai.engine.effects.registry import effect
from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import Rule, Sprite, World
from gvgai.engine.physics import gravity_on, length, orient, push, unit
from gvgai.engine.population import sprite_at
from gvgai.engine.space import kind_of, move_back
from gvgai.engine.trigonometry import heading_of

_IN_BATCH = flag(True, "Treat all that the first sprite touches as one obstacle.")


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@inlined
def _centre_offset(a: Sprite, b: Sprite) -> tuple[float, float]:
    return a.x - b.x + (a.width - b.width) / 2, a.y - b.y + (a.height - b.height) / 2


@kernel
def _time_to_cover(distance: int, facing: float, speed: float) -> float:
    velocity = facing * speed if speed != 0 else 0.0
    if velocity == 0:
        return math.inf if distance else math.nan
    return abs(distance / velocity)


@kernel
def _keep(world: World, sprite: Sprite, x: float, y: float) -> None:
    """Keep only this part of a sprite's velocity."""
    sprite.orientation_x, sprite.orientation_y = unit(x, y)
    sprite.speed *= length(x, y)
    if sprite.speed < gravity_on(sprite, kind_of(world, sprite)):
        sprite.speed = gravity_on(sprite, kind_of(world, sprite))


@effect("a b", alters="a")
def wall_stop(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Stop the first sprite against the second, and let it slide along."""
    back_off(world, a, b)
    x, y = _centre_offset(a, b)
    if abs(x) > abs(y):
        _keep(world, a, 0.0, a.orientation_y)
    else:
        _keep(world, a, a.orientation_x, 0.0)


@inlined
def _deflection(rule: Rule, offset: float, size: int) -> float:
    return max(-1.0, min(offset / (0.5 * size), 1.0)) * (rule.max_bounce_angle_deg * (math.pi / 180))


@effect("a b", alters="a", maxBounceAngleDeg=real(60, "The angle at the very end of the bat.", (-1e6, 1e6)))
def bounce_direction(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Bounce the first sprite off the second as off a bat: the further from its middle, the wider."""
    gap_x = min(abs(a.last_x - b.x - b.width), abs(a.last_x + a.width - b.x))
    gap_y = min(abs(a.last_y - b.y - b.height), abs(a.last_y + a.height - b.y))
    time_x, time_y = (
        _time_to_cover(gap_x, a.orientation_x, a.speed),
        _time_to_cover(gap_y, a.orientation_y, a.speed),
    )
    x, y = _centre_offset(a, b)
    if time_y < time_x:
        cosine, sine = heading_of(_deflection(rule, x, b.width))
        a.orientation_x, a.orientation_y = unit(sine, -cosine * (1 if y < 0 else -1))
    elif time_x < time_y:
        cosine, sine = heading_of(_deflection(rule, 0.0 - y, b.height))
        a.orientation_x, a.orientation_y = unit(cosine * (1 if x > 0 else -1), -sine)
    else:
        a.orientation_x = -a.orientation_x


@inlined
def _former_distance(world: World, a: Sprite, slot: int) -> float:
    b = sprite_at(world, slot)
    x = a.last_x - b.last_x + (a.last_width - b.last_width) / 2
    return length(x, a.last_y - b.last_y + (a.last_height - b.last_height) / 2)


@kernel
def _obstacle(world: World, rule: Rule, a: Sprite, b: Sprite) -> Box:
    """What a sprite hit: of a batch, two sprites in line together, or else the one that was nearest."""
    scratch, touched = world.scratch, world.scratch.nearby
    scratch.batch_payments = 1
    if rule.in_batch and scratch.nearby_count == 2:
        other = sprite_at(world, touched[1])
        x, y = _centre_offset(b, other)
        if x == 0 or y == 0:
            scratch.batch_payments = 2
            if x == 0:
                return Box(b.x, min(b.y, other.y), b.width, 2 * b.height)
            return Box(min(b.x, other.x), b.y, 2 * b.width, b.height)
    if rule.in_batch:
        for end in range(1, scratch.nearby_count):
            slot, index = touched[end], end
            while index > 0 and _former_distance(world, a, touched[index - 1]) > _former_distance(
                world, a, slot
            ):
                touched[index] = touched[index - 1]
                index -= 1
            touched[index] = slot
            scratch.effort += end - index
        b = sprite_at(world, touched[0])
    return Box(b.x, b.y, b.width, b.height)


@inlined
def _time_to_hit(
    start: int, size: int, obstacle: int, obstacle_size: int, facing: float, speed: float
) -> float:
    gap = start - obstacle
    if facing * speed > 0:
        gap += size
    elif facing * speed < 0:
        gap -= obstacle_size
    return _time_to_cover(gap, facing, speed)


@kernel
def _rebound(world: World, rule: Rule, a: Sprite, b: Sprite) -> tuple[bool, bool]:
    """Undo the moves of all who collided, and say whether the hit was horizontal and whether vertical."""
    box = _obstacle(world, rule, a, b)
    horizontal = box.y <= a.y and a.y + a.height <= box.y + box.height
    vertical = box.x <= a.x and a.x + a.width <= box.x + box.width
    if not (horizontal or vertical):
        time_x = _time_to_hit(a.last_x, a.width, box.x, box.width, a.orientation_x, a.speed)
        time_y = _time_to_hit(a.last_y, a.height, box.y, box.height, a.orientation_y, a.speed)
        horizontal, vertical = time_x < time_y, time_y < time_x
    move_back(world, a)
    for index in range(world.scratch.nearby_count if rule.in_batch else 1):
        move_back(world, sprite_at(world, world.scratch.nearby[index]) if rule.in_batch else b)
    return horizontal, vertical


@effect("a b", alters="a", inBatch=_IN_BATCH)
def wall_bounce(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Reflect the first sprite off the second."""
    kind = kind_of(world, a)
    if not rule.in_batch and gravity_on(a, kind) > 0:
        push(world, a, kind, 0.0, -1.0, 0.0)
    horizontal, vertical = _rebound(world, rule, a, b)
    x, y = a.orientation_x, a.orientation_y
    orient(a, x if vertical else -x, y if horizontal and not vertical else -y)


@effect("a b", alters="a", inBatch=_IN_BATCH)
def wall_reverse(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """The first sprite walks on along a floor, and turns back at a wall."""
    vertical = _rebound(world, rule, a, b)[1]
    _keep(world, a, a.orientation_x if vertical else -a.orientation_x, 0.0)
