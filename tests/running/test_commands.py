import json
import sys

import pytest
from tiny_games import CORRIDOR, LANES, MAZE, RACE

from gvgai.cli import main
from gvgai.replays import load_replay

CHATTY = """
import gvgai
print("loading")
class Chatty(gvgai.Controller):
    def act(self, state, timer):
        print("thinking")
        return gvgai.Action.RIGHT
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder with two games and a controller. Gives status, output and errors."""
    files = {"maze.txt": MAZE, "maze_lvl0.txt": CORRIDOR, "race.txt": RACE, "race_lvl0.txt": LANES}
    for name, text in (files | {"ada.py": CHATTY}).items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def command(line):
        monkeypatch.setattr(sys, "argv", ["gvgai", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


def test_json_is_alone_on_the_output(command):
    status, output, errors = command("run maze.txt --controller ada.py --level 0 --seed -3 --json")
    result = json.loads(output)
    assert (status, result["outcome"], result["score"], result["ticks"]) == (0, "WIN", 1, 3)
    assert "thinking" in errors


def test_two_players(command):
    _, output, _ = command("run race.txt -c donothing -c ada.py --advances 10")
    assert output.endswith("donothing: LOSS, score 0, 3 ticks\nada: WIN, score 5, 3 ticks\n")


def test_the_tick_limit(command):
    assert json.loads(command("run maze.txt -c donothing --max-ticks 7 --json")[1])["ticks"] == 7


def test_both_recordings_reproduce(command):
    command("run maze.txt -c mcts:depth=5 --advances 100 --save a.replay --log a.log")
    replay, log = load_replay("a.replay"), load_replay("a.log", "maze.txt")
    replay.verify()
    log.verify()
    assert (replay.actions, replay.controllers) == (log.actions, ("mcts:depth=5",))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run maze.txt -c olet", "Did you mean 'olets'"),
        ("run maze.txt -c random -c random", "1 player"),
        ("run maze.txt -c mcts:depth=0", "at least 1"),
        ("run maze.txt --save ada.py", "--overwrite"),
        ("run maze.txt --save ada.py/a", "not a folder"),
        ("run maze.txt --log a --seed 3000000000", "32-bit"),
        ("list controlers", "Did you mean 'controllers'"),
        ("run maze.txt --act-ms 0", "above 0"),
        ("run maze.txt -p SPEED", "NAME=VALUE"),
    ],
)
def test_a_mistake_gives_one_message_before_any_play(command, line, message):
    status, output, errors = command(line)
    assert (status, output) == (2, "")
    assert message in errors


def test_list(command):
    listing = json.loads(command("list --json")[1])
    assert {"random", "mcts", "olets"} <= listing["controllers"].keys()
    assert listing["sets"]["sixty"].startswith("60 games")
    assert all(listing["games"].values()) and all(listing["controllers"].values())
    assert "gridphysics/zelda" in command("list cig2014-training")[1]
    assert "donothing" in command("list controllers")[1]
