"""NPCs that wander, chase and flee. They choose, and so draw, even when their cooldown stops the move."""

from gvgai.engine.chance import next_direction, next_double, next_int
from gvgai.engine.classes.registry import CONT, sprite_class
from gvgai.engine.declare import Shared, flag, ignored, integer, one_type, real, some_types
from gvgai.engine.index import note_nearby
from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import ABSENT, EFFORT_LIMIT, NO_SLOT, Kind, Sprite, World
from gvgai.engine.paths import path_cell, route
from gvgai.engine.physics import DOWN, LEFT, NIL, RIGHT, UP, drift, length, walk, x_of, y_of
from gvgai.engine.population import count_family, sprite_at, sprites_of
from gvgai.engine.primitives import lowest_bit

FAR = 1e300
# Which sprites a chaser takes as its targets.
NEAREST, NEAREST_IN_SIGHT, ALL = 0, 1, 2


@inlined
def _wander(world: World, sprite: Sprite, kind: Kind) -> int:
    if sprite.run < kind.cons:
        sprite.run += 1
    else:
        sprite.heading, sprite.run = next_direction(world.state), 0
    return sprite.heading


@inlined
def _distance(kind: Kind, x: int, y: int) -> float:
    return length(x, y) if kind.is_continuous else abs(x) + abs(y)


@inlined
def _collect_targets(world: World, sprite: Sprite, kind: Kind, type: int, choice: int, least: float) -> float:
    """Add the targets of one exact type to `Scratch.nearby`, and give the least distance so far."""
    for target in sprites_of(world, type):
        x, y = target.x - sprite.x, target.y - sprite.y
        if choice == NEAREST_IN_SIGHT and not _is_in_sight(sprite.heading, x, y):
            continue
        distance = 0.0 if choice == ALL else _distance(kind, x, y)
        if distance < least:
            least, world.scratch.nearby_count = distance, 0
        if distance == least:
            note_nearby(world, target.slot)
    return least


@inlined
def _is_in_sight(heading: int, x: int, y: int) -> bool:
    ahead, aside = x * x_of(heading) + y * y_of(heading), x * y_of(heading) + y * x_of(heading)
    return heading != NIL and aside == 0 and ahead >= 0


@kernel
def _find_targets(
    world: World, sprite: Sprite, kind: Kind, type: int, choice: int, with_family: bool
) -> None:
    """Fill `Scratch.nearby` from an exact type, and then from its family if asked or if that has none."""
    world.scratch.nearby_count = 0
    family = world.tables.kinds[type].family
    least = FAR
    for index in range(-1, len(family) if with_family or world.state.census[type].count == 0 else 0):
        member = type if index < 0 else family[index]
        world.scratch.effort += 1 + world.state.census[member].count
        if world.state.census[member].count and world.scratch.effort <= EFFORT_LIMIT:
            least = _collect_targets(world, sprite, kind, member, choice, least)


@inlined
def _good_steps(sprite: Sprite, kind: Kind, target: Sprite) -> int:
    """The directions in which one pixel brings it closer, or further if it flees: bit `direction`."""
    x, y = target.x - sprite.x, target.y - sprite.y
    distance = _distance(kind, x, y)
    if kind.max_distance != -1 and distance > kind.max_distance:
        return 0
    closer = (y < 0) << UP | (x < 0) << LEFT | (y > 0) << DOWN | (x > 0) << RIGHT
    return closer ^ (1 << UP | 1 << LEFT | 1 << DOWN | 1 << RIGHT) if kind.fleeing else closer


@inlined
def _count_steps(steps: int) -> int:
    return (steps >> UP & 1) + (steps >> LEFT & 1) + (steps >> DOWN & 1) + (steps >> RIGHT & 1)


@kernel
def _pick_step(world: World, sprite: Sprite, kind: Kind) -> int:
    """One of the good steps for all the targets, repeats counted; NIL if there is none."""
    scratch, total = world.scratch, 0
    for index in range(scratch.nearby_count):
        scratch.nearby[index] = _good_steps(sprite, kind, sprite_at(world, scratch.nearby[index]))
        total += _count_steps(scratch.nearby[index])
    if total == 0:
        return NIL
    chosen, index = next_int(world.state, total), 0
    while chosen >= _count_steps(scratch.nearby[index]):
        chosen -= _count_steps(scratch.nearby[index])
        index += 1
    steps = scratch.nearby[index]
    for skipped in range(3):
        steps &= steps - (skipped < chosen)
    return lowest_bit(steps)


@inlined
def wander(world: World, sprite: Sprite, kind: Kind) -> None:
    drift(world, sprite, kind)
    walk(world, sprite, kind, _wander(world, sprite, kind))


_NPC: Shared = {"is_npc": True, "speed": 1.0}
_WANDER = {"cons": integer(0, "Further ticks for which it keeps each random direction.")}
sprite_class("RandomNPC", "Walks at random.", wander, _WANDER, **_NPC)
sprite_class(
    "RandomInertial",
    "Accelerates at random, in continuous physics.",
    wander,
    _WANDER,
    is_oriented=True,
    physicstype=CONT,
    **_NPC,
)


@kernel
def chase(world: World, sprite: Sprite, kind: Kind) -> None:
    drift(world, sprite, kind)
    _find_targets(world, sprite, kind, sprite.stype, NEAREST_IN_SIGHT if kind.needs_sight else NEAREST, False)
    direction = _pick_step(world, sprite, kind)
    walk(world, sprite, kind, _wander(world, sprite, kind) if direction == NIL else direction)


_CHASE = {
    **_WANDER,
    "stype": one_type("What it chases or flees."),
    "fleeing": flag(False, "It runs away instead."),
    "maxDistance": real(-1, "It wanders when its target is further than this many pixels; -1 for no limit."),
    **ignored("itype"),
}
_CHASER = {"has_exit": True}
sprite_class("Chaser", "Steps toward the nearest target, heedless of walls.", chase, _CHASE, _CHASER, **_NPC)
sprite_class("Fleeing", "Steps away from the nearest target.", chase, _CHASE, _CHASER, fleeing=True, **_NPC)
sprite_class(
    "LOSChaser",
    "A Chaser that sees only along the direction in which it last wandered, through walls.",
    chase,
    _CHASE,
    {**_CHASER, "needs_sight": True},
    **_NPC,
)


@kernel
def chase_by_path(world: World, sprite: Sprite, kind: Kind) -> None:
    drift(world, sprite, kind)
    _find_targets(world, sprite, kind, sprite.stype, NEAREST, False)
    if world.scratch.nearby_count == 0:
        direction = _wander(world, sprite, kind)
    else:
        tables, target = world.tables, sprite_at(world, world.scratch.nearby[0])
        direction = route(world, path_cell(tables, sprite), path_cell(tables, target))
        sprite.run = kind.cons
    walk(world, sprite, kind, direction)


sprite_class(
    "PathChaser",
    "Follows the shortest path to the nearest target, round the header's obs.",
    chase_by_path,
    {**_CHASE, **ignored("fleeing maxDistance")},
    _CHASER,
    **_NPC,
)


@kernel
def _find_alternating_targets(world: World, sprite: Sprite, kind: Kind) -> None:
    scratch, present = world.scratch, 0
    scratch.nearby_count = 0
    for type in kind.stypes:
        present += count_family(world, type)
    if present == 0:
        return
    # The reference draws this from an unseeded generator; ours keeps the game repeatable.
    type = kind.stypes[next_int(world.state, len(kind.stypes)) if len(kind.stypes) > 1 else 0]
    _find_targets(world, sprite, kind, type, ALL if kind.random_target else NEAREST, True)
    if kind.random_target and scratch.nearby_count:
        scratch.nearby[0] = scratch.nearby[next_int(world.state, scratch.nearby_count)]


@kernel
def _step_toward_quarry(world: World, sprite: Sprite, kind: Kind) -> int:
    if sprite.quarry == NO_SLOT or _covers(sprite, sprite_at(world, sprite.quarry)):
        _find_alternating_targets(world, sprite, kind)
        if world.scratch.nearby_count == 0:
            return next_direction(world.state)
        sprite.quarry = world.scratch.nearby[0]
    tables = world.tables
    here, there = path_cell(tables, sprite), path_cell(tables, sprite_at(world, sprite.quarry))
    direction = route(world, here, there)
    if direction == NIL and sprite.known_cell != ABSENT:
        return route(world, here, sprite.known_cell)
    sprite.known_cell = there
    return direction


@inlined
def _covers(a: Sprite, b: Sprite) -> bool:
    return a.x <= b.x and a.y <= b.y and b.x + b.width <= a.x + a.width and b.y + b.height <= a.y + a.height


@kernel
def alternate(world: World, sprite: Sprite, kind: Kind) -> None:
    blunders = kind.blunders and next_double(world.state) < kind.epsilon
    drift(world, sprite, kind)
    if blunders:
        direction = next_direction(world.state)
    elif kind.has_quarry:
        direction = _step_toward_quarry(world, sprite, kind)
    else:
        _find_alternating_targets(world, sprite, kind)
        direction = _pick_step(world, sprite, kind)
        if direction == NIL:
            direction = next_direction(world.state)
    walk(world, sprite, kind, direction)


_ALTERNATE = {
    "stype1": some_types("What it chases; of several types, one at random."),
    **ignored("stype2 fleeing cons itype1 itype2"),
}
_BY_PATH = {**_ALTERNATE, "randomTarget": flag(False, "It picks any target, not the nearest.")}
_EPSILON = {"epsilon": real(0, "Chance of a random step.")}
_HUNTER = {"has_quarry": True, "quarry": NO_SLOT, "known_cell": ABSENT}
sprite_class(
    "AlternateChaser", "Steps toward the nearest target, or at random if none.", alternate, _ALTERNATE, **_NPC
)
sprite_class(
    "RandomAltChaser",
    "An AlternateChaser that sometimes steps at random.",
    alternate,
    _ALTERNATE | _EPSILON,
    {"blunders": True},
    **_NPC,
)
sprite_class(
    "PathAltChaser",
    "Follows the shortest path to one target until it stands on it.",
    alternate,
    _BY_PATH,
    _HUNTER,
    **_NPC,
)
sprite_class(
    "RandomPathAltChaser",
    "A PathAltChaser that sometimes steps at random.",
    alternate,
    _BY_PATH | _EPSILON,
    {**_HUNTER, "blunders": True},
    **_NPC,
)
