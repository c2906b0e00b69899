"""The enemies of platform games. They find the ground through their collision rules."""

from gvgai.engine.chance import next_double, next_int
from gvgai.engine.classes.registry import sprite_class
from gvgai.engine.declare import flag, ignored, real
from gvgai.engine.jit import kernel
from gvgai.engine.layout import Kind, Sprite, World
from gvgai.engine.physics import drift, jump, orient, push

FEELS_GROUND = {"feels_below": 3}


@kernel
def patrol(world: World, sprite: Sprite, kind: Kind) -> None:
    drift(world, sprite, kind)
    if kind.airsteering or sprite.x == sprite.last_x:
        way = (sprite.orientation_x > 0) - (sprite.orientation_x < 0)
        if way == 0:
            way = 2 * next_int(world.state, 2) - 1
        orient(sprite, way, 0.0)
        push(world, sprite, kind, way, 0.0, kind.max_speed)
    sprite.speed, sprite.on_ground = kind.max_speed, False


@kernel
def patrol_and_jump(world: World, sprite: Sprite, kind: Kind) -> None:
    drift(world, sprite, kind)
    # The reference draws this from an unseeded generator; ours keeps the game repeatable.
    if sprite.on_ground and next_double(world.state) < kind.probability:
        jump(world, sprite, kind)
    else:
        push(world, sprite, kind, sprite.orientation_x, sprite.orientation_y, sprite.speed)
    sprite.on_ground = False


sprite_class(
    "Walker",
    "Walks left or right along platforms.",
    patrol,
    {"airsteering": flag(False, "It keeps walking in the air.")},
    FEELS_GROUND,
    is_oriented=True,
    speed=5.0,
    max_speed=5.0,
)
sprite_class(
    "WalkerJumper",
    "Walks along platforms, and jumps at random.",
    patrol_and_jump,
    {"probability": real(0.1, "Chance of a jump in each tick on the ground."), **ignored("airsteering")},
    FEELS_GROUND,
    is_oriented=True,
    speed=5.0,
    max_speed=5.0,
    jump_strength=1.0,
)
