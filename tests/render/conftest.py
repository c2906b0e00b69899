import pytest

import gvgai
from gvgai import Action
from gvgai.clocks import Clocks
from gvgai.episode import Episode
from gvgai.replays import Replay, save_replay
from gvgai.seats import LocalSeat

GAME = """\
# Take the coin, then reach the flag.
#
# The arrows move.
BasicGame square_size=32
    SpriteSet
        coin > Resource limit=1 img=coin
        flag > Door img=flag
        bat > RandomNPC img=bat
    LevelMapping
        c > coin
        f > flag
        b > bat
    InteractionSet
        avatar wall > stepBack
        bat wall > stepBack
        coin avatar > collectResource scoreChange=5
        flag avatar > killSprite
    TerminationSet
        SpriteCounter stype=flag win=True
"""
LEVELS = ["wwwwwww\nwA c fw\nwwwwwww\nw  b  w\nwwwwwww\n", "wwww\nwAfw\nwwww\n"]


@pytest.fixture
def errand(tmp_path):
    """The file of a game whose first level is won by four steps to the right."""
    for number, level in enumerate(LEVELS):
        (tmp_path / f"errand_lvl{number}.txt").write_text(level)
    (tmp_path / "errand.txt").write_text(GAME)
    return tmp_path / "errand.txt"


@pytest.fixture
def record(errand):
    """Saves a replay of the errand, in which the player first waits for some ticks."""

    def record(wait=0):
        class Dawdler(gvgai.Controller):
            def act(self, state, timer):
                return Action.NIL if state.tick < wait else Action.RIGHT

        game = gvgai.load_game(errand)
        clocks = Clocks(enforced=False)
        result = Episode(game.start(0, 7), [LocalSeat(Dawdler)], clocks).play()
        path = errand.with_suffix(".replay")
        save_replay(Replay(game, game.level(0), 7, result, controllers=("dawdler",)), path)
        return path

    return record
