import re
import runpy
from pathlib import Path

import gvgai

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "language.md").read_text("utf-8")


def examples(kind):
    return re.findall(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)


def test_the_reference_is_current():
    assert runpy.run_path(str(DOCS / "language.py"))["page"]() == PAGE, "run: python docs/language.py"


def test_the_examples_play_without_warnings():
    game, space = map(gvgai.parse_game, examples("vgdl"))
    level = gvgai.Level(*examples("level"))
    assert not (game.warnings or space.warnings or game.level_warnings(level))
    state = game.start(level)
    for _ in range(2):
        state.advance(gvgai.Action.RIGHT)
    assert state.score == 1
