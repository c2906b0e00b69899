"""Games on which the reference crashes, hangs or gives up."""

import pytest
from words.scene import DIRS, Draws, Scene, walk

import gvgai


def test_a_large_level_loads_whole_and_leaves_room_to_spawn():
    level = "1" + "f" * 199 + ("/" + "f" * 200) * 199
    sprites = "f > Immovable; s > Immovable; avatar > FlakAvatar stype=s"
    scene = Scene(level, sprites, cells="1 > f avatar").play("!")
    assert (len(scene.at("f")), scene.at("s")) == (40_000, [(0, 0)])


def test_warnings_never_end_a_game():
    scene = Scene("A" + "?" * 50, rules="; ".join(f"avatar wall > stepBack odd{n}=1" for n in range(50)))
    assert not scene.play("...").state.is_over


def test_surplus_avatars_are_dropped():
    assert Scene(".AAA").play("<").at("avatar") == [(0, 0)]


@pytest.mark.parametrize("sprites", ["h > MovingAvatar; wall > Immovable", "h > MovingAvatar;   child >"])
def test_an_avatar_of_any_type_gets_a_player(sprites):
    assert Scene("h.", sprites).track("h", ">") == [(10, 0)]


def test_a_removed_avatar_counts_as_killed():
    rules = "x avatar > transformTo stype=y killSecond=True scoreChange=1; "
    rules += "y TIME > killSprite timer=2 nextExecution=1 scoreChange=2"
    scene = Scene("Ax", "x > Immovable; y > Immovable", rules, "Timeout limit=3 win=True").play(">>>>")
    assert (scene.at("avatar"), scene.state.score, scene.outcomes()) == ([], 3, ["WIN"])


def test_a_timer_does_not_visit_what_it_creates():
    scene = Scene("Ax", "x > Immovable", "x TIME > cloneSprite timer=1 repeating=True")
    assert scene.census("x", "...") == [2, 4, 8]


def test_a_type_can_be_transformed_into_itself():
    scene = Scene("Axx", "x > Immovable", "avatar TIME > transformToAll stype=x stypeTo=x").play(".")
    assert scene.all("x", "id", "x") == [(3, 10), (4, 20)]


def test_a_chaser_with_no_target_to_pick_steps_at_random():
    scene = Scene("cA", "x > Immovable; c > PathAltChaser stype1=x randomTarget=True", header="obs=wall")
    assert scene.track("c", ".") == walk((0, 0), [Draws(0).pick(DIRS)])


def test_a_game_that_breeds_without_end_is_lost():
    scene = Scene("A1", "x > Immovable", "x x > cloneSprite", cells="1 > x x").play("." * 10)
    assert (scene.state.overloaded, scene.outcomes()) == (True, ["LOSS"])


def test_invest_keeps_its_endings(official):
    state = gvgai.load_game(official / "gridphysics" / "invest.txt").start()
    while not state.is_over:
        state.advance(gvgai.Action.NIL)
    assert (state.tick, state.outcome) == (1501, gvgai.Outcome.WIN)


def test_a_horde_of_chasers_cannot_hang_a_tick():
    level = "A" + "1" * 99 + ("/" + "1" * 100) * 99
    scene = Scene(level, "x > Immovable; c > Chaser stype=x", cells="1 > x c").play(".")
    assert scene.state.overloaded
