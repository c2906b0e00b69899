"""The InteractionSet and the TerminationSet."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from gvgai.vgdl import limits
from gvgai.vgdl.description import EOS, TIME, Rule, Termination, Values
from gvgai.vgdl.diagnostics import Line
from gvgai.vgdl.syntax import Settings, split_words
from gvgai.vgdl.values import Reader
from gvgai.vgdl.vocabulary import Effect, Word

_PARTNERS = {"EOS": EOS, "TIME": TIME}
_TAKES_CHANCES = re.compile("attractGaze|spawn(?!IfCounterSubTypes).*")

_Subjects = tuple[tuple[int | None, int], ...]


def read_rules(lines: Sequence[Line], reader: Reader, header: Values) -> Iterator[Rule]:
    entries = 0
    for line in lines:
        if _is_deeper(line, lines[0]):
            reader.report.warn(line, "This rule is indented below another. It counts, unlike in Java GVGAI.")
        if rule := _read_rule(line, reader, header):
            entries += len(rule.subjects) * max(1, rule.values["repeat"])
            if entries > limits.RULE_ENTRIES:
                message = f"The game is over the limit of {limits.RULE_ENTRIES:,} rules."
                reader.report.refuse(line, f"{message} Each partner and each repeat counts as one.")
            yield rule


def _is_deeper(line: Line, other: Line) -> bool:
    return all(len(line.indent.expandtabs(tab)) > len(other.indent.expandtabs(tab)) for tab in (1, 8))


def _read_rule(line: Line, reader: Reader, header: Values) -> Rule | None:
    report, effects = reader.report, reader.vocabulary.effects
    left, _, right = line.text.partition(">")
    names = left.split()
    words, settings = split_words(right, line, report)
    if len(names) < 2 or not words:
        report.error(line, "A rule is written 'type partner ... > effect key=value ...'.")
        return None
    subjects = _subjects(names, line, reader)
    name = max(reversed(words), key=effects.__contains__)
    if name not in effects:
        report.error(line, f"Unknown effect {words[0]!r}.", (words[0], effects))
        return None
    effect = effects[name]
    values = reader.complete_values(effect, settings, line)
    known = effect.parameters
    delayed = None
    if any(partner == TIME for _, partner in subjects):
        values |= reader.values(reader.vocabulary.timer, settings)
        known = {**known, **reader.vocabulary.timer_parameters}
        if "timer" in settings and not values["repeating"] and values["nextExecution"] == -1:
            report.warn(line, "This rule fires in tick 0. For it to wait for its timer, add nextExecution=1.")
    if name == "addTimer" and values["ftype"]:
        delayed = _delayed_values(effects[values["ftype"]], settings, line, reader)
        known = {**known, **effects[values["ftype"]].parameters}
    if values.get("repeating") and values["timer"] <= 0:
        report.error(line, "A repeating timer needs timer=1 or more.")
    words.remove(name)
    reader.warn_of_strays(words, line, known)
    reader.warn_of_unknown(settings, name, known)
    _check_sprites(effect, subjects, values, line, reader)
    _check_lists(values, settings, header, reader)
    _check_idle_parameters(effect, subjects, values, line, reader)
    return Rule(line.number, line.text, subjects, name, values, delayed)


def _subjects(names: list[str], line: Line, reader: Reader) -> _Subjects:
    report = reader.report
    numbers = []
    for name in names:
        if name in reader.numbers:
            numbers.append(reader.numbers[name])
        elif name.upper() in _PARTNERS:
            numbers.append(_PARTNERS[name.upper()])
        else:
            report.error(line, f"Unknown sprite type {name!r}.", (name, [*reader.numbers, *_PARTNERS]))
    if len(numbers) < len(names):
        return ((0, TIME),) if TIME in numbers else ()
    first, *partners = numbers
    if TIME in numbers and (len(numbers) > 2 or EOS in numbers):
        report.error(line, "A TIME rule is about one sprite type, as in 'avatar TIME > ...'.")
    elif first == EOS and EOS in partners:
        report.error(line, "EOS needs a sprite type, as in 'avatar EOS > ...'.")
    if first >= 0:
        return tuple([(first, partner) for partner in partners])
    return tuple([(partner if partner >= 0 else None, first) for partner in partners])


def _delayed_values(effect: Effect, settings: Settings, line: Line, reader: Reader) -> dict[str, Any]:
    values = reader.complete_values(effect, settings, line)
    if effect.name == "addTimer":
        reader.report.error(line, "addTimer cannot delay another addTimer.")
    elif effect.needs_second or _needs_first(effect, values):
        message = f"addTimer runs its effect with no sprites, and {effect.name} needs one."
        reader.report.error(line, f"{message} Use an effect on a whole type, such as transformToAll.")
    return values


def _needs_first(effect: Effect, values: Values) -> bool:
    if effect.name == "subtractHealthPoints":  # its `stype` names another target
        return values["stype"] is None
    return effect.needs_first


def _check_sprites(effect: Effect, subjects: _Subjects, values: Values, line: Line, reader: Reader) -> None:
    for first, partner in subjects:
        if partner < 0 and effect.needs_second:
            name = "EOS" if partner == EOS else "TIME"
            reader.report.error(line, f"{effect.name} needs a second sprite, and {name} is none.")
        elif first is None and partner == TIME and _needs_first(effect, values):
            reader.report.error(line, f"{effect.name} needs a sprite, as in 'avatar TIME > ...'.")


def _check_lists(values: Values, settings: Settings, header: Values, reader: Reader) -> None:
    for key, size in (
        ("scoreChange", "no_players"),
        ("counter", "no_counters"),
        ("counterElse", "no_counters"),
    ):
        if key in settings and len(values[key]) > header[size]:
            message = f"The game has {size}={header[size]}, so {key} has an item that is never used."
            reader.report.warn(settings[key].line, message)


def _check_idle_parameters(
    effect: Effect, subjects: _Subjects, values: Values, line: Line, reader: Reader
) -> None:
    """Every effect accepts these, but few heed them."""
    if values["prob"] < 1 and not _TAKES_CHANCES.fullmatch(effect.name):
        reader.report.warn(
            line, f"{effect.name} always happens: only the spawns and attractGaze heed 'prob'."
        )
    if values["repeat"] != 1 and any(partner < 0 for _, partner in subjects):
        reader.report.warn(line, "'repeat' is ignored with EOS and TIME. A timer takes repeating=True.")
    if values["inBatch"] > effect.defaults["inBatch"]:
        reader.report.warn(line, f"{effect.name} has no batch form, so with inBatch=True it does nothing.")


def read_terminations(lines: Sequence[Line], reader: Reader, header: Values) -> Iterator[Termination]:
    report, known = reader.report, reader.vocabulary.terminations
    if len(lines) > limits.TERMINATIONS:
        message = f"The game is over the limit of {limits.TERMINATIONS:,} terminations."
        report.refuse(lines[limits.TERMINATIONS], message)
    for line in lines:
        words, settings = split_words(line.text.replace(">", " "), line, report)
        if not words:
            report.error(line, "A termination is written 'Class key=value ...'.")
        elif words[0] not in known:
            report.error(line, f"Unknown termination {words[0]!r}.", (words[0], known))
        else:
            word = known[words[0]]
            values = reader.complete_values(word, settings, line)
            reader.warn_of_strays(words[1:], line, word.parameters)
            reader.warn_of_unknown(settings, word.name, word.parameters)
            _check_termination(word, values, line, reader, header)
            yield Termination(line.number, line.text, word.name, values)


def _check_termination(word: Word, values: Values, line: Line, reader: Reader, header: Values) -> None:
    players, counters = header["no_players"], header["no_counters"]
    if values.get("use_counter"):
        if values["compare"] and not counters:
            reader.report.error(line, "There are no counters to compare. Add no_counters to the first line.")
        elif not values["compare"] and counters == players and len(values["limits"]) < players:
            reader.report.error(line, f"{word.name} needs one item of 'limits' for each player.")
    elif values["win"] and len(values["win"]) < players and values["win"][0] and not values["count_score"]:
        reader.report.warn(
            line, "'win' has one item, so the second player loses. Write win=True,True if not."
        )
