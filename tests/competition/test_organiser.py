import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from gvgai.competition import confinement, organiser
from gvgai.competition.config import CompetitionFile
from gvgai.competition.event import Event
from gvgai.competition.standings import Results
from gvgai.competition.store import Store
from gvgai.errors import UserError
from gvgai.replays import load_replay

CUP = """
    name: Spring cup
    games: [walk.txt, race.txt]
    repetitions: 2
    max_ticks: 12
    clocks: {advances: 20}
    controllers: [donothing, in/]
    readable: .
"""


@pytest.fixture(scope="module")
def cup(confinable, new_course):
    course = new_course()
    course.enter("in/ada.py", "print('thinking')")
    course.enter("in/broken.py", "raise ValueError('oops')")
    names = ["shared.txt", "out/results.sqlite", "cup.yaml", "walk.txt", "walk_lvl0.txt", "in/ada.py"]
    spying = f"for name in {names}: attempt(lambda: open('{course.folder}/' + name))"
    course.enter("in/slow/agent.py", "if state.tick < 2: return Action.NIL", construct=spying)
    course.write("shared.txt", "")
    course.write("pickle.py", "raise SystemExit('a file in the working folder must not be imported')")
    course.write("cup.yaml", CUP)
    course.printed = course.compete(jobs=2)
    return course


def test_a_competition_is_ranked_and_published(cup):
    standings = [
        (row["rank"], row["controller"], row["points"], row["wins"]) for row in cup.rows("standings.csv")
    ]
    assert standings == [
        ("1", "ada", "50", "14"),
        ("2", "slow", "36", "10"),
        ("3", "donothing", "30", "0"),
        ("4", "broken", "24", "0"),
    ]
    first = next(row for row in cup.rows("episodes.csv") if row["controller"] == "ada")
    assert list(first.values())[:7] == ["ada", "walk", "0", "0", "WIN", "5.0", "3"]
    assert "20 advances a tick" in cup.printed and "good faith" in cup.printed
    assert cup.printed.index(" ada ") < cup.printed.index(" slow ") < cup.printed.index(" broken ")
    assert "ValueError: oops" in (cup.out / "feedback" / "broken.txt").read_text()
    assert "| thinking" in (cup.out / "feedback" / "ada.txt").read_text()


def test_the_record_the_file_the_games_and_rivals_stay_hidden_even_in_a_readable_folder(cup):
    logs = cup.query("SELECT DISTINCT log FROM seats WHERE controller = 'slow'")
    assert logs == [("done\n" + "refused 13\n" * 5,)]


def test_two_player_games_are_a_round_robin_with_both_seatings(cup):
    rows = [row for row in cup.rows("episodes.csv") if row["game"] == "race" and row["seat"] == "0"]
    names = ["ada", "broken", "donothing", "slow"]
    expected = [
        (first, second, again) for first in names for second in names for again in "01" if first != second
    ]
    assert sorted((row["controller"], row["opponent"], row["repetition"]) for row in rows) == expected


def test_every_entrant_meets_the_same_secret_seeds(cup, tmp_path):
    plays = cup.query("SELECT DISTINCT game, repetition, seed FROM schedule JOIN episodes USING (key)")
    assert len(plays) == len({seed for *_, seed in plays}) == 4
    with Store(cup.out) as store, Store(tmp_path, writing=True) as other:
        assert 2**64 < store.fact("seed") != other.secret_seed()
        seeds = [store.fact("seed"), *(seed for *_, seed in plays)]
    published = "".join(path.read_text("utf-8") for path in cup.out.rglob("*.*") if "sqlite" not in path.name)
    assert not [seed for seed in seeds if str(seed) in published + cup.printed]
    assert (cup.out / "results.sqlite").stat().st_mode & 0o077 == 0


def test_every_episode_replays_from_the_record_alone(cup, tmp_path):
    shutil.copy(cup.out / "results.sqlite", tmp_path)
    with Store(tmp_path) as store:
        for number in range(1, store.scheduled() + 1):
            store.replay(number).verify()
    process = cup.start("results", tmp_path, "--episode", 27, "--save", tmp_path / "one.replay")
    assert "replays exactly" in process.communicate()[0]
    load_replay(tmp_path / "one.replay").verify()


def test_only_what_has_changed_is_played_again_and_old_results_do_not_count(cup, course, tmp_path_factory):
    shutil.copytree(cup.folder, course.folder, dirs_exist_ok=True)

    def unplayed():
        event = Event(CompetitionFile(course.file))
        event.copy_entries(tmp_path_factory.mktemp("copies"), course.out)
        with Store(course.out, writing=True) as store:
            store.set_schedule({}, event.fixtures(event.seed or store.secret_seed()))
            return len(store.unplayed())

    def after_editing(name, old, new):
        path = course.folder / name
        text = path.read_text()
        path.write_text(text.replace(old, new))
        count = unplayed()
        path.write_text(text)
        return count

    assert unplayed() == 0
    assert after_editing("walk.txt", "BasicGame", "BasicGame # a comment") == 0
    assert after_editing("walk.txt", "scoreChange=5", "scoreChange=6") == 8
    assert after_editing("walk_lvl0.txt", "Ac d", "Acd ") == 8
    assert after_editing("in/ada.py", "thinking", "pondering") == 2 + 12
    assert after_editing("cup.yaml", "donothing", "random, donothing") == 2 + 16
    assert after_editing("cup.yaml", "repetitions: 2", "repetitions: 3") == 16
    for old, new in (
        ("advances: 20", "advances: 21"),
        ("ticks: 12", "ticks: 13"),
        ("name", "seed: 1\nname"),
        ("name", "forward_model: no\nname"),
    ):
        assert after_editing("cup.yaml", old, new) == 32

    course.enter("in/broken.py")
    assert "18 episode(s) are in the record already; 14 to play" in course.compete()
    assert len(course.rows("episodes.csv")) == 8 + 2 * 24
    assert [row["rank"] for row in course.rows("standings.csv")] == ["1", "1", "3", "4"]


def heed_ctrl_c():
    """A shell's background jobs, which a CI run may be, are started with it ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.skipif(sys.platform != "linux", reason="needs signals")
def test_after_ctrl_c_or_kill_the_same_command_resumes_to_the_same_result(confinable, course):
    course.enter("wander.py", "time.sleep(0.002); return random.choice(state.available_actions)")
    text = "{games: walk, repetitions: 40, seed: 3, max_ticks: 9, clocks: {advances: 9}, controllers: wander}"
    course.write("cup.yaml", text)
    arguments = ("compete", course.file, "--out", course.out, "--jobs", 1)
    for number in (signal.SIGINT, signal.SIGKILL):
        so_far = course.recorded()
        process = course.start(*arguments, start_new_session=True, preexec_fn=heed_ctrl_c)
        course.wait_until(lambda: course.recorded() > so_far + 2)  # noqa: B023
        with pytest.raises(UserError, match="Another competition is running"):
            organiser.compete(course.file, course.out)
        family = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        printed = process.communicate()[1]
        course.wait_until_gone(family)
        assert "Traceback" not in printed and course.recorded() < 40

    # A referee that is killed alone takes its entrants with it, and the run goes on.
    so_far = course.recorded()
    process = course.start(*arguments)
    course.wait_until(lambda: course.recorded() > so_far)
    (worker,) = (child for child in psutil.Process(process.pid).children() if child.children())
    family = worker.children(recursive=True)
    worker.kill()
    course.wait_until_gone(family)
    process.communicate()
    assert process.returncode == 0
    resumed = course.rows("episodes.csv")
    shutil.rmtree(course.out)
    course.compete(jobs=2)
    assert resumed == course.rows("episodes.csv")
    assert len({row["score"] for row in resumed}) > 1


def test_the_test_phase_decides_and_secret_games_stay_secret(confinable, course):
    course.write("hidden/moonshot.txt", (course.folder / "walk.txt").read_text().replace("moth", "luna"))
    course.write("hidden/moonshot_lvl0.txt", "wwwwwww\nwd A mw\nwwwwwww\n")
    course.enter("right.py")
    course.enter("left.py", "return Action.LEFT")
    course.enter("spy.py", "if state.rows == 3: print('saw', 'luna'); raise ValueError('lu' + 'na')")
    text = """
        controllers: [right.py, left.py, spy.py]
        max_ticks: 5
        phases: {training: {games: walk.txt, repetitions: 3}, test: hidden/}
    """
    course.write("cup.yaml", text)
    printed = course.compete()
    assert [row["controller"] for row in course.rows("standings.csv")] == ["left", "right", "spy"]
    assert {row["game"] for row in course.rows("episodes.csv")} == {"walk", "test game 1"}
    files = [path for path in course.out.rglob("*.*") if "sqlite" not in path.name]
    published = printed + "".join(path.read_text("utf-8") for path in files)
    assert "moonshot" not in published and "luna" not in published.split("data:image")[0]
    assert '"game":"walk"' in published and '"game":"test' not in published
    assert "raised an exception" in (course.out / "feedback" / "spy.txt").read_text()

    results = organiser.compete(course.file, course.out, phases=["training"])
    assert [phase.name for phase in results.phases] == ["training"]
    assert "provisional" in (course.out / "report.html").read_text("utf-8")


def test_without_confinement_a_strangers_entry_is_refused_before_anything_is_played(course, monkeypatch):
    monkeypatch.setattr(confinement, "obstacle", lambda: "that needs Linux")
    course.enter("ada.py")
    with pytest.raises(UserError, match="--trusted"):
        organiser.compete(
            course.write("cup.yaml", "games: walk.txt\ncontrollers: [random, ada.py]"), course.out
        )
    assert not course.out.exists()


@pytest.mark.parametrize("name", ["report.html", "results.sqlite"])
def test_a_users_own_file_is_not_overwritten(course, name):
    mine = course.write(f"out/{name}", "mine")
    with pytest.raises(UserError, match=name):
        organiser.compete(course.write("cup.yaml", "games: walk.txt\ncontrollers: random"), course.out)
    assert mine.read_text() == "mine"


def test_a_record_of_format_1_opens_and_a_later_one_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as record:
        record.executescript((Path(__file__).parent / "results_v1.sql").read_text())
        with Store(tmp_path) as store:
            assert [one.controller for one in Results(store).phases[-1].standings] == ["ada", "broken"]
            for number in range(1, store.scheduled() + 1):
                store.replay(number).verify()
        record.execute("PRAGMA user_version = 1000")
    with pytest.raises(UserError, match="later release"):
        Store(tmp_path)


def test_check_entry_says_whether_an_entry_loads_and_keeps_time(confinable, course):
    course.enter("in/good.py")
    course.enter("in/lost.py", top="import not_installed")
    course.enter("in/slow.py", "burn(45 * (state.tick == 0))")
    process = course.start("check-entry", "in", "--game", "walk.txt")
    printed = process.communicate()[0]
    assert process.returncode == 1
    for line in (
        "good on walk: ok",
        "lost on walk: DISQUALIFIED: did not load",
        "not_installed",
        "LATE on 1",
    ):
        assert line in printed


def test_a_withdrawn_entry_leaves_no_feedback_and_the_organisers_notes_stay(course):
    course.write("cup.yaml", "games: walk.txt\nmax_ticks: 2\ncontrollers: [random, donothing]")
    organiser.compete(course.file, course.out, jobs=1)
    course.write("out/feedback/notes.txt", "Mail these on Monday.")
    course.write("cup.yaml", "games: walk.txt\nmax_ticks: 2\ncontrollers: [random]")
    organiser.compete(course.file, course.out, jobs=1)
    assert sorted(path.name for path in (course.out / "feedback").iterdir()) == ["notes.txt", "random.txt"]
