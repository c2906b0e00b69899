"""The two things that an entrant can write: its scratch folder, and its log."""

import os
import shutil
import stat
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

from gvgai.competition.rules import Limits

MAX_FILES = 1000
MAX_DEPTH = 32


class Scratch:
    def __init__(self, parent: Path, limits: Limits) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="seat", dir=parent)).resolve()
        self.folder = self._root / "scratch"
        self.folder.mkdir()
        # A file rather than a pipe, so that printing never blocks. The entrant's handle cannot read.
        self.log_path = self._root / "log"
        self.log = self.log_path.open("ab", buffering=0)
        self._log_bytes = limits.log_kb * 1024

    def bytes_used(self) -> float:
        """Infinite if there are too many files to count, or some that cannot be counted."""
        total = files = 0
        folders = [(str(self.folder), 0)]
        while folders:
            folder, depth = folders.pop()
            try:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        if (files := files + 1) > MAX_FILES or depth > MAX_DEPTH:
                            return float("inf")
                        total += entry.stat(follow_symlinks=False).st_size
                        folders += [(entry.path, depth + 1)] if entry.is_dir(follow_symlinks=False) else []
            except (FileNotFoundError, NotADirectoryError):
                continue  # the entrant is running, and has just removed it
            except OSError:
                return float("inf")
        return total

    def trim_log(self) -> None:
        # One byte more than is kept shows that there was more.
        if os.fstat(self.log.fileno()).st_size > self._log_bytes + 1:
            self.log.truncate(self._log_bytes + 1)
            self.log.seek(0, os.SEEK_END)

    def take_log(self) -> str:
        with self.log_path.open("rb") as file:
            printed = file.read(self._log_bytes + 1)
        self.log.truncate(0)
        self.log.seek(0)
        cut = "\n[The rest of the output was dropped.]\n" if len(printed) > self._log_bytes else ""
        return printed[: self._log_bytes].decode(errors="replace") + cut

    def empty(self) -> None:
        """Remove what the entrant left, however deep and whatever its permissions, unlike `rmtree`."""
        doomed = list(self.folder.iterdir())
        while doomed:
            path = doomed.pop()
            if not stat.S_ISDIR(path.lstat().st_mode):
                path.unlink()
                continue
            path.chmod(0o700)
            for child in list(path.iterdir()):
                if stat.S_ISDIR(child.lstat().st_mode):
                    child.chmod(0o700)
                doomed.append(child.rename(self.folder / uuid.uuid4().hex))
            path.rmdir()

    def remove(self) -> None:
        self.log.close()
        with suppress(OSError):  # Windows can hold a dead process's files for a moment
            self.empty()
        shutil.rmtree(self._root, ignore_errors=True)
