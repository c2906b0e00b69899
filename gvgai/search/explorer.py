"""Best-first search by novelty, in one random future, that can be paused and resumed.

Positions that differ only in where the avatar and the restless sprites stand make up one *world*. The
search walks a world breadth first, which finds every way to change it: a push, a pick-up, a shot. Each
changed world is ranked by how seldom its change has been seen at that stage of the game, where a *stage* is
a score with the avatar's kit. So the walk between two pushes costs no novelty, as it would in Iterated Width.

A node is a few numbers. Only the latest states are kept, and the others are replayed when they are needed.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numba import from_dtype, typeof, types
from numba.experimental import structref
from numba.typed import List

from gvgai.clocks import Timer
from gvgai.compiled import STATE, jit
from gvgai.engine.heap import heap_pop, heap_push
from gvgai.enums import Action, Outcome
from gvgai.search.features import Summary, cell_at, list_atoms, summarize
from gvgai.search.pacing import is_due, new_pace
from gvgai.search.tables import clear, combine, lazy_zeros, new_table, tally
from gvgai.state import StateObservation

BY_SCORE, BY_CENSUS, BY_SCARCITIES, BY_KIT = range(4)


class Style(NamedTuple):
    """What a search tries first. Its unit of cost is that of a change that has been seen twice as often."""

    greed: float = 0.02  # taken off for each reward on the way
    haste: float = 0.0001  # added for each tick on the way to a world
    myopia: float = 0.0  # added for each tick on the way to any position
    restraint: float = 1.0  # the weight of coming back to a place in the same world
    tidiness: float = 0.0  # added for each sprite that is not where one was at the start
    noise: float = 0.0  # the most that is added to a world at random
    stages: int = BY_SCORE  # what makes a stage, with the kit
    hold: int = 1  # ticks for which each action is repeated
    grain: int = 1  # pixels within which the avatar is in the same place
    settling: int = 0  # ticks to wait, as one more choice, after each change to a restless world
    horizon: int = 2**30  # ticks


class Taste(NamedTuple):
    """How to choose among paths that do not win."""

    discount: float = 0.98
    caution: float = 1.0  # the weight of setbacks against gains
    curiosity: float = 0.0  # for reaching what `Explorer.visit` has not been shown


WIN_VALUE = 1000.0
_STYLE, _TASTE = Style(), Taste()
_VESTING = 0.12  # a reward counts only bit by bit, as the player lives on after it
_TRAIL_STEP = 0.2  # what each step along the trail is worth
_NODE_BITS = 24
MAX_NODES = 2**_NODE_BITS
_RING = 2**13  # states
_REPLAY_LIMIT = 64  # nodes replayed for each state that is kept
_WALKING, _CHANGED, _SETTLED = range(3)  # since the world last changed
_NODE = np.dtype(
    [("parent", "i4"), ("slot", "i4"), ("action", "u1"), ("ticks", "u1"), ("lead", "u2"), ("phase", "i4")]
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
        *((name, _INTS) for name in ("positions", "counts", "familiar", "trail")),
        *((name, _INTS) for name in ("heap", "owners", "atoms", "marks", "origins")),
        *((name, types.int64) for name in ("lead", "openings", "state_bytes", "salt", "slack")),
        *((name, types.int64) for name in ("size", "waiting", "cursor", "best", "latest", "mark", "marked")),
        ("won", types.bool_),
    ]
)


class Explorer:
    """Holds its memory from one search to the next: about 75 bytes a node, and `state_mb` for states."""

    def __init__(self, nodes: int = 2**16, state_mb: int = 32) -> None:
        if not 8 <= nodes <= MAX_NODES:
            raise ValueError(f"An explorer has 8 to {MAX_NODES} nodes.")
        tables = new_table(nodes), new_table(nodes), new_table(2**13), new_table(2**12)
        self._tree = _new_tree(lazy_zeros(nodes, _NODE), lazy_zeros(nodes, np.int64), *tables, state_mb << 20)
        self._capacity = nodes
        self.nodes = 0
        self.won = False
        self.exhausted = False  # no position is left to try
        self.value = 0.0  # of `plan`

    def start(
        self,
        state: StateObservation,
        restless: np.ndarray,
        style: Style = _STYLE,
        taste: Taste = _TASTE,
        openings: Iterable[int] = Action,
    ) -> None:
        """Begin a search of this state's own random future, with one of `openings`. An opponent plays NIL."""
        if len(restless) != state.type_count or not (
            0 < style.hold < 256 and style.settling < 256 and style.grain > 0
        ):
            raise ValueError(
                "A search needs a flag for each type, steps of 1 to 255 ticks, and a grain above 0."
            )
        mask = sum({1 << action for action in openings})
        _start(self._tree, state, restless, _typed_like_defaults(style), _typed_like_defaults(taste), mask)
        self.nodes, self.won, self.exhausted, self.value = 1, False, False, 0.0

    def suggest(self, plan: np.ndarray, timer: Timer, until_ms: float) -> None:
        """After `start`, add a path from the root, such as what is left of an earlier plan."""
        self._check_started()
        _suggest(self._tree, plan, timer, float(until_ms))

    def run(self, timer: Timer, until_ms: float, nodes: int = MAX_NODES) -> bool:
        """Search until the timer shows `until_ms` elapsed. True if there is no more to do: it has won, is
        exhausted, or has that many nodes or as many as fit."""
        self._check_started()
        limit = min(nodes, self._capacity) - len(Action) - 1
        self.nodes, self.won, waiting, self.value = _run(self._tree, timer, float(until_ms), limit)
        self.exhausted = not (waiting or self.won)
        return self.won or self.exhausted or self.nodes > limit

    def _check_started(self) -> None:
        if not self.nodes:
            raise ValueError("An explorer needs a call of start first.")

    @property
    def plan(self) -> np.ndarray:
        """The actions that win, or else the best so far."""
        return _plan(self._tree)

    @property
    def keeps_to_trail(self) -> bool:
        """Whether `plan` gets further along the trail."""
        return _keeps_to_trail(self._tree)

    def visit(self, state: StateObservation, restless: np.ndarray) -> bool:
        """Note a position of the real game, so that curiosity leads elsewhere. True if it is further along
        the trail than any before."""
        return _visit(self._tree, state, restless)

    def lay_trail(
        self, state: StateObservation, restless: np.ndarray, plan: np.ndarray, timer: Timer, until_ms: float
    ) -> None:
        """Make later searches favour the positions that a plan passes through in this state's future.

        So a win in one random future guides the search in others. An empty plan removes the trail.
        """
        _lay_trail(self._tree, state, restless, plan, timer, float(until_ms))


def _typed_like_defaults(settings: Any) -> Any:
    """A 1 for a 1.0 would make Numba compile again."""
    defaults = settings._field_defaults.values()
    return settings._make(type(default)(value) for default, value in zip(defaults, settings, strict=True))


@jit
def _new_tree(
    nodes: Any, heap: Any, positions: Any, counts: Any, familiar: Any, trail: Any, room: int
) -> Any:
    tree = structref.new(_TREE)
    tree.nodes, tree.heap, tree.state_bytes = nodes, heap, room
    tree.positions, tree.counts, tree.familiar, tree.trail = positions, counts, familiar, trail
    tree.states, tree.owners = List.empty_list(STATE), np.empty(_RING, np.int64)
    tree.atoms, tree.marks = np.empty(1024, np.int64), np.zeros(2**14, np.int64)
    tree.origins, tree.salt = np.zeros(2**14, np.int64), 0
    tree.size = tree.waiting = tree.mark = tree.best = tree.lead = 0
    tree.won = False
    return tree


@jit
def _start(tree: Any, state: Any, ignored: np.ndarray, style: Style, taste: Taste, openings: int) -> None:
    tree.ignored, tree.style, tree.taste, tree.openings = ignored, style, taste, openings
    clear(tree.positions)
    clear(tree.counts)
    tree.size = tree.waiting = 1
    tree.cursor = tree.best = tree.heap[0] = 0
    tree.latest, tree.marked, tree.won = state.tick, -1, state.outcome == Outcome.WIN
    tree.salt += 1
    # Where nothing else moves, a second position in one place is the avatar's own pause between steps.
    tree.slack = 1 if ignored.any() else 3
    for number in range(list_atoms(state, ignored, tree.atoms)):
        tree.origins[tree.atoms[number] % len(tree.origins)] = tree.salt
    root = tree.nodes[0]
    root.cost = root.progress = root.vested = root.pending = 0.0
    root.lead, root.phase = tree.lead, _CHANGED
    _keep(tree, np.int64(0), state.copy(True))


@jit
def _keep(tree: Any, index: int, state: Any) -> None:
    slot = tree.cursor
    has_room = slot + 1 < _RING and (slot < 8 or slot * len(state.state_bytes) < tree.state_bytes)
    tree.cursor = slot + 1 if has_room else 1
    tree.owners[slot], tree.nodes[index].slot = index, slot
    if slot == len(tree.states):
        tree.states.append(state)
    else:
        tree.states[slot] = state


@jit
def _step(state: Any, action: int, ticks: int) -> Any:
    after = state.copy(True)
    for _ in range(ticks):
        after.advance(action)
    return after


@jit
def _run(tree: Any, timer: Timer, until_ms: float, limit: int) -> tuple[int, bool, int, float]:
    nodes, owners, pace = tree.nodes, tree.owners, new_pace()
    path = np.empty(_REPLAY_LIMIT, np.int64)
    while tree.waiting and not tree.won and tree.size <= limit:
        if is_due(timer, until_ms, pace):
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
                for _ in range(nodes[index].ticks):
                    state.advance(nodes[index].action + 0)
                if is_due(timer, until_ms, pace):
                    break
            _keep(tree, index, state)
            continue
        heap_pop(tree.heap, tree.waiting, 0)
        tree.waiting -= 1
        before, actions = summarize(state, tree.ignored), state.available_actions
        for choice in range(-1, len(actions)):
            # Starting each node at another action keeps a search from leaning one way.
            action = 0 if choice < 0 else actions[(choice + index) % len(actions)] + 0
            after = _step(state, np.int64(action), tree.style.hold)
            _add(tree, index, state, before, np.int64(action), after, np.bool_(False))
        if nodes[index].phase == _CHANGED and tree.style.settling and tree.slack == 1:
            after = _step(state, np.int64(0), tree.style.settling)
            _add(tree, index, state, before, np.int64(0), after, np.bool_(False))
    return tree.size, tree.won, tree.waiting, float(nodes[tree.best].vested)


@jit
def _suggest(tree: Any, plan: np.ndarray, timer: Timer, until_ms: float) -> None:
    index, state, pace = np.int64(0), tree.states[0], new_pace()
    for action in plan:
        size = tree.size
        if tree.won or size == len(tree.nodes) or is_due(timer, until_ms, pace):
            break
        after = _step(state, np.int64(action), np.int64(1))
        _add(tree, index, state, summarize(state, tree.ignored), np.int64(action), after, np.bool_(True))
        if tree.size == size:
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
    if index == 0 and not tree.openings >> action & 1:
        return
    is_latest = after.tick > tree.latest  # only waiting can show what a timer or a spawner will do
    if tally(tree.positions, after.key(), 1) and not (is_latest or forced):
        return
    tree.latest = max(tree.latest, after.tick)
    now, parent, node = summarize(after, tree.ignored), tree.nodes[index], tree.nodes[tree.size]
    gain = reward(before, now, after.score - state.score)
    node.parent, node.action, node.progress, node.cost = index, action, parent.progress + gain, parent.cost
    node.ticks, node.lead = after.tick - state.tick, parent.lead
    stage = combine(now.kit, (int(after.score), now.census, now.scarcities, np.int64(0))[style.stages])
    cell = cell_at(after, now.x, now.y)
    place = (now.x // style.grain << 32) + (now.y // style.grain << 4) + now.facing
    is_changed = now.layout != before.layout or now.kit != before.kit or after.score != state.score
    is_settled = node.ticks > style.hold or (parent.phase == _SETTLED and not is_changed)
    node.phase = _SETTLED if is_settled else _CHANGED if is_changed else _WALKING
    returns = tally(tree.counts, combine(now.layout + stage + is_settled, place), 1)
    lean = style.haste * ticks - style.greed * node.progress - _TRAIL_STEP * (parent.lead - tree.lead)
    if is_changed:
        node.cost = lean + _staleness(tree, index, state, after, stage, cell)
        node.cost += style.noise * (combine(now.layout, tree.salt) & 0xFFFF) / 0xFFFF
        if action == 0:  # what has been set going is followed to its end
            node.cost = min(node.cost, parent.cost + 0.01)
    if not returns and not tally(tree.counts, combine(~stage, cell), 1):  # this world opens new ground
        node.cost = min(node.cost, lean)
    cost = node.cost + style.restraint * math.log2(1 + returns // tree.slack)
    if is_latest:
        cost = min(cost, node.cost + 0.002 * ticks)
    cost += style.myopia * ticks

    worth = gain if gain > 0 else gain * taste.caution
    lead = tally(tree.trail, _footprint(now), 0)
    if lead > parent.lead:
        node.lead, worth = lead, worth + _TRAIL_STEP * (lead - parent.lead)
        node.cost = -1 - _TRAIL_STEP * (lead - tree.lead)  # a way round an obstacle is sought here first
        cost = node.cost - 1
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
    heap_push(tree.heap, tree.waiting, (int(cost * 2**20) << _NODE_BITS) + tree.size, 0)
    tree.size += 1
    tree.waiting += 1


@jit
def _staleness(tree: Any, index: int, state: Any, after: Any, stage: int, cell: int) -> float:
    """Count what has changed in `after`, and give a cost by how often the rarest change has been seen."""
    atoms, marks = tree.atoms, tree.marks
    if tree.marked != index:
        tree.marked, tree.mark = index, tree.mark + 1
        for number in range(list_atoms(state, tree.ignored, atoms)):
            marks[atoms[number] % len(marks)] = tree.mark
    least, displaced = tally(tree.counts, combine(stage, ~cell), 1), 0
    for number in range(list_atoms(after, tree.ignored, atoms)):
        displaced += tree.origins[atoms[number] % len(marks)] != tree.salt
        if marks[atoms[number] % len(marks)] != tree.mark:
            least = min(least, tally(tree.counts, combine(stage, atoms[number]), 1))
    return math.log2(1 + least) + tree.style.tidiness * displaced


@jit
def _plan(tree: Any) -> np.ndarray:
    length, index = 0, tree.best
    while index:
        length, index = length + tree.nodes[index].ticks, tree.nodes[index].parent + 0
    plan, index = np.empty(length, np.uint8), tree.best
    while index:
        node = tree.nodes[index]
        plan[length - node.ticks : length] = node.action
        length, index = length - node.ticks, node.parent + 0
    return plan


@jit
def _keeps_to_trail(tree: Any) -> bool:
    return tree.nodes[tree.best].lead > tree.nodes[0].lead


@jit
def _footprint(now: Summary) -> int:
    return combine(now.layout + now.kit, (now.x << 32) + (now.y << 4) + now.facing)


@jit
def _visit(tree: Any, state: Any, ignored: np.ndarray) -> bool:
    now, earlier = summarize(state, ignored), tree.lead
    tally(tree.familiar, combine(now.kit, cell_at(state, now.x, now.y)), 1)
    tally(tree.familiar, now.census, 1)
    tree.lead = max(earlier, tally(tree.trail, _footprint(now), 0))
    return tree.lead > earlier


@jit
def _lay_trail(
    tree: Any, state: Any, ignored: np.ndarray, plan: np.ndarray, timer: Timer, until_ms: float
) -> None:
    clear(tree.trail)
    state, pace, length, tree.lead = state.copy(True), new_pace(), 0, 0
    for action in plan:
        if is_due(timer, until_ms, pace):
            break
        state.advance(np.int64(action))
        footprint = _footprint(summarize(state, ignored))
        if not tally(tree.trail, footprint, 0):
            length += 1
            tally(tree.trail, footprint, length)
