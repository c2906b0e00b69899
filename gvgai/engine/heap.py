"""A binary min-heap in the first `count` items of a span. Its lowest `payload` bits are not compared."""

from gvgai.engine.jit import inlined
from gvgai.engine.memory import Span, i64


@inlined
def heap_push(heap: Span[i64], count: int, item: int, payload: int) -> None:
    index = count
    while index > 0 and heap[(index - 1) >> 1] >> payload > item >> payload:
        heap[index] = heap[(index - 1) >> 1]
        index = (index - 1) >> 1
    heap[index] = item


@inlined
def heap_pop(heap: Span[i64], count: int, payload: int) -> int:
    least, item = heap[0], heap[count - 1]
    index, child = 0, 1
    while child < count - 1:
        if child + 1 < count - 1:
            child += heap[child + 1] >> payload < heap[child] >> payload
        if item >> payload <= heap[child] >> payload:
            break
        heap[index] = heap[child]
        index, child = child, 2 * child + 1
    heap[index] = item
    return least
