"""The forward model's entries: advancing, giving copies their futures, and playing out."""

from gvgai.engine.chance import fork_seed, mix, seed_generator
from gvgai.engine.growth import (
    ask_for_room,
    borrow_scratch,
    borrow_state,
    bytes_in_use,
    prepare_scratch,
    scratch_size,
)
from gvgai.engine.jit import entry, inlined
from gvgai.engine.layout import ABSENT, State, Tables
from gvgai.engine.memory import Span, Struct, i32, u8
from gvgai.engine.physics import NIL
from gvgai.engine.population import observed_type
from gvgai.engine.primitives import copy_bytes, count_advances, give_back, wrap64
from gvgai.engine.tick import play_tick

# What `advance` reports, as bits. Nothing was played if it is CRAMPED, NO_SECOND_SEAT or WITHHELD.
CRAMPED, NO_SECOND_SEAT, WITHHELD, NEW_ACTIONS = 1, 2, 3, 4
NOT_PLAYED = 3  # the bits of the first three
EVENT_COUNT_SHIFT = 3  # the bits above those hold the number of events


class Playout(Struct):
    score: float
    outcome: u8
    ticks: i32


@entry
def advance(tables: Tables, state: State, first: int, second: int) -> int:
    """Play one tick. If `second` is ABSENT, `first` is the observer's action and any opponent plays NIL."""
    if tables.withheld:
        return WITHHELD
    if second == ABSENT:
        first, second = (NIL, first) if state.observer else (first, NIL)
    elif len(state.players) == 1:
        return NO_SECOND_SEAT
    if state.is_over:
        count_advances(1)  # or a search of finished games would never use up its budget
        return 0
    used, needed, type = bytes_in_use(state), scratch_size(state), observed_type(state)
    backup, scratch = borrow_state(used), borrow_scratch(needed)
    copy_bytes(backup, state, used)
    prepare_scratch(scratch, state)
    play_tick(tables, state, scratch, first, second)
    if scratch.shortage:
        copy_bytes(state, backup, used)
        ask_for_room(state, scratch.shortage)
        report = CRAMPED
    else:
        count_advances(1)
        report = state.event_count << EVENT_COUNT_SHIFT | NEW_ACTIONS * (
            state.is_over | (observed_type(state) != type)
        )
    give_back(scratch, needed)
    give_back(backup, used)
    return report


@entry
def reseed(state: State, seed: int) -> None:
    """Give a state the future that the reference gives this seed, and forget the one that it had."""
    seed_generator(state, seed)
    state.forks = 0


@entry
def fork(original: State, copy: State) -> None:
    """Give a copy a random future of its own."""
    reseed(copy, fork_seed(original))


@inlined
def random_action(tables: Tables, state: State, seat: int, dice: int) -> int:
    """One of a player's actions, chosen by the low 16 bits of `dice`."""
    actions = tables.kinds[state.sprites[state.players[seat].slot].type].actions
    return actions[(dice & 0xFFFF) * len(actions) >> 16]


@entry
def play_out(
    tables: Tables,
    root: State,
    depth: int,
    plans: Span[u8],
    replies: Span[u8],
    results: Span[Playout],
    done: int,
) -> int:
    """Fill `results` from `done` on, and give how many are now done: all, unless the root must grow first.

    Each playout takes `depth` actions of the observer from `plans` and of the opponent from `replies`.
    Where one of those is empty, that player acts at random.
    """
    used, needed = bytes_in_use(root), scratch_size(root)
    state, scratch = borrow_state(root.size), borrow_scratch(needed)
    prepare_scratch(scratch, root)
    seat, seed = root.observer, fork_seed(root)
    while done < len(results):
        copy_bytes(state, root, used)
        dice = mix(seed, done)
        seed_generator(state, dice)
        step = 0
        while step < depth and not state.is_over and not scratch.shortage:
            dice = wrap64(dice * 0x5851F42D4C957F2D + 0x14057B7EF767814F)
            action = (
                plans[done * depth + step] if len(plans) else random_action(tables, state, seat, dice >> 48)
            )
            reply = NIL
            if len(state.players) > 1:
                reply = (
                    replies[done * depth + step]
                    if len(replies)
                    else random_action(tables, state, 1 - seat, dice >> 32)
                )
            play_tick(tables, state, scratch, reply if seat else action, action if seat else reply)
            step += 1
        if scratch.shortage:
            ask_for_room(root, scratch.shortage)
            root.forks -= 1  # the rest will draw the same futures, however the state was laid out
            break
        result, player = results[done], state.players[seat]
        result.score, result.outcome, result.ticks = player.score, player.outcome, state.tick - root.tick
        count_advances(max(1, result.ticks))
        done += 1
    give_back(scratch, needed)
    give_back(state, root.size)
    return done
