"""The commands themselves, on a virtual X display, driven by real key presses and clicks."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

from gvgai.render.scene import BAD
from gvgai.render.tiles import tile_set
from gvgai.replays import load_replay

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class Person:
    """Sits at the display while a command runs. The window's title tells them what it is doing."""

    def __init__(self, display, folder, *arguments):
        self.display = display
        self.environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        command = [sys.executable, "-m", "gvgai", *map(str, arguments)]
        self.process = subprocess.Popen(
            command, cwd=folder, env=self.environment, stdout=subprocess.PIPE, text=True
        )

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def title(self):
        return self.xdotool("getwindowname", self.window)

    def wait_for(self, condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert self.process.poll() is None and time.monotonic() < deadline, self.title()
            time.sleep(0.03)

    def sees(self, title):
        self.wait_for(lambda: self.title().endswith(title))

    def focus(self):
        def find_window():
            self.window = self.xdotool("search", "--onlyvisible", "--pid", self.process.pid)
            return self.title().startswith("gvgai: ")

        self.wait_for(find_window)
        self.xdotool("windowfocus", "--sync", self.window)

    def pixels_of(self, color):
        return (np.asarray(ImageGrab.grab(xdisplay=self.display)) == color).all(axis=2).sum()

    def leave(self):
        self.xdotool("key", "Escape")
        output, _ = self.process.communicate(timeout=60)
        assert self.process.returncode == 0
        return output


@pytest.fixture
def launch(display, tmp_path):
    people = []

    def launch(*arguments):
        people.append(Person(display, tmp_path, *arguments))
        people[-1].focus()
        return people[-1]

    yield launch
    for person in people:
        person.process.kill()
        person.process.communicate()


def test_playing_editing_and_saving(launch, errand):
    person = launch("play", errand, "--seed", 7)
    person.sees("errand, level 0, ready at tick 0")
    person.wait_for(lambda: person.pixels_of(tile_set()["flag"].color) > 100)

    person.xdotool("key", "p", "Right", "period")
    person.sees("paused at tick 2")
    person.xdotool("key", "p", "keydown", "Right")
    person.wait_for(lambda: "over" in person.title())
    person.xdotool("keyup", "Right", "key", "F2", "n")
    person.sees("level 1, ready at tick 0")
    load_replay(errand.with_name("errand-1.replay")).verify()

    text = errand.read_text()
    errand.write_text(text.replace("killSprite", "kilSprite"))
    person.sees("error at tick 0")
    person.wait_for(lambda: person.pixels_of(BAD) > 500)
    errand.write_text(text.replace("killSprite", "killSprite scoreChange=42"))
    person.sees("ready at tick 0")
    person.xdotool("key", "d")
    person.sees("over at tick 1")
    person.xdotool("key", "r")
    person.sees("level 1, ready at tick 0")

    lines = person.leave().splitlines()
    assert lines[1].startswith("human: WIN, score 5,")
    assert lines[2:] == ["errand, level 1, seed 7", "human: WIN, score 42, 1 ticks"]


def test_seeking_in_a_replay(launch, record):
    person = launch("replay", record(wait=196), "--window", "--speed", 1)
    person.xdotool("key", "End")
    person.sees("over at tick 200")
    person.xdotool("key", "Left", "Down")
    person.sees("paused at tick 149")
    person.xdotool("key", "Home", "Right")
    person.sees("paused at tick 1")

    window = person.window
    geometry = dict(
        line.split("=") for line in person.xdotool("getwindowgeometry", "--shell", window).split()
    )
    timeline = int(geometry["HEIGHT"]) - 66
    person.xdotool("mousemove", "--window", window, int(geometry["WIDTH"]) // 2, timeline, "click", 1)
    person.sees("paused at tick 100")
    assert "dawdler: WIN, score 5, 200 ticks" in person.leave()


def test_with_no_display_play_says_so(errand):
    names = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in names}
    command = [sys.executable, "-m", "gvgai", "play", errand]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 2
    assert "no display" in ended.stderr
