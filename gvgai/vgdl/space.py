"""The ParameterSet of a GameSpace: named values that are chosen when the game is read."""

from collections.abc import Callable, Sequence

from gvgai.vgdl import limits
from gvgai.vgdl.diagnostics import Line
from gvgai.vgdl.syntax import Settings, split_words
from gvgai.vgdl.values import Reader, Unreadable, integer, real, truth

Point = int | float | bool
Choose = Callable[[str, tuple[Point, ...]], Point]

_KEYS = ("values", "value", "string")


def read_space(lines: Sequence[Line], reader: Reader, choose: Choose | None) -> dict[str, tuple[Point, ...]]:
    """The points of each parameter. The reader learns the one that is chosen."""
    report = reader.report
    space: dict[str, tuple[Point, ...]] = {}
    room = limits.SPACE_POINTS
    fixed = set()
    for line in lines:
        name, arrow, rest = line.text.partition(">")
        name = name.strip()
        words, settings = split_words(rest, line, report)
        if not arrow or len(name.split()) != 1 or not settings.keys() & {"values", "value"}:
            report.error(line, "A parameter is written 'NAME > values=min:step:max' or 'values=True:False'.")
            continue
        reader.warn_of_strays(words, line, _KEYS)
        reader.warn_of_unknown(settings, "A GameSpace parameter", _KEYS)
        if name in space:
            report.warn(line, f"The parameter {name!r} is defined twice. This definition wins.")
            fixed.discard(name)
        try:
            space[name] = _points(settings, room)
        except Unreadable as fault:
            report.error(line, f"In {name}, {fault.problem}.", fault.near)
            space[name] = (1,)  # a value of every numeric kind, so that its uses are no further errors
        room -= len(space[name])
        if "value" in settings:
            fixed.add(name)
    for name, points in space.items():
        reader.chosen[name] = str(choose(name, points) if choose and name not in fixed else points[0])
    return space


def _points(settings: Settings, room: int) -> tuple[Point, ...]:
    if "value" in settings:
        text = settings["value"].text
        return (truth(text) if text.isalpha() else real(text) if "." in text else integer(text),)
    text = settings["values"].text
    parts = text.split(":")
    if len(parts) == 2 and parts[0].isalpha():
        return tuple(sorted({truth(part) for part in parts}))
    if len(parts) != 3:
        raise Unreadable(text, "is not min:step:max or True:False")
    low, step, high = map(real if "." in text else integer, parts)
    if low == high:
        return (low,)
    if step <= 0 or high < low:
        raise Unreadable(text, "does not rise from min to max")
    steps = (high - low) / step  # as in the reference, rounding can lose the last point
    if steps >= room:
        raise Unreadable(text, f"takes the game over the limit of {limits.SPACE_POINTS:,} points")
    return tuple(low + index * step for index in range(1 + int(steps)))
