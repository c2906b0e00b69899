import pytest

import gvgai
from gvgai.errors import UserError
from gvgai.sets import set_members, set_names


def test_the_sixty_games_include_the_thirty_of_2014():
    sixty, thirty = set(set_members("sixty")), set(set_members("cig2014"))
    assert (len(sixty), len(thirty)) == (60, 30)
    assert thirty < sixty


def test_without_a_checkout_the_message_says_how_to_get_one(monkeypatch):
    monkeypatch.delenv("GVGAI_GAMES", raising=False)
    with pytest.raises(UserError, match=r"(?s)git clone.*GVGAI_GAMES"):
        gvgai.game_set("cig2014-test")


def test_a_misspelt_set():
    with pytest.raises(UserError, match="Did you mean 'training'"):
        gvgai.game_set("trainig")


def test_every_game_of_every_set_has_five_levels(official):
    games = {game for name in set_names() for game in gvgai.game_set(name)}
    assert {gvgai.load_game(game).level_count for game in games} == {5}
