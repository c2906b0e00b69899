"""Effects that replace a sprite by one of another type."""

from gvgai.engine.chance import next_int
from gvgai.engine.declare import Shared, flag, integer, one_type, product
from gvgai.engine.effects.registry import effect, set_payment, succeeds
from gvgai.engine.holdings import inherit_holdings
from gvgai.engine.jit import kernel
from gvgai.engine.layout import NONE, PAYS_COUNTER, PAYS_COUNTER_ELSE, Rule, Sprite, World
from gvgai.engine.physics import faces_nowhere, orient
from gvgai.engine.population import count_family, create, exists, force_create, kill, remove, sprites_of
from gvgai.engine.space import kind_of

_TRANSFORM: Shared = {
    "stype": product("What it becomes."),
    "killSecond": flag(False, "Remove the second sprite too."),
    "forceOrientation": flag(False, "The new sprite always faces as the old one did."),
}


@kernel
def _succeed(world: World, old: Sprite, new: Sprite, keeps_facing: bool) -> None:
    """Hand an old sprite's past, resources and player over to a new one."""
    if keeps_facing:
        orient(new, old.orientation_x, old.orientation_y)
    new.last_x, new.last_y = old.last_x, old.last_y
    new.last_width, new.last_height = old.last_width, old.last_height
    inherit_holdings(world, new, old)
    if kind_of(world, old).is_avatar and kind_of(world, new).is_avatar:
        new.player = old.player
        world.state.players[old.player].slot = new.slot
        remove(world, old)
    else:
        kill(world, old)


@kernel
def _replace(world: World, rule: Rule, old: Sprite, new: Sprite, b: Sprite) -> None:
    if exists(new):
        inherits_facing = old.is_oriented and new.is_oriented and faces_nowhere(new)
        _succeed(world, old, new, rule.force_orientation or inherits_facing)
        new.health_points = old.health_points
        if rule.kill_second and exists(b):
            remove(world, b)


@effect("a", removes="a b", **_TRANSFORM)
def transform_to(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Replace the first sprite. Its resources, health and player carry over."""
    if not a.disabled:
        _replace(world, rule, a, create(world, rule.stype, a.x, a.y), b)


@effect(
    "",
    removes="stype b",
    sweeps=True,
    **{**_TRANSFORM, "stype": one_type("The exact type that is replaced.")},
    stypeTo=product("What they become."),
)
def transform_to_all(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Replace every sprite of a type, even past a singleton."""
    # Quirk: dead sprites are replaced too, so two firings in a tick double them.
    for old in sprites_of(world, rule.stype):
        _replace(world, rule, old, force_create(world, rule.stype_to, old.x, old.y), b)


@effect("a", removes="a b", **{**_TRANSFORM, "stype": product("The parent of what it may become.")})
def transform_to_random_child(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Replace the first sprite by a random relative of a type: a descendant, or an ancestor."""
    kind = world.tables.kinds[rule.stype]
    if len(kind.family) > 1:
        index = next_int(world.state, len(kind.family) - 1)
        relative = kind.family[index + (index >= kind.ranks[rule.stype])]
        _replace(world, rule, a, create(world, relative, a.x, a.y), b)


@effect(
    "a b",
    removes="a b",
    **_TRANSFORM,
    stypeCount=one_type("The family that is counted."),
    geq=integer(0, "The least count."),
    leq=integer(10000, "The greatest count."),
    estype=product("What it becomes otherwise.", required=False),
)
def transform_if_count(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Replace the first sprite, and score, if a family's count is within bounds."""
    fits = succeeds(world, rule, rule.geq <= count_family(world, rule.stype_count) <= rule.leq)
    set_payment(world, rule, PAYS_COUNTER, fits)
    set_payment(world, rule, PAYS_COUNTER_ELSE, not fits and rule.estype != NONE)
    type = rule.stype if fits else rule.estype
    if type != NONE:
        _replace(world, rule, a, force_create(world, type, a.x, a.y), b)


@kernel
def _swap(world: World, old: Sprite, type: int) -> Sprite:
    new = create(world, type, old.x, old.y)
    if exists(new):
        _succeed(world, old, new, old.is_oriented and new.is_oriented)
    return new


@effect(
    "a b",
    removes="a stype",
    sweeps=True,
    stype=product("What it becomes."),
    stype_other=product("What the earlier sprites of that type become."),
    takeOrientation=flag(False, "The new sprite faces against the second."),
)
def transform_to_singleton(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Make the first sprite the only one of a type."""
    for old in sprites_of(world, rule.stype):
        _swap(world, old, rule.stype_other)
    new = _swap(world, a, rule.stype)
    if exists(new) and rule.take_orientation:
        new.is_oriented = True
        orient(new, -b.orientation_x, -b.orientation_y)
