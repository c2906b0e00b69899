"""The sprite classes: each is a step function and a few defaults."""

from gvgai.engine.classes import avatars, chasers, simple, spawners, walkers  # noqa: F401  (they register)
from gvgai.engine.classes.registry import AVATAR_STEPS, CLASSES, COMMON, STEPS
from gvgai.engine.jit import switch

take_step = switch(STEPS)
take_avatar_step = switch(AVATAR_STEPS)

__all__ = ["CLASSES", "COMMON", "take_avatar_step", "take_step"]
