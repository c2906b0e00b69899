import csv
import itertools
import sqlite3
import subprocess
import sys
import textwrap
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from gvgai.clocks import Clocks
from gvgai.competition import confinement
from gvgai.competition.config import ControllerItem
from gvgai.competition.entries import submissions, take_copy
from gvgai.competition.jobs import Board, Job
from gvgai.competition.referee import Referee, Venue
from gvgai.competition.rules import Limits, Rules

# Walking right takes the coin, and wins in three ticks. The moth only shows the random future.
WALK = """\
BasicGame
    SpriteSet
        door > Door
        coin > Resource
        moth > RandomNPC
        avatar > MovingAvatar
    LevelMapping
        d > door
        c > coin
        m > moth
        A > avatar
    InteractionSet
        avatar wall > stepBack
        moth wall > stepBack
        coin avatar > killSprite scoreChange=5
        door avatar > killSprite
    TerminationSet
        SpriteCounter stype=door win=True
"""
WALK_LEVEL = "wwwwwww\nwAc d w\nwwwwwww\nw  m  w\nw     w\nwwwwwww\n"

# Whoever reaches a door first wins. The first seat needs two steps, and the second three.
RACE = """\
BasicGame no_players=2
    SpriteSet
        near > Door
        far > Door
        avatar > MovingAvatar
            first >
            second >
    LevelMapping
        n > near
        f > far
        A > first
        B > second
    InteractionSet
        avatar wall > stepBack
        near first > killSprite
        far second > killSprite
    TerminationSet
        SpriteCounter stype=near win=True,False
        SpriteCounter stype=far win=False,True
"""
RACE_LEVEL = "wwwwwww\nwA n  w\nwwwwwww\nwB  f w\nwwwwwww\n"

ENTRY = """\
import ctypes, mmap, os, random, signal, socket, subprocess, sys, tempfile, threading, time
from pathlib import Path
import numpy as np
from gvgai import Action, Controller

def burn(ms):
    end = time.clock_gettime(time.CLOCK_THREAD_CPUTIME_ID) + ms / 1000
    while time.clock_gettime(time.CLOCK_THREAD_CPUTIME_ID) < end:
        pass

def attempt(deed):
    try:
        deed()
    except OSError as error:
        print("refused", error.errno)
    else:
        print("done")

{top}

class Entry(Controller):
    def __init__(self, state, timer):
        if state.columns == 7:  # not in practice
{construct}

    def act(self, state, timer):
        if state.columns == 7:
{act}
        return Action.RIGHT

    def result(self, state, timer):
        if state.columns == 7:
{result}
"""


def entry_text(act="pass", construct="pass", result="pass", top=""):
    """A controller that walks right, after running the given code."""
    bodies = {"act": act, "construct": construct, "result": result}
    indented = {name: textwrap.indent(textwrap.dedent(code), " " * 12) for name, code in bodies.items()}
    return ENTRY.format(top=textwrap.dedent(top), **indented)


class Arena:
    """A referee in this process, and entries made from a few lines each."""

    def __init__(self, folder, **venue):
        self.folder = folder
        self.copies = folder / "copies"
        self.copies.mkdir()
        self.referee = Referee(Venue(self.copies, **venue))
        self._numbers = itertools.count()

    def enter(self, *code, trusted=False, files=None, **more_code):
        number = next(self._numbers)
        folder = self.folder / f"entry{number}"
        folder.mkdir()
        for name, text in {"controller.py": entry_text(*code, **more_code), **(files or {})}.items():
            (folder / name).write_text(text)
        (found,) = submissions(ControllerItem(controller=str(folder), trusted=trusted), Path(), [])
        return take_copy(found, self.copies, number, ())

    def play(self, *entries, seed=1, clocks=None, max_ticks=10, forward_model=True, **limits):
        board = Board("walk", WALK, WALK_LEVEL) if len(entries) == 1 else Board("race", RACE, RACE_LEVEL)
        rules = Rules(clocks or Clocks(), Limits(**limits), max_ticks, forward_model)
        played = self.referee.play(Job(board, seed, 0, entries, rules))
        player = played.result.players[0]
        return SimpleNamespace(
            **vars(player), offence=played.offences[0], log=played.logs[0], players=played.result.players
        )

    def run(self, *code, **more_code):
        return self.play(self.enter(*code, **more_code))


@pytest.fixture(scope="session")
def confinable():
    if sys.platform != "linux":
        pytest.skip("confinement needs Linux")
    if confinement.obstacle():
        pytest.skip(confinement.obstacle())


@pytest.fixture(scope="session")
def arena(confinable, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ORGANISERS_TOKEN", "swordfish")
        arena = Arena(tmp_path_factory.mktemp("arena"))
        arena.run()
    yield arena
    arena.referee.close()


@pytest.fixture
def new_arena(tmp_path):
    arenas = []

    def make(**venue):
        arenas.append(Arena(tmp_path, **venue))
        return arenas[-1]

    yield make
    for arena in arenas:
        arena.referee.close()


class Course:
    """An organiser's folder, with the games `walk.txt` and `race.txt` in it."""

    entry_text = staticmethod(entry_text)

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"
        self.file = folder / "cup.yaml"
        for name, game, level in (("walk", WALK, WALK_LEVEL), ("race", RACE, RACE_LEVEL)):
            self.write(f"{name}.txt", game)
            self.write(f"{name}_lvl0.txt", level)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def enter(self, name, *code, **more_code):
        return self.write(name, entry_text(*code, **more_code))

    def start(self, *arguments, **options):
        command = [sys.executable, "-P", "-m", "gvgai", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, encoding="utf-8", **pipes, **options)

    def compete(self, jobs=1):
        process = self.start("compete", self.file, "--out", self.out, "--jobs", jobs)
        printed = "".join(process.communicate(timeout=300))
        assert process.returncode == 0, printed
        return printed

    def rows(self, name):
        with (self.out / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def query(self, sql):
        with closing(sqlite3.connect(f"file:{self.out / 'results.sqlite'}?mode=ro", uri=True)) as record:
            return record.execute(sql).fetchall()

    def recorded(self):
        try:
            return self.query("SELECT count(*) FROM episodes")[0][0]
        except sqlite3.OperationalError:
            return 0

    @staticmethod
    def wait_until(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    def wait_until_gone(self, processes):
        def is_gone(process):
            try:
                return process.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        self.wait_until(lambda: all(map(is_gone, processes)))


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    return lambda: Course(tmp_path_factory.mktemp("course"))
