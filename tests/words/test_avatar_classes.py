"""The classes that a player controls. Actions are written ^ < v > for the moves, ! for USE and . for NIL."""

from math import atan2, cos, sin

from pytest import approx
from words.scene import DOWN, LEFT, NONE, RIGHT, UP, Scene, walk


def alone(avatar, others=""):
    return Scene("A", f"{others}avatar > {avatar}")


def test_moving_avatar():
    scene = alone("MovingAvatar")
    assert scene.actions() == "<>v^"
    assert scene.track("avatar", ">v<^!") == walk((0, 0), [RIGHT, DOWN, LEFT, UP, NONE])
    assert scene.facing("avatar") == NONE


def test_horizontal_avatar():
    scene = alone("HorizontalAvatar")
    assert scene.actions() == "<>"
    assert scene.track("avatar", ">v<") == walk((0, 0), [RIGHT, NONE, LEFT])


def test_vertical_avatar():
    scene = alone("VerticalAvatar")
    assert scene.actions() == "^v"
    assert scene.track("avatar", "v>^") == walk((0, 0), [DOWN, NONE, UP])


def test_null_avatar():
    assert alone("NullAvatar").track("avatar", "^<v>!") == [(0, 0)] * 5


def test_flak_avatar():
    sprites = (
        "r > Resource value=5 limit=9; s > Immovable; avatar > FlakAvatar stype=s ammo=r minAmmo=1 ammoCost=2"
    )
    scene = Scene("Ar", sprites, "r avatar > collectResource")
    assert scene.actions() == "!<>"
    assert scene.census("s", "!>!!!") == [0, 0, 1, 2, 2]
    assert (scene.at("s")[0], scene.holds("r")) == ((10, 0), 1)


def test_oriented_avatar():
    scene = alone("OrientedAvatar")
    assert scene.track("avatar", ">vv") == walk((0, 0), [RIGHT, NONE, DOWN])
    assert scene.facing("avatar") == DOWN
    assert alone("OrientedAvatar rotateInPlace=False").track("avatar", "v") == [(0, 10)]


def test_missile_avatar():
    assert alone("MissileAvatar").track("avatar", "vv<") == walk((0, 0), [NONE, RIGHT, RIGHT])


def test_ongoing_avatar():
    assert alone("OngoingAvatar").track("avatar", "..<v.") == walk((0, 0), [NONE, RIGHT, LEFT, DOWN, DOWN])


def test_ongoing_turning_avatar():
    scene = alone("OngoingTurningAvatar spawnBehind=t", "t > Immovable; ")
    assert scene.track("avatar", "..<v") == walk((0, 0), [NONE, RIGHT, RIGHT, DOWN])
    assert scene.at("t") == [(0, 0), (10, 0), (20, 0)]


def test_shoot_avatar():
    sprites = "r > Resource; s > Missile; t > Immovable; avatar > ShootAvatar stype=s,t ammo=r"
    scene = Scene("Ar", sprites, "r avatar > collectResource")
    assert scene.actions() == "!<>v^"
    scene.play(">v!!")
    assert (scene.at("s"), scene.at("t"), scene.holds("r")) == ([(10, 20)], [(10, 10)], 0)


def test_ongoing_shoot_avatar():
    scene = alone("OngoingShootAvatar stype=s", "s > Immovable; ").play(".v!")
    assert (scene.at("avatar"), scene.at("s")) == ([(0, 20)], [(0, 30)])


def test_shoot_only_avatar():
    scene = alone("ShootOnlyAvatar stype=s,t", "s > Immovable; t > Immovable; ")
    assert scene.actions() == "<^>v!"
    scene.play("<^^>v!")
    assert (scene.at("avatar"), scene.at("s"), scene.at("t")) == ([(0, 0)], [(10, 0)], [(10, 0)] * 2)


def test_aimed_avatar():
    scene = alone("AimedAvatar stype=s angle_diff=0.5", "s > Missile; ")
    assert scene.actions() == "!v^"
    assert scene.play("vv^").facing("avatar") == approx((cos(0.5), sin(0.5)))
    assert scene.one("avatar", "x", "y", "rotation") == approx((0, 0, 0.5))
    assert scene.play("!").at("s") == [(8, 4)] * 2


def test_spaceship_avatar():
    scene = alone("SpaceshipAvatar stype=s physicstype=CONT mass=0.25", "s > Immovable; ")
    assert scene.play(">>^").velocity("avatar") == approx((4 * cos(0.6), 4 * sin(0.6)))
    assert scene.play("!").at("avatar") == [(3, 2)]
    assert scene.at("s") == [(11, 7)] * 2
    assert scene.play("v").one("avatar", "speed") == approx(0)


def test_lander_avatar():
    scene = alone("LanderAvatar physicstype=CONT mass=0.25")
    assert scene.play("<^").velocity("avatar") == approx((4 * cos(0.3), -4 * sin(0.3)))
    assert scene.play("v").one("avatar", "x", "y", "speed") == approx((3, -1, 4))


def test_car_avatar():
    # Its thrust is always added to a speed of 5.
    scene = alone("CarAvatar physicstype=CONT")
    assert scene.each_tick("..v", lambda s: s.one("avatar", "speed")) == approx([6, 6, 4])
    assert scene.play(">").one("avatar", "rotation") == approx(0.15)


def test_bird_avatar():
    scene = alone("BirdAvatar physicstype=CONT jump_strength=4")
    assert scene.actions() == "!"
    assert scene.play("!").velocity("avatar") == approx((1, -4))
    assert scene.play(".").velocity("avatar") == approx((2, -4))
    assert scene.one("avatar", "rotation") == approx(atan2(-4, 2))


def test_platformer_avatar():
    scene = Scene("A../www", "avatar > PlatformerAvatar physicstype=CONT gravity=1", "avatar wall > wallStop")
    assert scene.actions() == "<>!"
    assert scene.play(">").velocity("avatar") == approx((0.5, 0))  # not yet on the ground
    assert scene.track("avatar", "!..") == [(0, 0)] * 3  # it falls a pixel, and is put back
    assert scene.play("!").one("avatar", "y") == -5
    assert scene.velocity("avatar")[1] == approx(-10)


def test_wizard_avatar():
    scene = alone("WizardAvatar stype=s physicstype=CONT", "s > Immovable; ")
    assert scene.actions() == "<>!^"
    assert scene.census("s", "^^^^^^^") == [0, 0, 0, 0, 0, 1, 1]
    x, y = scene.play("<..^").at("avatar")[0]
    assert [scene.at("s")[0][0], scene.at("s")[1]] == [12, (x - 12, y)]
