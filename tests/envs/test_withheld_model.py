import pickle
import random

import numba
import numpy as np
import pytest

import gvgai
from gvgai import bundled, wire
from gvgai.engine.layout import Tables
from gvgai.errors import NoForwardModel

GAMES = sorted(path.stem for path in bundled.GAMES.glob("*.txt"))
USES = {
    "advance": lambda state: state.advance(1),
    "copy": lambda state: state.copy(),
    "rollouts": lambda state: state.rollouts(2, 3),
}


def withheld():
    view = gvgai.load_game("mower").start().observed_by(0, 1, forward_model=False)
    return wire.Receiver().decode(wire.Sender().encode(view))


@pytest.mark.parametrize("compile", [lambda use: use, numba.njit], ids=["python", "compiled"])
@pytest.mark.parametrize("use", USES)
def test_the_forward_model_refuses(use, compile):
    state = withheld()
    with pytest.raises(NoForwardModel, match="withheld"):
        compile(USES[use])(state)
    assert state.tick == 0


def test_no_second_view_brings_it_back():
    for state in (withheld().observed_by(0, 2), pickle.loads(pickle.dumps(withheld()))):
        assert not state.has_forward_model
        assert state.game is None
        with pytest.raises(NoForwardModel):
            state.evaluate([[1, 2]])


def test_compiled_code_can_still_read():
    read = numba.njit(lambda state: (state.has_forward_model, state.grid().sum()))
    assert read(withheld()) == (False, withheld().grid().sum())


def test_the_rules_are_not_in_it():
    tables = Tables(withheld()._tables)
    assert len(tables.rules) == len(tables.passes) == len(tables.endings) == 0


@pytest.mark.parametrize("name", GAMES)
def test_every_query_answers_as_it_does_with_the_rules(name):
    state, dice = gvgai.load_game(name).start(), random.Random(0)
    while not state.is_over and state.tick < 40:
        state.advance(dice.choice(state.available_actions))
    for seat in range(state.players):
        full, bare = (state.observed_by(seat, 1, sealed=True, forward_model=flag) for flag in (True, False))
        for query in (
            lambda s: (s.avatars, s.key(), s.events, s.world_size, s.available_actions, s.observation_grid()),
            lambda s: (s.sprites().tolist(), s.nearest(), s.nearest(type=99), s.holdings().tolist()),
        ):
            assert query(bare) == query(full)
        assert np.array_equal(bare.grid(), full.grid())
