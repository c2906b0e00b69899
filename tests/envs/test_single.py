import copy
import pickle
import random
import warnings

import gymnasium
import numpy as np
import pytest
from env_games import BUNDLED, CAVE, CHANGING, SECRETS, make
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from tiny_games import LANES, MAZE, RACE

import gvgai
from gvgai import Action, Outcome
from gvgai.errors import UserError
from gvgai.render import Renderer

NIL, UP, LEFT, DOWN, RIGHT, USE = range(6)


@pytest.fixture(autouse=True)
def no_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


def check_strictly(env, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(env.unwrapped, **options)


@pytest.mark.parametrize("name", BUNDLED)
def test_each_bundled_game_has_an_id_and_passes_the_checker(name):
    env = gymnasium.make(f"gvgai/{name}-v0", level=range(5))
    check_strictly(env, skip_render_check=True)
    assert env.unwrapped.game.name == name


@pytest.mark.parametrize("obs_type", ["grid", "rgb", "text"])
def test_each_observation_and_render_mode_passes_the_checker(obs_type):
    env = gymnasium.make("gvgai/Game-v0", game="mower", level=[0, 3], obs_type=obs_type)
    check_strictly(env)
    assert env.reset(seed=1)[0] in env.observation_space


def test_official_games_pass_the_checker(official):
    for name in gvgai.game_set("cig2014-training"):
        for obs_type in ("grid", "rgb", "text"):
            env = gymnasium.make("gvgai/Game-v0", game=name, level=range(5), obs_type=obs_type)
            check_strictly(env, skip_render_check=True)


def test_it_plays_the_engine_s_episodes():
    env, dice = gymnasium.make("gvgai/honeybear-v0", level=range(5), max_ticks=40).unwrapped, random.Random(0)
    seeds, levels = [], set()
    for episode in range(12):
        observation, info = env.reset(seed=None if episode else 7)
        state, is_done = env.game.start(info["level_index"], env.episode_seed), False
        seeds.append(env.episode_seed)
        levels.add(info["level_index"])
        while not is_done:
            action, score = dice.randrange(6), state.score
            state.advance(action)
            observation, reward, terminated, truncated, info = env.step(action)
            assert np.array_equal(observation[:, : state.rows, : state.columns], state.grid())
            assert observation.sum() == state.grid().sum()
            assert (reward, terminated, info["outcome"]) == (
                state.score - score,
                state.is_over,
                state.outcome,
            )
            is_done = terminated or truncated
    assert seeds[0] == 7
    assert len(set(seeds)) == 12
    assert len(levels) > 2


def test_a_generator_that_is_assigned_decides_the_next_episode():
    envs = make(), make()
    for seed, env in enumerate(envs):
        env.reset(seed=seed)
        env.np_random = np.random.default_rng(5)
        env.reset()
    assert envs[0].episode_seed == envs[1].episode_seed


@pytest.mark.parametrize(
    ("picture", "max_ticks", "expected"),
    [
        ("wwwww\nwAcgw\nwwwww", 9, (10, True, False, Outcome.WIN)),
        ("wwwww\nwAcgw\nwwwww", 2, (10, True, False, Outcome.WIN)),
        ("wwwww\nwAcxg\nwwwww", 2, (-10, True, False, Outcome.LOSS)),
        ("wwwww\nwAccg\nwwwww", 2, (1, False, True, Outcome.UNDECIDED)),
    ],
)
def test_termination_is_apart_from_truncation(picture, max_ticks, expected):
    env = make(MAZE, picture, max_ticks=max_ticks, outcome_bonus=10)
    env.reset()
    assert env.step(RIGHT)[1:4] == (1, False, False)
    *result, info = env.step(RIGHT)[1:]
    assert (*result, info["outcome"]) == expected
    with pytest.raises(ResetNeeded):
        env.step(NIL)


def test_the_mask_follows_the_avatar_while_the_spaces_stay():
    env = make(CHANGING, CAVE)
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [1, 0, 1, 0, 1, 0]
    observation, *_, info = env.step(RIGHT)
    assert info["action_mask"].tolist() == env.action_masks().tolist() == [1] * 6
    assert observation in env.observation_space
    assert env.action_space.sample(info["action_mask"]) in env.action_space


@pytest.mark.parametrize("settings", [{}, {"view": 3}, {"obs_type": "rgb"}])
def test_later_steps_leave_an_observation_alone(settings):
    env = make(**settings)
    first = env.reset()
    kept = copy.deepcopy(first)
    assert not np.array_equal(env.step(RIGHT)[0], kept[0])
    env.reset()[1]["action_mask"][:] = 0
    assert data_equivalence(first, kept)
    assert data_equivalence(env.reset(), kept)


@pytest.mark.parametrize("obs_type", ["grid", "rgb", "text"])
def test_nothing_hidden_is_shown(obs_type):
    def seen(picture, seat):
        env = make(SECRETS, picture, obs_type=obs_type, seat=seat, render_mode="rgb_array")
        return env.reset(seed=0)[0], env.render()

    assert data_equivalence(seen("wA tBw", 0), seen("wAt Bw", 0))
    assert not data_equivalence(seen("wA tBw", 1)[0], seen("wAt Bw", 1)[0])


def test_a_view_is_centred_on_the_avatar_and_empty_past_the_edge():
    env = make(MAZE, "wA g", view=(3, 5))
    observation = env.reset()[0]
    cells = {name: np.argwhere(observation[type]).tolist() for type, name in enumerate(env.game.type_names)}
    assert cells == {"wall": [[1, 1]], "avatar": [[1, 2]], "goal": [[1, 4]], "pit": [], "coin": []}


def test_pixels_are_the_renderer_s():
    whole = make(obs_type="rgb", tile_size=5)
    frame = whole.reset()[0]
    assert np.array_equal(frame, Renderer(whole.game, 5, 0, images=False).draw(whole.forward_model()))
    assert np.array_equal(make(obs_type="rgb", tile_size=5, view=(1, 3)).reset()[0], frame[5:10, :15])
    padded = make(obs_type="rgb", tile_size=5, size=(4, 7)).reset()[0]
    assert np.array_equal(padded, np.pad(frame, ((0, 5), (0, 5), (0, 0))))


def test_text():
    env = make(MAZE, "Ac g\nw  x", obs_type="text")
    env.reset()
    assert env.step(RIGHT)[0].splitlines() == [
        "Tick 1. Score 1. You are avatar at (1, 0). You hold 1 coin.",
        "Map, with (column, row) counted from (0, 0) at the top left:",
        ".A.g",
        "w..x",
        "Legend, nearest first:",
        ". empty",
        "w wall: (0, 1)",
        "A avatar: (1, 0)",
        "g goal: (3, 0)",
        "x pit: (3, 1)",
        "Actions: NIL, LEFT, RIGHT, DOWN, UP",
    ]


def test_anonymous_text_is_the_same_whatever_things_are_called():
    def played(text, picture):
        env = make(text, picture, obs_type="text", anonymous=True)
        return env.reset()[0], env.step(RIGHT)[0]

    renamed = MAZE.replace("c > coin", "d > coin").replace("coin", "diamond").replace("pit", "lava")
    assert played(MAZE, "Acc gx") == played(renamed, "Add gx")


def test_text_in_any_alphabet_is_in_its_space():
    env = make(MAZE.replace("g > goal", "é > goal").replace("goal", "出口"), "A é", obs_type="text")
    observation = env.reset()[0]
    assert "é 出口: (2, 0)" in observation
    assert observation in env.observation_space


def test_planning_neither_changes_the_episode_nor_foresees_it():
    planner, plain = make(CHANGING, CAVE), make(CHANGING, CAVE)
    for env in (planner, plain):
        env.reset(seed=3)
    model, foreseen = planner.forward_model(), []
    for _ in range(30):
        model.advance(NIL)
        planner.forward_model().rollouts(2, 5)
        observation = planner.step(NIL)[0]
        assert np.array_equal(observation, plain.step(NIL)[0])
        foreseen.append(np.array_equal(observation, model.grid()))
    assert not all(foreseen)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_an_environment_has_the_same_future(clone):
    env = make(CHANGING, CAVE, obs_type="rgb")
    env.reset(seed=3)
    twin = clone(env)
    for _ in range(20):
        assert data_equivalence(env.step(RIGHT), twin.step(RIGHT))
    assert data_equivalence(env.reset(), twin.reset())
    assert env.episode_seed == twin.episode_seed


def test_the_second_seat_is_paid_its_own_score():
    env = make(RACE, LANES, seat=1, opponent="donothing")
    env.reset()
    steps = [env.step(RIGHT) for _ in range(3)]
    assert [step[1] for step in steps] == [0, 0, 5]
    assert steps[-1][4]["outcome"] is Outcome.WIN


def test_a_random_opponent_wins_in_the_end():
    env = make(RACE, LANES)
    env.reset(seed=0)
    while not (step := env.step(NIL))[2]:
        pass
    assert step[4]["outcome"] is Outcome.LOSS


def test_reset_can_pick_a_level():
    env = gymnasium.make("gvgai/mower-v0", level=[4, 2])
    assert [env.reset(seed=0, options={"level": level})[1]["level_index"] for level in (2, 4)] == [1, 0]
    with pytest.raises(UserError, match="not among"):
        env.reset(options={"level": 0})


def test_rendering():
    env = gymnasium.make("gvgai/mower-v0", level=range(5), render_mode="rgb_array")
    assert len({(env.reset(options={"level": level}), env.render())[1].shape for level in range(5)}) == 1
    env = make(render_mode="ansi")
    env.reset()
    assert "wA  gw" in env.render()


def test_the_window_shows_each_step_and_may_be_closed():
    import pygame

    env = make(render_mode="human")
    env.reset()
    before = pygame.surfarray.array3d(pygame.display.get_surface())
    env.step(RIGHT)
    assert not np.array_equal(before, pygame.surfarray.array3d(pygame.display.get_surface()))
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    env.step(RIGHT)
    assert env.step(RIGHT)[2]
    assert not pygame.display.get_init()


@pytest.mark.parametrize("action", [Action.ESCAPE, -1, 2.0, "UP", None, np.array([1, 2])])
def test_what_is_not_an_action_is_refused(action):
    env = make()
    env.reset()
    with pytest.raises(UserError, match="not an action"):
        env.step(action)
    assert env.step(np.array(RIGHT))[4]["tick"] == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"game": None}, "which game"),
        ({"game": "mowre"}, "mower"),
        ({"level": 9}, "no level 9"),
        ({"level": []}, "empty"),
        ({"obs_type": "gird"}, "grid"),
        ({"size": 3}, "does not fit"),
        ({"view": 0}, "from 1"),
        ({"view": 10**6}, "over the limit"),
        ({"view": 3, "size": 40}, "not both"),
        ({"view": 3, "obs_type": "text"}, "whole level"),
        ({"obs_type": "rgb", "tile_size": 2.5}, "whole number"),
        ({"max_ticks": 0}, "from 1"),
        ({"seat": 1}, "no seat 1"),
        ({"opponent": "mcts"}, "random, donothing"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(UserError, match=message):
        gymnasium.make("gvgai/Game-v0", **{"game": "mower"} | settings)
