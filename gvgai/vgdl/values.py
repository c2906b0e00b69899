"""From a parameter's text to its value."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, TypeVar

from gvgai.vgdl import limits
from gvgai.vgdl.diagnostics import Line, Report
from gvgai.vgdl.syntax import Setting, Settings
from gvgai.vgdl.vocabulary import Kind, Parameter, Vocabulary, Word

T = TypeVar("T")

DIRECTIONS = {
    "UP": (0.0, -1.0),
    "DOWN": (0.0, 1.0),
    "LEFT": (-1.0, 0.0),
    "RIGHT": (1.0, 0.0),
    "NONE": (0.0, 0.0),
    "NIL": (-1.0, -1.0),
}
COLORS = {
    "BLACK": (0, 0, 0),
    "BLUE": (0, 0, 200),
    "BROWN": (140, 120, 100),
    "DARKBLUE": (20, 20, 100),
    "DARKGRAY": (30, 30, 30),
    "DARKGREEN": (35, 117, 29),
    "GOLD": (250, 212, 0),
    "GRAY": (90, 90, 90),
    "GREEN": (0, 200, 0),
    "LIGHTBLUE": (50, 100, 250),
    "LIGHTGRAY": (238, 238, 238),
    "LIGHTGREEN": (50, 250, 50),
    "LIGHTORANGE": (250, 200, 100),
    "LIGHTRED": (250, 50, 50),
    "LIGHTYELLOW": (255, 250, 128),
    "ORANGE": (250, 160, 0),
    "PINK": (250, 200, 200),
    "RED": (200, 0, 0),
    "WHITE": (250, 250, 250),
    "YELLOW": (250, 250, 0),
    "RANDOM": None,  # left to whoever draws it
}
_TRUTHS = {"TRUE": True, "FALSE": False, "1": True, "0": False}
_PHYSICS = {"GRID": 0, "CONT": 1, "0": 0, "1": 1}
_DIRECTIONS = DIRECTIONS | {f"D{name}": direction for name, direction in DIRECTIONS.items()}
_NUMBER = re.compile(r"([-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)[fFdD]?")
_ITEM_KINDS = {Kind.INTS: Kind.INT, Kind.BOOLS: Kind.BOOL, Kind.TYPES: Kind.TYPE}


class Unreadable(Exception):
    """A text that does not spell a value of the kind wanted."""

    def __init__(self, text: str, problem: str, valid: Iterable[str] = ()) -> None:
        self.problem = f"{text!r} {problem}"
        self.near = (text, valid)


class UndefinedType(Unreadable):
    """Harmless in a sprite type that is never made."""


def real(text: str) -> float:
    match = _NUMBER.fullmatch(text)
    if not match:
        raise Unreadable(text, "is not a number")
    value = float(match[1])
    if not math.isfinite(value):
        raise Unreadable(text, "is too large")
    return value


def integer(text: str) -> int:
    value = real(text)
    if not value.is_integer():
        raise Unreadable(text, "is not a whole number")
    if abs(value) > limits.INTEGER:
        raise Unreadable(text, f"is beyond the limit of {limits.INTEGER:,}")
    return int(value)


def truth(text: str) -> bool:
    if text.upper() not in _TRUTHS:
        raise Unreadable(text, "is not True or False", ("True", "False"))
    return _TRUTHS[text.upper()]


def _constant(text: str, constants: Mapping[str, T], what: str) -> T:
    if text.upper() not in constants:
        raise Unreadable(text, f"is not {what}", constants)
    return constants[text.upper()]


_READERS: dict[Kind, Callable[[str], Any]] = {
    Kind.INT: integer,
    Kind.REAL: real,
    Kind.BOOL: truth,
    Kind.TEXT: str,
    Kind.IGNORED: str,
    Kind.COLOR: lambda text: _constant(text, COLORS, "a colour"),
    Kind.DIRECTION: lambda text: _constant(text, _DIRECTIONS, "UP, DOWN, LEFT, RIGHT or NONE"),
    Kind.PHYSICS: lambda text: _constant(text, _PHYSICS, "GRID or CONT"),
}


@dataclass
class Reader:
    """Reads values with the names that one game defines, and reports those that it cannot."""

    vocabulary: Vocabulary
    report: Report
    numbers: dict[str, int] = field(default_factory=lambda: {"wall": 0, "avatar": 1})  # of the sprite types
    chosen: dict[str, str] = field(default_factory=dict)  # the text of each GameSpace parameter
    _read: dict[tuple[int, Setting], Any] = field(default_factory=dict)  # so that heirs read nothing again

    def values(
        self, word: Word, settings: Settings, undefined: Callable[..., None] | None = None
    ) -> dict[str, Any]:
        """The word's defaults, overlaid by those of the settings that it takes.

        An undefined sprite type goes to `undefined`, if given, in place of the report's errors.
        """
        values = word.defaults.copy()
        for key, setting in settings.items():
            if parameter := word.parameters.get(key):
                try:
                    if (asked := (id(parameter), setting)) not in self._read:
                        self._read[asked] = self._value(parameter, setting)
                    values[key] = self._read[asked]
                except Unreadable as fault:
                    tell = isinstance(fault, UndefinedType) and undefined
                    (tell or self.report.error)(setting.line, f"In {key}, {fault.problem}.", fault.near)
        return values

    def complete_values(self, word: Word, settings: Settings, line: Line) -> dict[str, Any]:
        for key in word.required:
            if key not in settings:
                self.report.error(line, f"{word.name} needs the parameter {key!r}.")
        return self.values(word, settings)

    def warn_of_unknown(self, settings: Settings, owner: str, known: Collection[str]) -> None:
        for key, setting in settings.items():
            if key not in known:
                message = f"{owner} has no parameter {key!r}, so it is ignored."
                self.report.warn(setting.line, message, (key, known))

    def warn_of_strays(self, words: Iterable[str], line: Line, known: Collection[str]) -> None:
        for word in words:
            if word in known:
                self.report.error(line, f"{word!r} has no value. Write {word}=value.")
            else:
                self.report.warn(line, f"The word {word!r} means nothing here, so it is ignored.")

    def _value(self, parameter: Parameter, setting: Setting) -> Any:
        text = setting.text
        if self.chosen:
            text = ",".join(self.chosen.get(item, item) for item in text.split(","))
        if parameter.kind in _ITEM_KINDS:
            items = text.rstrip(",").split(",")
            if len(items) > limits.LIST_ITEMS and parameter.creates:
                raise Unreadable(f"{items[0]},...", f"is over the limit of {limits.LIST_ITEMS} types")
            if parameter.kind is Kind.BOOLS:
                items = [self._mend_false(item, setting.line) for item in items]
            return tuple(self._item(parameter, _ITEM_KINDS[parameter.kind], item) for item in items)
        return self._item(parameter, parameter.kind, text)

    def _item(self, parameter: Parameter, kind: Kind, text: str) -> Any:
        if kind is Kind.TYPE:
            if text not in self.numbers:
                raise UndefinedType(text, "is not a sprite type", self.numbers)
            return self.numbers[text]
        if kind is Kind.EFFECT:
            if text not in self.vocabulary.effects:
                raise Unreadable(text, "is not an effect", self.vocabulary.effects)
            return text
        value = _READERS[kind](text)
        if parameter.bounds and value != parameter.default:
            low, high = parameter.bounds
            if not low <= value <= high:
                raise Unreadable(text, f"is outside the limits of {low:,.13g} to {high:,.13g}")
        return value

    def _mend_false(self, item: str, line: Line) -> str:
        """In a list the reference takes all but True as False, and an official game has `Flase`."""
        if item.upper() in _TRUTHS or not get_close_matches(item.lower(), ["false"], cutoff=0.8):
            return item
        self.report.warn(line, f"{item!r} is read as False.")
        return "False"
