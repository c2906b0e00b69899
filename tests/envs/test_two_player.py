import warnings

import pytest
from env_games import SECRETS, pictured
from gymnasium.error import ResetNeeded
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec
from tiny_games import LANES, RACE

import gvgai
from gvgai import Outcome
from gvgai.envs import TwoPlayerEnv
from gvgai.errors import UserError

BOTH_RIGHT = {"player_0": 4, "player_1": 4}


@pytest.mark.parametrize("obs_type", ["grid", "rgb", "text"])
@pytest.mark.parametrize("name", gvgai.game_set("two-player"))
def test_pettingzoo_s_own_tests(name, obs_type):
    def make():
        return TwoPlayerEnv(name, level=range(5), obs_type=obs_type, max_ticks=60)

    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        parallel_api_test(make())
        parallel_seed_test(make)


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice on the shape of observations
def test_it_converts_to_turns():
    api_test(parallel_to_aec(TwoPlayerEnv("turfwar", max_ticks=30)))


def test_each_agent_has_its_own_reward_and_outcome():
    env = TwoPlayerEnv(**pictured(RACE, LANES, outcome_bonus=10))
    env.reset()
    for _ in range(3):
        _, rewards, terminations, truncations, infos = env.step({"player_1": 4, "player_0": 0})
    assert rewards == {"player_0": -10, "player_1": 15}
    assert [info["outcome"] for info in infos.values()] == [Outcome.LOSS, Outcome.WIN]
    assert all(terminations.values())
    assert not any(truncations.values())
    with pytest.raises(ResetNeeded):
        env.step(BOTH_RIGHT)


def test_each_agent_sees_only_its_own_view():
    env = TwoPlayerEnv(**pictured(SECRETS, "wA tBw", max_ticks=1))
    env.reset()
    observations, _, terminations, truncations, _ = env.step(BOTH_RIGHT)
    trap = env.game.type_names.index("trap")
    assert [observation[trap].sum() for observation in observations.values()] == [0, 1]
    assert [env.forward_model(agent).grid()[trap].sum() for agent in env.possible_agents] == [0, 1]
    assert all(truncations.values())
    assert not any(terminations.values())


def test_misuse_is_refused():
    with pytest.raises(UserError, match="one player"):
        TwoPlayerEnv("mower")
    env = TwoPlayerEnv("turfwar")
    env.reset()
    with pytest.raises(UserError, match="an action for each"):
        env.step({"player_0": 1})
