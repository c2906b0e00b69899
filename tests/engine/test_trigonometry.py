import math
import random
from decimal import Decimal, localcontext

from numba import njit

from gvgai.engine.trigonometry import heading_of


def exact_heading(angle):
    """Taylor's series, with digits to spare."""
    with localcontext(prec=120):
        x, term, sums = Decimal(angle), Decimal(1), [Decimal(0)] * 4
        for power in range(400):
            sums[power % 4] += term
            term = term * x / (power + 1)
        return float(sums[0] - sums[2]), float(sums[1] - sums[3])


def test_headings_are_correctly_rounded():
    chance, compiled = random.Random(1), njit(lambda angle: heading_of(angle))
    angles = [chance.uniform(-60, 60) for _ in range(500)] + [
        quarter * math.pi / 2 for quarter in range(-8, 9)
    ]
    for angle in [*angles, 1e-20, 0.3, -0.15]:
        assert compiled(angle) == heading_of(angle) == exact_heading(angle)
    assert str(compiled(-0.0)) == "(1.0, -0.0)"
