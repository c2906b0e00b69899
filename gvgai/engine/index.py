"""The index that finds which sprites overlap.

Fixtures are filed by cell. Every other sprite is filed in a set for each column and each row that it
covers, so those near a rectangle are (its columns' sets) AND (its rows' sets), whatever their size.
The exception is a restless type that meets only avatars and singletons: to test those few one by one is
quicker than to keep it filed.
"""

from gvgai.engine.jit import inlined, is_small, outlined
from gvgai.engine.layout import (
    SHORT_OF_SCRATCH,
    UNFILED,
    Kind,
    Sprite,
    Tables,
    World,
)
from gvgai.engine.memory import Span, bits64
from gvgai.engine.primitives import lowest_bit
from gvgai.engine.sets import has_bit, has_word, word_of
from gvgai.engine.space import overlap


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
def _is_crowd(world: World) -> bool:
    return not is_small() and len(world.state.summaries) > 0


@inlined
def _is_large(sprite: Sprite) -> bool:
    return (sprite.right - sprite.left) | (sprite.bottom - sprite.top) > 1


@inlined
def _mark(world: World, first: int, last: int, slot: int, present: bool) -> None:
    """Put a slot into a run of columns' or rows' sets, or take it out."""
    if last - first > 1 or _is_crowd(world):
        _mark_each(world, first, last, slot, present)
        return
    # Most sprites span one lane or two. Treating both ends alike spares a branch that cannot be predicted.
    sets, first, last = world.state.sets, word_of(world, first, slot), word_of(world, last, slot)
    keep, add = ~(1 << (slot & 63)), present << (slot & 63)
    sets[first], sets[last] = sets[first] & keep | add, sets[last] & keep | add


@outlined
def _mark_each(world: World, first: int, last: int, slot: int, present: bool) -> None:
    sets, summaries, word = world.state.sets, world.state.summaries, slot >> 6
    while first <= last:
        marked = sets[word_of(world, first, slot)] & ~(1 << (slot & 63)) | present << (slot & 63)
        sets[word_of(world, first, slot)] = marked
        if len(summaries):
            index = word_of(world, first, word)
            summaries[index] = summaries[index] & ~(1 << (word & 63)) | (marked != 0) << (word & 63)
        first += 1


@inlined
def file(world: World, sprite: Sprite, slot: int, present: bool) -> None:
    columns, rows = world.tables.first_column_set, world.tables.first_row_set
    _mark(world, columns + sprite.left, columns + sprite.right, slot, present)
    _mark(world, rows + sprite.top, rows + sprite.bottom, slot, present)


@inlined
def _filed_near(world: World, sets: Span[bits64], sprite: Sprite, first_bit: int) -> int:
    """Which of 64 slots share a column and a row with a sprite; or, of the summaries, which words may."""
    columns = word_of(world, world.tables.first_column_set, first_bit)
    rows = word_of(world, world.tables.first_row_set, first_bit)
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
    tables, slot = world.tables, sprite.slot
    columns, rows = tables.first_column_set, tables.first_row_set
    left, right = _cells_spanned(tables, sprite.x, sprite.width, tables.screen_width)
    top, bottom = _cells_spanned(tables, sprite.y, sprite.height + sprite.feels_below, tables.screen_height)
    if kind.is_filed:
        # Traffic keeps to its lane, so these branches are easy to predict where they matter.
        if (left != sprite.left) | (right != sprite.right):
            _mark(world, columns + sprite.left, columns + sprite.right, slot, False)
            _mark(world, columns + left, columns + right, slot, True)
        if (top != sprite.top) | (bottom != sprite.bottom):
            _mark(world, rows + sprite.top, rows + sprite.bottom, slot, False)
            _mark(world, rows + top, rows + bottom, slot, True)
    sprite.left, sprite.right, sprite.top, sprite.bottom = left, right, top, bottom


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
    if _is_crowd(world) and kind.is_filed and not kind.meets_unfiled:
        _search_crowd(world, sprite, kind)
        return
    first_slot = 0
    while has_word(first_slot, world.state.slots_used):
        _search_word(world, sprite, kind, first_slot)
        first_slot += 64


@inlined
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


@outlined
def _search_crowd(world: World, sprite: Sprite, kind: Kind) -> None:
    for first_word in range(0, (world.state.slots_used + 63) >> 6, 64):
        words = _filed_near(world, world.state.summaries, sprite, first_word)
        while words:
            _search_word(world, sprite, kind, 64 * (first_word + lowest_bit(words)))
            words &= words - 1
            world.scratch.effort += 1


@inlined
def _search_word(world: World, sprite: Sprite, kind: Kind, first_slot: int) -> None:
    sets = world.state.sets
    candidates = sets[word_of(world, kind.partner_set, first_slot)]
    if kind.is_filed and candidates:
        candidates &= _filed_near(world, sets, sprite, first_slot) | sets[word_of(world, UNFILED, first_slot)]
    candidates &= ~((is_small() or first_slot == sprite.slot & -64) << (sprite.slot & 63))
    while candidates:
        other = world.state.sprites[first_slot + lowest_bit(candidates)]
        candidates &= candidates - 1
        if overlap(sprite, other, sprite.feels_below, other.feels_below):
            note_nearby(world, other.slot)
