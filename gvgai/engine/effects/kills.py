"""Effects that kill."""

import math

from gvgai.engine.declare import Shared, flag, integer, one_type, real
from gvgai.engine.effects.registry import effect, succeeds
from gvgai.engine.holdings import add_held, amount_held
from gvgai.engine.jit import kernel
from gvgai.engine.layout import Rule, Sprite, World
from gvgai.engine.physics import last_direction, length
from gvgai.engine.population import is_dead, kill, sprites_of
from gvgai.engine.space import kind_of

HOLDING: Shared = {
    "resource": one_type("The resource in question."),
    "limit": integer(0, "The amount to compare with."),
}
_LIMSPEED = real(1, "The speed to compare with.")


@effect("a", removes="a")
def kill_sprite(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite."""
    kill(world, a)


@effect("a b", removes="a b")
def kill_both(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill both sprites."""
    kill(world, a)
    kill(world, b)


@effect("", removes="stype", sweeps=True, stype=one_type("An exact type: a parent kills nothing."))
def kill_all(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill every sprite of a type."""
    for sprite in sprites_of(world, rule.stype):
        kill(world, sprite)


@effect("a", removes="a", **HOLDING)
def kill_if_has_less(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite, and score, if it holds at most `limit`."""
    if succeeds(world, rule, amount_held(world, a, rule.resource) <= rule.limit):
        kill(world, a)


@effect("a", removes="a", **HOLDING)
def kill_if_has_more(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite, and score, if it holds at least `limit`."""
    if succeeds(world, rule, amount_held(world, a, rule.resource) >= rule.limit):
        kill(world, a)


@effect(
    "a b", removes="a", alters="b", subtract=flag(False, "The second sprite then pays `limit`."), **HOLDING
)
def kill_if_other_has_more(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite, and score, if the second holds at least `limit`."""
    if succeeds(world, rule, amount_held(world, b, rule.resource) >= rule.limit):
        kill(world, a)
        if rule.subtract:
            add_held(world, b, rule.resource, -rule.limit)


@effect("a b", removes="a")
def kill_if_from_above(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite, and score, if the second came down on it."""
    if succeeds(world, rule, a.last_y > b.last_y + b.height // 2 and b.y > b.last_y):
        kill(world, a)


@kernel
def _meeting(a: Sprite, b: Sprite) -> tuple[bool, bool]:
    """Whether the first is at rest, and whether the two moved in opposite directions."""
    (ax, ay), (bx, by) = last_direction(a), last_direction(b)
    return ax == 0 and ay == 0, ax + bx == 0 and ay + by == 0


@effect("a b", removes="a")
def kill_if_frontal(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite, and score, if they met head on or it was at rest."""
    at_rest, head_on = _meeting(a, b)
    if succeeds(world, rule, at_rest or head_on):
        kill(world, a)


@effect("a b", removes="a")
def kill_if_not_frontal(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite, and score, if they did not meet head on or it was at rest."""
    at_rest, head_on = _meeting(a, b)
    if succeeds(world, rule, at_rest or not head_on):
        kill(world, a)


@effect("a b", removes="a")
def kill_if_alive(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite unless the second has died in this tick."""
    if not is_dead(world, b):
        kill(world, a)


@kernel
def _impact(world: World, a: Sprite, b: Sprite) -> float:
    if kind_of(world, a).is_static:
        return b.speed
    if kind_of(world, b).is_static:
        return a.speed
    # Quirk: between two movers only their directions count.
    return length(a.orientation_x - b.orientation_x, a.orientation_y - b.orientation_y)


@effect("a b", removes="a", limspeed=_LIMSPEED)
def kill_if_fast(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite if the impact is faster than `limspeed`."""
    if _impact(world, a, b) > rule.limspeed:
        kill(world, a)


@effect("a b", removes="a", limspeed=_LIMSPEED)
def kill_if_slow(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite if the impact is slower than `limspeed`."""
    if _impact(world, a, b) < rule.limspeed:
        kill(world, a)


@effect("a", removes="a")
def kill_if_not_upright(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite unless its rotation points up, within about 17 degrees."""
    angle = a.rotation + math.tau
    # Quirk: Java's remainder keeps the sign, so more than a full turn to the left is never upright.
    if not (angle > 0 and 4.4 < angle % math.tau < 5.0):
        kill(world, a)


@effect("a", removes="a")
def kill_if_score_negative(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Kill the first sprite, and score, if the score is below 0: that of the avatar among the two, or else
    the first player's."""
    holder = b if b.type >= 0 and not kind_of(world, a).is_avatar else a
    if succeeds(world, rule, world.state.players[holder.player].score < 0):
        kill(world, a)
