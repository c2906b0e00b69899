import os
import zipfile

import pytest

from gvgai.competition import entries
from gvgai.competition.config import ControllerItem
from gvgai.errors import UserError


def names(course, place, notes=None):
    item = ControllerItem(controller=place)
    return [one.name for one in entries.submissions(item, course.folder, [] if notes is None else notes)]


def copy_of(course, place, number=0, private=()):
    (found,) = entries.submissions(ControllerItem(controller=place), course.folder, [])
    (copies := course.folder / "copies").mkdir(exist_ok=True)
    entry = entries.take_copy(found, copies, number, private)
    return entry, sorted(path.name for path in (copies / entry.copy).rglob("*") if path.is_file())


def zipped(course, name, files):
    with zipfile.ZipFile(course.write(name, ""), "w") as archive:
        for member, text in files.items():
            archive.writestr(member, text)


def test_a_folder_of_submissions_enters_them_all(course):
    for name in ("ada.py", "bob/controller.py", "bob/helper.py", ".hidden.py", "__pycache__/x.py"):
        course.enter(f"in/{name}")
    course.write("in/broken.py", "def (")
    course.write("in/essay.pdf", "")
    zipped(course, "in/cy.zip", {"agent.py": course.entry_text()})
    assert names(course, "in", notes := []) == names(course, "in/*") == ["ada", "bob", "broken", "cy"]
    assert len(notes) == 1 and "essay.pdf" in notes[0]


def test_a_folder_with_helpers_is_one_entry(course):
    course.enter("ada/agent.py", top="from base import Entry as Base")
    course.enter("ada/base.py")
    course.write("ada/data/weights.txt", "")
    course.enter("bob/bot.py", top="import maths")
    course.write("bob/maths.py", "PI = 3")
    assert names(course, "ada") + names(course, "bob") == ["ada", "bob"]
    assert copy_of(course, "bob")[0].spec.source.path.name == "bot.py"


def test_a_submission_called_agent_cannot_swallow_its_rivals(course):
    course.enter("in/agent.py")
    course.enter("in/bob.py")
    with pytest.raises(UserError, match=r"write `in/\*`"):
        names(course, "in")
    assert names(course, "in/*") == ["agent", "bob"]


def test_a_zip_may_be_wrapped_and_cluttered(course):
    files = {
        "v2/src/agent.py": "x",
        "v2\\src\\table.txt": "",
        "__MACOSX/v2/._agent.py": "",
        "v2/.DS_Store": "",
    }
    zipped(course, "ada.zip", files)
    entry, copied = copy_of(course, "ada.zip")
    assert (entry.name, entry.defect, copied) == ("ada", "", ["agent.py", "table.txt"])


@pytest.mark.parametrize(
    ("files", "defect"),
    [
        ({"../../escaped.py": "x"}, "outside its own folder"),
        ({"agent.py": "x" * 2000}, "more than"),
        ({"notes.txt": "x"}, "should have its controller in"),
        ({}, "empty"),
        (None, "not a zip"),
    ],
)
def test_a_bad_zip_is_a_defect_of_that_entry_alone(course, monkeypatch, files, defect):
    monkeypatch.setattr(entries, "MAX_BYTES", 1000)
    course.write("ada.zip", "text") if files is None else zipped(course, "ada.zip", files)
    assert defect in copy_of(course, "ada.zip")[0].defect
    assert not list(course.folder.rglob("escaped.py"))


def test_links_and_the_organisers_files_are_not_copied(course):
    course.enter("ada/agent.py")
    (course.folder / "ada" / "peek.txt").symlink_to(course.folder / "walk.txt")
    secret = course.write("ada/secret.txt", "")
    assert copy_of(course, "ada", private={secret.resolve()})[1] == ["agent.py"]


def test_a_change_to_any_of_its_files_makes_a_new_version(course):
    course.enter("ada/agent.py")
    digests = []
    for number, name in enumerate(["weights.txt", "__pycache__/agent.pyc", "data/more.txt"]):
        course.write(f"ada/{name}", "1")
        digests.append(copy_of(course, "ada", number)[0].digest)
    assert digests[0] == digests[1] != digests[2]


def test_an_import_path_is_copied_and_not_imported(arena, course, monkeypatch):
    course.write("lib/team/__init__.py", f"import os\nassert os.getpid() != {os.getpid()}")
    course.enter("lib/team/bot.py")
    monkeypatch.syspath_prepend(course.folder / "lib")
    (found,) = entries.submissions(ControllerItem(controller="team.bot:Entry"), course.folder, [])
    assert arena.play(entries.take_copy(found, arena.copies, -1, ())).score == 5


def test_a_helper_with_an_act_method_or_a_base_class_is_not_taken_for_the_controller(course):
    course.enter("in/ada/bot.py", top="import network")
    course.write("in/ada/network.py", "class Network:\n    def act(self, observation): ...")
    course.enter("in/bob/bot.py", top="from base import Entry as Base")
    course.enter("in/bob/base.py")
    assert names(course, "in/ada") == ["ada"]
    for number, place in enumerate(("in/ada", "in/b*")):
        assert copy_of(course, place, number)[0].spec.source.path.name == "bot.py"
