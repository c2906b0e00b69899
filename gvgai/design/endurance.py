"""Beam search for games that are won by lasting, where a search for novelty has nothing to go on."""

from typing import Any

import numpy as np

from gvgai.compiled import jit
from gvgai.enums import Outcome
from gvgai.search import cell_at, clear, combine, new_table, summarize, tally
from gvgai.state import StateObservation


def endure(state: StateObservation, width: int) -> np.ndarray:
    """Actions that win in the state's own future, or none. It keeps `width` states a tick."""
    return _endure(state, width, np.ones(state.type_count, np.bool_), new_table(8 * width))


@jit
def _endure(start: Any, width: int, ignored: np.ndarray, niches: np.ndarray) -> np.ndarray:
    ticks = start.max_ticks - start.tick
    steps = np.empty((ticks, width), np.int32)  # 8 x the parent's place in the beam, plus the action
    beam = [start.copy(True)]
    for tick in range(ticks):
        children, origins, ranks = [start][:0], [0][:0], [0][:0]
        clear(niches)
        for choice in range(-1, 5):  # waiting comes first, as it uses nothing up
            for parent, state in enumerate(beam):
                actions = state.available_actions
                if choice >= len(actions):
                    continue
                action = 0 if choice < 0 else actions[choice] + 0
                child = state.copy(True)
                child.advance(action)
                if child.outcome == Outcome.WIN:
                    return _path(steps[:tick], parent, action)
                if child.outcome == Outcome.UNDECIDED:
                    # One state for each place, kit and score comes before a second for any.
                    now = summarize(child, ignored)
                    niche = combine(combine(now.kit, int(child.score)), cell_at(child, now.x, now.y))
                    children.append(child)
                    origins.append(8 * parent + action)
                    ranks.append((tally(niches, niche, 1) << 16) + (combine(niche, tick >> 3) & 0xFFFF))
        if not children:
            break
        kept = np.argsort(np.array(ranks))[:width]
        beam = [children[index] for index in kept]
        steps[tick, : len(kept)] = np.array(origins)[kept]
    return np.empty(0, np.int64)


@jit
def _path(steps: np.ndarray, place: int, last: int) -> np.ndarray:
    path = np.full(len(steps) + 1, last, np.int64)
    for tick in range(len(steps) - 1, -1, -1):
        place, path[tick] = divmod(steps[tick, place] + 0, 8)
    return path
