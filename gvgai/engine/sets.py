"""Sets of slots, as bits. A scan of one costs a word for 64 sprites, and gives them oldest first.

A *small* state has room for at most 64 sprites, so each of its sets is one word.
"""

from collections.abc import Iterator

from gvgai.engine.jit import inlined, is_small
from gvgai.engine.layout import NONE, World
from gvgai.engine.memory import Span, bits64
from gvgai.engine.primitives import lowest_bit


@inlined
def has_bit(words: Span[bits64], index: int) -> bool:
    return (words[index >> 6] >> (index & 63)) & 1 != 0


@inlined
def set_bit(words: Span[bits64], index: int) -> None:
    words[index >> 6] |= 1 << (index & 63)


@inlined
def word_of(world: World, which: int, slot: int) -> int:
    """Where in `State.sets` the set `which` keeps a slot's bit."""
    return which if is_small() else (slot >> 6) * world.tables.set_count + which


@inlined
def has_word(first_slot: int, end: int) -> bool:
    """Whether the word that begins at `first_slot` has any slot below `end`."""
    return first_slot == 0 if is_small() else first_slot < end


@inlined
def include(world: World, which: int, slot: int) -> None:
    world.state.sets[word_of(world, which, slot)] |= 1 << (slot & 63)


@inlined
def exclude(world: World, which: int, slot: int) -> None:
    world.state.sets[word_of(world, which, slot)] &= ~(1 << (slot & 63))


@inlined
def contains(world: World, which: int, slot: int) -> bool:
    return (world.state.sets[word_of(world, which, slot)] >> (slot & 63)) & 1 != 0


@inlined
def any_in(world: World, which: int) -> bool:
    sets, first_slot = world.state.sets, 64
    union = sets[which]
    while has_word(first_slot, world.state.slots_used):
        union |= sets[word_of(world, which, first_slot)]
        first_slot += 64
    return union != 0


@inlined
def slots_in(world: World, one: int, other: int) -> Iterator[int]:
    """The slots that are in both sets, leaving out sprites created meanwhile. It reads 64 at a time."""
    end, first_slot = world.state.slots_used, 0
    while has_word(first_slot, end):
        word = (
            world.state.sets[word_of(world, one, first_slot)]
            & world.state.sets[word_of(world, other, first_slot)]
        )
        word &= below(end - first_slot)
        while word:
            yield first_slot + lowest_bit(word)
            word &= word - 1
        first_slot += 64


@inlined
def below(count: int) -> int:
    """A word with its lowest `count` bits set."""
    return -1 if count >= 64 else (1 << count) - 1


@inlined
def next_in_both(world: World, one: int, other: int, start: int) -> int:
    """The first slot from `start` on that is in both sets now, or NONE."""
    sets = world.state.sets
    while start < world.state.slots_used:
        word = sets[word_of(world, one, start)] & sets[word_of(world, other, start)] & (-1 << (start & 63))
        if word:
            return (start & -64) + lowest_bit(word)
        start = (start & -64) + 64
    return NONE
