"""The sprites that players control. Each step is given an action that its class has, or NIL."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from gvgai.engine.classes.registry import ANGLES, NOWHERE, RIGHTWARD, sprite_class
from gvgai.engine.classes.walkers import FEELS_GROUND
from gvgai.engine.declare import (
    Shared,
    direction,
    ignored,
    integer,
    one_type,
    product,
    products,
    real,
    some_types,
)
from gvgai.engine.holdings import amount_held, set_held
from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import Kind, Sprite, World
from gvgai.engine.physics import (
    DOWN,
    LEFT,
    NIL,
    RIGHT,
    UP,
    USE,
    drift,
    jump,
    last_direction,
    orient,
    push,
    turn,
    unit,
    walk,
    x_of,
    y_of,
)
from gvgai.engine.population import create, exists
from gvgai.engine.primitives import trunc
from gvgai.engine.space import has_left_its_place
from gvgai.engine.trigonometry import heading_of
from gvgai.vgdl.vocabulary import Parameter

_ARROWS = "LEFT RIGHT DOWN UP"
_ARROWS_AND_USE = f"USE {_ARROWS}"
_FACING: Shared = {"orientation": RIGHTWARD, "is_oriented": True, "rotateInPlace": True}
_GUN = {
    "stype": products("What it shoots: the first of these for which it has ammunition."),
    "ammo": some_types("The resource that each shot uses up, in the order of stype.", required=False),
    **ignored("itype stypes ammos ammoId"),
}


def _avatar(
    name: str,
    help: str,
    step: Callable[..., None],
    actions: str,
    own: Mapping[str, Parameter] | None = None,
    **defaults: Any,
) -> None:
    sprite_class(name, help, step, own, actions=actions, **{"is_avatar": True, "speed": 1.0, **defaults})


def _steering(default: float) -> dict[str, Parameter]:
    return {"angle_diff": real(default, "Radians turned in one tick.", ANGLES)}


@kernel
def _drift_always(world: World, sprite: Sprite, kind: Kind) -> None:
    drift(world, sprite, kind)


@inlined
def _drift_in_space(world: World, sprite: Sprite, kind: Kind) -> None:
    if kind.is_continuous:
        _drift_always(world, sprite, kind)


# Walking


@inlined
def move(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    _drift_in_space(world, sprite, kind)
    walk(world, sprite, kind, action)


_avatar("MovingAvatar", "Walks in four directions.", move, _ARROWS)
_avatar("HorizontalAvatar", "Walks left and right.", move, "LEFT RIGHT")
_avatar("VerticalAvatar", "Walks up and down.", move, "UP DOWN")
_avatar("NullAvatar", "Can do nothing.", move, "NIL")


@kernel
def face_and_move(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    _drift_in_space(world, sprite, kind)
    if walk(world, sprite, kind, action) and not kind.is_continuous:
        sprite.orientation_x, sprite.orientation_y = last_direction(sprite)


_avatar("OrientedAvatar", "Turns to face a direction, then walks in it.", face_and_move, _ARROWS, **_FACING)


@kernel
def fly_on(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    _drift_always(world, sprite, kind)


_avatar("MissileAvatar", "Flies on, whatever the player does.", fly_on, _ARROWS, **_FACING)


@kernel
def turn_and_go_on(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    if UP <= action <= RIGHT:
        turn(sprite, x_of(action), y_of(action))
    _drift_always(world, sprite, kind)


_avatar("OngoingAvatar", "Never stops; the player turns it.", turn_and_go_on, _ARROWS, **_FACING)


@kernel
def leave_trail(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    is_square_turn = x_of(action) * sprite.orientation_x + y_of(action) * sprite.orientation_y == 0
    turn_and_go_on(world, sprite, kind, action if is_square_turn else NIL)
    if has_left_its_place(sprite):
        create(world, sprite.stype, sprite.last_x, sprite.last_y)


_avatar(
    "OngoingTurningAvatar",
    "Never stops, turns only at right angles, and leaves a trail.",
    leave_trail,
    _ARROWS,
    {"spawnBehind": product("The trail of the first sprite of this type; any other leaves wall.", False)},
    fields={"stype": 0},
    **_FACING,
)


# Shooting


@inlined
def _is_loaded(world: World, sprite: Sprite, kind: Kind, weapon: int) -> bool:
    return weapon >= len(kind.ammo) or amount_held(world, sprite, kind.ammo[weapon]) > 0


@kernel
def _launch(world: World, sprite: Sprite, kind: Kind, weapon: int, x: int, y: int) -> Sprite:
    shot = create(world, kind.stypes[weapon], x, y)
    if exists(shot):
        shot.is_from_avatar = True
        if weapon < len(kind.ammo):
            ammo = kind.ammo[weapon]
            set_held(world, sprite, ammo, amount_held(world, sprite, ammo) - kind.ammo_cost)
    return shot


@kernel
def _shoot(world: World, sprite: Sprite, kind: Kind, weapon: int) -> None:
    if kind.aims_by_rotation:
        x, y = heading_of(sprite.rotation)
    else:
        x, y = unit(sprite.orientation_x, sprite.orientation_y)
    muzzle_x, muzzle_y = trunc(sprite.x + x * sprite.last_width), trunc(sprite.y + y * sprite.last_height)
    shot = _launch(world, sprite, kind, weapon, muzzle_x, muzzle_y)
    if shot.is_oriented:
        orient(shot, x, y)


@kernel
def _fire(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    if action == USE:
        for weapon in range(len(kind.stypes)):
            if _is_loaded(world, sprite, kind, weapon):
                _shoot(world, sprite, kind, weapon)
                return


@kernel
def move_and_shoot(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    face_and_move(world, sprite, kind, action)
    _fire(world, sprite, kind, action)


_avatar(
    "ShootAvatar", "An OrientedAvatar that shoots ahead.", move_and_shoot, _ARROWS_AND_USE, _GUN, **_FACING
)


@kernel
def go_on_and_shoot(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    turn_and_go_on(world, sprite, kind, action)
    _fire(world, sprite, kind, action)


_avatar(
    "OngoingShootAvatar",
    "An OngoingAvatar that shoots ahead.",
    go_on_and_shoot,
    _ARROWS_AND_USE,
    _GUN,
    **_FACING,
)


@kernel
def only_shoot(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    _drift_in_space(world, sprite, kind)
    for weapon in range(min(len(kind.actions), len(kind.stypes))):
        if kind.actions[weapon] == action and _is_loaded(world, sprite, kind, weapon):
            _shoot(world, sprite, kind, weapon)


_avatar(
    "ShootOnlyAvatar",
    "Stands still; each of its actions, in order, shoots one of its types.",
    only_shoot,
    "LEFT UP RIGHT DOWN USE",
    _GUN,
    **_FACING,
)


@kernel
def move_and_drop(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    move(world, sprite, kind, action)
    if action == USE and (
        not len(kind.ammo) or amount_held(world, sprite, kind.ammo[0]) > max(0, kind.min_ammo)
    ):
        _launch(world, sprite, kind, 0, sprite.x, sprite.y)


_avatar(
    "FlakAvatar",
    "Walks left and right, and launches shots from where it stands.",
    move_and_drop,
    "USE LEFT RIGHT",
    {
        "stype": product("What it shoots."),
        "ammo": one_type("The resource that shots use up.", required=False),
        "minAmmo": integer(-1, "It shoots only with more ammunition than this, and than 0."),
        "ammoCost": integer(1, "Ammunition used by a shot."),
        **ignored("itype ammoId"),
    },
    fields={"has_exit": True},
)


# Steering


@inlined
def _steer(sprite: Sprite, kind: Kind, action: int) -> None:
    if action == LEFT:
        sprite.rotation -= kind.angle_diff
    elif action == RIGHT:
        sprite.rotation += kind.angle_diff


@kernel
def _thrust(world: World, sprite: Sprite, kind: Kind, angle: float, speed: float) -> None:
    x, y = heading_of(angle)
    push(world, sprite, kind, x, y, speed)


@inlined
def _thrust_either_way(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    if y_of(action):
        _thrust(
            world,
            sprite,
            kind,
            sprite.rotation + math.pi if action == DOWN else sprite.rotation,
            sprite.speed,
        )


@kernel
def _fire_twice(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    """Quirk: the reference fires once in these classes and once in their parent."""
    _fire(world, sprite, kind, action)
    _fire(world, sprite, kind, action)


@kernel
def aim(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    face_and_move(world, sprite, kind, action)
    _fire_twice(world, sprite, kind, action)
    angle = y_of(action) * kind.angle_diff if y_of(action) else 0.0
    x, y, (cosine, sine) = sprite.orientation_x, sprite.orientation_y, heading_of(angle)
    orient(sprite, x * cosine - y * sine, x * sine + y * cosine)
    sprite.rotation = math.atan2(sprite.orientation_y, sprite.orientation_x)
    _thrust_either_way(world, sprite, kind, action)


_avatar(
    "AimedAvatar",
    "A cannon that is aimed up and down.",
    aim,
    "USE DOWN UP",
    _GUN | _steering(0.15),
    speed=0.0,
    stationary=True,
    **_FACING,
)


@kernel
def pilot_spaceship(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    _drift_in_space(world, sprite, kind)
    _fire_twice(world, sprite, kind, action)
    _steer(sprite, kind, action)
    _thrust_either_way(world, sprite, kind, action)


_SHIP = {**_FACING, "orientation": NOWHERE, "speed": 5.0}
_avatar(
    "SpaceshipAvatar",
    "Rotates, thrusts forward and back, and shoots.",
    pilot_spaceship,
    _ARROWS_AND_USE,
    _GUN | _steering(0.3),
    fields={"aims_by_rotation": True},
    **_SHIP,
)


@kernel
def pilot_lander(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    _drift_in_space(world, sprite, kind)
    _steer(sprite, kind, action)
    if action == UP:
        _thrust(world, sprite, kind, sprite.rotation, sprite.speed)


_avatar("LanderAvatar", "Rotates, and thrusts forward.", pilot_lander, _ARROWS, _steering(0.3), **_SHIP)


@kernel
def drive(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    _drift_in_space(world, sprite, kind)
    _steer(sprite, kind, action)
    if y_of(action):
        sprite.heading = action
    half_turns = kind.facing if sprite.heading == NIL else 1.0 * (sprite.heading == DOWN)
    _thrust(world, sprite, kind, sprite.rotation + half_turns * math.pi, 5.0)


_avatar(
    "CarAvatar",
    "Never stops; the player steers, and picks forward or reverse.",
    drive,
    _ARROWS,
    {**_steering(0.15), "facing": real(0, "0 to start forward, 1 in reverse.", ANGLES)},
    speed=0.0,
    **_FACING,
)


# Jumping


@kernel
def flap(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    face_and_move(world, sprite, kind, NIL)
    onward = RIGHT if abs(sprite.orientation_x) < 0.5 else NIL
    if action == USE:
        sprite.orientation_y = 0.0
        push(world, sprite, kind, 0.0, -kind.jump_strength, sprite.speed)
    walk(world, sprite, kind, onward)
    sprite.rotation = math.atan2(sprite.orientation_y, sprite.orientation_x)


_avatar("BirdAvatar", "Flies right, and flaps upward.", flap, "USE", jump_strength=10.0, **_FACING)


@kernel
def run_and_jump(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    _drift_in_space(world, sprite, kind)
    if UP <= action <= RIGHT:
        x = x_of(action)
        force = x * kind.ground_speedup_factor if sprite.on_ground else x / kind.air_slowdown_factor
        push(world, sprite, kind, force, y_of(action), sprite.speed)
    elif action == USE and sprite.on_ground:
        jump(world, sprite, kind)
    sprite.on_ground = False


_PLATFORMER = {
    "ground_speedup_factor": real(1, "Multiplies the force of running on the ground."),
    "air_slowdown_factor": real(2, "Divides the force of running in the air.", (1e-6, 1e12)),
}
_JUMPING: Shared = {"fields": FEELS_GROUND, "jump_strength": 10.0, "max_speed": 30.0}
_avatar(
    "PlatformerAvatar",
    "Runs, and jumps off solid ground.",
    run_and_jump,
    "LEFT RIGHT USE",
    _PLATFORMER,
    **_JUMPING,
)


@kernel
def run_jump_and_conjure(world: World, sprite: Sprite, kind: Kind, action: int) -> None:
    run_and_jump(world, sprite, kind, action)
    if action == UP and sprite.last_block_time + kind.pause <= world.state.tick:
        push(world, sprite, kind, 0.0, 1.0, -1.0)
        x = trunc(sprite.x + x_of(sprite.heading) * sprite.last_width * 1.2)
        for type in kind.stypes:
            create(world, type, x, sprite.y + y_of(sprite.heading) * sprite.last_height)
        sprite.last_block_time = world.state.tick
    elif x_of(action):
        sprite.heading = action


_avatar(
    "WizardAvatar",
    "A PlatformerAvatar that conjures blocks beside itself with UP.",
    run_jump_and_conjure,
    "LEFT RIGHT USE UP",
    {
        **_PLATFORMER,
        "stype": products("What it conjures."),
        "facing_dir": direction(RIGHTWARD, "The side on which it conjures, until it runs."),
        "last_block_time": integer(0, "It first conjures 5 ticks after this one."),
        **ignored("itype stypes"),
    },
    speed=0.0,
    **{**_JUMPING, "fields": {**FEELS_GROUND, "pause": 5}},
)
