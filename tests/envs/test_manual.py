import re
from pathlib import Path

import numpy as np

import gvgai
from gvgai.competition.config import CompetitionFile

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/learning.md").read_text()


def test_the_manual_s_code_runs(tmp_path):
    np.save(tmp_path / "weights.npy", np.ones((8 * 5 * 5, 6)))
    names = {"__file__": str(tmp_path / "controller.py")}
    for block in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(block, names)
    result = gvgai.run_episode("mower", names["Learned"], max_ticks=3, clocks=gvgai.Clocks(advances=1))
    assert result.players[0].actions == bytes([gvgai.Action.NIL] * 3)


def test_the_manual_s_text_observation_is_a_real_one():
    from gvgai.envs import GameEnv

    env = GameEnv("mower", obs_type="text")
    env.reset(seed=0)
    env.step(gvgai.Action.RIGHT)
    assert env.step(gvgai.Action.DOWN)[0] in MANUAL


def test_the_example_track_withholds_the_forward_model():
    assert not CompetitionFile(ROOT / "examples/learning-track.yaml").settings.rules.forward_model
