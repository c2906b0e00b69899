import random
import sys

import pytest

from gvgai import Controller, load_controller
from gvgai.errors import UserError
from gvgai.specs import ControllerSpec


def source(name="Greedy", before="", body=""):
    return f"""
import gvgai
{before}
class {name}(gvgai.Controller):
    {body}
    def __init__(self, state, timer, depth: int = 1, label="x"):
        self.settings = depth, label
    def act(self, state, timer):
        return gvgai.Action.UP
"""


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())

    return write


def test_the_bundled_random_leaves_the_standard_library_alone():
    assert issubclass(load_controller("random"), Controller)
    assert sys.modules["random"] is random


@pytest.mark.parametrize(
    ("file", "text", "listed"),
    [
        ("ada.py", "ada.py", "ada"),
        ("ada.py", "ada", "ada"),
        ("ada.py", "ada.py:Greedy", "ada"),
        ("my entries/ada-v1.2.py", "my entries/ada-v1.2.py", "ada-v1.2"),
        ("team/agent.py", "team", "team"),
        ("team/__init__.py", "team/", "team"),
        ("team/only.py", "team:Greedy", "team"),
        ("lab/bots/deep.py", "lab.bots.deep:Greedy", "deep"),
    ],
)
def test_ways_to_name_a_controller(write, file, text, listed):
    write(file, "\ufeff" + source().replace("\n", "\r\n"))
    assert load_controller(text).__name__ == "Greedy"
    assert ControllerSpec.parse(text).name == listed


def test_an_installed_module(write, tmp_path):
    write("site/installed_bots/__init__.py", "")
    write("site/installed_bots/one.py", source())
    sys.path.append(str(tmp_path / "site"))
    assert load_controller("installed_bots.one:Greedy").__module__ == "installed_bots.one"


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("depth=3", (3, "x")),
        ("Greedy:depth=3,label=max-robust", (3, "max-robust")),
        ("depth = 3, label=[1,2]", (3, [1, 2])),
        ("label=true:depth=2", (2, True)),
        ("label=1e-3", (1, 0.001)),
        ("label=C:\\nets\\a.pt", (1, "C:\\nets\\a.pt")),
    ],
)
def test_options_reach_the_constructor(write, options, settings):
    write("ada.py", source())
    assert ControllerSpec.parse(f"ada.py:{options}").load()(None, None).settings == settings
    assert load_controller(f"ada.py:{options}")(None, None).settings == settings


def test_an_entry_is_listed_with_its_options():
    assert ControllerSpec.parse("mcts:depth=20", {"reuse": 0.6}).name == "mcts:depth=20,reuse=0.6"


def test_parsing_runs_no_code(write):
    write("ada.py", "raise SystemExit")
    assert ControllerSpec.parse("ada.py").source.path.name == "ada.py"


def test_entries_keep_their_own_helpers(write):
    for team in ("red", "blue"):
        write(f"{team}/team_notes.py", f"COLOUR = {team!r}")
        imports = "import team_notes\nfrom .team_notes import COLOUR"
        write(f"{team}/agent.py", source(before=imports, body="colours = team_notes.COLOUR, COLOUR"))
    assert [load_controller(team).colours for team in ("red", "blue")] == [("red", "red"), ("blue", "blue")]


@pytest.mark.parametrize(("package", "text"), [("green", "green"), ("pink", "pink.agent:Greedy")])
def test_a_package_can_import_itself_by_name(write, package, text):
    write(f"{package}/__init__.py", "SIZE = 3")
    write(f"{package}/notes.py", "from . import SIZE")
    write(f"{package}/agent.py", source(before=f"from {package}.notes import SIZE", body="size = SIZE"))
    assert load_controller(text).size == 3


def test_the_most_derived_class_is_the_controller(write):
    write("ada.py", source("Base") + "class Tuned(Base): pass")
    assert load_controller("ada.py").__name__ == "Tuned"


@pytest.mark.parametrize(
    ("code", "text", "message"),
    [
        ("", "mtcs", "Did you mean 'mcts'"),
        ("", "nobody.py", "no controller 'nobody.py'"),
        ("", "", "no controller"),
        ("", "ada.py", "no subclass of gvgai.Controller"),
        (source(), "ada.py:Gredy", "It has: Greedy"),
        (source("A") + source("B"), "ada.py", "several controllers: A, B"),
        (source().replace("def act", "def Act"), "ada.py", "lacks the method act"),
        (
            source().replace("act(self, state, timer)", "act(self, state)"),
            "ada.py",
            "Greedy.act .* must take",
        ),
        (source(body="def result(self): pass"), "ada.py", "Greedy.result .* must take"),
        ("\ndef f(:", "ada.py", "ada.py, line 2: SyntaxError"),
        ("\n\nimport no_such_thing", "ada.py", "ada.py, line 3: ModuleNotFoundError"),
        (source(), "ada.py:dept=3", "Did you mean 'depth'"),
        (source(), "ada.py:depth=deep", "must be a whole number"),
        (source(), "ada.py:depth=1,depth=2", "twice"),
        (source().replace('state, timer, depth: int = 1, label="x"', ""), "ada.py", "cannot be made from"),
        ("", "mcts:final_move=best", "one of robust, max"),
        ("", "mcts:roulette=maybe", "true or false"),
        ("", "mcts:20", "key=value"),
        ("", "mcts:roulette", "key=value"),
        ("", "random:depth=1", "takes none"),
    ],
)
def test_mistakes_are_explained(write, code, text, message):
    write("ada.py", code)
    with pytest.raises(UserError, match=message):
        ControllerSpec.parse(text).load()
