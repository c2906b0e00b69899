"""A game and a level as checked data: every name resolved, every default filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gvgai.vgdl.diagnostics import Diagnostic

# Each declared parameter of a word, by its VGDL name. `vocabulary.Kind` gives the form of the values.
Values = Mapping[str, Any]

# The partners of a rule that are not sprite types.
EOS = -1
TIME = -2


@dataclass(frozen=True)
class SpriteType:
    name: str
    number: int
    line: int  # 0 for the `wall` and `avatar` that a file leaves undefined
    sprite_class: str | None  # None for a group of which no sprite can be made; it has no values
    values: Values
    written: frozenset[str]  # the parameters that it or an ancestor spells out
    lineage: tuple[int, ...]  # its ancestors from the outermost down, then itself
    family: tuple[int, ...]  # its lineage, then its descendants in file order
    singleton: bool  # marked so on its own line
    is_avatar: bool = False


@dataclass(frozen=True)
class Rule:
    """One line of the InteractionSet. `EOS x` and `TIME x` are stored as `x EOS` and `x TIME`."""

    line: int
    text: str
    subjects: tuple[tuple[int | None, int], ...]  # (first, partner) for each partner; None in `TIME TIME`
    effect: str
    values: Values  # those of a TIME rule include the timer's parameters
    delayed: Values | None = None  # for `addTimer`: the values of the effect that `ftype` names


@dataclass(frozen=True)
class Termination:
    line: int
    text: str
    name: str
    values: Values


@dataclass(frozen=True)
class Description:
    source: str  # the file's name, for messages
    header: Values
    types: tuple[SpriteType, ...]  # by number
    sprite_order: tuple[int, ...]  # the order of drawing; updates run in reverse
    mapping: Mapping[str, tuple[int, ...]]
    rules: tuple[Rule, ...]
    terminations: tuple[Termination, ...]
    space: Mapping[str, tuple[int | float | bool, ...]]  # the points of each GameSpace parameter
    warnings: tuple[Diagnostic, ...]
    # The characters whose mapping has a fault, which is an error only in a level that uses them.
    unusable: Mapping[str, Diagnostic] = field(default_factory=dict)


@dataclass(frozen=True)
class LevelPlan:
    rows: tuple[str, ...]  # all of one width; a character that is not in the mapping makes nothing
    warnings: tuple[Diagnostic, ...]
