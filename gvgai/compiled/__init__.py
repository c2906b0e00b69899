"""The forward model for an entrant's own `@njit` code. See docs/compiled.md.

A `StateObservation` can be passed straight into a compiled function, where it keeps its names.
"""

from collections.abc import Callable
from functools import partial
from inspect import isfunction
from pathlib import Path
from typing import Any

import numba

from gvgai.compiled import methods  # noqa: F401  (it registers them)
from gvgai.compiled.handle import STATE
from gvgai.engine.cache import FunctionCache
from gvgai.engine.jit import inlined
from gvgai.engine.primitives import count_advances

__all__ = ["STATE", "advances_made", "jit"]


@inlined
def advances_made() -> int:
    """How many advances this process has made, through every interface."""
    return count_advances(0)


def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit` with a disk cache, renewed when gvgai or any file beside the function's changes."""
    if function is None:
        return partial(jit, **options)
    if not isfunction(function):
        raise TypeError("jit takes a function and Numba's options, but no signature.")
    dispatcher = numba.njit(**options)(function)
    if not numba.config.DISABLE_JIT and Path(function.__code__.co_filename).is_file():
        dispatcher._cache = FunctionCache(function)
    return dispatcher
