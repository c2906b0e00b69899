"""One firing of a rule: its effect, what it pays, and the event that it records."""

from gvgai.engine.effects import run_effect
from gvgai.engine.jit import inlined, kernel, outlined
from gvgai.engine.layout import (
    PAYS_COUNTER,
    PAYS_COUNTER_ELSE,
    PAYS_FOR_KILL,
    PAYS_SCORE,
    SHORT_OF_EVENTS,
    SHORT_OF_FIRINGS,
    Rule,
    Sprite,
    World,
)
from gvgai.engine.population import exists
from gvgai.engine.space import kind_of, wake


@outlined
def take_effect(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    if world.state.explaining:
        _note_firing(world, rule, a, b)
    if (rule.needs_first and not exists(a)) or (rule.needs_second and not exists(b)):
        return
    if rule.alters_first and a.asleep:
        wake(world, a)
    world.scratch.effort += 1 + rule.sweeps * world.state.slots_used
    run_effect(rule.effect, world, rule, a, b)


@inlined
def fire(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    take_effect(world, rule, a, b)
    if rule.pays:
        pay(world, rule, world.state.rule_flags[rule.number], 1)


@kernel
def pay(world: World, rule: Rule, flags: int, times: int) -> None:
    state = world.state
    if flags & PAYS_SCORE:
        amounts = rule.score_change_if_killed if flags & PAYS_FOR_KILL else rule.score_change
        for seat in range(len(amounts)):
            state.players[seat].score += amounts[seat] * times
    for index in range(len(state.counters)):
        if flags & PAYS_COUNTER:
            state.counters[index] += rule.counter[index] * times
        if flags & PAYS_COUNTER_ELSE:
            state.counters[index] += rule.counter_else[index] * times


@inlined
def record_event(world: World, a: Sprite, b: Sprite) -> None:
    """Record a collision that involves an avatar or its shot."""
    if kind_of(world, a).is_avatar or a.is_from_avatar:
        _add_event(world, a, b)
    elif kind_of(world, b).is_avatar or b.is_from_avatar:
        _add_event(world, b, a)


@inlined
def _event_order(from_avatar: bool, passive_type: int, active_type: int) -> int:
    return (not from_avatar) << 32 | passive_type << 16 | active_type


@kernel
def _add_event(world: World, active: Sprite, passive: Sprite) -> None:
    """Keep this tick's events sorted, with only the first between any two types."""
    state, events = world.state, world.state.events
    from_avatar = not kind_of(world, active).is_avatar
    order, index = _event_order(from_avatar, passive.type, active.type), 0
    while index < state.event_count:
        other = _event_order(events[index].from_avatar, events[index].passive_type, events[index].active_type)
        if other == order:
            return
        if other > order:
            break
        index += 1
    if state.event_count == len(events):
        world.scratch.shortage |= SHORT_OF_EVENTS
        return
    for later in range(state.event_count, index, -1):
        events[later] = events[later - 1]
    state.event_count += 1
    event = events[index]
    event.tick, event.from_avatar, event.x, event.y = state.tick, from_avatar, active.x, active.y
    event.active_type, event.active_id = active.type, active.id
    event.passive_type, event.passive_id = passive.type, passive.id


@outlined
def _note_firing(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    state = world.state
    if state.firing_count == len(state.firings):
        world.scratch.shortage |= SHORT_OF_FIRINGS
        return
    firing = state.firings[state.firing_count]
    firing.rule, firing.first, firing.second = rule.number, a, b
    state.firing_count += 1
    world.scratch.effort += 64
