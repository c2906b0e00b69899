import csv
import subprocess
import sys

import numpy as np
import pytest
from env_games import make
from gymnasium.utils.env_checker import data_equivalence
from tiny_games import CORRIDOR, MAZE

import gvgai
from gvgai.envs import GridObserver, PolicyController
from gvgai.errors import UserError

RIGHT = 4


def play(controller, picture=CORRIDOR):
    level, clocks = gvgai.Level(picture), gvgai.Clocks(advances=1)
    return gvgai.run_episode(gvgai.parse_game(MAZE), controller, level=level, clocks=clocks)


@pytest.mark.parametrize(
    "settings", [{}, {"view": 3}, {"size": 8}, {"obs_type": "rgb"}, {"obs_type": "text", "anonymous": True}]
)
def test_a_policy_sees_in_an_episode_what_it_saw_in_training(settings):
    env, shown = make(**settings), []

    class Walker(PolicyController):
        observer = env.observer

        def __init__(self, state, timer):
            shown.clear()

        def choose(self, observation, action_mask):
            assert np.shape(observation) == (env.observation_space.shape or ())  # in practice too
            shown.append((observation, action_mask))
            return np.array(RIGHT)

    assert play(Walker).players[0].outcome is gvgai.Outcome.WIN
    steps = [env.reset(), env.step(RIGHT), env.step(RIGHT)]
    assert data_equivalence(shown, [(step[0], step[-1]["action_mask"]) for step in steps])


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({}, "needs an `observer`"),
        ({"observer": GridObserver((9, 3, 6))}, "9 sprite types"),
        ({"observer": GridObserver((5, 3, 5))}, "does not fit"),
    ],
)
def test_a_game_that_a_policy_cannot_see_is_refused(attributes, message):
    with pytest.raises(UserError, match=message):
        play(type("Blind", (PolicyController,), {"choose": lambda *_: RIGHT, **attributes}))


POLICY = """
from pathlib import Path
import numpy as np
from gvgai.envs import GridObserver, PolicyController

WEIGHTS = np.load(Path(__file__).with_name("weights.npy"))

class Learned(PolicyController):
    observer = GridObserver((5, 3, 3), centred=True)

    def choose(self, observation, action_mask):
        return (observation.ravel() @ WEIGHTS).argmax()
"""
TRACK = """
name: Learning track
forward_model: false
controllers: [learned, onestep, donothing]
trusted: true
max_ticks: 20
clocks: {grace_ms: 2000, act_ms: 2000}
phases:
  training: {games: maze.txt, levels: [0]}
  test: {games: maze.txt, levels: [1]}
"""


def test_a_learning_track_ranks_a_policy_on_unseen_levels_and_stops_a_planner(tmp_path):
    weights = np.zeros((5, 3, 3, 6))
    coin = gvgai.parse_game(MAZE).type_names.index("coin")
    weights[coin, 1, 2, gvgai.Action.RIGHT] = weights[coin, 2, 1, gvgai.Action.DOWN] = 1
    (tmp_path / "learned").mkdir()
    np.save(tmp_path / "learned/weights.npy", weights.reshape(-1, 6))
    files = {
        "learned/controller.py": POLICY,
        "track.yaml": TRACK,
        "maze.txt": MAZE,
        "maze_lvl0.txt": "Ac g",
        "maze_lvl1.txt": "Acw\nwcw\nwcc\ngww",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "gvgai", "compete", "track.yaml", "--out", "out", "--jobs", "1"]
    subprocess.run(command, cwd=tmp_path, check=True)

    def table(name):
        return list(csv.DictReader((tmp_path / "out" / name).read_text("utf-8-sig").splitlines()))

    unseen = {row["controller"]: row for row in table("episodes.csv") if row["level"] == "1"}
    assert float(unseen["learned"]["score"]) == 4
    assert unseen["onestep"]["outcome"] == "DISQUALIFIED"
    assert [row["controller"] for row in table("standings.csv")][:3] == ["learned", "donothing", "onestep"]
