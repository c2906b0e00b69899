import json
import shutil
from pathlib import Path

import pytest
from tiny_games import CORRIDOR, LANES, MAZE, RACE, run, scripted

import gvgai
from gvgai import Action, Level, Outcome
from gvgai.errors import UserError
from gvgai.replays import (
    Replay,
    ReplayMismatch,
    from_action_log,
    from_json,
    game_digest,
    level_digest,
    load_replay,
    save_replay,
    to_action_log,
    to_json,
)

WALK = scripted(*[Action.RIGHT] * 3)
ONE_PLAYER_LOG = "-7 1 1.0 2\nACTION_RIGHT\nACTION_RIGHT\nACTION_RIGHT\n"


def record(text, picture, *controllers):
    result = run(text, picture, *controllers, seed=-7)
    return Replay(gvgai.parse_game(text), Level(picture), -7, result, max_ticks=30)


def read_log(log, text=MAZE, picture=CORRIDOR):
    return from_action_log(log, gvgai.parse_game(text), Level(picture))


@pytest.fixture
def project(tmp_path):
    """A folder with a game, its level, and a replay of it."""
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "maze.txt").write_text(MAZE)
    (folder / "maze_lvl0.txt").write_text(CORRIDOR)
    game = gvgai.load_game(folder / "maze.txt")
    save_replay(Replay(game, game.level(0), 0, run(MAZE, CORRIDOR, WALK)), folder / "runs/a.replay")
    return folder


@pytest.mark.parametrize(("text", "picture"), [(MAZE, CORRIDOR), (RACE, LANES)])
def test_a_replay_file_gives_back_the_episode(text, picture):
    recorded = record(text, picture, "random")
    loaded = from_json(to_json(recorded))
    assert (loaded.result, loaded.seed, loaded.max_ticks) == (recorded.result, -7, 30)
    loaded.verify()


def test_a_version_1_file_still_opens():
    replay = load_replay(Path(__file__).parent / "version-1.replay")
    replay.verify()
    assert (replay.result.outcome, replay.result.score, replay.controllers) == (Outcome.WIN, 2, ("ada",))


def test_game_parameters_are_kept():
    text = MAZE.replace("BasicGame", "GameSpace").replace("scoreChange=1", "scoreChange=WORTH")
    text += "    ParameterSet\n        WORTH > values=1:1:100\n"
    game, level = gvgai.parse_game(text, parameters={"WORTH": 42}), Level(CORRIDOR.replace("A ", "Ac"))
    result = gvgai.run_episode(game, WALK, level=level, warm_up=False, clocks=gvgai.Clocks(advances=1))
    assert result.score == 42
    saved = to_json(Replay(game, level, 0, result))
    from_json(saved).verify()
    from_json(saved, game=gvgai.parse_game(text)).verify()


def test_a_replay_moves_with_its_game_and_survives_resaving(project, tmp_path):
    moved = Path(shutil.move(project, tmp_path / "elsewhere"))
    for file in (moved / "maze.txt", moved / "maze_lvl0.txt", moved / "runs/a.replay"):
        file.write_bytes(("\ufeff\n" + file.read_text() + "\n\n").replace("\n", "\r\n").encode())
    assert [state.tick for state in load_replay(moved / "runs/a.replay").states()] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("maze.txt", MAZE.replace("scoreChange=1", "scoreChange=2"), "version of the game maze"),
        ("maze_lvl0.txt", CORRIDOR.replace("A ", " A"), "version of level 0 of maze"),
    ],
)
def test_a_changed_game_is_refused_by_name(project, file, text, message):
    (project / file).write_text(text)
    with pytest.raises(UserError, match=message):
        load_replay(project / "runs/a.replay")


def test_digests_ignore_looks_but_not_meaning():
    restyled = "# A maze\n" + MAZE.replace("    ", "\t").replace(" > ", ">").replace("=", " = ")
    assert game_digest(restyled) == game_digest(MAZE)
    assert game_digest(MAZE.replace("        pit >", "            pit >")) != game_digest(MAZE)
    assert level_digest("A g\n   \n   ") != level_digest("A g") != level_digest("   \nA g")


def test_an_existing_file_is_kept(project):
    before = (project / "maze.txt").read_text()
    with pytest.raises(UserError, match="exists"):
        save_replay(load_replay(project / "runs/a.replay"), project / "maze.txt")
    assert (project / "maze.txt").read_text() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "later release"),
        ({"format": "other"}, "not a valid replay"),
        ({"seed": "x"}, "seed"),
        ({"ticks": 4}, "damaged"),
        ({"players": [{"outcome": "WIN", "score": 1, "actions": "RR?"}]}, "actions"),
        ({"players": [{"outcome": "WIN", "score": 9, "actions": "RRR"}]}, "score is 1.0, not 9.0"),
        ({"players": [{"outcome": "WIN", "score": 1, "actions": "RRL"}]}, "UNDECIDED, not WIN"),
    ],
)
def test_an_edited_file_is_caught(change, message):
    edited = json.loads(to_json(record(MAZE, CORRIDOR, WALK))) | change
    with pytest.raises(UserError, match=message):
        from_json(json.dumps(edited)).verify()


def test_logs_are_written_in_the_references_form():
    assert to_action_log(record(MAZE, CORRIDOR, WALK)) == ONE_PLAYER_LOG
    two_players = to_action_log(record(RACE, LANES, scripted(), WALK))
    assert two_players == "-7 2\n0.0 5.0 \n0 1 \n" + "ACTION_NIL ACTION_RIGHT \n" * 3
    read_log(two_players, RACE, LANES).verify()


@pytest.mark.parametrize(
    "log", [ONE_PLAYER_LOG.lower(), ONE_PLAYER_LOG.replace("1.0", "1"), ONE_PLAYER_LOG + "ACTION_UP\n\n"]
)
def test_logs_are_read_as_the_reference_reads_them(log):
    replay = read_log(log)
    replay.verify()
    assert replay.actions == [(Action.RIGHT,)] * 3


def test_the_survivors_column_may_have_moved_left():
    log = "1 2\n0.0 5.0 \n0 1 \nACTION_RIGHT ACTION_RIGHT \nACTION_RIGHT \nACTION_RIGHT \n"
    replay = read_log(log, RACE, LANES.replace("A ", "Ax"))
    replay.verify()
    assert replay.actions[-1] == (Action.NIL, Action.RIGHT)


def test_a_resignation_ends_a_two_player_log():
    replay = read_log("1 0\n0.0 0.0\n0 0\nACTION_UP ACTION_ESCAPE\n", RACE, LANES)
    replay.verify()
    assert [player.outcome for player in replay.result.players] == [Outcome.UNDECIDED, Outcome.LOSS]


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("", "not an action log"),
        ("1 2\n0.0 5.0\n0 1\n", "for 1 player"),
        ("1 0 0.0 99999999999\n", "below 1,000,000"),
        ("1 1 1.0 2\nACTION_RIGHT\nACTION_RIHGT\n", "line 3"),
        ("1 0 0.0 0\nACTION_RIGHT\n", "UNDECIDED, not LOSS"),
        ("1 1 1.0 4\n" + "ACTION_RIGHT\n" * 5, "ends after 3 ticks, not 5"),
    ],
)
def test_a_bad_log_is_explained(log, message):
    with pytest.raises(UserError, match=message):
        read_log(log).verify()


@pytest.mark.parametrize(
    ("file", "game", "level"),
    [
        ("gridphysics-aliens-lvl1.txt", "gridphysics/aliens", 1),
        ("2player-akkaarrh-lvl0.txt", "2player/akkaarrh", 0),
    ],
)
def test_logs_that_the_reference_wrote(official, file, game, level):
    path = official / "logs" / file
    if not path.exists():
        pytest.skip("needs logs written by the reference, in a folder named logs among the official games")
    replay = load_replay(path, game, level)
    replay.verify()
    assert to_action_log(replay).split() == path.read_text().split()
    with pytest.raises(ReplayMismatch):
        load_replay(path, game, level + 1).verify()
