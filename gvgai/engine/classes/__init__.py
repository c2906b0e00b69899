"""The sprite classes: each is a step function and a few defaults."""

from collections.abc import Callable

from gvgai.engine.classes import avatars, chasers, simple, spawners, walkers  # noqa: F401  (they register)
from gvgai.engine.classes.registry import AVATAR_STEPS, CLASSES, COMMON, STEPS
from gvgai.engine.jit import outlined, switch
from gvgai.engine.layout import AWAKE, FIRST_TYPE_SET, Kind, World
from gvgai.engine.physics import begin_update
from gvgai.engine.sets import slots_in


def _for_each_awake(step: Callable[..., None]) -> Callable[..., bool]:
    """A loop of its own for each step, in which all that depends on the type is worked out once."""

    def update(world: World, kind: Kind, type: int) -> bool:
        anyone_awake = False
        for slot in slots_in(world, FIRST_TYPE_SET + type, AWAKE):
            sprite = world.state.sprites[slot]
            begin_update(sprite)
            step(world, sprite, kind)
            anyone_awake |= not (sprite.asleep | sprite.dead)
        return anyone_awake

    return outlined(update)


update_type = switch([_for_each_awake(step) for step in STEPS])
take_avatar_step = switch(AVATAR_STEPS)

__all__ = ["CLASSES", "COMMON", "take_avatar_step", "update_type"]
