"""Where sprites are, and which of them overlap.

Fixtures are filed by cell. Every other sprite is filed in a set for each column and each row that it
covers, so those near a rectangle are (its columns' sets) AND (its rows' sets), whatever their size.
The exception is a restless type that meets only avatars and singletons: to test those few one by one is
quicker than to keep it filed.
"""

from gvgai.engine.jit import inlined, kernel, outlined
from gvgai.engine.layout import (
    AWAKE,
    NONE,
    OUTSIDE,
    SHORT_OF_SCRATCH,
    UNCHECKED,
    UNFILED,
    Kind,
    Sprite,
    Tables,
    World,
)
from gvgai.engine.memory import Span, bits64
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
def _cells_spanned(tables: Tables, start: int, size: int, screen_size: int) -> tuple[int, int]:
    """The first and last column, or row. Whatever is off the screen counts as in the nearest one."""
    end = start + size - 1
    if start | (screen_size - 1 - end) < 0:
        start, end = _clamp(start, end, screen_size - 1)
    return start * tables.block_reciprocal >> 40, end * tables.block_reciprocal >> 40


@outlined
def _clamp(start: int, end: int, most: int) -> tuple[int, int]:
    return max(0, min(start, most)), max(0, min(end, most))


@inlined
def _is_large(sprite: Sprite) -> bool:
    return (sprite.right - sprite.left) | (sprite.bottom - sprite.top) > 1


@inlined
def _lanes(world: World, slot: int) -> tuple[int, int]:
    """Where the words for this slot begin, of the columns' sets and of the rows'."""
    return word_of(world, world.tables.first_column_set, slot), word_of(
        world, world.tables.first_row_set, slot
    )


@inlined
def _mark(sets: Span[bits64], first: int, last: int, slot: int, present: bool) -> None:
    keep, add = (-1, 1 << (slot & 63)) if present else (~(1 << (slot & 63)), 0)
    # Most sprites span one lane or two. Treating both ends alike spares a branch that cannot be predicted.
    at_first, at_last = sets[first], sets[last]
    sets[first], sets[last] = at_first & keep | add, at_last & keep | add
    if last - first > 1:
        _file_large(sets, first, last, keep, add)


@inlined
def file(world: World, sprite: Sprite, slot: int, present: bool) -> None:
    """Put a slot into the sets of a sprite's columns and rows, or take it out."""
    columns, rows = _lanes(world, slot)
    _mark(world.state.sets, columns + sprite.left, columns + sprite.right, slot, present)
    _mark(world.state.sets, rows + sprite.top, rows + sprite.bottom, slot, present)


@outlined
def _file_large(sets: Span[bits64], first: int, last: int, keep: int, add: int) -> None:
    for lane in range(first, last):
        sets[lane] = sets[lane] & keep | add


@inlined
def _filed_near(world: World, sprite: Sprite, first_slot: int) -> int:
    """Which of 64 slots share a column and a row with a sprite."""
    sets = world.state.sets
    columns, rows = _lanes(world, first_slot)
    in_columns = sets[columns + sprite.left] | sets[columns + sprite.right]
    in_rows = sets[rows + sprite.top] | sets[rows + sprite.bottom]
    if _is_large(sprite):
        in_columns |= _union(sets, columns + sprite.left, columns + sprite.right)
        in_rows |= _union(sets, rows + sprite.top, rows + sprite.bottom)
    return in_columns & in_rows


@outlined
def _union(sets: Span[bits64], first: int, last: int) -> int:
    union = 0
    for lane in range(first, last):
        union |= sets[lane]
    return union


@inlined
def refile(world: World, sprite: Sprite, kind: Kind) -> None:
    if not (kind.is_filed or kind.fixture_partners):
        return
    tables, sets, slot = world.tables, world.state.sets, sprite.slot
    columns, rows = _lanes(world, slot)
    left, right = _cells_spanned(tables, sprite.x, sprite.width, tables.screen_width)
    top, bottom = _cells_spanned(tables, sprite.y, sprite.height + sprite.feels_below, tables.screen_height)
    if kind.is_filed:
        # Traffic keeps to its lane, so these branches are easy to predict where they matter.
        if (left != sprite.left) | (right != sprite.right):
            _mark(sets, columns + sprite.left, columns + sprite.right, slot, False)
            _mark(sets, columns + left, columns + right, slot, True)
        if (top != sprite.top) | (bottom != sprite.bottom):
            _mark(sets, rows + sprite.top, rows + sprite.bottom, slot, False)
            _mark(sets, rows + top, rows + bottom, slot, True)
    sprite.left, sprite.right, sprite.top, sprite.bottom = left, right, top, bottom


# Searching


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
def find_nearby(world: World, sprite: Sprite, kind: Kind) -> None:
    """Fill `Scratch.nearby` with the partners that a sprite overlaps, feels, or is felt by."""
    world.scratch.nearby_count = 0
    if kind.fixture_partners:
        cells, top, bottom = (
            world.tables.cells,
            sprite.top * world.tables.columns,
            sprite.bottom * world.tables.columns,
        )
        in_corners = cells[top + sprite.left].types | cells[top + sprite.right].types
        in_corners |= cells[bottom + sprite.left].types | cells[bottom + sprite.right].types
        if in_corners & kind.fixture_partners or _is_large(sprite):
            _search_cells(world, sprite, kind.fixture_partners)
    _search_sets(world, sprite, kind)


@outlined
def _search_cells(world: World, sprite: Sprite, types: int) -> None:
    tables, row, column = world.tables, sprite.top, sprite.left
    while row <= sprite.bottom:
        cell = tables.cells[row * tables.columns + column]
        index = cell.start if cell.types & types else cell.end
        while index < cell.end:
            fixture = tables.fixtures[~tables.cell_fixtures[index]]
            is_partner = types >> (fixture.type & 63) & 1 and not is_removed_fixture(world, fixture.slot)
            if is_partner and overlap(sprite, fixture, sprite.feels_below, 0):
                note_nearby(world, fixture.slot)
            index += 1
        row, column = (row + 1, sprite.left) if column == sprite.right else (row, column + 1)


@inlined
def _search_sets(world: World, sprite: Sprite, kind: Kind) -> None:
    state, first_slot = world.state, 0
    while first_slot < state.slots_used:
        candidates = state.sets[word_of(world, kind.partner_set, first_slot)]
        if kind.is_filed and candidates:
            candidates &= (
                _filed_near(world, sprite, first_slot) | state.sets[word_of(world, UNFILED, first_slot)]
            )
        candidates &= ~((first_slot == sprite.slot & -64) << (sprite.slot & 63))
        while candidates:
            other = state.sprites[first_slot + lowest_bit(candidates)]
            candidates &= candidates - 1
            if overlap(sprite, other, sprite.feels_below, other.feels_below):
                note_nearby(world, other.slot)
        first_slot += 64
