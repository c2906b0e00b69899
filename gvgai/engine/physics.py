"""How sprites move, on the grid and in continuous space. No fraction of a pixel is ever carried over."""

import math

from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import Kind, Sprite, World
from gvgai.engine.primitives import trunc
from gvgai.engine.space import place
from gvgai.enums import Action

# Compiled code is quicker with plain integers. A direction is named by its action, and NIL is none.
NIL, UP, LEFT, DOWN, RIGHT, USE, ESCAPE = map(int, Action)
GRAVITY_IN_WATER = 0.2


@inlined
def x_of(direction: int) -> int:
    return (direction == RIGHT) - (direction == LEFT)


@inlined
def y_of(direction: int) -> int:
    return (direction == DOWN) - (direction == UP)


@inlined
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@kernel
def unit(x: float, y: float) -> tuple[float, float]:
    size = length(x, y)
    return (x / size, y / size) if size != 0 else (0.0, 0.0)


@inlined
def last_direction(sprite: Sprite) -> tuple[float, float]:
    """The way that it has moved since its update began, as a unit vector."""
    return unit(sprite.x - sprite.last_x, sprite.y - sprite.last_y)


@inlined
def orient(sprite: Sprite, x: float, y: float) -> None:
    sprite.orientation_x, sprite.orientation_y = x, y


@inlined
def faces_nowhere(sprite: Sprite) -> bool:
    return sprite.orientation_x == 0 and sprite.orientation_y == 0


@inlined
def is_drifting(sprite: Sprite, kind: Kind) -> bool:
    return kind.drifts and sprite.speed != 0 and (sprite.is_oriented or kind.is_continuous)


@inlined
def gravity_on(sprite: Sprite, kind: Kind) -> float:
    return GRAVITY_IN_WATER if sprite.in_water else kind.gravity


@inlined
def begin_update(sprite: Sprite) -> None:
    sprite.last_x, sprite.last_y = sprite.x, sprite.y
    sprite.last_width, sprite.last_height = sprite.width, sprite.height
    sprite.lastmove += 1


@inlined
def turn(sprite: Sprite, x: float, y: float) -> bool:
    """Face an oriented sprite that way, and say whether that changed anything."""
    if sprite.is_oriented and (sprite.orientation_x != x) | (sprite.orientation_y != y):
        orient(sprite, x, y)
        return True
    return False


@inlined
def shift(world: World, sprite: Sprite, kind: Kind, x: float, y: float, pixels: int) -> bool:
    """Move along (x, y) if the cooldown allows, and say whether it did."""
    if sprite.lastmove < kind.cooldown or (x == 0) & (y == 0):
        return False
    if pixels == 0:
        pixels = trunc(sprite.speed)
        if pixels == 0:
            return False
    place(world, sprite, sprite.x + trunc(x * pixels), sprite.y + trunc(y * pixels))
    sprite.lastmove = 0
    return True


@inlined
def drift(world: World, sprite: Sprite, kind: Kind) -> None:
    """The passive move: a sprite goes on as it was going."""
    if not kind.drifts:
        return
    if sprite.is_first_tick:
        sprite.is_first_tick = False
    elif kind.is_continuous:
        _drift_in_space(world, sprite, kind)
    elif sprite.is_oriented and sprite.speed != 0:
        blocks = 1.0 if sprite.speed == -1 else sprite.speed
        pixels = trunc(blocks * world.tables.block_size)
        shift(world, sprite, kind, sprite.orientation_x, sprite.orientation_y, pixels)


@kernel
def _drift_in_space(world: World, sprite: Sprite, kind: Kind) -> None:
    if sprite.speed != 0:
        shift(world, sprite, kind, sprite.orientation_x, sprite.orientation_y, trunc(sprite.speed))
        gravity = gravity_on(sprite, kind)
        if gravity > 0 and kind.mass > 0 and not sprite.on_ground:
            _accelerate(sprite, kind, 0.0, gravity * kind.mass, 0.0)
        sprite.speed *= 1 - kind.friction


@inlined
def _act(world: World, sprite: Sprite, kind: Kind, x: float, y: float, speed: float) -> bool:
    if kind.is_continuous:
        _accelerate(sprite, kind, x, y, speed)
        return x != 0 or y != 0
    if kind.stationary or (x == 0) & (y == 0):
        return False
    if kind.rotate_in_place and turn(sprite, x, y):
        return False
    if speed == 0:
        speed = sprite.speed if sprite.speed > 0 else 1.0
    return shift(world, sprite, kind, x, y, trunc(speed * world.tables.block_size))


@kernel
def push(world: World, sprite: Sprite, kind: Kind, x: float, y: float, speed: float) -> bool:
    """The active move: a step on the grid, or a force in space. False if it stayed, or only turned."""
    return _act(world, sprite, kind, x, y, speed)


@inlined
def walk(world: World, sprite: Sprite, kind: Kind, direction: int) -> bool:
    """`push` in one of the four directions, at the sprite's own speed."""
    return _act(world, sprite, kind, x_of(direction), y_of(direction), sprite.speed)


@kernel
def _accelerate(sprite: Sprite, kind: Kind, force_x: float, force_y: float, speed: float) -> None:
    if speed == 0 or speed == -1:
        speed = sprite.speed
    x = force_x / kind.inertia + sprite.orientation_x * speed
    y = force_y / kind.inertia + sprite.orientation_y * speed
    sprite.speed = length(x, y)
    if kind.max_speed != -1 and sprite.speed > kind.max_speed:
        sprite.speed = kind.max_speed
    sprite.orientation_x, sprite.orientation_y = unit(x, y)


@kernel
def jump(world: World, sprite: Sprite, kind: Kind) -> None:
    sprite.orientation_y = 0.0
    push(world, sprite, kind, 0.0, -kind.jump_strength, sprite.speed)
    sprite.lastmove = kind.cooldown
    shift(world, sprite, kind, 0.0, -1.0, 5)
