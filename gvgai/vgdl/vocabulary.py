"""How a word of VGDL is declared. The engine declares each one beside its behaviour."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any


class Kind(Enum):
    """What a parameter's text must spell, and what it becomes."""

    INT = "integer"
    REAL = "number"
    BOOL = "True or False"
    TEXT = "text"
    COLOR = "colour"  # (red, green, blue)
    DIRECTION = "direction"  # (x, y)
    PHYSICS = "GRID or CONT"  # 0 or 1
    TYPE = "sprite type"  # its number
    EFFECT = "effect"  # its name
    INTS = "list of integers"  # the three lists become tuples
    BOOLS = "list of True or False"
    TYPES = "list of sprite types"
    IGNORED = "ignored"  # accepted as the reference accepts it, and kept as text


@dataclass(frozen=True)
class Parameter:
    kind: Kind
    default: Any
    help: str
    required: bool = False
    bounds: tuple[float, float] | None = None  # inclusive; the default is allowed too
    creates: bool = False  # sprites are made of the types that it names, so they need a class


@dataclass(frozen=True)
class Word:
    """A sprite class, effect or termination, with every parameter that it takes."""

    name: str
    help: str
    parameters: Mapping[str, Parameter]

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {key: parameter.default for key, parameter in self.parameters.items()}

    @cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(key for key, parameter in self.parameters.items() if parameter.required)

    @cached_property
    def creating(self) -> tuple[str, ...]:
        return tuple(key for key, parameter in self.parameters.items() if parameter.creates)


@dataclass(frozen=True)
class SpriteClass(Word):
    is_avatar: bool = False

    @property
    def finds_paths(self) -> bool:
        return "Path" in self.name


@dataclass(frozen=True)
class Effect(Word):
    needs_first: bool = True  # without it, the effect cannot run from a timer with no subject
    needs_second: bool = False  # with it, the effect cannot run on EOS or TIME


@dataclass(frozen=True)
class Vocabulary:
    header: Mapping[str, Parameter]
    sprite_classes: Mapping[str, SpriteClass]
    effects: Mapping[str, Effect]
    terminations: Mapping[str, Word]
    # What every word of a group takes. These are in each word's own `parameters` too.
    sprite_parameters: Mapping[str, Parameter]
    effect_parameters: Mapping[str, Parameter]
    termination_parameters: Mapping[str, Parameter]
    timer_parameters: Mapping[str, Parameter]  # what a TIME rule takes besides

    @cached_property
    def timer(self) -> Word:
        return Word("TIME", "", self.timer_parameters)


def created_types(word: Word, values: Mapping[str, Any]) -> list[int]:
    """The types of which a sprite or a rule with these values can make sprites."""
    named = [values[key] for key in word.creating if values[key] is not None]
    return [number for value in named for number in (value if isinstance(value, tuple) else [value])]
