"""Where sprites are, and which of them overlap.

Fixtures are filed by cell. Every other sprite is filed in a set for each column and each row that it
covers, so those near a rectangle are (its columns' sets) AND (its rows' sets), whatever their size.
"""

from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import (
    AWAKE,
    FIRST_TYPE_SET,
    NONE,
    OUTSIDE,
    SHORT_OF_SCRATCH,
    UNCHECKED,
    Kind,
    Sprite,
    Tables,
    World,
)
from gvgai.engine.primitives import lowest_bit
from gvgai.engine.sets import has_bit, include, set_bit, word_of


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


# The index


@inlined
def _cell_at(tables: Tables, pixel: int, screen_size: int) -> int:
    """The column or row of a pixel. Whatever is off the screen counts as in the nearest one."""
    return (max(0, min(pixel, screen_size - 1)) * tables.block_reciprocal) >> 40


@inlined
def toggle_filing(world: World, sprite: Sprite, slot: int) -> None:
    """Put a slot into the sets of a sprite's columns and rows, or take it out again."""
    sets, bit = world.state.sets, 1 << (slot & 63)
    columns = word_of(world, world.tables.first_column_set, slot)
    rows = word_of(world, world.tables.first_row_set, slot)
    column, row = sprite.left, sprite.top
    while column <= sprite.right:
        sets[columns + column] ^= bit
        column += 1
    while row <= sprite.bottom:
        sets[rows + row] ^= bit
        row += 1


@inlined
def refile(world: World, sprite: Sprite, kind: Kind) -> None:
    tables = world.tables
    left = _cell_at(tables, sprite.x, tables.screen_width)
    right = _cell_at(tables, sprite.x + sprite.width - 1, tables.screen_width)
    top = _cell_at(tables, sprite.y, tables.screen_height)
    bottom = _cell_at(tables, sprite.y + sprite.height - 1 + kind.feels_below, tables.screen_height)
    toggle_filing(world, sprite, sprite.slot)
    sprite.left, sprite.right, sprite.top, sprite.bottom = left, right, top, bottom
    toggle_filing(world, sprite, sprite.slot)


@inlined
def note_nearby(world: World, slot: int) -> None:
    scratch = world.scratch
    if scratch.nearby_count < len(scratch.nearby):
        scratch.nearby[scratch.nearby_count] = slot
        scratch.nearby_count += 1
    else:
        scratch.shortage |= SHORT_OF_SCRATCH


@inlined
def is_removed_fixture(world: World, slot: int) -> bool:
    return ~slot < world.tables.mortal_fixtures and has_bit(world.state.removed_fixtures, ~slot)


@inlined
def find_nearby(world: World, sprite: Sprite, kind: Kind, types: int) -> None:
    """Fill `Scratch.nearby` with the sprites of these types that it overlaps, or that feel it, or it them."""
    tables, state = world.tables, world.state
    world.scratch.nearby_count = 0
    row = sprite.top
    while row <= sprite.bottom:
        column = sprite.left
        while column <= sprite.right:
            cell = tables.cells[row * tables.columns + column]
            if cell.types & types:
                for index in range(cell.start, cell.end):
                    slot = tables.cell_fixtures[index]
                    fixture = tables.fixtures[~slot]
                    if (
                        (types >> (fixture.type & 63)) & 1
                        and slot != sprite.slot
                        and overlap(sprite, fixture, kind.feels_below, 0)
                        and not is_removed_fixture(world, slot)
                    ):
                        note_nearby(world, slot)
            column += 1
        row += 1
    first_slot = 0
    while first_slot < state.slots_used:
        in_columns = _union(
            world, word_of(world, tables.first_column_set, first_slot), sprite.left, sprite.right
        )
        in_rows = _union(world, word_of(world, tables.first_row_set, first_slot), sprite.top, sprite.bottom)
        candidates = in_columns & in_rows
        if first_slot == sprite.slot & -64:
            candidates &= ~(1 << (sprite.slot & 63))
        while candidates:
            other = state.sprites[first_slot + lowest_bit(candidates)]
            candidates &= candidates - 1
            world.scratch.effort += 1
            if not (types >> (other.type & 63)) & 1:
                candidates &= ~state.sets[word_of(world, FIRST_TYPE_SET + other.type, first_slot)]
            elif overlap(sprite, other, kind.feels_below, kind_of(world, other).feels_below):
                note_nearby(world, other.slot)
        first_slot += 64


@inlined
def _union(world: World, base: int, first: int, last: int) -> int:
    sets = world.state.sets
    union = sets[base + first] | sets[base + last]
    while first + 1 < last:
        first += 1
        union |= sets[base + first]
    return union
