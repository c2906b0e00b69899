"""What every bundled game promises: it loads cleanly, explains itself, and each level can be won."""

import re

import pytest

import gvgai
from gvgai import Action, Outcome, bundled
from gvgai.replays import load_replay
from gvgai.results import MAX_TICKS
from gvgai.sets import game_set

SETS = {"training": (10, 1), "validation": (10, 1), "test": (10, 1), "two-player": (4, 2)}  # games, players
LEVELS = range(5)
GAMES = sorted(path.stem for path in bundled.GAMES.glob("*.txt"))


@pytest.fixture(scope="module", params=GAMES)
def game(request):
    return gvgai.load_game(request.param)


@pytest.mark.parametrize("name", SETS)
def test_a_set_is_complete(name):
    size, players = SETS[name]
    assert [gvgai.load_game(member).players for member in game_set(name)] == [players] * size


def test_each_game_is_in_exactly_one_set():
    assert sorted(member for name in SETS for member in game_set(name)) == GAMES


def test_the_level_folders_hold_levels_and_replays_and_nothing_else():
    found = {path.relative_to(bundled.LEVELS).as_posix() for path in bundled.LEVELS.glob("*/*")}
    assert found == {f"{name}/{n}.{kind}" for name in GAMES for n in LEVELS for kind in ("txt", "replay")}


def test_the_opening_comment_gives_the_goal_and_then_the_controls(game):
    comment = game.text.partition("BasicGame")[0].strip()
    assert all(line.startswith("#") for line in comment.splitlines())
    goal, _, rest = comment.partition(".")
    assert len(goal.split()) > 3
    assert re.search(r"arrows|keys|left and right|up and down|space", rest, re.IGNORECASE)


def test_nothing_draws_a_warning(game):
    assert not game.warnings
    for number in LEVELS:
        assert not game.level_warnings(game.level(number))


def test_the_levels_are_distinct_rectangles(game):
    texts = {game.level(number).text for number in range(game.level_count)}
    assert len(texts) == len(LEVELS)
    for text in texts:
        assert len(set(map(len, text.splitlines()))) == 1


@pytest.mark.parametrize("level", LEVELS)
def test_the_stored_replay_wins(game, level):
    replay = load_replay(bundled.LEVELS / game.name / f"{level}.replay")
    replay.verify()
    assert (replay.game.name, replay.level.text) == (game.name, game.level(level).text)
    assert Outcome.WIN in [player.outcome for player in replay.result.players]


@pytest.mark.parametrize("level", LEVELS)
def test_idling_loses_by_the_games_own_rules(game, level):
    state = game.start(level)
    while not state.is_over:
        state.advance(Action.NIL)
    assert state.tick < MAX_TICKS
    assert state.outcome == Outcome.LOSS
