"""A state inside an entrant's own compiled code, and the engine without the compiler."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numba import njit, typed
from tiny_games import CORRIDOR, MAZE, start

import gvgai
from gvgai import Action, Category, Outcome, compiled


def survey(root):
    """Uses all that compiled code shares with Python."""
    state, seen = root.copy(), []
    for step in range(60):
        if state.is_over:
            break
        actions = state.available_actions
        state.advance(actions[step * step % len(actions)])
        avatar, npc = state.avatar, state.nearest(Category.NPC)
        seen.append(
            [
                state.tick + state.player + state.players + state.type_count + state.max_ticks,
                state.columns * state.rows + state.block_size + state.world_size[0],
                state.key(),
                int(state.score) + (state.outcome is Outcome.UNDECIDED),
                avatar.position[0] + avatar.health + avatar.alive + len(state.avatars),
                -1 if npc is None else npc.id + npc.y + len(state.counters),
                len(state.last_events) + int(state.grid().sum()) + int(state.holdings().sum()),
                int(state.sprites(near=avatar.position)["id"][3]),
                int(state.rollouts(2, 5)["ticks"].sum()),
                int(state.evaluate(np.ones((2, 3), np.int64))["score"].sum()),
            ]
        )
    return seen


def test_compiled_code_sees_what_python_sees():
    compiled_survey = njit(survey)
    for name in ("honeybear", "hailstorm", "snowfight"):
        game = gvgai.load_game(name)
        assert compiled_survey(game.start(3, seed=2)) == survey(game.start(3, seed=2))


@njit
def advance_and_copy(state, action, times):
    for _ in range(times):
        state.advance(action)
    return state.copy(same_future=True)


def test_advancing_in_compiled_code_shows_in_python():
    state, before = start(MAZE, CORRIDOR), compiled.advances_made()
    returned = advance_and_copy(state, Action.RIGHT, 3)
    assert compiled.advances_made() - before == 3
    for each in (state, returned):
        assert (each.tick, each.is_over, each.outcome, each.available_actions) == (3, True, Outcome.WIN, ())
        assert len(each.last_events) == 1
        with pytest.raises(ValueError, match="last_events"):
            _ = each.events


def test_a_state_grows_in_compiled_code():
    game = """
    BasicGame
        SpriteSet
            brick > Immovable
            avatar > ShootAvatar stype=brick
    """
    state = start(game, "A ")
    returned = advance_and_copy(state, Action.USE, 500)
    assert len(state.sprites()) == len(returned.sprites()) == 501


PLAY = """
import gvgai
for name in ("honeybear", "curling", "snowfight"):
    state = gvgai.load_game(name).start(1, seed=-7)
    for tick in range(40):
        state.advance(tick * tick % 7 % 6)
    print(state.key(), state.events, state.avatars, state.copy().rollouts(2, 5), state.grid().sum())
    print(state.sprites(near=(5, 5))[:9], state.nearest())
"""


def test_the_interpreted_engine_plays_the_same_game(capsys):
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    interpreted = subprocess.run(
        [sys.executable, "-c", PLAY], env=environment, capture_output=True, text=True
    )
    exec(PLAY)
    assert (interpreted.stderr, interpreted.stdout) == ("", capsys.readouterr().out)


def test_the_cache_of_an_entrants_function_notices_a_change_in_a_file_beside_it(tmp_path):
    (tmp_path / "main.py").write_text(
        "from gvgai.compiled import jit\nfrom settings import DEPTH\n"
        "@jit\ndef depth():\n    return DEPTH\nprint(depth(), sum(depth.stats.cache_hits.values()))"
    )

    def run(depth):
        (tmp_path / "settings.py").write_text(f"DEPTH = {depth}  # {tmp_path}")
        command = [sys.executable, "-B", "main.py"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.split()

    assert [run(3), run(3), run(4)] == [["3", "0"], ["3", "1"], ["4", "0"]]


def test_playouts_that_make_a_state_grow_do_not_repeat_in_the_next_call():
    play_out = njit(lambda state: state.rollouts(3, 60))
    compiled_state, state = (gvgai.load_game("snowfight").start(0, 1) for _ in range(2))
    for _ in range(10):
        assert play_out(compiled_state).tobytes() == state.rollouts(3, 60).tobytes()
    assert sys.getsizeof(compiled_state) == sys.getsizeof(state)
    assert compiled_state.events == []


def test_a_state_in_a_list_shares_nothing_with_pythons():
    state = start(MAZE, CORRIDOR)
    kept = typed.List([state])
    state.advance(Action.RIGHT)
    njit(lambda states: states[0].advance(Action.ESCAPE))(kept)
    assert (kept[0].tick, kept[0].outcome, state.outcome) == (1, Outcome.LOSS, Outcome.UNDECIDED)
