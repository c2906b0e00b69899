import copy

import gymnasium
import numpy as np
import pytest
from env_games import BUNDLED, CAVE, CHANGING, SECRETS, SPACE, pictured
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from tiny_games import MAZE

from gvgai.envs import BatchedEnv
from gvgai.errors import UserError

COUNT = 5


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key in (key for key in theirs if not key.startswith("_")):
            marked = theirs[f"_{key}"]
            assert np.array_equal(ours[f"_{key}"], marked)
            if key == "final_info":
                assert_same(ours[key], theirs[key])
            else:
                assert all(map(np.array_equal, ours[key][marked], theirs[key][marked]))
    else:
        assert np.array_equal(ours, theirs)


def assert_plays_like_single_environments(settings, mode=AutoresetMode.NEXT_STEP, steps=70, **native):
    ours = gymnasium.make_vec("gvgai/Game-v0", COUNT, autoreset_mode=mode, **settings, **native)
    theirs = gymnasium.make_vec("gvgai/Game-v0", COUNT, "sync", {"autoreset_mode": mode}, **settings)
    assert isinstance(ours, BatchedEnv)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    # Results are compared only at the end, which also shows that none was overwritten.
    pairs = [(ours.reset(seed=11), copy.deepcopy(theirs.reset(seed=11)))]
    ends = 0
    for actions in np.random.default_rng(0).integers(6, size=(steps, COUNT)):
        pairs.append((ours.step(actions), theirs.step(actions)))
        ended = pairs[-1][1][2] | pairs[-1][1][3]
        ends += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            pairs.append(tuple(envs.reset(options={"reset_mask": ended}) for envs in (ours, theirs)))
    pairs.append((ours.reset(), theirs.reset()))
    for our_result, their_result in pairs:
        for our_part, their_part in zip(our_result, their_result, strict=True):
            assert_same(our_part, their_part)
    assert ends >= COUNT
    assert ours.episode_seeds.tolist() == list(theirs.get_attr("episode_seed"))
    ours.close()


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_game(name):
    assert_plays_like_single_environments(
        {"game": name, "level": range(5), "max_ticks": 30, "outcome_bonus": 2}
    )


def test_official_games(official):
    for name in ("aliens", "zelda", "boulderdash", "butterflies"):
        assert_plays_like_single_environments({"game": f"gridphysics/{name}", "max_ticks": 200}, steps=300)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "settings",
    [
        pictured(MAZE, "wwww\nwAcg\nwxww", "wwwww\nwcAcw\nwwgww\nwwwww", outcome_bonus=3, max_ticks=9),
        pictured(CHANGING, CAVE, view=(3, 5)),
        pictured(CHANGING, CAVE, "wwww\nwAbw\nw nw\nw  w\nwwww", obs_type="rgb", tile_size=4),
        pictured(CHANGING, CAVE, obs_type="rgb", view=5),
        pictured(CHANGING, CAVE, obs_type="text"),
        pictured(SECRETS, "wwwwww\nwA tBw\nwwwwww", seat=1),
        pictured(SPACE, "wwww\nwAcw\nwwww"),
    ],
    ids=["levels", "view", "rgb", "rgb view", "text", "second seat", "drawn parameters"],
)
def test_every_observation_under_every_autoreset_mode(settings, mode):
    assert_plays_like_single_environments(settings, mode)


@pytest.mark.parametrize("threads", [2, 3, 64])
def test_threads_change_nothing(threads):
    assert_plays_like_single_environments(pictured(CHANGING, CAVE), steps=140, num_threads=threads)


def test_gymnasium_s_wrappers_and_time_limit_work():
    settings = pictured(MAZE, "wwwwww\nwAcccg\nwwwwww", max_episode_steps=2)
    envs = RecordEpisodeStatistics(gymnasium.make_vec("gvgai/Game-v0", 2, **settings))
    envs.reset(seed=[4, None])
    envs.step([4, 4])
    *_, truncations, info = envs.step([4, 0])
    assert truncations.all()
    assert info["episode"]["r"].tolist() == [2, 1]


def test_each_game_can_be_planned_on_and_drawn():
    envs = BatchedEnv(**pictured(), num_envs=2, render_mode="ansi")
    envs.reset()
    envs.step([0, 4])
    model = envs.forward_model(1)
    model.advance(4)
    model.advance(4)
    assert model.is_over
    assert [text.splitlines()[2] for text in envs.render()] == ["wA  gw", "w A gw"]
    with pytest.raises(IndexError):
        envs.forward_model(2)


def test_misuse_is_refused():
    envs = BatchedEnv(**pictured(max_ticks=1), num_envs=2, autoreset_mode="Disabled")
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    with pytest.raises(UserError, match="3 seeds for 2"):
        envs.reset(seed=[1, 2, 3])
    envs.reset()
    for actions in ([0], [[0, 0]], 0, [0, 6], [-1, 0], [0.5, 1], ["UP", "UP"]):
        with pytest.raises(UserError, match="action"):
            envs.step(actions)
    assert envs.step(np.zeros(2, np.uint8))[4]["tick"].tolist() == [1, 1]
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
