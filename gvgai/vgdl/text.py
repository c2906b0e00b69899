"""From a file to its lines."""

import os
import unicodedata
from pathlib import Path

from gvgai.vgdl import limits
from gvgai.vgdl.diagnostics import WHOLE_FILE, Line, Report

_TOO_LARGE = f"The file is larger than the limit of {limits.FILE_BYTES:,} bytes."
_NOT_UTF8 = "The file is not UTF-8 text. Save it as UTF-8."


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a game or level file."""
    report = Report(str(path))
    try:
        with Path(path).open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        report.refuse(WHOLE_FILE, f"The file cannot be read: {error.strerror}.")
    if len(data) > limits.FILE_BYTES:
        report.refuse(WHOLE_FILE, _TOO_LARGE)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        report.refuse(Line(data.count(b"\n", 0, error.start) + 1, ""), _NOT_UTF8)


def split_lines(text: str, report: Report) -> list[str]:
    if len(text) > limits.FILE_BYTES:
        report.refuse(WHOLE_FILE, _TOO_LARGE)
    if "\0" in text:  # UTF-16 without a byte-order mark decodes as UTF-8, with a NUL beside each letter
        report.refuse(Line(text.count("\n", 0, text.index("\0")) + 1, ""), _NOT_UTF8)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if text.isascii() else [_as_it_looks(line) for line in lines]


def _as_it_looks(line: str) -> str:
    """What looks like one character must be one cell, and an invisible mark none."""
    line = line.replace("\ufeff", "").replace("\ufe0f", "")
    # Composing takes quadratic time at worst, and no longer line is played.
    return unicodedata.normalize("NFC", line[: limits.LINE_LENGTH]) + line[limits.LINE_LENGTH :]
