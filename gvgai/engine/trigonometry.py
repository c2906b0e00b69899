"""Sine and cosine, rounded correctly for all but about one angle in 15,000, and alike on every platform.

Moves are truncated to whole pixels, so a last bit can become a pixel. C libraries differ in it from each
other and from Java. Here an angle is split into a step of a table and a small rest, and the sums that
matter are carried in two doubles.
"""

from fractions import Fraction

import numpy as np

from gvgai.engine.jit import inlined, outlined

STEPS = 256  # in a full turn
_ONE = 1 << 200  # the unit of the fixed-point numbers that build the table
_PI = Fraction("3.14159265358979323846264338327950288419716939937510582097494459")
_STEP = 2 * _PI / STEPS


def _table() -> np.ndarray:
    """The sine of each step, as a double and what that leaves over."""
    term, series = _ONE, []
    for power in range(1, 30):
        series.append(term if power % 4 in (1, 2) else -term)
        term = int(term * _STEP / power)
    step_cosine, step_sine = sum(series[::2]), sum(series[1::2])
    sine, cosine, rising = 0, _ONE, []
    for _ in range(STEPS // 4):
        rising.append((sine / _ONE, (sine - int(sine / _ONE * _ONE)) / _ONE))
        sine, cosine = (
            (sine * step_cosine + cosine * step_sine) >> 200,
            (cosine * step_cosine - sine * step_sine) >> 200,
        )
    half = np.array([*rising, (1.0, 0.0), *rising[:0:-1]])
    return np.concatenate([half, 0.0 - half])


def _step_in_parts() -> tuple[float, ...]:
    """The first three are so short that their multiples are exact."""
    rest, parts = _STEP, []
    for bits in (30, 55, 80):
        parts.append(Fraction(int(rest * 2**bits), 2**bits))
        rest -= parts[-1]
    return (*map(float, parts), float(rest))


_SINES = _table()
_PART_1, _PART_2, _PART_3, _PART_4 = _step_in_parts()
_STEPS_A_RADIAN = float(1 / _STEP)


@inlined
def _exact_sum(a: float, b: float) -> tuple[float, float]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@inlined
def _halves(number: float) -> tuple[float, float]:
    scaled = number * (2**27 + 1)
    high = scaled - (scaled - number)
    return high, number - high


@inlined
def _sine(step: int, rest: float, rest_error: float, sine_excess: float, cosine_excess: float) -> float:
    here, ahead = step % STEPS, (step + STEPS // 4) % STEPS
    sine, cosine = _SINES[here, 0], _SINES[ahead, 0]
    (c_high, c_low), (r_high, r_low) = _halves(cosine), _halves(rest)
    total, error = _exact_sum(sine, c_high * r_high)
    error += c_high * r_low + c_low * rest + _SINES[here, 1] + _SINES[ahead, 1] * rest + cosine * rest_error
    return total + (error + (sine * cosine_excess + cosine * sine_excess))


@outlined
def heading_of(angle: float) -> tuple[float, float]:
    """The cosine and the sine."""
    if angle == 0 or not abs(angle) < 1e15:
        return 1.0, 0.0 * angle
    step = int(angle * _STEPS_A_RADIAN + (0.5 if angle > 0 else -0.5))
    rest, first_error = _exact_sum(angle - step * _PART_1, -step * _PART_2)
    rest, second_error = _exact_sum(rest, -step * _PART_3)
    rest, error = _exact_sum(rest, first_error + second_error - step * _PART_4)
    square = rest * rest
    sine_excess = rest * square * (-1 / 6 + square * (1 / 120 - square / 5040))
    cosine_excess = (
        square * (-1 / 2 + square * (1 / 24 + square * (-1 / 720 + square / 40320))) - rest * error
    )
    return (
        _sine(step + STEPS // 4, rest, error, sine_excess, cosine_excess),
        _sine(step, rest, error, sine_excess, cosine_excess),
    )
