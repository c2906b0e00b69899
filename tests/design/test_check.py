from pathlib import Path

import pytest

import gvgai
from gvgai import Outcome, bundled
from gvgai.design.diagnosis import diagnose
from gvgai.design.playtest import playtest
from gvgai.design.proof import after, find_win, tidied
from gvgai.replays import load_replay

RULES, ENDINGS, SPRITES = "InteractionSet\n", "TerminationSet\n", "SpriteSet\n"
COLLECT = "gem avatar > killSprite scoreChange=1"


def faults():
    return [(Path(fault.source).name, fault.line, fault.message) for fault in diagnose("gems.txt").faults]


@pytest.mark.parametrize("name", sorted(path.stem for path in bundled.GAMES.glob("*.txt")))
def test_a_bundled_game_raises_no_alarm(name):
    found = diagnose(name)
    assert (found.errors, found.warnings, found.faults, len(found.levels)) == ([], [], [], 5)


def test_the_starter_is_faultless(gems, command):
    assert command("check gems.txt --strict") == (0, "gems.txt can be played: 1 level, no faults found.\n")


def test_a_fault_leaves_the_game_playable_unless_strict(gems, command):
    gems("win=True", "win=False")
    assert faults() == [("gems.txt", 0, "There is no way to win: no termination has win=True.")]
    assert [command(line)[0] for line in ("check gems.txt", "check gems.txt --strict")] == [0, 1]


def test_every_broken_level_is_reported(gems, command):
    Path("gems_lvl1.txt").write_text("www\nwgw\nwww\n")
    Path("gems_lvl2.txt").write_text("")
    Path("gems_lvl4.txt").write_text("wAgw\n")
    status, output = command("check gems.txt")
    assert status == 2
    for expected in ("lvl1.txt:1: The level has no avatar", "The level is empty", "level 3 is missing"):
        assert expected in output
    assert command("check gems.txt --level 0")[0] == 0


def test_a_game_without_levels_cannot_be_played_and_is_judged_by_its_mapping(gems, command):
    Path("gems_lvl0.txt").unlink()
    status, output = command("check gems.txt")
    assert (status, faults()) == (2, [])
    assert "gems_lvl0.txt" in output


def test_a_sprite_that_no_level_places(gems):
    gems(level="wAgw")
    assert [(line, message.partition(":")[0]) for _, line, message in faults()] == [
        (10, "The sprite 'slime' never appears"),
        (16, "This rule can never fire"),
        (18, "This rule can never fire"),
    ]


@pytest.mark.parametrize("maker, is_seen", [("gem avatar", True), ("ghost avatar", False)])
def test_a_sprite_appears_only_if_its_maker_can(gems, maker, is_seen):
    gems(SPRITES, SPRITES + "        ghost > Immovable\n")
    gems(RULES, RULES + f"        {maker} > spawn stype=ghost\n")
    assert any("'ghost' never appears" in message for *_, message in faults()) != is_seen


def test_a_resource_that_is_only_counted_needs_no_sprite(gems):
    gems(SPRITES, SPRITES + "        luck > Resource\n")
    gems(RULES, RULES + "        avatar gem > changeResource resource=luck value=1\n")
    assert faults() == []


@pytest.mark.parametrize(
    "old, new, can_meet",
    [
        ("", "", False),
        ("g > gem", "g > wall gem", True),
        ("gem > Immovable", "gem > Missile", True),
        ("gem > Immovable", "gem > Immovable wMult=2", True),
        (COLLECT, COLLECT + "\n        gem slime > bounceForward", True),
    ],
)
def test_sprites_that_never_move_never_meet(gems, old, new, can_meet):
    gems(RULES, RULES + "        wall gem > killSprite\n")
    gems(old, new)
    assert [message for *_, message in faults()] == [
        "This rule can never fire: its sprites never move, and never share a cell."
    ] * (not can_meet)


@pytest.mark.parametrize(
    "old, new, reason",
    [
        (COLLECT, "", "needs at most 0 of 'gem', and nothing removes the level's 5"),
        (COLLECT, "avatar gem > transformTo stype=avatar", "nothing removes"),
        ("SpriteCounter stype=gem limit=0", "SpriteCounterMore stype=gem limit=6", "the level has 5"),
        ("SpriteCounter stype=gem limit=0", "Timeout limit=600", "the game ends at tick 500"),
    ],
)
def test_a_win_that_is_out_of_reach(gems, old, new, reason):
    gems(old, new)
    ((source, _, message),) = faults()
    assert source == "gems_lvl0.txt"
    assert message.startswith("There is no way to win.") and reason in message


def test_a_goal_that_expires_is_within_reach(gems):
    gems(COLLECT, "")
    gems("gem > Immovable", "gem > Flicker limit=20")
    assert faults() == []


def test_over_on_the_first_tick_names_the_termination(gems):
    Path("gems_lvl1.txt").write_text("wA sw\n")
    ((source, _, message),) = faults()
    assert source == "gems_lvl1.txt"
    assert message.endswith("It is won by line 28: SpriteCounter stype=gem limit=0 win=True.")


def test_a_playtest_keeps_its_proof_and_overwrites_nothing(gems, command):
    Path("playtests").mkdir()
    Path("playtests/gems-0.replay").write_text("mine")
    for _ in range(2):
        status, output = command("check gems.txt --playtest -c onestep")
        assert status == 0 and "Level 0: winnable" in output
        assert all(f"\n  {player} " in output for player in ("idle", "random", "onestep"))
    assert sorted(path.name for path in Path("playtests").iterdir()) == ["gems-0-2.replay", "gems-0.replay"]
    assert Path("playtests/gems-0.replay").read_text() == "mine"
    proof = load_replay("playtests/gems-0-2.replay")
    proof.verify()
    assert proof.result.outcome == Outcome.WIN


@pytest.mark.parametrize(
    "timeout, level, budget, verdict",
    [
        (2, "wA    gw", 50_000, "unwinnable with seed 0: every sequence"),
        (500, "wwwww/wAwgw/wwwww", 50_000, "no win found, in any position"),
        (500, "wwwwwwwwwwwwww/wA          gw/wwwwwwwwwwwwww", 10, "no win found in 10 advances"),
    ],
)
def test_only_an_exhaustive_search_says_unwinnable(gems, timeout, level, budget, verdict):
    gems("limit=500", f"limit={timeout}", level)
    game = gvgai.load_game("gems.txt")
    result = playtest(game, game.level(0), "donothing", budget)
    assert result.proof is None and result.verdict.startswith(verdict)


def test_a_level_that_wins_itself_is_remarked_on(gems):
    gems("limit=500 win=False", "limit=5 win=True", "wwwww/wAwgw/wwwww")
    game = gvgai.load_game("gems.txt")
    assert playtest(game, game.level(0), "donothing", 1000).remark == "It is won by doing nothing."


@pytest.mark.parametrize(
    "name", ["curling", "starfall", "tandem"], ids=["puzzle", "survival", "co-operation"]
)
def test_each_kind_of_win_is_found_and_survives_tidying(name):
    start = gvgai.load_game(name).start()
    plan = find_win(start, 400_000).plan
    tidy = tidied(start, ((gvgai.Action.NIL,) * start.players,) * (40 * (name == "curling")) + plan)
    assert after(start, tidy).outcome == Outcome.WIN
    assert len(tidy) <= len(plan)
