"""Effects that create sprites. Those with a `prob` draw before any other test, even when it is 1."""

from gvgai.engine.chance import next_double
from gvgai.engine.declare import Shared, flag, integer, one_type, product
from gvgai.engine.effects.kills import HOLDING
from gvgai.engine.effects.registry import effect, set_payment, succeeds
from gvgai.engine.holdings import add_held, amount_held
from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import PAYS_COUNTER, Rule, Sprite, World
from gvgai.engine.population import count_living, count_subtypes, create, extra_index, sprites_of
from gvgai.engine.space import has_left_its_place

_STYPE = product("What is created.")
_BESIDE: Shared = {
    "stype": _STYPE,
    "stepBack": flag(False, "Measure from where it was, and only if it has left there."),
}


@inlined
def _is_lucky(world: World, rule: Rule) -> bool:
    return next_double(world.state) < rule.prob


@effect("a")
def clone_sprite(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create another of the first sprite's type where it stands."""
    create(world, a.type, a.x, a.y)


@effect("a", stype=_STYPE)
def spawn(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create a sprite where the first stands."""
    if _is_lucky(world, rule):
        create(world, rule.stype, a.x, a.y)


@effect("a", alters="a", stype=_STYPE, spend=integer(0, "How much of the resource it costs."), **HOLDING)
def spawn_if_has_more(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create a sprite where the first stands, and score, if that holds at least `limit`."""
    if succeeds(world, rule, _is_lucky(world, rule) and amount_held(world, a, rule.resource) >= rule.limit):
        create(world, rule.stype, a.x, a.y)
        add_held(world, a, rule.resource, -rule.spend)


@effect("a", stype=_STYPE, **HOLDING)
def spawn_if_has_less(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create a sprite where the first stands, and score, if that holds at most `limit`."""
    if succeeds(world, rule, _is_lucky(world, rule) and amount_held(world, a, rule.resource) <= rule.limit):
        create(world, rule.stype, a.x, a.y)


@kernel
def _spawn_beside(world: World, rule: Rule, sprite: Sprite, columns: int, rows: int, from_last: bool) -> None:
    if _is_lucky(world, rule) and (not from_last or has_left_its_place(sprite)):
        x, y = (sprite.last_x, sprite.last_y) if from_last else (sprite.x, sprite.y)
        create(world, rule.stype, x + columns * world.tables.block_size, y + rows * world.tables.block_size)


@effect("b", stype=_STYPE)
def spawn_behind(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create a sprite where the second was, if it has left there."""
    _spawn_beside(world, rule, b, 0, 0, True)


@effect("b", **_BESIDE)
def spawn_above(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create a sprite one cell above the second."""
    _spawn_beside(world, rule, b, 0, -1, rule.step_back)


@effect("b", **_BESIDE)
def spawn_below(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create a sprite one cell below the second."""
    _spawn_beside(world, rule, b, 0, 1, rule.step_back)


@effect("b", **_BESIDE)
def spawn_left(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create a sprite one cell left of the second."""
    _spawn_beside(world, rule, b, -1, 0, rule.step_back)


@effect("b", **_BESIDE)
def spawn_right(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create a sprite one cell right of the second."""
    _spawn_beside(world, rule, b, 1, 0, rule.step_back)


@effect(
    "a",
    stype=product("What is created on success."),
    estype=product("What is created otherwise."),
    stypeCount=one_type("The family that is counted."),
    limit=integer(0, "How many sprites it must have."),
    subTypesNum=integer(-1, "Half the number of its types that must have sprites."),
)
def spawn_if_counter_sub_types(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Create one of two types where the first sprite stands, by the census of a family. Scores on success."""
    counted = rule.stype_count
    fits = (
        count_living(world, counted) == rule.limit
        and count_subtypes(world, counted) // 2 == rule.sub_types_num
    )
    set_payment(world, rule, PAYS_COUNTER, succeeds(world, rule, fits))
    create(world, rule.stype if fits else rule.estype, a.x, a.y)


@effect(
    "", sweeps=True, stype=product("What they spawn from now on."), spawnPoint=one_type("Which spawners.")
)
def update_spawn_type(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Change what the existing spawners of a family make. A BomberRandomMissile swaps the second sprite's
    type in its list."""
    tables, extras = world.tables, world.state.extras
    for type in tables.kinds[rule.spawn_point].family:
        kind = tables.kinds[type]
        if not kind.is_spawner:
            continue
        for spawner in sprites_of(world, type):
            if not kind.picks_missile:
                spawner.stype = rule.stype
                continue
            first = extra_index(world, spawner, tables.missile_column)
            for index in range(first, first + len(kind.stypes)):
                if extras[index] == b.type:
                    extras[index] = rule.stype
                    break
