"""Follows docs/tutorial.md as a reader would."""

import doctest
import re
from pathlib import Path

from gvgai.render.window import Window

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


def patched(text, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert text.count(old) == 1
    return text.replace(old, new)


def test_every_step_does_what_the_tutorial_shows(command, monkeypatch):
    import pygame

    played = []

    def look_and_close(window):
        window.frame(0)
        played.append(window.scene.game.name)
        window.close()

    def step(line):
        pygame.display.init()
        return command(line)

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(Window, "run", look_and_close)
    for kind, name, body in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", TUTORIAL.read_text(), re.M | re.S):
        if kind != "console":
            Path(name).write_text(patched(Path(name).read_text(), body) if kind == "diff" else body)
            continue
        for session in body.split("$ gvgai ")[1:]:
            line, _, expected = session.partition("\n")
            status, output = step(line)
            assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), (
                f"{line}\n{output}"
            )
            assert status == (2 if "error:" in expected else 0)
    pygame.display.quit()
    assert played == ["heist", "heist"]
    assert Path("heist.gif").read_bytes().startswith(b"GIF")
