"""What can be read from a state. Apart from `list_details`, these show only what the observer may see."""

from gvgai.engine.chance import mix
from gvgai.engine.digest import digest_of
from gvgai.engine.growth import borrow_scratch
from gvgai.engine.holdings import amount_held
from gvgai.engine.jit import entry, inlined
from gvgai.engine.layout import ABSENT, NO_SLOT, NONE, Kind, Sprite, State, Tables, World
from gvgai.engine.memory import Span, Struct, i32, i64, u8
from gvgai.engine.population import extra_index, observed_type, sprite_at, sprites_of
from gvgai.engine.primitives import borrower, bytes_from, clear_bytes, copy_bytes, lowest_bit, wrap64
from gvgai.engine.space import kind_of
from gvgai.enums import Category

FROM_AVATAR, MOVABLE = int(Category.FROM_AVATAR), int(Category.MOVABLE)


class Sighting(Struct):
    id: i32
    type: i32
    category: i32
    x: i32
    y: i32
    sq_distance: float


SIGHTING_SIZE = Sighting.layout.size
_borrow_sighting = borrower(Sighting)


class Detail(Struct):
    id: i32
    type: i32
    category: i32
    x: i32
    y: i32
    last_x: i32
    last_y: i32
    width: i32
    height: i32
    health: i32
    max_health: i32
    orientation_x: float
    orientation_y: float
    speed: float
    rotation: float


@inlined
def _category(sprite: Sprite, kind: Kind) -> int:
    return FROM_AVATAR if kind.category == MOVABLE and sprite.is_from_avatar else kind.category


@inlined
def _is_hidden(state: State, kind: Kind) -> bool:
    return kind.hidden >> state.observer & 1 != 0


@inlined
def _may_match(state: State, kind: Kind, type: int, category: int) -> bool:
    fits = category in (NONE, kind.category) or (category == FROM_AVATAR and kind.category == MOVABLE)
    return fits and state.census[type].count > 0 and not _is_hidden(state, kind)


@inlined
def _matches(sprite: Sprite, kind: Kind, category: int) -> bool:
    return not sprite.disabled and category in (NONE, _category(sprite, kind))


@inlined
def _types(tables: Tables, type: int) -> tuple[int, int]:
    """The range of types to look at: one, or all for NONE."""
    if type == NONE:
        return 0, len(tables.kinds)
    return max(type, 0), min(type + 1, len(tables.kinds))


@inlined
def _sq_distance(sprite: Sprite, x: float, y: float) -> float:
    return (sprite.x - x) * (sprite.x - x) + (sprite.y - y) * (sprite.y - y)


@inlined
def _sight(sighting: Sighting, sprite: Sprite, kind: Kind, x: float, y: float) -> None:
    sighting.id, sighting.type, sighting.category = sprite.id, sprite.type, _category(sprite, kind)
    sighting.x, sighting.y, sighting.sq_distance = sprite.x, sprite.y, _sq_distance(sprite, x, y)


@inlined
def _comes_after(one: Sighting, other: Sighting) -> bool:
    if one.sq_distance != other.sq_distance:
        return one.sq_distance > other.sq_distance
    return one.type << 32 | one.id > other.type << 32 | other.id


@inlined
def _sort_by_distance(found: Span[Sighting], count: int) -> None:
    """A Shell sort, which needs no memory. NumPy takes longer to sort five records than this does 100."""
    held, gap = _borrow_sighting(SIGHTING_SIZE), count
    while gap > 1:
        gap = max(1, gap * 3 // 8)
        for start in range(gap, count):
            copy_bytes(held, found[start], SIGHTING_SIZE)
            index = start
            while index >= gap and _comes_after(found[index - gap], held):
                found[index] = found[index - gap]
                index -= gap
            found[index] = held


@entry
def most_sightings(tables: Tables, state: State, category: int, wanted_type: int) -> int:
    total = 0
    first, end = _types(tables, wanted_type)
    for type in range(first, end):
        if _may_match(state, tables.kinds[type], type, category):
            total += state.census[type].count
    return total


@entry
def list_sightings(
    tables: Tables,
    state: State,
    category: int,
    wanted_type: int,
    x: float,
    y: float,
    nearest_first: bool,
    found: Span[Sighting],
) -> int:
    """List the living sprites of a category and a type, NONE for any, and give their number."""
    world, count = World(tables, state, borrow_scratch(0)), 0
    first, end = _types(tables, wanted_type)
    for type in range(first, end):
        kind = tables.kinds[type]
        if _may_match(state, kind, type, category):
            for sprite in sprites_of(world, type):
                if _matches(sprite, kind, category):
                    _sight(found[count], sprite, kind, x, y)
                    count += 1
    if nearest_first:
        _sort_by_distance(found, count)
    return count


@entry
def find_nearest(
    tables: Tables, state: State, category: int, wanted_type: int, x: float, y: float
) -> tuple[int, int, int, int, int, float]:
    """The fields of the nearest `Sighting`, whose type is NONE if there is none.

    A NaN for `x` stands for the observer's avatar, which then does not find itself.
    """
    world, nearest, least = World(tables, state, borrow_scratch(0)), tables.nobody, 1e300
    skipped = nearest.slot
    if x != x:
        avatar = state.sprites[state.players[state.observer].slot]
        x, y, skipped = float(avatar.x), float(avatar.y), avatar.slot
    first, end = _types(tables, wanted_type)
    for type in range(first, end):
        kind = tables.kinds[type]
        if _may_match(state, kind, type, category):
            for sprite in sprites_of(world, type):
                distance = _sq_distance(sprite, x, y)
                if distance < least and _matches(sprite, kind, category) and sprite.slot != skipped:
                    nearest, least = sprite, distance
    found = NONE if nearest.type == NONE else _category(nearest, kind_of(world, nearest))
    return nearest.id, nearest.type, found, nearest.x, nearest.y, least


@inlined
def cells_under(pixel: int, block_size: int, cells: int) -> tuple[int, int]:
    """The range of columns, or rows, in which the observation grid shows a sprite, whatever its size."""
    first = max(pixel, 0) // block_size
    if pixel <= -block_size or first >= cells:
        return 0, 0
    return first, min(cells, first + 1 + (first * block_size < pixel))


@entry
def draw_grid(tables: Tables, state: State, grid: Span[u8]) -> None:
    """Fill an array of types x rows x columns with 1 where a type is present, and 0 elsewhere."""
    world, area = World(tables, state, borrow_scratch(0)), tables.rows * tables.columns
    clear_bytes(grid, len(grid))
    for type in range(len(tables.kinds)):
        kind = tables.kinds[type]
        if _is_hidden(state, kind):
            continue
        if len(kind.plane):
            copy_bytes(bytes_from(grid, type * area, area), kind.plane, area)
        elif kind.first_fixture < kind.fixtures_end:
            for sprite in sprites_of(world, type):
                if sprite.slot < 0:
                    grid[type * area + sprite.top * tables.columns + sprite.left] = 1
    for word in range(len(state.removed_fixtures)):
        removed = state.removed_fixtures[word]
        while removed:
            fixture = tables.fixtures[64 * word + lowest_bit(removed)]
            removed &= removed - 1
            if len(kind_of(world, fixture).plane):
                grid[fixture.type * area + fixture.top * tables.columns + fixture.left] = 0
    for slot in range(state.slots_used):
        sprite = state.sprites[slot]
        if not sprite.dead and not _is_hidden(state, kind_of(world, sprite)):
            left, right = cells_under(sprite.x, tables.block_size, tables.columns)
            top, bottom = cells_under(sprite.y, tables.block_size, tables.rows)
            if left < right and top < bottom:
                for row in (top, bottom - 1):
                    start = sprite.type * area + row * tables.columns
                    grid[start + left] = grid[start + right - 1] = 1


@entry
def list_by_cell(tables: Tables, state: State, found: Span[Sighting], places: Span[i64]) -> int:
    """List each sprite once for each cell that shows it, with that cell's column and row in `places`."""
    world, count = World(tables, state, borrow_scratch(0)), 0
    for type in range(len(tables.kinds)):
        if not _is_hidden(state, tables.kinds[type]):
            for sprite in sprites_of(world, type):
                left, right = cells_under(sprite.x, tables.block_size, tables.columns)
                top, bottom = cells_under(sprite.y, tables.block_size, tables.rows)
                for column in range(left, right):
                    for row in range(top, bottom):
                        _sight(found[count], sprite, tables.kinds[type], -1.0, -1.0)
                        places[2 * count], places[2 * count + 1] = column, row
                        count += 1
    return count


@entry
def list_details(tables: Tables, state: State, found: Span[Detail]) -> int:
    """List every living sprite, hidden or not, if they all fit, and give their number."""
    world, count = World(tables, state, borrow_scratch(0)), 0
    for census in state.census:
        count += census.count - census.disabled
    if count > len(found):
        return count
    count = 0
    for type in range(len(tables.kinds)):
        for sprite in sprites_of(world, type):
            if not sprite.disabled:
                detail = found[count]
                detail.id, detail.type, detail.category = (
                    sprite.id,
                    type,
                    _category(sprite, tables.kinds[type]),
                )
                detail.x, detail.y, detail.last_x, detail.last_y = (
                    sprite.x,
                    sprite.y,
                    sprite.last_x,
                    sprite.last_y,
                )
                detail.width, detail.height = sprite.width, sprite.height
                detail.health, detail.max_health = sprite.health_points, sprite.max_health_points
                detail.orientation_x, detail.orientation_y = sprite.orientation_x, sprite.orientation_y
                detail.speed, detail.rotation = sprite.speed, sprite.rotation
                count += 1
    return count


@entry
def position_key(tables: Tables, state: State) -> int:
    """A sum of hashes, so that the order in which sprites were made plays no part."""
    world, key = World(tables, state, borrow_scratch(0)), state.fixtures_digest
    for slot in range(state.slots_used):
        sprite = state.sprites[slot]
        if sprite.dead:
            continue
        kind = kind_of(world, sprite)
        digest = digest_of(sprite, kind, state.tick)
        for column in range(len(tables.resource_types)):
            amount = state.extras[extra_index(world, sprite, column)]
            if amount != ABSENT and amount != 0:
                digest = mix(digest, amount << 16 | column)
        for column in range(tables.missile_column, tables.extra_columns if kind.picks_missile else 0):
            digest = mix(digest, state.extras[extra_index(world, sprite, column)])
        if kind.has_quarry and sprite.quarry != NO_SLOT:
            quarry = sprite_at(world, sprite.quarry)
            digest = mix(digest, (quarry.x << 32) + quarry.y)
        key = wrap64(key + digest)
    for index in range(state.timer_count):
        key = wrap64(key + mix(state.timers[index].rule, state.timers[index].due - state.tick << 16))
    for counter in state.counters:
        key = mix(key, counter)
    for player in state.players:
        avatar = state.sprites[player.slot]
        key = mix(key, (avatar.x << 32) + (avatar.y << 2) + player.outcome)
    return key ^ state.gate_closed


@entry
def describe_avatar(
    tables: Tables, state: State, seat: int
) -> tuple[float, int, int, int, int, tuple[int, int], tuple[float, float], float, bool, int, int]:
    """The leading fields of an `Avatar`."""
    player = state.players[seat]
    sprite = state.sprites[player.slot]
    return (
        player.score,
        player.outcome,
        sprite.health_points,
        sprite.max_health_points,
        tables.kinds[sprite.type].limit_health_points,
        (sprite.x, sprite.y),
        (sprite.orientation_x, sprite.orientation_y),
        sprite.speed,
        not sprite.disabled,
        sprite.type,
        player.last_action,
    )


@entry
def resource_entry(tables: Tables, state: State, seat: int, column: int) -> int:
    """What a player holds of the resource in a column of `State.extras`; ABSENT if it never held any."""
    return state.extras[state.players[seat].slot * tables.extra_columns + column]


@entry
def list_holdings(tables: Tables, state: State, seat: int, amounts: Span[i64]) -> None:
    world = World(tables, state, borrow_scratch(0))
    for resource in tables.resource_types:
        amounts[resource] = amount_held(world, state.sprites[state.players[seat].slot], resource)


@entry
def avatar_type(state: State) -> int:
    return observed_type(state)


@entry
def player_count(state: State) -> int:
    return len(state.players)
