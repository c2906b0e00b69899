"""The effects: each is one small function, declared by its decorator."""

from gvgai.engine.effects import bounces, control, kills, motion, spawns, stock, transforms  # noqa: F401
from gvgai.engine.effects.registry import BEHAVIOURS, COMMON, EFFECTS, TIMER
from gvgai.engine.jit import switch

run_effect = switch(BEHAVIOURS)

__all__ = ["COMMON", "EFFECTS", "TIMER", "run_effect"]
