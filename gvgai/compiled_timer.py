"""Gives a `Timer` its `elapsed_ms` and `remaining_ms` inside `@njit` functions."""

from collections.abc import Callable
from typing import Any

from numba import objmode, types
from numba.extending import overload_attribute

from gvgai.clocks import Timer, cpu_seconds
from gvgai.compiled import advances_made


@overload_attribute(types.NamedUniTuple, "elapsed_ms")
def _elapsed_ms(timer: Any) -> Callable[..., float] | None:
    def elapsed_ms(timer: Any) -> float:
        if timer.ms_per_advance:
            return (advances_made() - timer.started) * timer.ms_per_advance
        with objmode(now="float64"):  # the same clock as Python's, on every platform
            now = cpu_seconds()
        return (now - timer.started) * 1000

    return elapsed_ms if timer.instance_class is Timer else None


@overload_attribute(types.NamedUniTuple, "remaining_ms")
def _remaining_ms(timer: Any) -> Callable[..., float] | None:
    def remaining_ms(timer: Any) -> float:
        return timer.limit_ms - timer.elapsed_ms

    return remaining_ms if timer.instance_class is Timer else None
