import re
from pathlib import Path

from gvgai.engine.vocabulary import VOCABULARY


def test_every_word_has_a_test_named_after_it():
    source = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    tested = {name.replace("_", "") for name in re.findall(r"^def test_(\w+)", source, re.MULTILINE)}
    words = [*VOCABULARY.sprite_classes, *VOCABULARY.effects, *VOCABULARY.terminations]
    assert len(words) == 50 + 59 + 6
    assert [word for word in words if word.lower() not in tested] == []
