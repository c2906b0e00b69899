"""The path finder of the chasers. Its map is fixed when the level is built."""

from gvgai.engine.heap import heap_pop, heap_push
from gvgai.engine.jit import inlined, kernel
from gvgai.engine.layout import EFFORT_LIMIT, NONE, Sprite, Tables, World
from gvgai.engine.memory import Span, Struct, i64, u8
from gvgai.engine.physics import DOWN, LEFT, NIL, RIGHT, UP, x_of, y_of
from gvgai.engine.primitives import borrower, bytes_from, clear_bytes, copy_bytes, give_back, placer, trunc


class Search(Struct):
    heap: Span[i64]  # cost << 32 | cell
    first_steps: Span[u8]  # by node; NIL until it is reached


SEARCH_SIZE = Search.layout.size
_borrow_search = borrower(Search)
_place_heap, _place_first_steps = placer(Search, "heap"), placer(Search, "first_steps")


@kernel
def path_cell(tables: Tables, sprite: Sprite) -> int:
    """The open cell in which a sprite stands, or NONE."""
    # Quirk: multiplying by the rounded reciprocal puts some exact multiples in the cell before.
    scale = 1.0 / tables.block_size
    return _open_cell(tables, trunc(sprite.x * scale), trunc(sprite.y * scale))


@inlined
def _open_cell(tables: Tables, column: int, row: int) -> int:
    if 0 <= column < tables.columns and 0 <= row < tables.rows:
        cell = row * tables.columns + column
        if tables.path_nodes[cell] != NONE:
            return cell
    return NONE


@kernel
def route(world: World, start: int, goal: int) -> int:
    """The first step from one cell to another, or NIL if there is none."""
    tables = world.tables
    if NONE in (start, goal) or start == goal:
        return NIL
    if len(tables.routes):
        return tables.routes[tables.path_nodes[start] * tables.path_node_count + tables.path_nodes[goal]]
    world.scratch.effort += tables.path_node_count
    return search_from(tables, start, goal) if world.scratch.effort <= EFFORT_LIMIT else NIL


@kernel
def search_from(tables: Tables, start: int, goal: int) -> int:
    """The first step to the goal. With none, find every route from the start and file them in the tables."""
    nodes = tables.path_node_count
    size = SEARCH_SIZE + 9 * nodes + 8
    search = _borrow_search(size)
    _place_first_steps(search, _place_heap(search, SEARCH_SIZE, nodes), nodes)
    heap, first_steps = search.heap, search.first_steps
    clear_bytes(first_steps, nodes)
    heap[0], waiting, found = start, 1, NIL
    while waiting and found == NIL:
        # Quirk: ties between routes fall as they do in Java's heap, which sees only the costs.
        cheapest = heap_pop(heap, waiting, 32)
        cost, cell = cheapest >> 32, cheapest & 0xFFFFFFFF
        waiting -= 1
        row, column = divmod(cell, tables.columns)
        for direction in (UP, DOWN, LEFT, RIGHT):
            neighbour = _open_cell(tables, column + x_of(direction), row + y_of(direction))
            if neighbour in (NONE, start) or (tables.walks_sideways and y_of(direction)):
                continue
            if first_steps[tables.path_nodes[neighbour]] == NIL:
                step = direction if cell == start else first_steps[tables.path_nodes[cell]]
                first_steps[tables.path_nodes[neighbour]] = step
                heap_push(heap, waiting, (cost + 1) << 32 | neighbour, 32)
                waiting += 1
                if neighbour == goal:
                    found = step
    if goal == NONE:
        copy_bytes(bytes_from(tables.routes, tables.path_nodes[start] * nodes, nodes), first_steps, nodes)
    give_back(search, size)
    return found
