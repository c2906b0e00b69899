"""Sprites that stand, drift or fade."""

from gvgai.engine.chance import next_direction, next_double
from gvgai.engine.classes.registry import UNDECIDED, sprite_class
from gvgai.engine.declare import ignored, integer, one_type, product, real
from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import AWAKE, NONE, Kind, Sprite, World
from gvgai.engine.physics import DOWN, LEFT, RIGHT, UP, drift, is_drifting, orient, x_of, y_of
from gvgai.engine.population import create, kill
from gvgai.engine.sets import exclude


@inlined
def drift_and_age(world: World, sprite: Sprite, kind: Kind) -> None:
    drift(world, sprite, kind)
    if sprite.time_to_live > 0:
        sprite.time_to_live -= 1
    elif sprite.time_to_live == 0:
        kill(world, sprite)


@inlined
def idle(world: World, sprite: Sprite, kind: Kind) -> None:
    """Drift, and fall asleep once further updates would change nothing."""
    drift_and_age(world, sprite, kind)
    if not is_drifting(sprite, kind) and sprite.time_to_live < 0 and sprite.lastmove >= kind.cooldown:
        sprite.asleep = True
        exclude(world, AWAKE, sprite.slot)


sprite_class("Immovable", "Stands still.", idle, is_static=True)
sprite_class("Door", "Stands still, and is observed as a portal.", idle, is_static=True, portal=True)
sprite_class(
    "Portal",
    "The entrance that teleportToExit uses.",
    idle,
    {"stype": one_type("The type of its exits."), **ignored("itype")},
    {"has_exit": True},
    is_static=True,
    portal=True,
)
sprite_class(
    "Conveyor", "Stands still, facing one way.", idle, is_static=True, is_oriented=True, jump_strength=1.0
)
sprite_class("Passive", "Moves only when an effect moves it.", idle)
sprite_class("SpriteProducer", "The same as Passive.", idle)
sprite_class("Missile", "Flies the way it faces.", idle, is_oriented=True, speed=1.0)
sprite_class("ErraticMissile", "The same as Missile.", idle, is_oriented=True, speed=1.0)

_RESOURCE = {
    "value": integer(1, "How much collecting it gives."),
    "limit": integer(2, "The most of this resource that a sprite can hold."),
    "resource_name": one_type("The resource that it gives, if not its own type.", required=False),
    **ignored("resource_type"),
}
sprite_class(
    "Resource", "Can be collected, and sets the limit on holding it.", idle, _RESOURCE, is_resource=True
)
sprite_class(
    "ResourcePack",
    "A supply of another resource. Its own limit has no effect.",
    idle,
    {**_RESOURCE, "resource_name": one_type("The resource that it gives.")},
    is_resource=True,
    is_static=True,
)


@kernel
def fly_at_random(world: World, sprite: Sprite, kind: Kind) -> None:
    if sprite.orientation_x == -1 and sprite.orientation_y == -1:
        direction = next_direction(world.state)
        orient(sprite, x_of(direction), y_of(direction))
    drift(world, sprite, kind)


sprite_class(
    "RandomMissile",
    "A missile that picks its direction at random, once.",
    fly_at_random,
    is_oriented=True,
    speed=1.0,
    orientation=UNDECIDED,
)


@inlined
def flicker(world: World, sprite: Sprite, kind: Kind) -> None:
    drift_and_age(world, sprite, kind)
    if sprite.age > kind.limit:
        kill(world, sprite)
    sprite.age += 1


_FLICKER = {"limit": integer(1, "It dies on update limit + 2."), "age": integer(0, "Its age at the start.")}
sprite_class("Flicker", "Vanishes after a few ticks.", flicker, _FLICKER)
sprite_class("OrientedFlicker", "A Flicker that faces one way.", flicker, _FLICKER, is_oriented=True)


@kernel
def spread(world: World, sprite: Sprite, kind: Kind) -> None:
    flicker(world, sprite, kind)
    if sprite.age == 2:
        for direction in (UP, LEFT, DOWN, RIGHT):
            if next_double(world.state) < kind.spreadprob:
                x = sprite.last_x + x_of(direction) * sprite.last_width
                y = sprite.last_y + y_of(direction) * sprite.last_height
                create(world, sprite.type if sprite.stype == NONE else sprite.stype, x, y)


sprite_class(
    "Spreader",
    "A Flicker that on its second update seeds the four cells round it.",
    spread,
    {
        **_FLICKER,
        "spreadprob": real(1, "Chance of seeding each cell."),
        "stype": product("What it seeds, if not its own type.", required=False),
        **ignored("itype"),
    },
    {"has_exit": True},
)
