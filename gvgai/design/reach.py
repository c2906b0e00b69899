"""What the rules allow to happen, without playing. Every answer errs towards "it can"."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from gvgai.engine.effects.registry import EFFECTS
from gvgai.engine.vocabulary import VOCABULARY
from gvgai.vgdl.description import Description, Rule, SpriteType, Termination, Values
from gvgai.vgdl.vocabulary import Kind, Word, created_types

STILL_CLASSES = ("Immovable", "Door", "Portal", "Conveyor", "Passive", "Resource", "ResourcePack")
_SHORT_LIVED_CLASSES = ("Flicker", "OrientedFlicker", "Spreader")
_SECOND_SPRITE_SWITCHES = ("killSecond", "killResource")


def members(description: Description, number: int | None) -> set[int]:
    """The types that a name stands for. EOS and TIME stand for none."""
    return set() if number is None or number < 0 else set(description.types[number].family)


def named_types(word: Word, values: Values) -> Iterator[int]:
    for key, parameter in word.parameters.items():
        if parameter.kind in (Kind.TYPE, Kind.TYPES) and (value := values[key]) is not None:
            yield from value if isinstance(value, tuple) else [value]


def types_in(description: Description, line: Rule | Termination) -> set[int]:
    """The types that a rule is between, or that a termination counts."""
    if isinstance(line, Rule):
        return {n for pair in line.subjects for side in pair for n in members(description, side)}
    named = named_types(VOCABULARY.terminations[line.name], line.values)
    return {member for number in named for member in members(description, number)}


def action_of(rule: Rule) -> tuple[str, Values]:
    """The effect that does a rule's work, and its values."""
    return (rule.effect, rule.values) if rule.delayed is None else (rule.values["ftype"], rule.delayed)


def counts_that_end(ending: Termination) -> tuple[float, float] | None:
    """The least and the most sprites with which a termination can end the game, if it is one that counts."""
    limit = ending.values["limit"]
    if ending.name in ("Timeout", "StopCounter"):
        return None
    if ending.name == "SpriteCounter":
        return 0, limit
    return limit, math.inf if ending.name == "SpriteCounterMore" or ending.values.get("min") else limit


def counted(description: Description, ending: Termination, census: Counter[int]) -> int:
    named = named_types(VOCABULARY.terminations[ending.name], ending.values)
    return sum(census[member] for number in named for member in members(description, number))


class Reach:
    """What can come of a start with sprites of these types."""

    def __init__(self, description: Description, placed: Iterable[int]) -> None:
        self._description = description
        self.present = set(placed)  # the types of which there can ever be a sprite
        self.made: set[int] = set()  # those that can be created in play
        fresh = set(self.present)
        rules: list[Rule] = []
        while True:
            self.made.update(n for number in fresh for n in _offspring(description.types[number]))
            rules = [rule for rule in description.rules if self.pairs(rule)]
            self.made.update(n for rule in rules for n in self._products(rule))
            if not (fresh := self.made - self.present):
                break
            self.present |= fresh
        self.mortal = {n for n in self.present if _expires(description.types[n])}
        self.mortal.update(n for rule in rules for n in self._affected(rule, removed=True))
        self.mobile = {n for n in self.present if not _is_still(description.types[n])}
        self.mobile.update(n for rule in rules for n in self._affected(rule, removed=False))

    def exists(self, number: int | None) -> bool:
        return (
            number is None
            or number < 0
            or not self.present.isdisjoint(self._description.types[number].family)
        )

    def pairs(self, rule: Rule) -> list[tuple[int | None, int]]:
        """Those of a rule's pairs of which both sides can exist."""
        return [pair for pair in rule.subjects if self.exists(pair[0]) and self.exists(pair[1])]

    def _products(self, rule: Rule) -> Iterator[int]:
        effect, values = action_of(rule)
        for number in created_types(VOCABULARY.effects[effect], values):
            yield from members(self._description, number) if effect == "transformToRandomChild" else [number]
        if effect == "cloneSprite":
            yield from (
                n for first, _ in rule.subjects for n in members(self._description, first) & self.present
            )

    def _affected(self, rule: Rule, removed: bool) -> Iterator[int]:
        effect, values = action_of(rule)
        roles = EFFECTS[effect].removes if removed else EFFECTS[effect].alters
        spares_second = removed and not any(values.get(key, False) for key in _SECOND_SPRITE_SWITCHES)
        spares_second &= any(key in values for key in _SECOND_SPRITE_SWITCHES)
        for first, second in self.pairs(rule):
            cast = {**values, "a": first, "b": None if spares_second else second}
            for role in roles:
                yield from members(self._description, cast[role])


def _offspring(kind: SpriteType) -> list[int]:
    if kind.sprite_class is None:
        return []
    made = created_types(VOCABULARY.sprite_classes[kind.sprite_class], kind.values)
    return made or [kind.number] * (kind.sprite_class == "Spreader")


def _expires(kind: SpriteType) -> bool:
    values = kind.values
    return (
        kind.sprite_class in _SHORT_LIVED_CLASSES
        or values.get("timeToLive", -1) >= 0
        or values.get("total", 0) > 0
    )


def _is_still(kind: SpriteType) -> bool:
    """Whether, left alone, it keeps within its own cell."""
    values = kind.values
    if (
        kind.sprite_class not in STILL_CLASSES
        or values["physicstype"]
        or values["wMult"] > 1
        or values["hMult"] > 1
    ):
        return False
    return not values["speed"] or "speed" not in kind.written
