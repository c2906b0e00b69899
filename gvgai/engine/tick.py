"""One tick, in the reference's order: avatars, other sprites, timers, edges, collisions, endings."""

from gvgai.engine.classes import take_avatar_step, update_type
from gvgai.engine.collisions import must_stop, run_collisions
from gvgai.engine.effects.control import schedule
from gvgai.engine.endings import LOSS, UNDECIDED, check_endings, end_game
from gvgai.engine.firing import fire, pay, take_effect
from gvgai.engine.jit import entry, inlined, outlined, small_entry
from gvgai.engine.layout import (
    EFFORT_LIMIT,
    FIRST_TYPE_SET,
    NONE,
    OUTSIDE,
    PAYS_SCORE,
    Rule,
    Scratch,
    State,
    Tables,
    World,
)
from gvgai.engine.physics import ESCAPE, NIL, begin_update
from gvgai.engine.population import clear_away, is_dead, sprites_of
from gvgai.engine.primitives import lowest_bit
from gvgai.engine.sets import any_in, exclude, next_in_both, slots_in
from gvgai.engine.space import is_outside, kind_of


@inlined
def _move_avatars(world: World, first: int, second: int) -> None:
    state, anyone_playing = world.state, False
    for seat in range(len(state.players)):
        player, action = state.players[seat], second if seat else first
        sprite = state.sprites[player.slot]
        kind = kind_of(world, sprite)
        if player.outcome != UNDECIDED:
            action = NIL
        elif action == ESCAPE:
            player.outcome = LOSS
        elif action < 0 or action > ESCAPE or not kind.action_mask >> action & 1:
            action = NIL
        anyone_playing |= player.outcome == UNDECIDED
        if not sprite.disabled:
            player.last_action = action
            begin_update(sprite)
            take_avatar_step(kind.step, world, sprite, kind, NIL if action == ESCAPE else action)
    state.is_over = not anyone_playing


@inlined
def _update_sprites(world: World) -> None:
    tables, state = world.tables, world.state
    for word in range(len(state.awake_types)):
        ahead = -1  # the ranks that are still to come, which a step may yet wake
        while state.awake_types[word] & ahead:
            bit = lowest_bit(state.awake_types[word] & ahead)
            ahead = -2 << bit
            type = tables.update_order[64 * word + bit]
            kind = tables.kinds[type]
            state.awake_types[word] &= ~(1 << bit)
            if update_type(kind.step, world, kind, type):
                state.awake_types[word] |= 1 << bit


@outlined
def _run_timers(world: World) -> None:
    tables, state = world.tables, world.state
    while (
        state.timer_count and state.timers[state.timer_count - 1].due <= state.tick and not must_stop(world)
    ):
        state.timer_count -= 1
        rule = tables.rules[state.timers[state.timer_count].rule]
        # Quirk: a timer pays as its line is written, whatever its effect decides.
        if rule.subject == NONE:
            take_effect(world, rule, tables.nobody, tables.nobody)
            pay(world, rule, rule.flags & PAYS_SCORE, 1)
        else:
            for type in tables.kinds[rule.subject].family:
                for sprite in sprites_of(world, type):
                    if not (is_dead(world, sprite) or sprite.disabled or must_stop(world)):
                        take_effect(world, rule, sprite, tables.nobody)
                        pay(world, rule, rule.flags, 1)
        if rule.repeating:
            schedule(world, rule.number, state.tick + rule.timer)


@outlined
def _run_edge_rules(world: World) -> None:
    tables = world.tables
    # Quirk: a type with several edge rules is listed once for each, so each is tried that many times.
    for listed in tables.edge_types:
        kind = tables.kinds[listed]
        for number in kind.edge_rules:
            for type in kind.family:
                _run_edge_rule(world, tables.rules[number], type)
            world.scratch.effort += len(kind.family)
            if must_stop(world):
                return
    for slot in slots_in(world, OUTSIDE, OUTSIDE):
        if not is_outside(tables, world.state.sprites[slot]):
            exclude(world, OUTSIDE, slot)


@inlined
def _run_edge_rule(world: World, rule: Rule, type: int) -> None:
    state = world.state
    count = state.census[type].count
    slot = next_in_both(world, FIRST_TYPE_SET + type, OUTSIDE, 0)
    while slot != NONE:
        sprite = state.sprites[slot]
        if is_outside(world.tables, sprite) and not (sprite.dead or sprite.disabled):
            fire(world, rule, sprite, world.tables.nobody)
            # Quirk: creating a sprite of the type being visited makes the reference skip the rest.
            if state.census[type].count != count or must_stop(world):
                return
        slot = next_in_both(world, FIRST_TYPE_SET + type, OUTSIDE, slot + 1)


@inlined
def _play(tables: Tables, state: State, scratch: Scratch, first: int, second: int) -> None:
    world = World(tables, state, scratch)
    scratch.effort = state.event_count = state.firing_count = 0
    _move_avatars(world, first, second)
    _update_sprites(world)
    if state.timer_count and state.timers[state.timer_count - 1].due <= state.tick:
        _run_timers(world)
    if any_in(world, OUTSIDE):
        _run_edge_rules(world)
    run_collisions(world)
    if state.removals:
        clear_away(world)
    if scratch.effort > EFFORT_LIMIT:
        state.overloaded = True
        end_game(state, 0)
    check_endings(world)
    state.tick += 1


@small_entry
def _play_small(tables: Tables, state: State, scratch: Scratch, first: int, second: int) -> None:
    _play(tables, state, scratch, first, second)


@entry
def _play_large(tables: Tables, state: State, scratch: Scratch, first: int, second: int) -> None:
    _play(tables, state, scratch, first, second)


@inlined
def play_tick(tables: Tables, state: State, scratch: Scratch, first: int, second: int) -> None:
    """Play on from a state that is not over. If `scratch.shortage` is then set, the state is spoilt."""
    if len(state.sprites) <= 64:
        _play_small(tables, state, scratch, first, second)
    else:
        _play_large(tables, state, scratch, first, second)
