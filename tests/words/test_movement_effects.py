"""The effects that change a position, a direction or a speed."""

from math import cos, radians, sin

from pytest import approx
from words.scene import DIRS, DOWN, LEFT, RIGHT, UP, Draws, Scene, walk

EAST = "m > Missile orientation=RIGHT"


def test_step_back():
    assert Scene("A.w", "", "avatar wall > stepBack").track("avatar", ">>") == [(10, 0), (10, 0)]
    scene = Scene("m.wA", EAST + " speed=0.7", "m wall > stepBack pixelPerfect=True")
    assert scene.track("m", "...") == [(0, 0), (7, 0), (10, 0)]


def test_undo_all():
    sprites = EAST + "; n > Missile orientation=RIGHT"
    scene = Scene("Aw/m./n.", sprites, "avatar wall > undoAll notStype=n").play(".>")
    assert (scene.at("avatar"), scene.at("m"), scene.at("n")) == ([(0, 0)], [(0, 10)], [(10, 20)])


def test_wrap_around():
    assert Scene("A.m", EAST, "m EOS > wrapAround").track("m", "..") == [(20, 0), (0, 0)]
    scene = Scene("m/./A", "m > Missile orientation=UP", "m EOS > wrapAround offset=0.5")
    assert scene.track("m", "..") == [(0, 0), (0, 15)]


def test_reverse_direction():
    scene = Scene("mwA", EAST, "m wall > reverseDirection")
    assert scene.track("m", "...") == [(0, 0), (10, 0), (0, 0)]


def test_flip_direction():
    draws = Draws(8)
    scene = Scene("Ax", "x > Immovable", "x avatar > flipDirection", seed=8)
    assert scene.each_tick(">....", lambda s: s.facing("x")) == [draws.pick(DIRS) for _ in range(5)]


def test_turn_around():
    scene = Scene(".m/../../A.", EAST, "m EOS > turnAround")
    assert scene.track("m", "...") == [(10, 0), (10, 20), (0, 20)]


def test_align():
    scene = Scene("mxA", EAST + " speed=0.3; x > Immovable orientation=UP", "m x > align").play("..")
    assert (scene.at("m"), scene.facing("m")) == ([(10, 0)], UP)


def test_attract_gaze():
    sprites = EAST + " speed=0.3; x > Immovable orientation=DOWN; y > Immovable"
    scene = Scene("mxA", sprites, "m x > attractGaze align=True").play("..")
    assert (scene.at("m"), scene.facing("m")) == ([(10, 0)], DOWN)
    assert Scene("myA", sprites, "m y > attractGaze").play("..").facing("m") == RIGHT


def test_half_speed():
    scene = Scene("mwA", EAST, "m wall > halfSpeed")
    assert scene.track("m", "....") == [(0, 0), (10, 0), (15, 0), (17, 0)]


def test_water_physics():
    scene = Scene("mA", EAST + " physicstype=CONT gravity=5", "m TIME > waterPhysics")
    assert scene.play("..").velocity("m") == approx((1, 0.2))


def speeds_after(effect):
    sprites = "kin > Passive;   a > speed=1;   b > speed=0.25"
    scene = Scene("Aab", sprites, f"avatar TIME > {effect} stype=kin value=0.5").play(".")
    return scene.one("a", "speed"), scene.one("b", "speed")


def test_increase_speed_to_all():
    assert speeds_after("increaseSpeedToAll") == (1.5, 0.75)


def test_decrease_speed_to_all():
    assert speeds_after("decreaseSpeedToAll") == (0.5, 0)


def test_set_speed_for_all():
    assert speeds_after("setSpeedForAll") == (0.5, 0.5)


def test_bounce_forward():
    scene = Scene("A/p/./.", "p > Passive", "p avatar > bounceForward")
    assert (scene.track("p", "vv"), scene.facing("p")) == (walk((0, 10), [DOWN, DOWN]), DOWN)


def test_pull_with_it():
    scene = Scene("1..", EAST + " speed=0.2", "avatar m > pullWithIt", cells="1 > m avatar")
    assert scene.track("avatar", "...") == [(0, 0), (2, 0), (4, 0)]


def test_teleport_to_exit():
    sprites = "p > Portal stype=x; x > Immovable orientation=LEFT"
    scene = Scene("Apxxx", sprites, "avatar p > teleportToExit", seed=9).play(">")
    assert (scene.at("avatar"), scene.facing("avatar")) == ([(Draws(9).pick([20, 30, 40]), 0)], LEFT)
    assert Scene("Ap", sprites, "avatar p > teleportToExit").census("avatar", ">") == [0]


def slanting(level, effect):
    """A ball that is moving 4 left and 4 up when it first touches a wall."""
    ball = "m > Missile physicstype=CONT orientation=NIL speed=4"
    return Scene(level, ball, f"m wall > {effect} scoreChange=1").play("..")


def test_wall_stop():
    scene = Scene("m.wA", EAST + " physicstype=CONT speed=7", "m wall > wallStop")
    assert scene.track("m", "....") == [(0, 0), (7, 0), (10, 0), (10, 0)]
    sliding = slanting(".w/Am", "wallStop")
    assert (sliding.at("m"), sliding.velocity("m")) == ([(10, 10)], (-4, 0))


def test_wall_bounce():
    floor = slanting("ww/Am", "wallBounce")
    assert (floor.at("m"), floor.velocity("m"), floor.state.score) == ([(10, 10)], (-4, 4), 2)
    assert slanting("wA/wm", "wallBounce").velocity("m") == (4, -4)
    assert slanting("w./Am", "wallBounce").velocity("m") == (4, 4)


def test_wall_reverse():
    assert slanting("ww/Am", "wallReverse").velocity("m") == (-4, 0)
    side = slanting("wA/wm", "wallReverse")
    assert (side.at("m"), side.velocity("m"), side.state.score) == ([(10, 10)], (4, 0), 2)


def test_bounce_direction():
    # The ball lands on a bat 40 wide, three quarters of the way from its middle to its left end.
    sprites = "m > Missile orientation=DOWN speed=0.4; b > Immovable wMult=4"
    scene = Scene("m...A/b....", sprites, "m b > bounceDirection maxBounceAngleDeg=40").play("..")
    assert scene.facing("m") == approx((-sin(radians(30)), -cos(radians(30))))
