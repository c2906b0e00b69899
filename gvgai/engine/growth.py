"""Room to grow.

Kernels cannot allocate. A tick that runs out of room notes what it lacked and is thrown away; its caller
then moves the state as it was into a larger buffer, and plays the tick again.
"""

from gvgai.engine.jit import entry, inlined, kernel
from gvgai.engine.layout import (
    SHORT_OF_EVENTS,
    SHORT_OF_FIRINGS,
    SHORT_OF_SCRATCH,
    SHORT_OF_SPRITES,
    SHORT_OF_TIMERS,
    Event,
    Scratch,
    Sprite,
    State,
    Tables,
    Timer,
)
from gvgai.engine.primitives import borrower, clear_bytes, copy_bytes, placer

HEADER_SIZE, SCRATCH_HEADER_SIZE = State.layout.size, Scratch.layout.size
SPRITE_SIZE, EVENT_SIZE, TIMER_SIZE = Sprite.layout.size, Event.layout.size, Timer.layout.size
CROWD = 512  # with room for more sprites than this, a state keeps summaries of its sets

borrow_state, borrow_scratch = borrower(State), borrower(Scratch)
_place_events, _place_timers, _place_firings, _place_sets, _place_summaries, _place_extras, _place_sprites = (
    placer(State, name) for name in ("events", "timers", "firings", "sets", "summaries", "extras", "sprites")
)
_place_agenda, _place_nearby = placer(Scratch, "agenda"), placer(Scratch, "nearby")


@inlined
def bytes_in_use(state: State) -> int:
    return state.size - (len(state.sprites) - state.slots_used) * SPRITE_SIZE


@inlined
def scratch_size(state: State) -> int:
    return SCRATCH_HEADER_SIZE + 16 * state.scratch_capacity


@inlined
def prepare_scratch(scratch: Scratch, state: State) -> None:
    _place_nearby(
        scratch, _place_agenda(scratch, SCRATCH_HEADER_SIZE, state.scratch_capacity), state.scratch_capacity
    )
    scratch.shortage = 0


@kernel
def ask_for_room(state: State, shortage: int) -> None:
    if shortage & SHORT_OF_SPRITES:
        slots = len(state.sprites)
        wanted = slots + slots // 2 + 4
        state.sprite_capacity = min(wanted, 64) if slots < 64 else wanted  # stay small if that will do
    if shortage & SHORT_OF_TIMERS:
        state.timer_capacity = 2 * len(state.timers) + 4
    if shortage & SHORT_OF_EVENTS:
        state.event_capacity = 2 * len(state.events) + 2
    if shortage & SHORT_OF_FIRINGS:
        state.firing_capacity = 2 * len(state.firings) + 16
    if shortage & SHORT_OF_SCRATCH:
        state.scratch_capacity *= 4


@kernel
def _lay_out(tables: Tables, state: State) -> None:
    slots = state.sprite_capacity
    end = _place_events(state, state.fixed_size, state.event_capacity)
    end = _place_timers(state, end, state.timer_capacity)
    end = _place_firings(state, end, state.firing_capacity)
    end = _place_sets(state, end, (slots + 63) // 64 * tables.set_count)
    end = _place_summaries(state, end, (slots + 4095) // 4096 * tables.set_count if slots > CROWD else 0)
    end = _place_extras(state, end, slots * tables.extra_columns)
    state.size = _place_sprites(state, end, slots)


@entry
def grown_size(tables: Tables, state: State) -> int:
    """The bytes that a state needs for the room that it has asked for."""
    header = borrow_state(HEADER_SIZE)
    copy_bytes(header, state, HEADER_SIZE)
    _lay_out(tables, header)
    return header.size


@entry
def grow(tables: Tables, state: State, grown: State) -> None:
    """Move a state into a buffer of `grown_size` bytes."""
    copy_bytes(grown, state, state.fixed_size)
    _lay_out(tables, grown)
    clear_bytes(grown.events, grown.size - grown.fixed_size)
    copy_bytes(grown.events, state.events, state.event_count * EVENT_SIZE)
    copy_bytes(grown.timers, state.timers, state.timer_count * TIMER_SIZE)
    copy_bytes(grown.sets, state.sets, 8 * len(state.sets))
    copy_bytes(grown.extras, state.extras, 4 * len(state.extras))
    copy_bytes(grown.sprites, state.sprites, state.slots_used * SPRITE_SIZE)
    for index in range(len(grown.sets) if len(grown.summaries) else 0):
        word, which = divmod(index, tables.set_count)
        grown.summaries[(word >> 6) * tables.set_count + which] |= (grown.sets[index] != 0) << (word & 63)
