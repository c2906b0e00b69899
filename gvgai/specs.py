"""A controller as users name it, such as `mcts:depth=20` or `ada.py:Greedy`."""

import ast
import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial, partialmethod
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from gvgai.controller import Controller
from gvgai.errors import UserError
from gvgai.loading import Source, locate
from gvgai.vgdl.diagnostics import suggestion

_OPTION_START = re.compile(r"[:,]\s*([A-Za-z_][\w-]*)\s*=")
_WORDS = {"true": True, "false": False, "none": None}


@dataclass(frozen=True)
class ControllerSpec:
    """Where a controller's code is, and its options. Making one imports nothing."""

    source: Source
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(
        cls, text: str, options: Mapping[str, Any] | None = None, folder: Path | None = None
    ) -> "ControllerSpec":
        """Read `NAME[:Class][:key=value,...]`. Relative paths start at `folder`."""
        name, written = split_options(text)
        return cls(locate(name, folder), written | dict(options or {}))

    @property
    def name(self) -> str:
        """What it is listed under: its file's stem or its folder's name, with its options."""
        options = ",".join(f"{key}={value}" for key, value in self.options.items())
        return f"{self.source.name}:{options}" if options else self.source.name

    def load(self) -> "partial[Controller]":
        """Import the class and bind its options. Call the result with a state and a timer."""
        controller = self.source.load()
        _check_options(controller, self.options)
        return partial(controller, **self.options)


def split_options(text: str) -> tuple[str, dict[str, Any]]:
    """`NAME[:Class]`, and the options written after it."""
    name, *pairs = _OPTION_START.split(text)
    keys = [key.replace("-", "_") for key in pairs[::2]]
    if len(set(keys)) < len(keys):
        raise UserError(f"{text} sets an option twice.")
    return name, dict(zip(keys, map(read_value, pairs[1::2]), strict=True))


def load_controller(name: str | Path) -> type[Controller]:
    """The class of a bundled controller, a file, `file:Class`, a folder or `package.module:Class`."""
    spec = ControllerSpec.parse(str(name))
    controller = spec.source.load()
    if not spec.options:
        return controller
    _check_options(controller, spec.options)
    constructor = partialmethod(controller.__init__, **spec.options)
    return type(controller.__name__, (controller,), {"__init__": constructor})


def read_value(text: str) -> Any:
    """A value typed on the command line: a Python literal, true, false or none, or else the text."""
    text = text.strip()
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return _WORDS.get(text.lower(), text)


def _check_options(controller: type[Controller], options: Mapping[str, Any]) -> None:
    signature = inspect.signature(controller)
    who = controller.__name__
    known = dict(list(signature.parameters.items())[2:])
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in signature.parameters.values())
    for key, value in options.items():
        if key in known:
            if expected := _expected_instead(known[key], value):
                raise UserError(f"The option {key} of {who} must be {expected}, not {value!r}.")
        elif not takes_any:
            listing = f"Its options are: {', '.join(known)}." if known else "It takes none."
            raise UserError(f"{who} has no option {key!r}.{suggestion(key, known)} {listing}")
    try:
        signature.bind(None, None, **options)
    except TypeError as error:
        raise UserError(f"{who} cannot be made from (state, timer) and its options: {error}.") from None


def _expected_instead(parameter: inspect.Parameter, value: Any) -> str:
    """What the parameter's annotation asks for, if the value is plainly something else."""
    annotation = parameter.annotation
    if get_origin(annotation) is Literal and value not in get_args(annotation):
        return "one of " + ", ".join(map(str, get_args(annotation)))
    if annotation in (bool, "bool") and value not in (True, False):
        return "true or false"
    if annotation in (int, "int") and not isinstance(value, int):
        return "a whole number"
    if annotation in (float, "float") and not isinstance(value, int | float):
        return "a number"
    return ""
