"""Where sprites are, and moving them."""

from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import (
    AWAKE,
    NONE,
    OUTSIDE,
    UNCHECKED,
    Kind,
    Sprite,
    Tables,
    World,
)
from gvgai.engine.sets import include, set_bit


@inlined
def kind_of(world: World, sprite: Sprite) -> Kind:
    return world.tables.kinds[sprite.type]


@inlined
def overlap(a: Sprite, b: Sprite, lower_a: int, lower_b: int) -> bool:
    """Whether two sprites overlap, once each reaches so many pixels further down."""
    return (
        (a.x < b.x + b.width)
        & (b.x < a.x + a.width)
        & (a.y < b.y + b.height + lower_b)
        & (b.y < a.y + a.height + lower_a)
    )


@inlined
def has_left_its_place(sprite: Sprite) -> bool:
    """Whether it no longer overlaps where it stood when its update began."""
    return (
        sprite.x >= sprite.last_x + sprite.last_width
        or sprite.last_x >= sprite.x + sprite.width
        or sprite.y >= sprite.last_y + sprite.last_height
        or sprite.last_y >= sprite.y + sprite.height
    )


@inlined
def is_outside(tables: Tables, sprite: Sprite) -> bool:
    right_margin = tables.screen_width - sprite.x - sprite.width
    bottom_margin = tables.screen_height - sprite.y - sprite.height
    return sprite.x | sprite.y | right_margin | bottom_margin < 0


@kernel
def wake(world: World, sprite: Sprite) -> None:
    rank = kind_of(world, sprite).update_rank
    if sprite.asleep and rank != NONE:
        sprite.asleep = False
        include(world, AWAKE, sprite.slot)
        set_bit(world.state.awake_types, rank)


@inlined
def place(world: World, sprite: Sprite, x: int, y: int) -> None:
    """The one way to move a sprite. Its contacts are looked for later."""
    sprite.x, sprite.y = x, y
    include(world, UNCHECKED, sprite.slot)
    if sprite.asleep:
        wake(world, sprite)
    if is_outside(world.tables, sprite) and kind_of(world, sprite).meets_edge:
        include(world, OUTSIDE, sprite.slot)


@inlined
def has_moved(sprite: Sprite) -> bool:
    shifted = (sprite.x != sprite.last_x) | (sprite.y != sprite.last_y)
    return shifted | (sprite.width != sprite.last_width) | (sprite.height != sprite.last_height)


@inlined
def move_back(world: World, sprite: Sprite) -> None:
    """Return a sprite to its last rect. This never writes to a fixture, which has not left it."""
    if has_moved(sprite):
        sprite.width, sprite.height = sprite.last_width, sprite.last_height
        place(world, sprite, sprite.last_x, sprite.last_y)


@kernel
def take_rect(world: World, sprite: Sprite, other: Sprite) -> None:
    sprite.width, sprite.height = other.width, other.height
    place(world, sprite, other.x, other.y)
