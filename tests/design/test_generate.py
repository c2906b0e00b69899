from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import gvgai
from gvgai import Outcome
from gvgai.design.generation import generate_levels
from gvgai.design.generation.grids import doorways, likeness, to_grid
from gvgai.design.proof import after_idling
from gvgai.replays import load_replay


def grid(level):
    return to_grid(level.text.splitlines())


def texts(game, **options):
    return [found.level.text for found in generate_levels(game, 2, **options)]


@pytest.mark.parametrize("name", ["honeybear", "tollgate", "starfall", "snowfight"])
def test_levels_are_winnable_not_trivial_and_new(name):
    game = gvgai.load_game(name)
    found = list(generate_levels(game, 3, seed=1))
    assert len(found) == 3
    for each in found:
        each.replay.verify()
        assert each.replay.result.outcome == Outcome.WIN and each.replay.result.ticks >= 15
        assert after_idling(game.start(each.level)).outcome == Outcome.LOSS
        assert (
            game.players > 1
            or (game.start(each.level, 5).rollouts(100, 2001)["outcome"] == Outcome.WIN).mean() < 0.2
        )
        assert not game.level_warnings(each.level)
        assert all(likeness(grid(each.level), grid(game.level(number))) <= 0.5 for number in range(5))
    assert all(likeness(grid(one.level), grid(other.level)) <= 0.5 for one, other in combinations(found, 2))


def test_doors_stand_in_doorways_within_a_closed_frame():
    for found in generate_levels(gvgai.load_game("tollgate"), 3, seed=2):
        level = grid(found.level)
        assert doorways(level == "w")[np.isin(level, ["T", "D"])].all()
        assert set(np.concatenate([level[0], level[-1], level[:, 0], level[:, -1]])) == {"w"}


def test_crops_stay_on_the_ground_under_the_cannon():
    (found,) = generate_levels(gvgai.load_game("hailstorm"), 1, seed=0)
    *_, track, crops, _ = found.level.text.splitlines()
    assert "A" in track and crops.count("v") == found.level.text.count("v") > 0


@pytest.mark.parametrize("name", ["aliens", "frogs", "zelda"])
def test_an_official_game_gets_a_level(official, name):
    (found,) = generate_levels(gvgai.load_game(f"gridphysics/{name}"), 1, seed=0)
    found.replay.verify()
    assert found.replay.result.outcome == Outcome.WIN


def test_likeness_sees_through_mirroring_and_sliding():
    game = gvgai.load_game("honeybear")
    level = grid(game.level(2))
    assert likeness(level, level[::-1, ::-1]) == pytest.approx(1)
    assert likeness(level, level[:, [0, 1, *range(1, level.shape[1])]]) > 0.7
    assert likeness(level, grid(game.level(4))) < 0.4


def test_only_a_given_seed_repeats():
    game = gvgai.load_game("honeybear")
    assert texts(game, seed=3) == texts(game, seed=3) != texts(game, seed=4)
    assert texts(game) != texts(game)


def test_a_game_with_no_levels_gets_its_first(gems, command):
    Path("gems_lvl0.txt").unlink()
    assert command("generate gems.txt --add --seed 0")[0] == 0
    assert command("check gems.txt") == (0, "gems.txt can be played: 5 levels, no faults found.\n")


def test_a_second_run_adds_different_levels_and_overwrites_nothing(gems, command):
    folder = Path("generated/gems")
    folder.mkdir(parents=True)
    (folder / "1.replay").write_text("mine")
    for _ in range(2):
        assert command("generate gems.txt -n 1 --seed 7")[0] == 0
    assert (folder / "1.replay").read_text() == "mine"
    first, second = (load_replay(folder / f"{number}.replay") for number in (0, 2))
    second.verify()
    assert second.level.text == (folder / "2.txt").read_text() != first.level.text


def test_a_game_that_cannot_be_won_gets_no_levels(gems, command):
    gems("win=True", "win=False")
    status, output = command("generate gems.txt --seconds 0.05")
    assert status == 1 and output.startswith("Found 0 of 5 levels.")
    assert not Path("generated").exists()


@pytest.mark.parametrize(
    "level", ["A", "wAgw", "A/g", "Ag/gg", "www/wAw/www", "A    /     /    g/     /s    "]
)
def test_an_odd_example_is_no_crash(gems, command, level):
    gems(level=level)
    assert command("generate gems.txt -n 1 --seconds 0.1 --seed 0")[0] in (0, 1)


def test_refusals(gems, command):
    assert "is a bundled game" in command("generate honeybear --add")[1]
    Path("gems_lvl2.replay").write_text("mine")
    assert command("generate gems.txt --add") == (2, "gems_lvl2.replay is in the way. Move it first.\n")
    assert "not a folder" in command("generate gems.txt --out gems.txt")[1]
    gems(level="/".join(["Ag" + "w" * 58] + ["w" * 60] * 59))
    assert command("generate gems.txt") == (
        2,
        "gems has a level of over 2,500 cells, the limit for generating.\n",
    )


def test_a_duel_on_points_is_won_outright_though_idling_draws():
    (found,) = generate_levels(gvgai.load_game("turfwar"), 1, seed=0)
    assert [player.outcome for player in found.replay.result.players] == [Outcome.WIN, Outcome.LOSS]
