"""Counting keys, as transposition and novelty tests need. Python and `@njit` code call these alike.

A table is an int64 array of fixed size. When it is crowded it forgets keys, so a search may repeat work
but never runs out of memory. An entry is 40 bits of the key's hash, 8 of the era and 16 of the count; the
last element holds the era, so that clearing takes no time.
"""

import mmap

import numpy as np
from numpy.typing import DTypeLike

from gvgai.compiled import jit
from gvgai.engine.chance import mix

MAX_COUNT = 0xFFFF
_BUCKET = 8  # entries, which fill a cache line
_ERA = 0xFF << 16


def lazy_zeros(count: int, dtype: DTypeLike) -> np.ndarray:
    """Like `np.zeros`, but in small pages. NumPy asks for huge ones, and in a virtual machine the first touch
    of one can take half a tick."""
    memory = mmap.mmap(-1, count * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(memory, dtype)


def new_table(keys: int) -> np.ndarray:
    """An empty table with room for about this many keys, at 16 to 32 bytes each."""
    table = lazy_zeros((1 << max(2 * keys - 1, _BUCKET).bit_length()) + 1, np.int64)
    table[-1] = MAX_COUNT + 1
    return table


@jit
def clear(table: np.ndarray) -> None:
    if table[-1] == _ERA:
        table[:] = 0
    table[-1] += MAX_COUNT + 1


@jit
def combine(key: int, number: int) -> int:
    """One key for a pair, such as a sprite type and a cell."""
    return mix(mix(key, 0), number)


@jit
def tally(table: np.ndarray, key: int, amount: int = 1) -> int:
    """Add to a key's count, and give the count that it had: 0 means new. An `amount` of 0 only looks."""
    hashed, era = mix(key, 0), table[-1]
    label = hashed & ~(_ERA | MAX_COUNT) | era
    bucket = hashed & (len(table) - 1 - _BUCKET)
    place = bucket + (hashed & (_BUCKET - 1))
    for index in range(bucket, bucket + _BUCKET):
        if table[index] & ~MAX_COUNT == label:
            count = table[index] & MAX_COUNT
            table[index] = label | min(count + amount, MAX_COUNT)
            return count
        if table[index] & _ERA != era:
            place = index
            break
    if amount:
        table[place] = label | min(amount, MAX_COUNT)
    return 0
