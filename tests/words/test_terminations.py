import pytest
from words.scene import Scene

THINGS = """
    thing > Immovable
        a >
        b >
"""


def ending(level, ends, actions=">>>>>>", rules="thing avatar > killSprite", **more):
    """The number of ticks played, and the outcome."""
    scene = Scene(level, THINGS, rules, ends, **more).play(actions)
    return scene.state.tick, *scene.outcomes()


def test_sprite_counter():
    assert ending("Aaba", "SpriteCounter stype=thing limit=1 win=True") == (2, "WIN")
    assert ending("Aaba", "SpriteCounter stype=a") == (3, "LOSS")


def test_sprite_counter_more():
    rules = "avatar TIME > spawn stype=b timer=1 repeating=True"
    assert ending("Aa", "SpriteCounterMore stype=thing limit=4 win=True", rules=rules) == (3, "WIN")


def test_multi_sprite_counter():
    # An `a` counts twice here, so the sum goes 5, 3, 2, 0 and never equals 1.
    ends = "MultiSpriteCounter stype1=thing stype2=a win=True limit="
    assert ending("Aaba", ends + "2") == (2, "WIN")
    assert ending("Aaba", ends + "1") == (6, "UNDECIDED")
    assert ending("Aaba", ends + "1 min=True") == (1, "WIN")


def test_multi_sprite_counter_sub_types():
    ends = "MultiSpriteCounterSubTypes stype1=thing limit=2 subTypesNum=1 win=True"
    assert ending("Aabb", ends) == (1, "WIN")
    assert ending("Abab", ends) == (6, "UNDECIDED")


def test_stop_counter():
    ends = "StopCounter stype1=a limit=1; SpriteCounter stype=b win=True"
    assert ending("Ab.a", ends) == (3, "WIN")


def test_timeout():
    assert ending("A", "Timeout limit=3 win=True") == (4, "WIN")


@pytest.mark.parametrize(
    ("parameters", "effect", "outcomes"),
    [
        ("win=True", "", ("WIN", "LOSS")),
        ("win=False,True", "", ("LOSS", "WIN")),
        ("count_score=True", "scoreChange=0", ("LOSS", "LOSS")),
        ("count_score=True", "scoreChange=2,2", ("WIN", "WIN")),
        ("count_score=True", "scoreChange=1,2", ("LOSS", "WIN")),
        ("count_score=True", "scoreChange=-1,0", ("WIN", "LOSS")),
        ("use_counter=True compare=True", "counter=1,1", ("LOSS", "WIN")),
        ("use_counter=True compare=True", "counter=0,1", ("WIN", "LOSS")),
        ("use_counter=True limits=9,2", "counter=1,2", ("WIN", "LOSS")),
        ("use_counter=True limits=1,9", "counter=1,2", ("LOSS", "LOSS")),
    ],
)
def test_timeout_decides_between_two_players(parameters, effect, outcomes):
    rules, header = f"a TIME > killSprite {effect}", "no_players=2 no_counters=2"
    assert ending("AaA", f"Timeout {parameters}", ".", rules, header=header) == (1, *outcomes)
