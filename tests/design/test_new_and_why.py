from pathlib import Path

import pytest

import gvgai


@pytest.mark.parametrize(
    "name, title", [("my-bot", "MyBot"), ("bots/2nd.py", "Player"), ("action", "Player")]
)
def test_a_new_controller_wins_a_corridor(gems, command, name, title):
    gems(level="wwwwww/wA  gw/wwwwww")
    assert command(f"new controller {name}")[0] == 0
    path = Path(name).with_suffix(".py")
    assert gvgai.load_controller(str(path)).__name__ == title
    assert "WIN" in command(f"run gems.txt -c {path} --advances 500 --no-warm-up")[1]


@pytest.mark.parametrize("taken", ["maze.txt", "maze_lvl0.txt"])
def test_new_writes_nothing_if_a_file_is_in_the_way(command, taken):
    Path(taken).write_text("mine")
    assert command("new game maze") == (2, f"{taken} exists, so nothing was written.\n")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {taken: "mine"}


@pytest.mark.parametrize("name", ["''", "..", "a/", "a:b", "x" * 300])
def test_new_refuses_what_is_no_name(command, name):
    assert command(f"new game {name}")[0] == 2
    assert not list(Path().iterdir())


@pytest.mark.parametrize("actions", ["LRR", "'left, right right'"])
def test_why_names_rule_line_sprites_and_ending(gems, command, actions):
    gems(level="wA gw")
    assert command(f"why gems.txt -a {actions}")[1].splitlines() == [
        "Tick 1: LEFT",
        "  gems.txt:15: avatar wall > stepBack",
        "      avatar #1 at (0, 0) with wall #0 at (0, 0)",
        "Tick 3: RIGHT; score +1",
        "  gems.txt:17: gem avatar > killSprite scoreChange=1",
        "      gem #2 at (3, 0) with avatar #1 at (3, 0)",
        "  The game ends in WIN by line 28: SpriteCounter stype=gem limit=0 win=True.",
    ]


def test_why_filters_and_follows_replays(gems, command):
    gems(level="wA gw")
    assert "stepBack" not in command("why gems.txt -a LRR --line 17")[1]
    assert "stepBack" not in command("why gems.txt -a LRR --sprite gem")[1]
    assert command("why gems.txt -a LRR --tick 2")[1].startswith("Tick 2: RIGHT\n  No rule fired.\n")
    command("run gems.txt -c donothing --no-warm-up --save idle.replay")
    assert command("why idle.replay")[1].endswith("LOSS by line 29: Timeout limit=500 win=False.\n")


@pytest.mark.parametrize(
    "options, message",
    [
        ("-a jump", "'JUMP' is no action"),
        ("-a R -a L", "this game has 1"),
        ("--sprite slim", "Did you mean 'slime'?"),
        ("--line 1", "no rule on line 1"),
        ("--tick 9999", "There is no tick 9999"),
    ],
)
def test_why_explains_a_mistake(gems, command, options, message):
    status, output = command(f"why gems.txt {options}")
    assert status == 2 and message in output


def test_a_new_controller_never_hides_a_module_that_it_needs(command):
    assert command("new controller random")[0] == 2
    assert not list(Path().iterdir())
