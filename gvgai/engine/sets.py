"""Sets of slots, as bits. A scan of one costs a word for 64 sprites, and gives them oldest first."""

from collections.abc import Iterator

from gvgai.engine.jit import inlined
from gvgai.engine.layout import World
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
    return (slot >> 6) * world.tables.set_count + which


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
def next_in_both(world: World, one: int, other: int, start: int, end: int) -> int:
    """The first slot from `start` on that is in both sets; `end` or more if there is none before it."""
    sets = world.state.sets
    while start < end:
        word = sets[word_of(world, one, start)] & sets[word_of(world, other, start)] & (-1 << (start & 63))
        if word:
            return (start & -64) + lowest_bit(word)
        start = (start & -64) + 64
    return end


@inlined
def slots_in(world: World, one: int, other: int) -> Iterator[int]:
    """The slots that are in both sets when their turn comes, leaving out sprites created meanwhile."""
    end = world.state.slots_used
    slot = next_in_both(world, one, other, 0, end)
    while slot < end:
        yield slot
        slot = next_in_both(world, one, other, slot + 1, end)
