"""The collision rules, fired in the reference's order at a cost that follows what moves.

The reference runs every pass over every pair of sprites. Here only a sprite that has moved, or was
touching something, looks for contacts. Each contact goes on an agenda once for each pass that concerns
it. The agenda is a heap in the reference's order, so a sprite that an effect moves takes part in exactly
those passes that are still to come. A *turn* is one sprite's go as the first party of one pass.
"""

from gvgai.engine.firing import fire, pay, record_event, take_effect
from gvgai.engine.heap import heap_pop, heap_push
from gvgai.engine.index import find_nearby, refile
from gvgai.engine.jit import inlined, outlined
from gvgai.engine.layout import (
    EFFORT_LIMIT,
    MOST_FIXTURES,
    NO_SLOT,
    NONE,
    SHORT_OF_SCRATCH,
    TOUCHING,
    UNCHECKED,
    Kind,
    Pass,
    Rule,
    Sprite,
    World,
)
from gvgai.engine.population import is_dead, sprite_at
from gvgai.engine.primitives import lowest_bit
from gvgai.engine.sets import any_in, has_word, include, word_of
from gvgai.engine.space import kind_of, overlap

# An entry of the agenda is, from its high bits down: pass | first's rank | first's slot | second's slot.
SLOT_BITS, RANK_BITS = 21, 10
PASS_SHIFT = RANK_BITS + SLOT_BITS  # within a turn, which is an entry without its second slot


@inlined
def _place_in(world: World, family: int, sprite: Sprite) -> int:
    """Where a sprite comes among the members of a family."""
    return world.tables.kinds[family].ranks[sprite.type] << SLOT_BITS | sprite.slot + MOST_FIXTURES


@inlined
def _slot_in(entry: int) -> int:
    return (entry & (1 << SLOT_BITS) - 1) - MOST_FIXTURES


@inlined
def must_stop(world: World) -> bool:
    return (world.scratch.shortage != 0) | (world.scratch.effort > EFFORT_LIMIT)


@inlined
def run_collisions(world: World) -> None:
    tables, state, scratch = world.tables, world.state, world.scratch
    first_slot = 0
    while has_word(first_slot, state.slots_used):
        state.sets[word_of(world, UNCHECKED, first_slot)] |= state.sets[word_of(world, TOUCHING, first_slot)]
        first_slot += 64
    scratch.turn = scratch.agenda_count = 0
    number, newcomers, shielded = NONE, 0, False
    while True:
        if any_in(world, UNCHECKED):
            _check_contacts(world)
        if scratch.agenda_count == 0 or must_stop(world):
            return
        scratch.turn = scratch.agenda[0] >> SLOT_BITS
        if number != scratch.turn >> PASS_SHIFT:
            number = scratch.turn >> PASS_SHIFT
            newcomers = state.slots_used  # a pass does not see the sprites that it creates
            shielded = len(state.shielded_until) > 0 and state.shielded_until[number] > state.tick
        a = sprite_at(world, _slot_in(scratch.turn))
        _take_turn(world, tables.passes[number], a, NO_SLOT if shielded or a.slot >= newcomers else newcomers)


@outlined
def _check_contacts(world: World) -> None:
    state, scratch, first_slot = world.state, world.scratch, 0
    while has_word(first_slot, state.slots_used):
        unchecked = state.sets[word_of(world, UNCHECKED, first_slot)]
        state.sets[word_of(world, UNCHECKED, first_slot)] = 0
        state.sets[word_of(world, TOUCHING, first_slot)] &= ~unchecked
        while unchecked:
            sprite = state.sprites[first_slot + lowest_bit(unchecked)]
            unchecked &= unchecked - 1
            kind = kind_of(world, sprite)
            if kind.has_partners:
                # Of two that both moved, the one filed second finds the other.
                refile(world, sprite, kind)
                find_nearby(world, sprite, kind)
                if scratch.nearby_count:
                    _plan_turns(world, sprite, kind)
                    if must_stop(world):
                        return
        first_slot += 64


@inlined
def _plan_turns(world: World, sprite: Sprite, kind: Kind) -> None:
    scratch = world.scratch
    include(world, TOUCHING, sprite.slot)
    for index in range(scratch.nearby_count):
        other = sprite_at(world, scratch.nearby[index])
        _add_contact(world, sprite, kind, other, kind_of(world, other))
        _add_contact(world, other, kind_of(world, other), sprite, kind)
    scratch.effort += scratch.nearby_count


@inlined
def _add_contact(world: World, a: Sprite, a_kind: Kind, b: Sprite, b_kind: Kind) -> None:
    """Put it on the agenda for each pass that is still to come, starting from the current one."""
    scratch, word = world.scratch, world.scratch.turn >> PASS_SHIFT + 6
    passes = (
        a_kind.passes_as_first[word] & b_kind.passes_as_second[word] & -1 << (scratch.turn >> PASS_SHIFT & 63)
    )
    while passes or word + 1 < len(a_kind.passes_as_first):
        if not passes:
            word += 1
            passes = a_kind.passes_as_first[word] & b_kind.passes_as_second[word]
            continue
        number = 64 * word + lowest_bit(passes)
        passes &= passes - 1
        turn = number << PASS_SHIFT | a_kind.ranks_as_first[number] << SLOT_BITS | a.slot + MOST_FIXTURES
        if turn <= scratch.turn:
            continue
        if scratch.agenda_count == len(scratch.agenda):
            scratch.shortage |= SHORT_OF_SCRATCH
            return
        heap_push(scratch.agenda, scratch.agenda_count, turn << SLOT_BITS | b.slot + MOST_FIXTURES, 0)
        scratch.agenda_count += 1
        scratch.effort += 16


@inlined
def _take_turn(world: World, pass_: Pass, a: Sprite, slots_seen: int) -> None:
    scratch, rule = world.scratch, world.tables.rules[pass_.rule]
    scratch.nearby_count, entry = 0, NONE
    while True:
        previous, entry = entry, heap_pop(scratch.agenda, scratch.agenda_count, 0)
        scratch.agenda_count -= 1
        b = sprite_at(world, _slot_in(entry))
        if entry != previous and b.slot < slots_seen and _touch(world, a, b):
            _insert_in_family_order(world, pass_.second, b)
        if scratch.agenda_count == 0 or scratch.agenda[0] >> SLOT_BITS != scratch.turn:
            break
    if scratch.nearby_count == 0:
        return
    if rule.in_batch:
        _fire_batch(world, rule, a)
        return
    index = 0
    while index < scratch.nearby_count and not is_dead(world, a):
        b = sprite_at(world, scratch.nearby[index])
        if index == 0 or (_touch(world, a, b) and not must_stop(world)):
            fire(world, rule, a, b)
            record_event(world, a, b)
        index += 1


@inlined
def _insert_in_family_order(world: World, family: int, b: Sprite) -> None:
    """`Scratch.nearby` is as long as the agenda that its sprites come from, so there is room."""
    scratch, nearby, index = world.scratch, world.scratch.nearby, world.scratch.nearby_count
    while index > 0 and _place_in(world, family, sprite_at(world, nearby[index - 1])) > _place_in(
        world, family, b
    ):
        nearby[index] = nearby[index - 1]
        index -= 1
        scratch.effort += 1
    nearby[index] = b.slot
    scratch.nearby_count += 1


@inlined
def _touch(world: World, a: Sprite, b: Sprite) -> bool:
    """Whether two sprites overlap. Asking is also how a walker finds that it has landed."""
    if a.feels_below and kind_of(world, b).solid:
        _feel_for_ground(a, b)
    return overlap(a, b, 0, 0)


@outlined
def _feel_for_ground(a: Sprite, b: Sprite) -> None:
    is_underfoot = overlap(a, b, a.feels_below, 0) and a.y + a.feels_below < b.y + b.height
    if is_underfoot and b.last_y > a.last_y + a.height // 2 and a.y > a.last_y:
        a.on_ground = True


@outlined
def _fire_batch(world: World, rule: Rule, a: Sprite) -> None:
    scratch = world.scratch
    if rule.has_batch_form:
        take_effect(world, rule, a, sprite_at(world, scratch.nearby[0]))
        pay(world, rule, rule.flags, scratch.batch_payments)
    for index in range(scratch.nearby_count):
        record_event(world, a, sprite_at(world, scratch.nearby[index]))
