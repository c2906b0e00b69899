"""The game's generator, which is that of `java.util.Random`, and the mixing that gives copies their own."""

from gvgai.engine.jit import inlined
from gvgai.engine.layout import State
from gvgai.engine.primitives import wrap64

MULTIPLIER = 0x5DEECE66D
MASK = 2**48 - 1


@inlined
def seed_generator(state: State, seed: int) -> None:
    state.generator = (seed ^ MULTIPLIER) & MASK


@inlined
def next_bits(state: State, count: int) -> int:
    state.generator = (state.generator * MULTIPLIER + 11) & MASK
    return state.generator >> (48 - count)


@inlined
def next_int(state: State, bound: int) -> int:
    drawn = next_bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * drawn) >> 31
    while drawn - drawn % bound + bound > 2**31:
        drawn = next_bits(state, 31)
    return drawn % bound


@inlined
def next_float(state: State) -> float:
    return next_bits(state, 24) / 2**24


@inlined
def next_double(state: State) -> float:
    high = next_bits(state, 26)
    return ((high << 27) + next_bits(state, 27)) / 2**53


@inlined
def next_direction(state: State) -> int:
    """UP, LEFT, DOWN or RIGHT, as an action."""
    return 1 + next_bits(state, 2)


@inlined
def mix(digest: int, number: int) -> int:
    """Fold a number into a 64-bit digest."""
    digest = wrap64((digest ^ number) * 0x2545F4914F6CDD1D + 0x1F83D9ABFB41BD6B)
    digest = wrap64((digest ^ ((digest >> 32) & 0xFFFFFFFF)) * 0x5851F42D4C957F2D)
    return digest ^ ((digest >> 29) & 0x7FFFFFFFF)


@inlined
def fork_seed(state: State) -> int:
    """A new seed at each call, which leaves the state's own future alone."""
    state.forks += 1
    return mix(mix(state.forks, 0), state.generator)
