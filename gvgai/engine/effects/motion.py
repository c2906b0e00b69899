"""Effects on position, direction and speed."""

from gvgai.engine.chance import next_direction, next_double, next_int
from gvgai.engine.declare import flag, one_type, real, some_types
from gvgai.engine.effects.registry import effect
from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import FIRST_TYPE_SET, NONE, Rule, Sprite, World
from gvgai.engine.physics import DOWN, last_direction, orient, push, shift, walk, x_of, y_of
from gvgai.engine.population import exists, extra_index, kill, nth_sprite, sprites_of
from gvgai.engine.primitives import trunc
from gvgai.engine.sets import contains
from gvgai.engine.space import has_moved, kind_of, move_back, place, take_rect, wake

CONTINUOUS_CELL = 10  # pixels that pullWithIt takes for a cell when there is no grid


@kernel
def back_off(world: World, a: Sprite, b: Sprite) -> None:
    """Put a sprite against the side by which it entered another, or where it was if that is unclear."""
    x = 2 * (a.x - a.last_x) + a.width - a.last_width
    y = 2 * (a.y - a.last_y) + a.height - a.last_height
    if x != 0 and y == 0:
        place(world, a, b.x - a.width if x > 0 else b.x + b.width, a.y)
    elif x == 0 and y != 0:
        place(world, a, a.x, b.y - a.height if y > 0 else b.y + b.height)
    else:
        move_back(world, a)


@effect("a", pixelPerfect=flag(False, "Stop flush against the second sprite instead."))
def step_back(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Undo the first sprite's move."""
    if rule.pixel_perfect and exists(b):
        back_off(world, a, b)
    else:
        move_back(world, a)


@effect("", sweeps=True, notStype=some_types("Exact types that keep their moves.", required=False))
def undo_all(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Undo every sprite's move."""
    for slot in range(world.state.slots_used):
        sprite = world.state.sprites[slot]
        if (
            has_moved(sprite)
            and rule.undone[sprite.type]
            and contains(world, FIRST_TYPE_SET + sprite.type, slot)
        ):
            move_back(world, sprite)


@inlined
def _wrapped(facing: float, size: int, screen_size: int, offset: float) -> int:
    return trunc(offset * size if facing > 0 else screen_size - size * (1 + offset))


@effect("a", alters="a", offset=real(0, "How far inside the edge it appears, in its own sizes."))
def wrap_around(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Move the first sprite to the edge of the screen that it faces away from."""
    if abs(a.orientation_x) > 0:
        place(world, a, _wrapped(a.orientation_x, a.width, world.tables.screen_width, rule.offset), a.y)
    elif abs(a.orientation_y) > 0:
        place(world, a, a.x, _wrapped(a.orientation_y, a.height, world.tables.screen_height, rule.offset))
    a.lastmove = 0


@effect("a", alters="a")
def reverse_direction(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Turn the first sprite about."""
    orient(a, -a.orientation_x, -a.orientation_y)


@effect("a", alters="a")
def flip_direction(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Face the first sprite in a random direction."""
    direction = next_direction(world.state)
    orient(a, x_of(direction), y_of(direction))


@effect("a", alters="a")
def turn_around(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Undo the first sprite's move, take it two steps down, and turn it about."""
    kind = kind_of(world, a)
    move_back(world, a)
    for _ in range(2):
        a.lastmove = kind.cooldown
        walk(world, a, kind, DOWN)
    reverse_direction(world, rule, a, b)


@effect("a b", alters="a", orient=flag(True, "It also faces as the second does."))
def align(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Move the first sprite exactly onto the second."""
    if rule.orient:
        orient(a, b.orientation_x, b.orientation_y)
    place(world, a, b.x, b.y)


@effect("a b", alters="a", align=flag(False, "Also put it in line with the second sprite."))
def attract_gaze(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Face the first sprite as the second does, if both are oriented."""
    if a.is_oriented and b.is_oriented and next_double(world.state) < rule.prob:
        orient(a, b.orientation_x, b.orientation_y)
        if rule.align:
            sideways = abs(b.orientation_x) == 1 and b.orientation_y == 0
            place(world, a, a.x if sideways else b.x, b.y if sideways else a.y)


@effect("a b", alters="a")
def bounce_forward(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """The second sprite pushes the first."""
    x, y = last_direction(b)
    if (b.x - b.last_x) * b.orientation_x < 0:
        x = -x
    if (b.y - b.last_y) * b.orientation_y < 0:
        y = -y
    push(world, a, kind_of(world, a), x, y, b.speed)
    orient(a, x, y)


@effect("a b", alters="a", pixelPerfect=flag(False, "Then put it exactly on the second sprite."))
def pull_with_it(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """The second sprite carries the first along, once a tick, unless that has moved by itself."""
    state, kind = world.state, kind_of(world, a)
    last_pulled = extra_index(world, a, rule.column)
    if state.extras[last_pulled] == state.tick:
        return
    state.extras[last_pulled] = state.tick
    x, y = last_direction(b)
    shift(
        world,
        a,
        kind,
        x,
        y,
        trunc(b.speed * (CONTINUOUS_CELL if kind.is_continuous else world.tables.block_size)),
    )
    if kind.is_continuous:
        place(world, a, a.x, b.y - b.height)  # Quirk: the height of the carrier, not of the rider.
        a.orientation_y = 0.0
    if rule.pixel_perfect:
        take_rect(world, a, b)


@effect("a b", alters="a", sweeps=True)
def teleport_to_exit(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Move the first sprite to a random exit of the second, a Portal. With no exit it dies."""
    if not kind_of(world, b).has_exit or b.stype == NONE:
        return
    exits = world.state.census[b.stype].count
    if exits == 0:
        kill(world, a)
        return
    exit = nth_sprite(world, b.stype, next_int(world.state, exits))
    take_rect(world, a, exit)
    a.lastmove = 0
    if exit.is_oriented:
        orient(a, exit.orientation_x, exit.orientation_y)


@effect("a", alters="a")
def half_speed(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Halve the first sprite's speed."""
    a.speed *= 0.5


@effect("a", alters="a")
def water_physics(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Set the first sprite's gravity to 0.2, for good."""
    a.in_water = True


@kernel
def _change_speeds(world: World, family: int, kept: bool, change: float, floored: bool) -> None:
    for type in world.tables.kinds[family].family:
        for sprite in sprites_of(world, type):
            speed = sprite.speed + change if kept else change
            sprite.speed = 0.0 if floored and speed < 0 else speed
            wake(world, sprite)


_WHOSE = one_type("The family whose existing sprites are affected.")


@effect("", alters="stype", sweeps=True, stype=_WHOSE, value=real(0.1, "Speed gained."))
def increase_speed_to_all(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Speed up a family."""
    _change_speeds(world, rule.stype, True, rule.real_value, False)


@effect("", alters="stype", sweeps=True, stype=_WHOSE, value=real(0.1, "Speed lost."))
def decrease_speed_to_all(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Slow a family down, as far as 0."""
    _change_speeds(world, rule.stype, True, -rule.real_value, True)


@effect("", alters="stype", sweeps=True, stype=_WHOSE, value=real(0, "The new speed."))
def set_speed_for_all(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Set the speed of a family."""
    _change_speeds(world, rule.stype, False, rule.real_value, False)
