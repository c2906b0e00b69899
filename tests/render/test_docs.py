import re
import runpy
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_gallery_is_current_and_has_its_pictures():
    page = runpy.run_path(str(DOCS / "images/generate.py"))["gallery"]()
    assert (DOCS / "games.md").read_text("utf-8") == page, "run: python docs/images/generate.py"
    assert {DOCS / name for name in re.findall(r'src="(.*?)"', page)} == set(DOCS.glob("images/games/*"))


def test_the_python_example_runs():
    [code] = re.findall(r"```python\n(.*?)```", (DOCS / "playing.md").read_text("utf-8"), re.DOTALL)
    exec(code, names := {})
    assert names["png"].startswith(b"\x89PNG")
    assert names["frame"].shape == (8 * names["state"].rows, 8 * names["state"].columns, 3)
