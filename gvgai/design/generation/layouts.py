"""Three ways to draw terrain. Each keeps to straight lines and symmetry, which is what looks designed."""

import math
from collections import Counter
from itertools import accumulate, product
from random import Random

import numpy as np

from gvgai.design.generation.examples import Example, Manner, Motif
from gvgai.design.generation.grids import FLIPS, INSIDE, Cell, Grid, neighbours, texture

_STRANGENESS = 0.27  # the share of a layout's texture that may differ from its example's
_SYMMETRIES = ([(), (1,)], [(), (1,)], [(), (0,)], [(), (0, 1)], list(FLIPS), list(FLIPS))


def draw_terrain(manner: Manner, example: Example, dice: Random) -> Grid | None:
    """New terrain, or None if what was drawn is not in the example's manner."""
    (layout,) = dice.choices([garden, building, weave], [4, 4 * bool(manner.wall), 1])
    terrain = (layout if min(example.terrain.shape) > 4 else weave)(manner, example, dice)
    ours = texture(terrain)
    shared = sum(min(share, example.texture.get(square, 0)) for square, share in ours.items())
    if shared < 1 - _STRANGENESS or manner.areas(terrain) > example.areas:
        return None
    for character, count in Counter(example.terrain.ravel().tolist()).items():
        if not 0.5 <= (terrain == character).sum() / count <= 2:
            return None
    return terrain


def garden(manner: Manner, example: Example, dice: Random) -> Grid:
    """Open ground, with patches from all the examples set out symmetrically."""
    terrain = example.terrain.copy()
    terrain[INSIDE] = example.ground
    _plant(terrain, list(example.motifs), manner, example, dice)
    return terrain


def _plant(terrain: Grid, motifs: list[Motif], manner: Manner, example: Example, dice: Random) -> None:
    symmetry = [axes for axes in dice.choice(_SYMMETRIES) if not any(manner.directed[a] for a in axes)]
    owed: Counter[str] = Counter()
    for motif in motifs:
        owed[motif.material] += int((motif.shape != "").sum())
    for material in sorted(owed, key=lambda material: (material == manner.wall, -owed[material])):
        stock = [
            (motif, source)
            for source in manner.examples
            for motif in source.motifs
            if motif.material == material and source.ground == example.ground
        ]
        for _ in range(25):
            if owed[material] < 2:
                break
            stamp = _stamp(terrain.shape, *dice.choice(stock), manner, dice)
            copies = [np.flip(stamp, axes) for axes in symmetry]
            if material != manner.wall and (stamp != "").sum() * len(copies) > 1.5 * owed[material]:
                copies = copies[:1]  # there is only one hearth, and one pen
            whole = np.maximum.reduce([copy.view(np.uint32) for copy in copies]).view(stamp.dtype)
            covered = whole != ""
            is_clear = (terrain[INSIDE][_widened(covered)[INSIDE]] == example.ground).all()
            if is_clear and 0 < covered.sum() <= 1.4 * owed[material] + 2:
                terrain[covered] = whole[covered]
                owed[material] -= int(covered.sum())


def _stamp(size: tuple[int, ...], motif: Motif, source: Example, manner: Manner, dice: Random) -> Grid:
    """An empty level but for the motif, somewhere. One that touched the frame still does."""
    stamp, shape, corner = np.full(size, ""), motif.shape, []
    margins = [
        (start - 1, whole - 1 - start - length)
        for start, length, whole in zip(motif.corner, shape.shape, source.terrain.shape, strict=True)
    ]
    if not any(manner.directed) and dice.random() < 0.3:
        shape, margins = shape.T, margins[::-1]
    for axis, (before, behind) in enumerate(margins):
        slack = size[axis] - 2 - shape.shape[axis]
        if slack < 0:
            return stamp
        if not manner.directed[axis] and dice.random() < 0.5:
            shape, before, behind = np.flip(shape, axis), behind, before
        if not (before and behind) or motif.material in manner.homes[axis]:
            corner.append(1 + round(slack * before / max(1, before + behind)))
        else:
            corner.append(
                1 + (slack // 2 if slack < 2 or dice.random() < 0.2 else dice.randint(1, slack - 1))
            )
    stamp[corner[0] : corner[0] + shape.shape[0], corner[1] : corner[1] + shape.shape[1]] = shape
    return stamp


def _widened(mask: np.ndarray) -> np.ndarray:
    tall = mask.copy()
    tall[1:] |= mask[:-1]
    tall[:-1] |= mask[1:]
    wide = tall.copy()
    wide[:, 1:] |= tall[:, :-1]
    wide[:, :-1] |= tall[:, 1:]
    return wide


def building(manner: Manner, example: Example, dice: Random) -> Grid:
    """Rooms or a maze, with whatever else the example has on its floors."""
    plan = floor_plan(example.terrain.shape, dice)
    rows, columns = (
        np.linspace(0, old - 1, new).round().astype(int)
        for old, new in zip(example.terrain.shape, plan.shape, strict=True)
    )
    terrain = example.terrain[np.ix_(rows, columns)]
    terrain[INSIDE] = np.where(plan, example.ground, manner.wall)[INSIDE]
    _plant(
        terrain, [motif for motif in example.motifs if motif.material != manner.wall], manner, example, dice
    )
    return terrain


def floor_plan(size: tuple[int, ...], dice: Random) -> np.ndarray:
    """Where the floor is, in a grid of rooms of about this size. Rooms of one cell make a maze."""
    is_maze = dice.random() < 0.15
    tops, lefts = (
        _partitions(length, 2 if is_maze else dice.choice(pitches), dice)
        for length, pitches in zip(size, [(4, 4, 5), (4, 5, 6, 7)], strict=True)
    )
    plan = np.ones((tops[-1] + 1, lefts[-1] + 1), bool)
    plan[tops], plan[:, lefts] = False, False
    rooms = list(product(range(len(tops) - 1), range(len(lefts) - 1)))
    joins = _tree(rooms, dice)
    if not is_maze or dice.random() < 0.5:
        joins += dice.sample(_tree(rooms, dice), dice.randint(0, len(rooms) // 3))
    for (row, column), other in map(sorted, joins):
        view, walls, across = (plan, tops, lefts) if other[0] > row else (plan.T, lefts, tops)
        wall, room = (row, column) if other[0] > row else (column, row)
        start, end = across[room] + 1, across[room + 1]
        if dice.random() < 0.12:
            view[walls[wall + 1], start:end] = True
        else:
            view[walls[wall + 1], (start + end) // 2] = True
    return plan


def _partitions(length: int, pitch: int, dice: Random) -> list[int]:
    """The places of the walls along one side, symmetrical about the middle."""
    count = max(1, round((length - 1) / pitch))
    half = [
        pitch if pitch == 2 else max(4, pitch + dice.choice((-1, 0, 0, 1))) for _ in range(-(-count // 2))
    ]
    return [0, *accumulate(half + half[: count // 2][::-1])]


def _tree(rooms: list[Cell], dice: Random) -> list[tuple[Cell, Cell]]:
    """Joins that connect all the rooms by a winding way."""
    path, joins = [dice.choice(rooms)], []
    unvisited = set(rooms) - set(path)
    while path:
        if onward := [room for room in neighbours(path[-1]) if room in unvisited]:
            path.append(dice.choice(onward))
            unvisited.remove(path[-1])
            joins.append((path[-2], path[-1]))
        else:
            path.pop()
    return joins


def weave(manner: Manner, example: Example, dice: Random) -> Grid:
    """The example's rows and columns in a new order, cut and joined where they match.

    This keeps what no general layout knows of, such as lanes of traffic or a railway.
    """
    terrain = example.terrain
    rows = _thread(terrain, manner.directed[0], dice)
    terrain = terrain[np.ix_(rows, _thread(terrain.T, manner.directed[1], dice))]
    for row in terrain[1:-1] if manner.wall else ():
        if manner.wall not in (row[0], row[-1]):  # a lane, open at both ends, can start anywhere
            row[1:-1] = np.roll(row[1:-1], dice.randrange(len(row)))
    return terrain


def _thread(lines: Grid, is_directed: bool, dice: Random) -> list[int]:
    """A walk over the lines from edge to edge, which may jump between similar ones and turn back."""
    last = len(lines) - 1
    differences = (lines[:, None] != lines[None, 1:-1]).mean(axis=2).tolist()
    for _ in range(30 if last > 1 else 0):
        step = 1 if is_directed else dice.choice((1, -1))
        walk = [0, 1] if step == 1 else [last, last - 1]
        turn = None if is_directed or dice.random() < 0.6 else last // 2 + 1
        while 0 < walk[-1] < last and len(walk) <= 2 * last:
            line = walk[-1]
            if len(walk) == turn:
                return walk + walk[-2::-1]
            if dice.random() < 0.2:
                (line,) = dice.choices(range(1, last), [math.exp(-12 * each) for each in differences[line]])
                step = step if is_directed else dice.choice((1, -1))
            walk.append(line + step)
        if 0.85 * last <= len(walk) - 1 <= 1.15 * last + 1 and walk[-1] in (0, last):
            return walk
    return list(range(last + 1))
