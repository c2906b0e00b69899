"""How a sprite class is declared, and the parameters that all of them take."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gvgai.engine.declare import direction, flag, flags, ignored, integer, real
from gvgai.enums import Action
from gvgai.vgdl.vocabulary import Kind, Parameter, SpriteClass

GRID, CONT = 0, 1
NOWHERE, RIGHTWARD, UNDECIDED = (0.0, 0.0), (1.0, 0.0), (-1.0, -1.0)
ANGLES = (-1e6, 1e6)

COMMON: dict[str, Parameter] = {
    "speed": real(0, "Cells a move on the grid; pixels a move in continuous physics."),
    "cooldown": integer(1, "Least number of ticks between moves; also a spawner's period."),
    "orientation": direction(NOWHERE, "The way it faces. Giving one makes it oriented."),
    "is_oriented": flag(False, "It can turn, and on the grid it drifts the way it faces."),
    "rotateInPlace": flag(False, "A grid move in a new direction only turns it."),
    "is_static": flag(False, "It never drifts, and is observed as immovable."),
    "only_active": flag(False, "It never drifts."),
    "stationary": flag(False, "It never walks, and cannot be pushed on the grid."),
    "physicstype": Parameter(Kind.PHYSICS, GRID, "Grid or continuous physics."),
    "mass": real(1, "Resistance to forces in continuous physics.", (1e-6, 1e12)),
    "gravity": real(0, "Downward acceleration in continuous physics."),
    "friction": real(0, "Share of its speed lost each tick in continuous physics."),
    "max_speed": real(-1, "Top speed in continuous physics; -1 for none."),
    "jump_strength": real(0, "Upward force of a jump."),
    "rotation": real(0, "Heading in radians, for the avatars that steer.", ANGLES),
    "solid": flag(False, "Walkers can stand on it."),
    "on_ground": flag(False, "It starts out standing, so gravity does not act."),
    "wMult": real(1, "Width in cells.", (0, 1000)),
    "hMult": real(1, "Height in cells.", (0, 1000)),
    "timeToLive": integer(-1, "Ticks before it dies; not for chasers, wanderers, walkers or avatars."),
    "healthPoints": integer(0, "Health at the start."),
    "maxHealthPoints": integer(0, "The health that fills its bar; 0 for the same as healthPoints."),
    "limitHealthPoints": integer(1000, "Ceiling on its health."),
    "singleton": flag(False, "At most one sprite of this type and its descendants exists."),
    "hidden": flags("Left out of observations; one value for each player, or one for all."),
    "is_avatar": flag(False, "Set by the avatar classes."),
    "is_resource": flag(False, "Set by the resource classes."),
    "portal": flag(False, "Observed as a portal."),
    "is_npc": flag(False, "Observed as an NPC."),
    "is_from_avatar": flag(False, "Observed, and recorded in events, as made by an avatar."),
    "lastmove": integer(0, "Ticks since its last move, at the start.", (-(10**9), 10**9)),
    "isFirstTick": flag(True, "It skips its first drift."),
    "img": Parameter(Kind.TEXT, None, "Its picture: a tile's name or an image file."),
    "orientedImg": Parameter(Kind.TEXT, None, "Its picture, as one image file for each direction."),
    "color": Parameter(Kind.COLOR, None, "Its colour."),
    "invisible": flags("It is not drawn; controllers still observe it."),
    "shrinkfactor": real(1, "Scale of its picture. Collisions are not affected."),
    "draw_arrow": flag(False, "Draw an arrow for the way it faces."),
    "autotiling": flag(False, "Pick its image by its neighbours."),
    "randomtiling": real(-1, "Chance of showing the first of its numbered images."),
    "frameRate": real(-1, "Ticks between the frames of its animation."),
    **ignored("frameRemaining currentFrame name is_stochastic spriteID bucket bucketSharp"),
}


@dataclass(frozen=True)
class Class(SpriteClass):
    step: int = 0
    actions: tuple[Action, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)  # of `Kind` and its template, beyond parameters


ACTION_LISTS: list[tuple[Action, ...]] = []
CLASSES: dict[str, Class] = {}
STEPS: list[Callable[..., None]] = []  # (world, sprite, kind)
AVATAR_STEPS: list[Callable[..., None]] = []  # (world, sprite, kind, action)


def sprite_class(
    name: str,
    help: str,
    step: Callable[..., None],
    own: Mapping[str, Parameter] | None = None,
    fields: Mapping[str, Any] | None = None,
    actions: str = "",
    **defaults: Any,
) -> None:
    """Declare a class by its step, its own parameters, and the defaults in which it differs."""
    parameters = {**COMMON, **(own or {})}
    parameters |= {key: replace(parameters[key], default=value) for key, value in defaults.items()}
    steps = AVATAR_STEPS if actions else STEPS
    if step not in steps:
        steps.append(step)
    listed = tuple(Action[action] for action in actions.split())
    if listed not in ACTION_LISTS:
        ACTION_LISTS.append(listed)
    CLASSES[name] = Class(name, help, parameters, bool(actions), steps.index(step), listed, fields or {})
