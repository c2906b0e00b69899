"""From an encoded game and a level to its tables and its first state."""

import numpy as np

from gvgai.engine.digest import digest_of
from gvgai.engine.encoding import NOBODY, Encoding, Row, masks
from gvgai.engine.growth import borrow_scratch, grow, grown_size
from gvgai.engine.jit import entry
from gvgai.engine.layout import FIRST_TYPE_SET, NONE, UNFILED, Cell, Sprite, State, Tables, World
from gvgai.engine.memory import Span, i64, pack
from gvgai.engine.paths import search_from
from gvgai.engine.population import force_create
from gvgai.engine.primitives import wrap64
from gvgai.vgdl.description import Description, LevelPlan

SCREEN_SIZE = 800
SPRITE_CAP = 10_000  # the reference's; a level with over half as many gets twice its own number
ROUTED_CELLS = 2_048  # with more open cells than this, paths are searched when they are needed
PLANE_SHARE = 16  # a type with fixtures in one cell of this many gets a ready-made plane of the grid
_SPRITE, _CELL = Sprite.layout.dtype, Cell.layout.dtype


def build(encoding: Encoding, plan: LevelPlan) -> tuple[bytearray, bytearray]:
    """The bytes of the tables, and of the state before the first tick."""
    builder = _Builder(encoding, plan)
    tables = builder.tables()
    return tables, builder.first_state(tables)


def resized(tables: bytearray, state: bytearray) -> bytearray:
    """A state moved into a buffer with the room that it has asked for."""
    grown = bytearray(grown_size(tables, state))
    grow(tables, state, grown)
    return grown


def _placements(description: Description, text: str) -> tuple[np.ndarray, np.ndarray]:
    """The type and the cell of each sprite that a level makes, in the order of their ids."""
    characters, by_cell = np.unique(np.array([text]).view(np.uint32), return_inverse=True)
    made = [description.mapping.get(chr(character), ()) for character in characters.tolist()]
    counts = np.array([len(types) for types in made])
    in_cell = counts[by_cell]
    cells = np.repeat(np.arange(len(by_cell)), in_cell)
    to_listing = (counts.cumsum() - counts)[by_cell] - (in_cell.cumsum() - in_cell)
    types = np.array([number for types in made for number in types])[
        to_listing[cells] + np.arange(len(cells))
    ]
    allowed = _allowed_by_singletons(description, types)
    return types[allowed], cells[allowed]


def _allowed_by_singletons(description: Description, types: np.ndarray) -> np.ndarray:
    blockers = [
        {
            member
            for above in each.lineage
            if description.types[above].singleton
            for member in description.types[above].family
        }
        for each in description.types
    ]
    allowed = np.ones(len(types), bool)
    present: set[int] = set()
    concerned = np.zeros(len(blockers), bool)
    concerned[list(set().union(*blockers))] = True
    concerned |= [bool(each) for each in blockers]
    for index in np.flatnonzero(concerned[types]).tolist():
        number = int(types[index])
        if blockers[number].isdisjoint(present):
            present.add(number)
        else:
            allowed[index] = False
    return allowed


class _Builder:
    def __init__(self, encoding: Encoding, plan: LevelPlan) -> None:
        self.encoding, self.description = encoding, encoding.description
        self.rows, self.columns = len(plan.rows), len(plan.rows[0])
        self.area = self.rows * self.columns
        square_size = self.description.header["square_size"]
        self.block_size = (
            square_size if square_size > 0 else max(2, SCREEN_SIZE // max(self.rows, self.columns))
        )
        text = "".join(plan.rows)
        self.types, self.cells = _placements(self.description, text)
        self.stacks = [self.description.mapping.get(character, ()) for character in sorted(set(text))]
        avatars = np.flatnonzero(np.array([each.is_avatar for each in self.description.types])[self.types])
        kept = np.ones(len(self.types), bool)
        kept[avatars[encoding.players :]] = False
        self.avatars = self._in_seat_order(avatars[: encoding.players].tolist())
        self.counts = np.bincount(self.types[kept], minlength=len(encoding.kinds))
        self.is_fixed = self._fixed_types()
        self.movable_ids = np.flatnonzero(kept & ~self.is_fixed[self.types])
        self.kinds = [self._sized(number) for number in range(len(encoding.kinds))]
        self._assign_sets()
        self.fixtures, self.mortal_fixtures = self._fixtures()

    def _in_seat_order(self, ids: list[int]) -> list[int]:
        """Quirk: seats go by the sprite order, and of two avatars of one type the later is first."""
        order = self.description.sprite_order
        places = {number: place for place, number in enumerate(order)}
        return sorted(ids, key=lambda id: (places.get(int(self.types[id]), len(order)), -id))

    def _fixed_types(self) -> np.ndarray:
        is_fixed = np.array([self.encoding.can_be_fixture(number) for number in range(len(self.counts))])
        # Fixtures never look for contacts, so of two that share a cell and a rule, the rarer cannot be one.
        for stack in self.stacks:
            fixed = [number for number in stack if is_fixed[number]]
            if len(fixed) < 2:
                continue
            fixed.sort(key=self.counts.__getitem__)
            meets_commoner = np.triu(self.encoding.related[np.ix_(fixed, fixed)], 1).any(axis=1)
            is_fixed[np.array(fixed)[meets_commoner]] = False
        return is_fixed & (self.counts > 0)

    def _sized(self, number: int) -> Row:
        kind, values = dict(self.encoding.kinds[number]), self.description.types[number].values
        if "template" in kind:
            width, height = (max(1, int(self.block_size * values[key])) for key in ("wMult", "hMult"))
            kind["template"] = kind["template"] | {"width": width, "height": height}
            kind["template"] |= {"last_width": width, "last_height": height}
        return kind

    def _assign_sets(self) -> None:
        """Say which sets each type's sprites are kept in, and where it must look for its partners."""
        encoding, related = self.encoding, self.encoding.related
        can_be_made = np.array([number in encoding.created for number in range(len(related))])
        has_records = can_be_made | (self.counts > 0) & ~self.is_fixed
        is_few = np.array([kind.get("is_avatar") or bool(kind["singletons"]) for kind in self.kinds], bool)
        meets_many = (related & (has_records & ~is_few)).any(axis=1).tolist()
        is_filed = [meets or encoding.can_rest(number) for number, meets in enumerate(meets_many)]
        meets_unfiled = (
            (related & ~np.array(is_filed) & [kind["step"] != NONE for kind in self.kinds])
            .any(axis=1)
            .tolist()
        )
        fixture_partners = masks(related & self.is_fixed)
        first_partner_set = FIRST_TYPE_SET + len(related)
        for number, kind in enumerate(self.kinds):
            sets = [FIRST_TYPE_SET + number, *(first_partner_set + related[number].nonzero()[0]).tolist()]
            kind |= {
                "is_filed": is_filed[number],
                "meets_unfiled": meets_unfiled[number],
                "fixture_partners": fixture_partners[number],
                "partner_set": first_partner_set + number,
                "sets": sets if is_filed[number] else [*sets, UNFILED],
            }

    def _fixtures(self) -> tuple[np.ndarray, int]:
        """Their records, those that can be removed first. Slots ascend as indices descend."""
        numbers = sorted(
            np.flatnonzero(self.is_fixed).tolist(), key=lambda n: n not in self.encoding.removable
        )
        counts = self.counts[numbers]
        templates = b"".join(pack(Sprite, self.kinds[number]["template"]) for number in numbers)
        rows = np.frombuffer(templates, np.uint8).reshape(len(numbers), _SPRITE.itemsize)
        fixtures = np.repeat(rows, counts, axis=0).reshape(-1).view(_SPRITE)
        ids, end, mortal = np.empty(len(fixtures), np.int64), 0, 0
        for number, count in zip(numbers, counts.tolist(), strict=True):
            start, end = end, end + count
            ids[start:end] = np.flatnonzero(self.types == number)[::-1]
            self.kinds[number] |= {"first_fixture": -end, "fixtures_end": -start}
            mortal += count * (number in self.encoding.removable)
            if count * PLANE_SHARE >= self.area:
                plane = np.bincount(self.cells[ids[start:end]], minlength=self.area)
                self.kinds[number]["plane"] = plane if plane.max() == 1 else ()
        row, column = np.divmod(self.cells[ids], self.columns)
        fixtures["id"], fixtures["slot"] = ids, ~np.arange(len(ids))
        fixtures["left"] = fixtures["right"] = column
        fixtures["top"] = fixtures["bottom"] = row
        fixtures["x"] = fixtures["last_x"] = column * self.block_size
        fixtures["y"] = fixtures["last_y"] = row * self.block_size
        return fixtures, mortal

    def _cell_index(self) -> Row:
        indices = np.flatnonzero(self.encoding.related.any(axis=0)[self.fixtures["type"]])[::-1]
        where = self.cells[self.fixtures["id"][indices]]
        cells, counts = np.zeros(self.area, _CELL), np.bincount(where, minlength=self.area)
        cells["end"] = counts.cumsum()
        cells["start"] = cells["end"] - counts
        np.bitwise_or.at(
            cells["types"], where, np.uint64(1) << (self.fixtures["type"][indices] & 63).astype(np.uint64)
        )
        return {"cells": cells, "cell_fixtures": ~indices[np.argsort(where, kind="stable")]}

    def _path_map(self) -> Row:
        obstacles = self.description.header["obs"]
        if not obstacles:
            return {}
        is_open = np.ones(self.area, bool)
        seen = [number for number in obstacles if not self.kinds[number].get("hidden", 0) & 1]
        is_open[self.cells[np.isin(self.types, seen)]] = False
        nodes = int(is_open.sum())
        return {
            "path_nodes": np.where(is_open, is_open.cumsum() - 1, NONE),
            "path_node_count": nodes,
            "routes": np.zeros(nodes * nodes if nodes <= ROUTED_CELLS else 0, np.uint8),
            # Quirk: chasers are given the moves of an avatar that has exactly three actions.
            "walks_sideways": len(self.kinds[self.types[self.avatars[0]]]["actions"]) == 3,
        }

    def tables(self) -> bytearray:
        encoding, first_column_set = self.encoding, FIRST_TYPE_SET + 2 * len(self.kinds)
        values = {
            "block_size": self.block_size,
            "columns": self.columns,
            "rows": self.rows,
            "screen_width": self.columns * self.block_size,
            "screen_height": self.rows * self.block_size,
            "block_reciprocal": -(-(2**40) // self.block_size),
            "first_column_set": first_column_set,
            "first_row_set": first_column_set + self.columns,
            "set_count": first_column_set + self.columns + self.rows,
            "extra_columns": encoding.extra_columns,
            "resource_types": encoding.resource_types,
            "missile_column": encoding.missile_column,
            "mortal_fixtures": self.mortal_fixtures,
            "sprite_cap": max(SPRITE_CAP, 2 * len(self.types)),
            "kinds": self.kinds,
            "rules": encoding.rules,
            "passes": encoding.passes,
            "edge_types": encoding.edge_types,
            "endings": encoding.endings,
            "first_timeout": encoding.first_timeout,
            "update_order": encoding.update_order,
            "nobody": NOBODY,
        }
        return pack(Tables, values | self._cell_index() | self._path_map() | {"fixtures": self.fixtures})

    def first_state(self, tables: bytearray) -> bytearray:
        encoding, movables = self.encoding, len(self.movable_ids)
        fixture_words = [0] * -(-self.mortal_fixtures // 64)
        slots = np.searchsorted(self.movable_ids, self.avatars).tolist()
        has_shields = any(rule.get("shielded_passes") for rule in encoding.rules)
        header = pack(
            State,
            {
                "census_changed": True,
                "sprite_capacity": movables + (10 + movables // 8) * bool(encoding.created),
                "timer_capacity": len(encoding.timers),
                "event_capacity": 2,
                "scratch_capacity": 512,
                "players": [{"slot": slot} for slot in slots],
                "counters": [0] * encoding.counters,
                "census": [{"count": count} for count in (self.counts * self.is_fixed).tolist()],
                "ever_made": self.is_fixed,
                "rule_flags": [rule["flags"] for rule in encoding.rules],
                "shielded_until": [0] * (len(encoding.passes) * has_shields),
                "awake_types": [0] * -(-len(encoding.update_order) // 64),
                "removed_fixtures": fixture_words,
                "doomed_fixtures": fixture_words,
            },
        )
        State(header).fixed_size = len(header)
        data = resized(tables, header)
        _populate(tables, data, self.movable_ids, self.types, self.cells)
        state = State(data)
        state.next_id = state.sprite_count = len(self.types)
        for seat, slot in enumerate(slots):
            state.sprites[slot].player = seat
        state.timer_count = len(encoding.timers)
        for timer, (due, rule) in zip(state.timers, encoding.timers, strict=True):
            timer.due, timer.rule = due, rule
        return data


@entry
def _populate(tables: Tables, state: State, ids: Span[i64], types: Span[i64], cells: Span[i64]) -> None:
    """Create the sprites that are not fixtures, and work out the fixtures' digest and the routes."""
    world = World(tables, state, borrow_scratch(0))
    for id in ids:
        state.next_id = id
        row, column = divmod(cells[id], tables.columns)
        force_create(world, types[id], column * tables.block_size, row * tables.block_size)
    for fixture in tables.fixtures:
        state.fixtures_digest = wrap64(
            state.fixtures_digest + digest_of(fixture, tables.kinds[fixture.type], 0)
        )
    for cell in range(len(tables.path_nodes) if len(tables.routes) else 0):
        if tables.path_nodes[cell] != NONE:
            search_from(tables, cell, NONE)
