"""Shorthand for declaring the parameters of a word."""

import re
from functools import cache
from typing import Any

from gvgai.vgdl.vocabulary import Kind, Parameter

Shared = dict[str, Any]  # keyword arguments that several declarations have in common
Bounds = tuple[float, float] | None


def integer(default: int, help: str, bounds: Bounds = None) -> Parameter:
    return Parameter(Kind.INT, default, help, bounds=bounds)


def integers(help: str) -> Parameter:
    return Parameter(Kind.INTS, (0,), help)


def real(default: float, help: str, bounds: Bounds = None) -> Parameter:
    return Parameter(Kind.REAL, float(default), help, bounds=bounds)


def flag(default: bool, help: str) -> Parameter:
    return Parameter(Kind.BOOL, default, help)


def flags(help: str) -> Parameter:
    return Parameter(Kind.BOOLS, (False,), help)


def direction(default: tuple[float, float], help: str) -> Parameter:
    return Parameter(Kind.DIRECTION, default, help)


def one_type(help: str, required: bool = True) -> Parameter:
    return Parameter(Kind.TYPE, None, help, required)


def some_types(help: str, required: bool = True) -> Parameter:
    return Parameter(Kind.TYPES, (), help, required)


def product(help: str, required: bool = True) -> Parameter:
    """A type of which sprites are made."""
    return Parameter(Kind.TYPE, None, help, required, creates=True)


def products(help: str) -> Parameter:
    return Parameter(Kind.TYPES, (), help, required=True, creates=True)


def effect_name(help: str) -> Parameter:
    return Parameter(Kind.EFFECT, None, help, required=True)


def ignored(names: str) -> dict[str, Parameter]:
    return dict.fromkeys(names.split(), Parameter(Kind.IGNORED, None, "Accepted, with no effect."))


def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


@cache
def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", name)
