"""What a level's text means."""

import pytest

from gvgai.engine.vocabulary import VOCABULARY
from gvgai.vgdl import VGDLError, read_game, read_level

GAME = """\
BasicGame no_players={players}
    SpriteSet
        coin > Immovable
        group >
            king > MovingAvatar singleton=True
    LevelMapping
        é > coin
        3 > coin coin coin
        K > king
        x > coyn
        g > group
"""


def read(text, players=1):
    return read_level(text, read_game(GAME.format(players=players), VOCABULARY, "game.txt"), "level.txt")


@pytest.mark.parametrize(
    "text",
    [
        "www\nAé \nwww\n",
        "www\r\nAé \r\nwww\r\n",
        "\ufeffwww\nAé \nwww",
        "\n\nwww\nAé \nwww\n\n\n",
        "www\nAe\u0301\nwww",
        "www  \nAé \nwww",
        "www\nAé    \nwww ",
        "www\t\nAé \t\nwww\n\t\n",
    ],
)
def test_a_level_as_people_type_it_means_the_same(text):
    plan = read(text)
    assert (plan.rows, plan.warnings) == (("www", "Aé ", "www"), ())


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("   \nA\n   \n", ("   ", "A  ", "   ")),
        ("w  \nA  \n", ("w  ", "A  ")),
        ("ww  \nA\nww\n", ("ww  ", "A   ", "ww  ")),
        ("ww\n\nA", ("ww", "  ", "A ")),
        ("www \nwAw  \nwww\n", ("www", "wAw", "www")),
    ],
)
def test_a_space_is_a_cell_unless_it_is_a_stray(text, rows):
    assert read(text).rows == rows


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("\nAw\nwww", 3, "cut to 2 cells"),
        ("Aw \nww ", 1, "Every row ends in spaces"),
        ("Aw\nww\n \n", 3, "counts as a row"),
        ("Aw\n??", 2, "'?' is not in the game's LevelMapping"),
        ("Aw\n##", 2, "starts a comment"),
        ("Aw\nwA", 2, "dropped"),
    ],
)
def test_a_surprise_gets_one_warning(text, line, words):
    (warning,) = read(text).warnings
    assert (warning.source, warning.line) == ("level.txt", line)
    assert words in warning.message


@pytest.mark.parametrize(
    ("text", "players", "words"),
    [
        ("\n\n", 1, "empty"),
        ("www", 1, "no avatar. Place one with 'A' or 'K'"),
        ("ww\nwwA", 1, "no avatar"),
        ("Aw", 2, "only one avatar"),
        ("KK", 2, "only one avatar"),
        ("LevelMapping\n  A > king\nLevelDescription\nwAw", 1, "level.txt:3: A level is only a picture"),
        ("w\tA", 1, "tab"),
        ("Ax", 1, "game.txt:10: .*level.txt does. Did you mean 'coin'"),
        ("Ag", 1, "game.txt:11: .*'group' has no class"),
        pytest.param("A" * 1001, 1, "limit of 1,000 cells", id="wide"),
        pytest.param("A\n" * 1001, 1, "limit of 1,000 rows", id="tall"),
        pytest.param("A" * 501 + "\nw" * 500, 1, "250,000 in all", id="large"),
        pytest.param("A" + ("3" * 499 + "\n") * 500, 1, "limit of 500,000", id="crowded"),
    ],
)
def test_a_level_that_cannot_be_played_is_refused(text, players, words):
    with pytest.raises(VGDLError, match=words):
        read(text, players)
