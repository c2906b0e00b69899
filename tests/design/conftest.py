import shlex
import sys

import pytest

from gvgai.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder. Gives its status, and its output with its errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def command(line):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as end:
            patch.setattr(sys, "argv", ["gvgai", *shlex.split(line)])
            patch.setattr(sys, "stderr", sys.stdout)
            main()
        return end.value.code, capsys.readouterr().out

    return command


@pytest.fixture
def gems(command, tmp_path):
    """Writes the starter game as gems.txt. Gives a function that edits it, or replaces its level."""
    command("new game gems")

    def edit(old="", new="", level=None):
        text = (tmp_path / "gems.txt").read_text()
        assert old in text
        (tmp_path / "gems.txt").write_text(text.replace(old, new))
        if level:
            (tmp_path / "gems_lvl0.txt").write_text(level.replace("/", "\n"))

    return edit
