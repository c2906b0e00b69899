"""The collision rules, fired in the reference's order at a cost that follows what moves.

The reference runs every pass over every pair of sprites. Here only a sprite that has moved, or was
touching something, looks for contacts. Each contact puts *turns* on an agenda: a pass, and a sprite to
be its first party. The agenda is a heap in the reference's order, so a sprite that an effect moves gets
exactly those turns that are still to come.
"""

from gvgai.engine.firing import fire, pay, record_event, take_effect
from gvgai.engine.heap import heap_pop, heap_push
from gvgai.engine.jit import inlined, kernel, outlined
from gvgai.engine.layout import (
    EFFORT_LIMIT,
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
from gvgai.engine.sets import include, word_of
from gvgai.engine.space import find_fixtures, find_others, kind_of, overlap, refile

# A turn is pass << PASS_SHIFT | place, and a sprite's place in a family is rank << 24 | slot + SLOT_BIAS.
PASS_SHIFT = 40
SLOT_BIAS = 2**23


@inlined
def _place_in(world: World, family: int, sprite: Sprite) -> int:
    """Where a sprite comes among the members of a family; negative if it is none of them."""
    return world.tables.kinds[family].ranks[sprite.type] << 24 | sprite.slot + SLOT_BIAS


@inlined
def _slot_in(place: int) -> int:
    return (place & 0xFFFFFF) - SLOT_BIAS


@inlined
def must_stop(world: World) -> bool:
    return (world.scratch.shortage != 0) | (world.scratch.effort > EFFORT_LIMIT)


@inlined
def run_collisions(world: World) -> None:
    tables, state, scratch = world.tables, world.state, world.scratch
    first_slot = 0
    while first_slot < state.slots_used:
        state.sets[word_of(world, UNCHECKED, first_slot)] |= state.sets[word_of(world, TOUCHING, first_slot)]
        first_slot += 64
    scratch.turn, scratch.agenda_count = -1, 0
    newcomers, shielded = 0, False
    while True:
        _check_contacts(world)
        previous = scratch.turn
        while scratch.agenda_count and scratch.turn == previous:
            scratch.turn = heap_pop(scratch.agenda, scratch.agenda_count, 0)
            scratch.agenda_count -= 1
        if scratch.turn == previous or must_stop(world):
            return
        number = scratch.turn >> PASS_SHIFT
        if number != previous >> PASS_SHIFT:
            newcomers = state.slots_used  # a pass does not see the sprites that it creates
            shielded = len(state.shielded_until) > 0 and state.shielded_until[number] > state.tick
        if not shielded and _slot_in(scratch.turn) < newcomers:
            _take_turn(world, tables.passes[number], sprite_at(world, _slot_in(scratch.turn)), newcomers)


@outlined
def _check_contacts(world: World) -> None:
    state, scratch, first_slot = world.state, world.scratch, 0
    while first_slot < state.slots_used:
        unchecked = state.sets[word_of(world, UNCHECKED, first_slot)]
        state.sets[word_of(world, UNCHECKED, first_slot)] = 0
        state.sets[word_of(world, TOUCHING, first_slot)] &= ~unchecked
        while unchecked:
            sprite = state.sprites[first_slot + lowest_bit(unchecked)]
            unchecked &= unchecked - 1
            kind = kind_of(world, sprite)
            if kind.partners:
                # Of two that both moved, the one filed second finds the other.
                refile(world, sprite, kind)
                scratch.nearby_count = 0
                find_fixtures(world, sprite, kind, kind.partners)
                find_others(world, sprite, kind, kind.partner_set)
                if scratch.nearby_count:
                    _plan_turns(world, sprite, kind)
                    if must_stop(world):
                        return
        first_slot += 64


@outlined
def _plan_turns(world: World, sprite: Sprite, kind: Kind) -> None:
    scratch = world.scratch
    include(world, TOUCHING, sprite.slot)
    scratch.effort += scratch.nearby_count
    for word in range(len(kind.passes_as_first)):
        as_second = 0
        for index in range(scratch.nearby_count):
            other = sprite_at(world, scratch.nearby[index])
            other_kind = kind_of(world, other)
            as_second |= other_kind.passes_as_second[word]
            _add_turns(world, other, word, other_kind.passes_as_first[word] & kind.passes_as_second[word])
        _add_turns(world, sprite, word, kind.passes_as_first[word] & as_second)


@inlined
def _add_turns(world: World, sprite: Sprite, word: int, passes: int) -> None:
    scratch = world.scratch
    while passes:
        number = 64 * word + lowest_bit(passes)
        passes &= passes - 1
        turn = number << PASS_SHIFT | _place_in(world, world.tables.passes[number].first, sprite)
        if turn <= scratch.turn:
            continue
        if scratch.agenda_count == len(scratch.agenda):
            scratch.shortage |= SHORT_OF_SCRATCH
            return
        heap_push(scratch.agenda, scratch.agenda_count, turn, 0)
        scratch.agenda_count += 1
        scratch.effort += 8


@outlined
def _take_turn(world: World, pass_: Pass, a: Sprite, newcomers: int) -> None:
    scratch, kind, rule = world.scratch, kind_of(world, a), world.tables.rules[pass_.rule]
    scratch.nearby_count = 0
    find_fixtures(world, a, kind, pass_.second_types)
    find_others(world, a, kind, kind.partner_set if pass_.second_set == NONE else pass_.second_set)
    scratch.effort += scratch.nearby_count
    _keep_touching_in_order(world, pass_.second, a, newcomers)
    if rule.in_batch:
        if scratch.nearby_count:
            _fire_batch(world, rule, a)
        return
    for index in range(scratch.nearby_count):
        b = sprite_at(world, scratch.nearby[index])
        if not is_dead(world, a) and _touch(world, a, b) and not must_stop(world):
            fire(world, rule, a, b)
            record_event(world, a, b)


@inlined
def _touch(world: World, a: Sprite, b: Sprite) -> bool:
    """Whether two sprites overlap. Asking is also how a walker finds that it has landed."""
    if a.feels_below and kind_of(world, b).solid:
        _feel_for_ground(a, b)
    return overlap(a, b, 0, 0)


@kernel
def _feel_for_ground(a: Sprite, b: Sprite) -> None:
    is_underfoot = overlap(a, b, a.feels_below, 0) and a.y + a.feels_below < b.y + b.height
    if is_underfoot and b.last_y > a.last_y + a.height // 2 and a.y > a.last_y:
        a.on_ground = True


@inlined
def _keep_touching_in_order(world: World, family: int, a: Sprite, newcomers: int) -> None:
    """Cut `Scratch.nearby` down to the members of a family that a sprite touches, in the family's order."""
    scratch, nearby, kept = world.scratch, world.scratch.nearby, 0
    for found in range(scratch.nearby_count):
        b = sprite_at(world, nearby[found])
        place = _place_in(world, family, b)
        if place >> 24 != NONE and b.slot < newcomers and _touch(world, a, b):
            index = kept
            while index > 0 and _place_in(world, family, sprite_at(world, nearby[index - 1])) > place:
                nearby[index] = nearby[index - 1]
                index -= 1
                scratch.effort += 1
            nearby[index] = b.slot
            kept += 1
    scratch.nearby_count = kept


@kernel
def _fire_batch(world: World, rule: Rule, a: Sprite) -> None:
    scratch = world.scratch
    if rule.has_batch_form:
        take_effect(world, rule, a, sprite_at(world, scratch.nearby[0]))
        pay(world, rule, rule.flags, scratch.batch_payments)
    for index in range(scratch.nearby_count):
        record_event(world, a, sprite_at(world, scratch.nearby[index]))
