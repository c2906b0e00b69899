"""The shape of a game file: its blocks, the words of a line, and the tree of sprite types."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from gvgai.vgdl import limits
from gvgai.vgdl.diagnostics import WHOLE_FILE, Line, Report
from gvgai.vgdl.text import split_lines

BLOCKS = ("SpriteSet", "LevelMapping", "InteractionSet", "TerminationSet", "ParameterSet")
_BLOCK_OF = {name.lower(): name for name in BLOCKS}

# The spaces in `key = value` and `1, 2`. A comma may also end a list, as in `counter=1, count=False`.
_LOOSE_EQUALS = re.compile(r" ?= ?")
_LOOSE_COMMA = re.compile(r" ?,(?: (?![^ =]*=))?")


class Setting(NamedTuple):
    """A parameter's value as written, and where."""

    text: str
    line: Line


Settings = dict[str, Setting]


def split_blocks(text: str, report: Report) -> tuple[Line, dict[str, list[Line]]]:
    """The header line, and the lines of each block. A block runs to the next, however it is indented."""
    lines = _significant_lines(text, report)
    if not lines:
        report.refuse(WHOLE_FILE._replace(number=1), "The game is empty. It must start with 'BasicGame'.")
    header, *body = lines
    if header.text.lower() in _BLOCK_OF:
        report.error(header, "A game must start with a line 'BasicGame'.")
        header, body = Line(header.number, "BasicGame"), lines
    blocks: dict[str, list[Line]] = {name: [] for name in BLOCKS}
    block = None
    for line in body:
        if name := _block_named(line, report):
            block = blocks[name]
        elif block is None:
            report.error(line, "This line is in no block. Put it under one of " + ", ".join(BLOCKS) + ".")
            block = []
        else:
            block.append(line)
    return header, blocks


def _significant_lines(text: str, report: Report) -> list[Line]:
    lines = []
    for number, written in enumerate(split_lines(text, report), 1):
        code = written.partition("#")[0].rstrip()
        if code:
            content = code.lstrip()
            lines.append(Line(number, content, code[: -len(content)]))
            if len(code) > limits.LINE_LENGTH:
                report.refuse(lines[-1], f"The line is over the limit of {limits.LINE_LENGTH:,} characters.")
            if len(lines) > limits.LINES:
                report.refuse(lines[-1], f"The game is over the limit of {limits.LINES:,} lines.")
    return lines


def _block_named(line: Line, report: Report) -> str | None:
    spelling = line.text.lower()
    if spelling in _BLOCK_OF:
        return _BLOCK_OF[spelling]
    if ">" in spelling or "=" in spelling:
        return None
    # Reading on as if a misspelt name were right spares its author an error for each line below it.
    for nearest in get_close_matches(spelling, _BLOCK_OF, n=1, cutoff=0.7):
        report.error(line, f"Unknown block {line.text!r}.", (line.text, BLOCKS))
        return _BLOCK_OF[nearest]
    return None


def split_words(text: str, line: Line, report: Report) -> tuple[list[str], Settings]:
    """The bare words of some part of a line, and its `key=value` pairs."""
    text = " ".join(text.split())
    if " =" in text or "= " in text:
        text = _LOOSE_EQUALS.sub("=", text)
    if "," in text:
        text = _LOOSE_COMMA.sub(",", text)
    words = []
    settings: Settings = {}
    for token in text.split():
        key, equals, value = token.partition("=")
        if not equals:
            words.append(token)
        elif not key or not value or "=" in value:
            report.error(line, f"{token!r} is not of the form key=value.")
        else:
            if key in settings and settings[key].text != value:
                report.warn(line, f"{key!r} is given twice. The last value, {value!r}, is used.")
            settings[key] = Setting(value, line)
    return words, settings


def parents(lines: Sequence[Line], report: Report) -> list[int | None]:
    """For each line, the index of the line that it is nested under."""
    indents = "".join(line.indent for line in lines)
    mixed = "\t" in indents and " " in indents
    # Where tabs and spaces mix, the width of a tab is the one under which the lines are aligned.
    trees = {width: _tree(lines, width) for width in ((4, 1, 8, 2) if mixed else (1,))}
    width = min(trees, key=lambda width: len(trees[width][1]))
    tree, misaligned = trees[width]
    for line in misaligned:
        report.warn(line, "This line is not aligned with the types beside it. Check what it is nested under.")
    for line, ours, theirs in zip(lines, tree, trees[1][0], strict=True):
        if ours != theirs:
            report.warn(line, f"Tabs and spaces are mixed, and the nesting takes a tab as {width} spaces.")
            break
    return tree


def _tree(lines: Sequence[Line], tab_width: int) -> tuple[list[int | None], list[Line]]:
    tree: list[int | None] = []
    misaligned = []
    open_lines: list[tuple[int, int]] = []  # (indent, index) of the previous line and its ancestors
    child_indent: dict[int | None, int] = {}
    for index, line in enumerate(lines):
        indent = len(line.indent.expandtabs(tab_width))
        while open_lines and open_lines[-1][0] >= indent:
            open_lines.pop()
        parent = open_lines[-1][1] if open_lines else None
        if child_indent.setdefault(parent, indent) != indent:
            misaligned.append(line)
        tree.append(parent)
        open_lines.append((indent, index))
    return tree, misaligned
