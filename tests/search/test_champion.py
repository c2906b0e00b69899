import subprocess
import sys

import pytest
from tiny_games import LANES, MAZE, RACE, run

import gvgai
from gvgai import Outcome

CLOCKS = gvgai.Clocks(advances=5000)


@pytest.mark.parametrize("name", ["curling", "flipflop", "honeybear"])
def test_it_wins_in_time(name):
    (player,) = gvgai.run_episode(name, "champion", level=1, clocks=CLOCKS).players
    assert (player.outcome, player.late_ticks) == (Outcome.WIN, 0)


def test_it_spends_little_once_it_holds_a_solution():
    result = gvgai.run_episode("flipflop", "champion", clocks=gvgai.Clocks(advances=100_000))
    assert result.players[0].outcome is Outcome.WIN
    assert result.players[0].slowest_ms < 1


def test_it_gives_up_points_that_lead_to_a_loss():
    game = MAZE.replace(
        "SpriteCounter stype=avatar", "SpriteCounter stype=coin win=False\n        SpriteCounter stype=avatar"
    )
    (player,) = run(game, "wwwwwwww\nwAc   gw\nw      w\nwwwwwwww", "champion").players
    assert player.outcome is Outcome.WIN


def test_it_plays_either_seat():
    assert run(RACE, LANES, "champion", "donothing").players[0].outcome is Outcome.WIN
    assert run(RACE, LANES, "donothing", "champion").players[1].outcome is Outcome.WIN


@pytest.mark.parametrize("advances", [50, 500])
def test_it_keeps_to_a_small_budget(advances):
    result = gvgai.run_episode("honeybear", "champion", clocks=gvgai.Clocks(advances=advances), max_ticks=150)
    assert result.players[0].late_ticks == 0 and not result.players[0].disqualification


def test_practice_leaves_nothing_to_compile_on_the_clock():
    script = """
import sys, gvgai, gvgai.practice
from numba.core.dispatcher import Dispatcher

def loaded():
    modules = [module for name, module in sys.modules.items() if name.startswith("gvgai.search")]
    functions = [one for module in modules for one in vars(module).values() if isinstance(one, Dispatcher)]
    return {(function.__name__, signature) for function in functions for signature in function.signatures}

clocks = gvgai.Clocks(advances=2000)
gvgai.practice.warm_up(gvgai.load_controller("champion"), clocks)
practised = loaded()
for game in ("honeybear", "hailstorm", "curling", "snowfight"):
    gvgai.run_episode(game, "champion", level=4, clocks=clocks, max_ticks=500, warm_up=False)
assert practised and loaded() == practised, loaded() - practised
"""
    subprocess.run([sys.executable, "-c", script], check=True)
