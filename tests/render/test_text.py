import gvgai
from gvgai import Action, Level
from gvgai.render import type_symbols
from gvgai.render.about import opening_comment


def test_a_state_prints_like_its_level(errand):
    state = gvgai.load_game(errand).start()
    assert str(state).splitlines() == [
        "tick 0 | score 0",
        "wwwwwww",
        "wA c fw",
        "wwwwwww",
        "w  b  w",
        "wwwwwww",
        "w wall, A avatar, c coin, f flag, b bat",
    ]
    state.advance(Action.RIGHT)
    state.advance(Action.RIGHT)
    assert str(state).splitlines()[:3] == ["tick 2 | score 5, coin 1", "wwwwwww", "w  A fw"]


def test_a_sealed_state_prints_by_category(errand):
    lines = str(gvgai.load_game(errand).start().observed_by(0, 0, sealed=True)).splitlines()
    assert lines[2:5] == ["wA $ Ow", "wwwwwww", "w  X  w"]
    assert lines[-1] == "w immovable 0, A avatar 1, $ resource 2, O portal 3, X npc 4"


def test_text_shows_nothing_hidden(errand):
    game = gvgai.parse_game(errand.read_text().replace("img=flag", "hidden=True"))
    assert str(game.start(Level("Afc"))).splitlines()[1:] == ["A c", "A avatar, c coin"]


def test_every_type_has_a_symbol_of_its_own(errand):
    swarm = "".join(f"        bat{number} > Passive\n" for number in range(200))
    game = gvgai.parse_game(errand.read_text().replace("    LevelMapping", swarm + "    LevelMapping"))
    assert len(set(type_symbols(game.description).values())) == len(game.type_names)


def test_the_opening_comment_is_read_however_it_is_saved():
    text = "\ufeff\r\n######\r\n# Find the key, ##\r\n#go.\r\n#\r\n  # Space digs.\r\nBasicGame\r\n# no"
    assert opening_comment(text) == ["Find the key, go.", "Space digs."]
