"""Best-first search by novelty, in one random future, that can be paused and resumed.

Positions that differ only in where the avatar and the restless sprites stand make up one *world*. The
search walks a world breadth first, which finds every way to change it: a push, a pick-up, a shot. Each
changed world is ranked by how seldom its change has been seen at that stage of the game, where a *stage* is
a score with the avatar's kit. So the walk between two pushes costs no novelty, as it would in Iterated Width.

A node is a few numbers. Only the latest states are kept, and the others are replayed when they are needed.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import from_dtype, typeof, types
from numba.experimental import structref
from numba.typed import List

from gvgai.clocks import Timer
from gvgai.compiled import STATE, jit
from gvgai.enums import Action, Outcome
from gvgai.search.features import Summary, cell_at, list_atoms, summarize
from gvgai.search.tables import clear, combine, new_table, tally
from gvgai.state import StateObservation


class Style(NamedTuple):
    """What a search tries first. Its unit of cost is that of a change that has been seen twice as often."""

    greed: float = 0.02  # taken off for each reward on the way
    haste: float = 0.0001  # added for each tick on the way
    restraint: float = 1.0  # the weight of coming back to a place in the same world
    by_census: bool = False  # whether each count of the sprites is a stage of its own
    hold: int = 1  # ticks for which each action is repeated
    grain: int = 1  # pixels within which the avatar is in the same place
    horizon: int = 2**30  # ticks
    timed: bool = False  # whether a position is a new one at each tick


class Taste(NamedTuple):
    """How to choose among paths that do not win."""

    discount: float = 0.98
    caution: float = 1.0  # the weight of setbacks against gains
    curiosity: float = 0.0  # for reaching what `Explorer.visit` has not been shown


WIN_VALUE = 1000.0
_STYLE, _TASTE = Style(), Taste()
_VESTING = 0.12  # a reward counts only bit by bit, as the player lives on after it
_NODE_BITS = 24
_REPLAY_LIMIT = 32  # nodes between two looks at the clock
_NODE = np.dtype(
    [(name, "i4") for name in ("parent", "slot", "action")]
    + [(name, "f4") for name in ("cost", "progress", "vested", "pending")],
    align=True,
)


@structref.register
class _TreeType(types.StructRef):
    pass


class _Tree(structref.StructRefProxy):
    pass


structref.define_boxing(_TreeType, _Tree)
_INTS = types.int64[::1]
_TREE = _TreeType(
    [
        ("nodes", from_dtype(_NODE)[::1]),
        ("states", types.ListType(STATE)),  # the root's, then a ring
        ("ignored", types.bool_[::1]),
        ("style", typeof(_STYLE)),
        ("taste", typeof(_TASTE)),
        *((name, _INTS) for name in ("heap", "positions", "counts", "familiar", "owners", "atoms", "marks")),
        *((name, types.int64) for name in ("size", "waiting", "cursor", "best", "latest", "mark", "marked")),
        ("won", types.bool_),
    ]
)


class Explorer:
    """Holds its memory from one search to the next: about 100 bytes for each node, and `states` states."""

    def __init__(self, nodes: int = 2**16, states: int = 2**12) -> None:
        if not (8 <= nodes <= 2**_NODE_BITS and states >= 8):
            raise ValueError(f"An explorer has 8 to {2**_NODE_BITS} nodes, and at least 8 states.")
        tables = new_table(nodes), new_table(nodes), new_table(2**13)
        self._tree = _new_tree(np.empty(nodes, _NODE), np.empty(nodes, np.int64), *tables, states)
        self._capacity = nodes
        self.nodes = 0
        self.won = False
        self.exhausted = False  # no position is left to try
        self.value = 0.0  # of `plan`

    def start(
        self, state: StateObservation, restless: np.ndarray, style: Style = _STYLE, taste: Taste = _TASTE
    ) -> None:
        """Begin a search of this state's own random future. An opponent plays NIL."""
        _start(self._tree, state, restless, *map(_typed_like_defaults, (style, taste)))
        self.nodes, self.won, self.exhausted, self.value = 1, False, False, 0.0

    def suggest(self, plan: np.ndarray) -> None:
        """Add a path from the root, such as what is left of an earlier plan."""
        _suggest(self._tree, plan)

    def run(self, timer: Timer, until_ms: float, nodes: int = 2**_NODE_BITS) -> bool:
        """Search until the timer shows `until_ms` elapsed. True if there is no more to do: it has won, is
        exhausted, or has that many nodes or as many as fit."""
        limit = min(nodes, self._capacity) - len(Action)
        self.nodes, self.won, waiting, self.value = _run(self._tree, timer, float(until_ms), limit)
        self.exhausted = not (waiting or self.won)
        return self.won or self.exhausted or self.nodes > limit

    @property
    def plan(self) -> np.ndarray:
        """The actions that win, or else the best so far."""
        return _plan(self._tree)

    def visit(self, state: StateObservation, restless: np.ndarray) -> None:
        """Note a position of the real game, so that curiosity leads elsewhere."""
        _visit(self._tree, state, restless)


def _typed_like_defaults(settings: Any) -> Any:
    """A 1 for a 1.0 would make Numba compile again."""
    defaults = settings._field_defaults.values()
    return settings._make(type(default)(value) for default, value in zip(defaults, settings, strict=True))


@jit
def _new_tree(nodes: Any, heap: Any, positions: Any, counts: Any, familiar: Any, states: int) -> Any:
    tree = structref.new(_TREE)
    tree.nodes, tree.heap, tree.positions, tree.counts, tree.familiar = (
        nodes,
        heap,
        positions,
        counts,
        familiar,
    )
    tree.states, tree.owners = List.empty_list(STATE), np.empty(states, np.int64)
    tree.atoms, tree.marks = np.empty(1024, np.int64), np.zeros(2**14, np.int64)
    tree.size = tree.waiting = tree.mark = tree.best = 0
    tree.won = False
    return tree


@jit
def _start(tree: Any, state: Any, ignored: np.ndarray, style: Style, taste: Taste) -> None:
    tree.ignored, tree.style, tree.taste = ignored, style, taste
    clear(tree.positions)
    clear(tree.counts)
    tree.size = tree.waiting = 1
    tree.cursor = tree.best = tree.heap[0] = 0
    tree.latest, tree.marked, tree.won = state.tick, -1, state.outcome == Outcome.WIN
    root = tree.nodes[0]
    root.cost = root.progress = root.vested = root.pending = 0.0
    _keep(tree, np.int64(0), state.copy(True))


@jit
def _keep(tree: Any, index: int, state: Any) -> None:
    slot = tree.cursor
    tree.cursor = slot + 1 if slot + 1 < len(tree.owners) else 1
    tree.owners[slot], tree.nodes[index].slot = index, slot
    if slot == len(tree.states):
        tree.states.append(state)
    else:
        tree.states[slot] = state


@jit
def _push(heap: np.ndarray, size: int, entry: int) -> None:
    while size and heap[(size - 1) >> 1] > entry:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = entry


@jit
def _drop_first(heap: np.ndarray, size: int) -> None:
    place, last = 0, heap[size - 1]
    while 2 * place + 2 < size:
        child = 2 * place + 1 + (heap[2 * place + 2] < heap[2 * place + 1])
        if heap[child] >= last:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = last


@jit
def _step(state: Any, action: int, ticks: int) -> Any:
    after = state.copy(True)
    for _ in range(ticks):
        after.advance(action)
    return after


@jit
def _run(tree: Any, timer: Timer, until_ms: float, limit: int) -> tuple[int, bool, int, float]:
    nodes, owners, work = tree.nodes, tree.owners, _REPLAY_LIMIT
    path = np.empty(_REPLAY_LIMIT, np.int64)
    while tree.waiting and not tree.won and tree.size <= limit:
        if work >= _REPLAY_LIMIT or timer.ms_per_advance:
            work = 0
            if timer.elapsed_ms >= until_ms:
                break
        index, depth = tree.heap[0] & (2**_NODE_BITS - 1), 0
        while owners[nodes[index].slot] != index:
            path[depth % _REPLAY_LIMIT] = index
            index, depth = nodes[index].parent + 0, depth + 1
        state = tree.states[nodes[index].slot]
        if depth:
            state = state.copy(True)
            for back in range(min(depth, _REPLAY_LIMIT)):
                index = path[(depth - 1 - back) % _REPLAY_LIMIT]
                for _ in range(tree.style.hold):
                    state.advance(nodes[index].action + 0)
                work += tree.style.hold
            _keep(tree, index, state)
            continue
        _drop_first(tree.heap, tree.waiting)
        tree.waiting -= 1
        before, actions = summarize(state, tree.ignored), state.available_actions
        for choice in range(-1, len(actions)):
            # Starting each node at another action keeps a search from leaning one way.
            action = 0 if choice < 0 else actions[(choice + index) % len(actions)] + 0
            after = _step(state, np.int64(action), tree.style.hold)
            _add(tree, index, state, before, np.int64(action), after, np.bool_(False))
            work += tree.style.hold
    return tree.size, tree.won, tree.waiting, float(nodes[tree.best].vested)


@jit
def _suggest(tree: Any, plan: np.ndarray) -> None:
    index, state, hold = np.int64(0), tree.states[0], tree.style.hold
    for step in range(0, min(len(plan), len(tree.nodes) // 2), hold):
        action, size = np.int64(plan[step]), tree.size
        after = _step(state, action, hold)
        _add(tree, index, state, summarize(state, tree.ignored), action, after, np.bool_(True))
        if tree.size == size or tree.won:
            break
        index, state = size, after


@jit
def reward(before: Summary, after: Summary, points: float) -> float:
    """About 1 for a step forward, whatever the game's scale of points."""
    scored = math.copysign(0.7 + 0.4 * math.log1p(abs(points)), points) if points else 0.0
    return scored + 0.7 * np.sign(after.wealth - before.wealth) + 0.7 * np.sign(after.health - before.health)


@jit
def _add(tree: Any, index: int, state: Any, before: Summary, action: int, after: Any, forced: bool) -> None:
    """Make `after` a child of the node `index`, unless it loses or is known."""
    style, taste = tree.style, tree.taste
    ticks = after.tick - tree.states[0].tick
    if tree.won or after.outcome == Outcome.LOSS or ticks > style.horizon:
        return
    is_latest = after.tick > tree.latest  # only waiting can show what a timer or a spawner will do
    position = combine(after.key(), after.tick if style.timed else 0)
    if tally(tree.positions, position, 1) and not (is_latest or forced):
        return
    tree.latest = max(tree.latest, after.tick)
    now, parent, node = summarize(after, tree.ignored), tree.nodes[index], tree.nodes[tree.size]
    gain = reward(before, now, after.score - state.score)
    node.parent, node.action, node.progress, node.cost = index, action, parent.progress + gain, parent.cost
    stage = combine(now.kit, int(after.score))
    cell = cell_at(after, now.x, now.y)
    if now.layout != before.layout or now.kit != before.kit or after.score != state.score:
        seen = _sightings(
            tree, index, state, after, combine(stage, now.census) if style.by_census else stage, cell
        )
        node.cost = math.log2(1 + seen) - style.greed * node.progress + style.haste * ticks
        if action == 0:  # what has been set going is followed to its end
            node.cost = min(node.cost, parent.cost + 0.01)
    place = (now.x // style.grain << 32) + (now.y // style.grain << 4) + now.facing
    returns = tally(tree.counts, combine(now.layout + stage, place), 1)
    cost = node.cost + style.restraint * math.log2(1 + returns)
    if is_latest:
        cost = min(cost, node.cost + 0.002 * ticks)

    worth = gain if gain > 0 else gain * taste.caution
    if taste.curiosity and not returns:
        worth += taste.curiosity / (1 + tally(tree.familiar, combine(now.kit, cell), 0)) ** 2
        if now.census != before.census and not tally(tree.familiar, now.census, 0):
            worth += 3 * taste.curiosity
    weight = taste.discount**ticks
    pending = parent.pending + (worth + 0.001) * weight
    node.vested, node.pending = parent.vested + _VESTING * pending, (1 - _VESTING) * pending
    if after.outcome == Outcome.WIN:
        tree.won, node.vested = True, WIN_VALUE
    if node.vested > tree.nodes[tree.best].vested or tree.best == 0:
        tree.best = tree.size
    _keep(tree, tree.size, after)
    _push(tree.heap, tree.waiting, (int(cost * 2**20) << _NODE_BITS) + tree.size)
    tree.size += 1
    tree.waiting += 1


@jit
def _sightings(tree: Any, index: int, state: Any, after: Any, stage: int, cell: int) -> int:
    """Count what is new in `after` at this stage, and give the count of the rarest."""
    atoms, marks = tree.atoms, tree.marks
    if tree.marked != index:
        tree.marked, tree.mark = index, tree.mark + 1
        for number in range(list_atoms(state, tree.ignored, atoms)):
            marks[atoms[number] % len(marks)] = tree.mark
    least = tally(tree.counts, combine(stage, ~cell), 1)
    for number in range(list_atoms(after, tree.ignored, atoms)):
        if marks[atoms[number] % len(marks)] != tree.mark:
            least = min(least, tally(tree.counts, combine(stage, atoms[number]), 1))
    return least


@jit
def _plan(tree: Any) -> np.ndarray:
    length, index = 0, tree.best
    while index:
        length, index = length + tree.style.hold, tree.nodes[index].parent + 0
    plan, index = np.empty(length, np.uint8), tree.best
    for step in range(length - 1, -1, -1):
        plan[step] = tree.nodes[index].action
        if step % tree.style.hold == 0:
            index = tree.nodes[index].parent + 0
    return plan


@jit
def _visit(tree: Any, state: Any, ignored: np.ndarray) -> None:
    now = summarize(state, ignored)
    tally(tree.familiar, combine(now.kit, cell_at(state, now.x, now.y)), 1)
    tally(tree.familiar, now.census, 1)
