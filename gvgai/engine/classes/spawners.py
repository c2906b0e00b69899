"""Sprites that make other sprites."""

from gvgai.engine.chance import next_direction, next_float, next_int
from gvgai.engine.classes.registry import NOWHERE, RIGHTWARD, sprite_class
from gvgai.engine.classes.simple import drift_and_age
from gvgai.engine.declare import direction, ignored, integer, product, products, real
from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import ABSENT, NONE, Kind, Sprite, World
from gvgai.engine.physics import faces_nowhere, orient, walk
from gvgai.engine.population import create, exists, extra_index, kill


@inlined
def spawn(world: World, sprite: Sprite, kind: Kind) -> None:
    state = world.state
    if sprite.start == ABSENT:
        sprite.start = state.tick
    # Quirk: the phase is the sum of the first tick and this one, not their difference.
    if next_float(state) < kind.prob and (sprite.start + state.tick) % kind.cooldown == 0:
        if sprite.stype != NONE:
            _emit(world, sprite, kind, sprite.stype)
        else:
            for type in kind.stypes:
                _emit(world, sprite, kind, type)
    drift_and_age(world, sprite, kind)
    if 0 < kind.total <= sprite.spawned:
        kill(world, sprite)


@kernel
def _emit(world: World, spawner: Sprite, kind: Kind, type: int) -> None:
    sprite = create(world, type, spawner.x, spawner.y)
    if exists(sprite):
        spawner.spawned += kind.total > 0
        if kind.spawnorientation_x != 0 or kind.spawnorientation_y != 0:
            orient(sprite, kind.spawnorientation_x, kind.spawnorientation_y)
        elif faces_nowhere(sprite):
            orient(sprite, spawner.orientation_x, spawner.orientation_y)


@kernel
def roam_and_spawn(world: World, sprite: Sprite, kind: Kind) -> None:
    walk(world, sprite, kind, next_direction(world.state))
    spawn(world, sprite, kind)


@kernel
def spawn_any(world: World, sprite: Sprite, kind: Kind) -> None:
    if len(kind.stypes):
        column = world.tables.missile_column + next_int(world.state, len(kind.stypes))
        sprite.stype = world.state.extras[extra_index(world, sprite, column)]
    spawn(world, sprite, kind)


_SPAWN = {
    "prob": real(1, "Chance of spawning, each time the cooldown comes round."),
    "total": integer(0, "It dies after spawning this many; 0 for never."),
    "spawnorientation": direction(NOWHERE, "The way its products face, if not their own way or its."),
    **ignored("counter itype"),
}
_SPAWN_ONE = {**_SPAWN, "stype": product("What it spawns.")}
_SPAWNER = {"start": ABSENT, "has_phase": True, "is_spawner": True, "has_exit": True}

sprite_class("SpawnPoint", "Stands still and spawns.", spawn, _SPAWN_ONE, _SPAWNER, is_static=True)
sprite_class(
    "SpawnPointMultiSprite",
    "Stands still and spawns several types at once.",
    spawn,
    {**_SPAWN, "stypes": products("What it spawns.")},
    {"start": ABSENT, "has_phase": True},
    is_static=True,
    is_npc=True,
    orientation=RIGHTWARD,
    is_oriented=True,
)
sprite_class(
    "Bomber",
    "Spawns as it flies, if it is given a speed.",
    spawn,
    _SPAWN_ONE,
    _SPAWNER,
    is_npc=True,
    orientation=RIGHTWARD,
    is_oriented=True,
)
sprite_class(
    "RandomBomber",
    "Spawns as it walks at random.",
    roam_and_spawn,
    _SPAWN_ONE,
    _SPAWNER,
    is_npc=True,
    orientation=RIGHTWARD,
    is_oriented=True,
    speed=1.0,
)
sprite_class(
    "BomberRandomMissile",
    "A Bomber that spawns one of several types, at random.",
    spawn_any,
    {**_SPAWN, "stypeMissile": products("What it may spawn."), **ignored("stype")},
    {**_SPAWNER, "picks_missile": True},
    is_npc=True,
    orientation=RIGHTWARD,
    is_oriented=True,
)
