"""The resources that sprites hold."""

from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import ABSENT, NONE, Sprite, World
from gvgai.engine.population import extra_index


@inlined
def _index(world: World, sprite: Sprite, resource: int) -> int:
    return extra_index(world, sprite, world.tables.kinds[resource].resource_column)


@kernel
def amount_held(world: World, sprite: Sprite, resource: int) -> int:
    if sprite.slot < 0 or resource == NONE:
        return 0
    amount = world.state.extras[_index(world, sprite, resource)]
    return 0 if amount == ABSENT else amount


@kernel
def set_held(world: World, sprite: Sprite, resource: int, amount: int) -> None:
    world.state.extras[_index(world, sprite, resource)] = amount


@kernel
def add_held(world: World, sprite: Sprite, resource: int, change: int) -> None:
    set_held(world, sprite, resource, max(0, amount_held(world, sprite, resource) + change))


@kernel
def inherit_holdings(world: World, heir: Sprite, sprite: Sprite) -> None:
    for resource in world.tables.resource_types:
        if sprite.slot >= 0 and world.state.extras[_index(world, sprite, resource)] != ABSENT:
            add_held(world, heir, resource, amount_held(world, sprite, resource))
