"""Any text either plays or raises a VGDLError."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from vgdl import fuzz
from vgdl.inventor import JUNK, WORDS

import gvgai

CASES = 200


@pytest.mark.parametrize("kind", fuzz.KINDS)
def test_a_game_plays_soundly_or_is_refused(kind):
    played = sum(fuzz.play_case(kind, seed) is not None for seed in range(CASES))
    assert played > CASES / 4


soup = st.lists(st.sampled_from([*JUNK, *WORDS, *[" ", " > ", "\n  "] * 20]) | st.text(max_size=3)).map(
    "".join
)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.sampled_from(["SpriteSet", "LevelMapping", "InteractionSet", "TerminationSet", "ParameterSet"]),
    soup,
    soup,
)
def test_any_text_plays_or_is_refused(block, game, level):
    try:
        state = gvgai.parse_game(f"GameSpace\n {block}\n  {game}").start(gvgai.Level("A" + level))
    except gvgai.VGDLError as error:
        assert error.diagnostics
    else:
        state.advance(gvgai.Action.RIGHT)
        assert state.tick == 1
