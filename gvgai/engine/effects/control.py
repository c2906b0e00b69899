"""Effects that delay and block other effects."""

from gvgai.engine.declare import effect_name, one_type
from gvgai.engine.effects.registry import TIMER, effect
from gvgai.engine.jit import kernel
from gvgai.engine.layout import SHORT_OF_TIMERS, Rule, Sprite, World


@kernel
def schedule(world: World, rule: int, due: int) -> None:
    """Queue a timer, to run before those that are already due in the same tick."""
    state, timers = world.state, world.state.timers
    index = state.timer_count
    if index == len(timers):
        world.scratch.shortage |= SHORT_OF_TIMERS
        return
    while index > 0 and timers[index - 1].due < due:
        timers[index] = timers[index - 1]
        index -= 1
    timers[index].rule, timers[index].due = rule, due
    # A long queue is charged for, so that the limit on effort bounds its length too.
    world.scratch.effort += 16 * state.timer_count
    state.timer_count += 1


@effect(
    "",
    ftype=effect_name("The delayed effect. It reads its own parameters from this line, and gets no sprites."),
    timer=TIMER["timer"],
    repeating=TIMER["repeating"],
)
def add_timer(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Run another effect later. scoreChange is paid now and again then."""
    schedule(world, rule.delayed, world.state.tick + rule.timer)


@effect("a", stype=one_type("The second type of the blocked rule."), ftype=effect_name("Its effect."))
def shield_from(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """For the rest of this tick, block the rule written for exactly the first sprite's type and `stype`."""
    for number in rule.shielded_passes:
        if world.tables.passes[number].first == a.type:
            world.state.shielded_until[number] = world.state.tick + 1
