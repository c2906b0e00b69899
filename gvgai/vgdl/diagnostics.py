"""What is wrong with a file, or surprising in it, and where."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from heapq import nlargest
from typing import NamedTuple, NoReturn

from gvgai.errors import UserError, printable
from gvgai.vgdl import limits

_EXCERPT = 200


@dataclass(frozen=True)
class Diagnostic:
    source: str
    line: int  # from 1; 0 if it concerns the whole file
    message: str
    text: str = ""  # the line as written

    def __str__(self) -> str:
        place = f"{self.source}:{self.line}" if self.line else self.source
        excerpt = self.text if len(self.text) <= _EXCERPT else self.text[:_EXCERPT] + "..."
        heading = printable(f"{place}: {self.message}")
        return f"{heading}\n    {printable(excerpt)}" if excerpt else heading


class VGDLError(UserError):
    """A game or level that cannot be played, with all of its faults."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    @property
    def line(self) -> int:
        """The line of the first fault."""
        return self.diagnostics[0].line

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class Line(NamedTuple):
    number: int
    text: str  # without its indentation and comment
    indent: str = ""


WHOLE_FILE = Line(0, "")


def suggestion(word: str, valid: Iterable[str]) -> str:
    """A sentence that names the valid word nearest to `word`, or nothing if none is near."""
    matcher = SequenceMatcher(b=word.lower()[:64])

    def shared_letters(name: str) -> float:
        matcher.set_seq1(name.lower()[:64])
        return matcher.quick_ratio()

    def likeness(name: str) -> float:
        # The same letters in another order count for a little less: `changeScore` is `scoreChange`.
        return max(shared_letters(name) - 0.25, matcher.ratio())

    nearest = max(nlargest(16, valid, key=shared_letters), key=likeness, default="")
    return f" Did you mean {nearest!r}?" if nearest and likeness(nearest) >= 0.6 else ""


class Report:
    """Gathers the errors and warnings of one file, so that its author sees them all at once.

    `near` is an unknown word and the valid ones. The search among them is slow, so it is made only for a
    message that is kept.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self._errors: dict[tuple[int, str], Diagnostic] = {}
        self._warnings: dict[tuple[int, str], Diagnostic] = {}

    def error(self, line: Line, message: str, near: tuple[str, Iterable[str]] | None = None) -> None:
        if (line.number, message) not in self._errors:
            self._errors[line.number, message] = self.diagnostic(line, message, near)
        if len(self._errors) == limits.MESSAGES:
            last = Diagnostic(self.source, 0, f"Stopped after {limits.MESSAGES} errors.")
            raise VGDLError([*_by_line(self._errors), last])

    def warn(self, line: Line, message: str, near: tuple[str, Iterable[str]] | None = None) -> None:
        if len(self._warnings) < limits.MESSAGES and (line.number, message) not in self._warnings:
            self._warnings[line.number, message] = self.diagnostic(line, message, near)

    def refuse(self, line: Line, message: str) -> NoReturn:
        """An error after which there is no sense in reading on."""
        self.error(line, message)
        raise VGDLError(_by_line(self._errors))

    def finish(self) -> tuple[Diagnostic, ...]:
        """Raises the errors if there are any, and otherwise gives the warnings."""
        if self._errors:
            raise VGDLError(_by_line(self._errors))
        warnings = _by_line(self._warnings)
        if len(warnings) == limits.MESSAGES:
            warnings.append(Diagnostic(self.source, 0, f"Stopped after {limits.MESSAGES} warnings."))
        return tuple(warnings)

    def diagnostic(self, line: Line, message: str, near: tuple[str, Iterable[str]] | None) -> Diagnostic:
        return Diagnostic(self.source, line.number, message + (suggestion(*near) if near else ""), line.text)


def _by_line(messages: dict[tuple[int, str], Diagnostic]) -> list[Diagnostic]:
    return sorted(messages.values(), key=lambda diagnostic: diagnostic.line)
