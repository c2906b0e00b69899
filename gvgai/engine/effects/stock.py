"""Effects on what sprites have: resources, health and score."""

from gvgai.engine.declare import Shared, flag, integer, integers, one_type
from gvgai.engine.effects.registry import effect, set_payment, succeeds
from gvgai.engine.holdings import add_held, amount_held
from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import NONE, PAYS_FOR_KILL, Rule, Sprite, World
from gvgai.engine.population import exists, kill, nth_sprite, remove, sprites_of
from gvgai.engine.space import kind_of

_KILL_RESOURCE = flag(True, "Kill the collected sprite.")
_HEALING: Shared = {
    "value": integer(1, "Health gained."),
    "killSecond": flag(False, "Kill the second sprite."),
}


@inlined
def _room(world: World, sprite: Sprite, resource: int) -> int:
    return world.tables.kinds[resource].resource_limit - amount_held(world, sprite, resource)


@effect(
    "a b",
    removes="b",
    alters="a",
    resource=one_type("The resource in question."),
    value=integer(1, "How much is gained; negative to lose some."),
    killResource=flag(False, "Remove the second sprite."),
)
def change_resource(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Change what the first sprite holds, and score, unless that would pass the resource's limit."""
    if succeeds(world, rule, rule.value <= _room(world, a, rule.resource)):
        add_held(world, a, rule.resource, rule.value)
        if rule.kill_resource:
            remove(world, b)


@effect("a b", removes="a", alters="b", killResource=_KILL_RESOURCE)
def collect_resource(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """The second sprite collects the first, a resource, and scores, if it has room for any of it."""
    kind = kind_of(world, a)
    if kind.resource_type != NONE:
        room = _room(world, b, kind.resource_type)
        if succeeds(world, rule, room > 0):
            add_held(world, b, kind.resource_type, min(kind.value, room))
            if rule.kill_resource:
                kill(world, a)


@effect(
    "a b",
    removes="a",
    alters="b",
    heldResource=one_type("The resource that is needed. It is not spent."),
    value=integer(1, "How much of it is needed."),
    killResource=_KILL_RESOURCE,
)
def collect_resource_if_held(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """The second sprite collects the first if it holds another resource. What does not fit is lost."""
    kind = kind_of(world, a)
    if kind.resource_type != NONE and succeeds(
        world, rule, amount_held(world, b, rule.held_resource) >= rule.value
    ):
        if succeeds(world, rule, kind.value <= _room(world, b, kind.resource_type)):
            add_held(world, b, kind.resource_type, kind.value)
        if rule.kill_resource:
            kill(world, a)


@kernel
def _heal(world: World, rule: Rule, a: Sprite, b: Sprite, health: int) -> None:
    a.health_points, a.max_health_points = health, max(health, a.max_health_points)
    if rule.kill_second and exists(b):
        kill(world, b)


@effect("a", removes="b", alters="a", **_HEALING)
def add_health_points(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Heal the first sprite, and score, if that leaves it below its limitHealthPoints."""
    if succeeds(world, rule, a.health_points + rule.value < kind_of(world, a).limit_health_points):
        _heal(world, rule, a, b, a.health_points + rule.value)


@effect("a", removes="b", alters="a", **_HEALING)
def add_health_points_to_max(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Heal the first sprite, as far as its limitHealthPoints."""
    succeeds(world, rule, True)
    _heal(world, rule, a, b, min(a.health_points + rule.value, kind_of(world, a).limit_health_points))


@effect(
    "",
    alters="a stype",
    value=integer(1, "Health lost."),
    limit=integer(0, "It dies with this much health or less."),
    stype=one_type("Hurt a sprite of this family instead, if there is one.", required=False),
    scoreChangeIfKilled=integers("Paid instead of scoreChange when it dies."),
)
def subtract_health_points(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Hurt the first sprite, and kill it if its health runs out."""
    target = a
    if rule.stype != NONE:
        for type in world.tables.kinds[rule.stype].family:
            if world.state.census[type].count:
                target = nth_sprite(world, type, 0)
    if exists(target):
        target.health_points -= rule.value
        set_payment(world, rule, PAYS_FOR_KILL, target.health_points <= rule.limit)
        if target.health_points <= rule.limit:
            kill(world, target)


@kernel
def _wipe_score(world: World, rule: Rule, sprite: Sprite, b: Sprite) -> None:
    if kind_of(world, sprite).is_avatar:
        player = world.state.players[sprite.player]
        if player.slot == sprite.slot:
            player.score = 0.0
        if rule.kill_second and exists(b):
            remove(world, b)


@effect(
    "a",
    removes="b",
    sweeps=True,
    stype=one_type("The avatars of this exact type lose their score instead.", required=False),
    killSecond=flag(False, "Remove the second sprite."),
)
def remove_score(world: World, rule: Rule, a: Sprite, b: Sprite) -> None:
    """Set the score of the first sprite, an avatar, to 0."""
    if rule.stype == NONE:
        _wipe_score(world, rule, a, b)
    else:
        for sprite in sprites_of(world, rule.stype):
            _wipe_score(world, rule, sprite, b)
