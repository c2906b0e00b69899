"""Creating, counting, killing and clearing away sprites."""

from collections.abc import Iterator

from gvgai.engine.digest import digest_of
from gvgai.engine.index import file, is_removed_fixture
from gvgai.engine.jit import inlined, kernel, outlined
from gvgai.engine.layout import (
    ABSENT,
    DOOMED,
    FIRST_TYPE_SET,
    MOST_SLOTS,
    NO_SLOT,
    NONE,
    SHORT_OF_SPRITES,
    UNFILED,
    Kind,
    Sprite,
    State,
    World,
)
from gvgai.engine.primitives import lowest_bit, wrap64
from gvgai.engine.sets import (
    below,
    contains,
    exclude,
    has_bit,
    has_word,
    include,
    set_bit,
    slots_in,
    word_of,
)
from gvgai.engine.space import kind_of, place

# The reference's count drifts low without bound, so the true number needs a ceiling too.
BEYOND_THE_CAP = 50_000


@inlined
def sprite_at(world: World, slot: int) -> Sprite:
    return world.state.sprites[slot] if slot >= 0 else world.tables.fixtures[~slot]


@inlined
def observed_type(state: State) -> int:
    """The type of the observer's avatar."""
    return state.sprites[state.players[state.observer].slot].type


@inlined
def exists(sprite: Sprite) -> bool:
    return sprite.type != NONE


@inlined
def sprites_of(world: World, type: int) -> Iterator[Sprite]:
    """The sprites of an exact type, oldest first: dead ones too, but none created meanwhile."""
    kind, end = world.tables.kinds[type], world.state.slots_used
    slot = kind.first_fixture
    while slot < kind.fixtures_end:
        if not is_removed_fixture(world, slot):
            yield world.tables.fixtures[~slot]
        slot += 1
    first_slot = 0
    while has_word(first_slot, end):  # `slots_in` again, since Numba cannot nest generators
        word = world.state.sets[word_of(world, FIRST_TYPE_SET + type, first_slot)] & below(end - first_slot)
        while word:
            yield world.state.sprites[first_slot + lowest_bit(word)]
            word &= word - 1
        first_slot += 64


@kernel
def nth_sprite(world: World, type: int, index: int) -> Sprite:
    for sprite in sprites_of(world, type):
        if index == 0:
            return sprite
        index -= 1
    return world.tables.nobody


@kernel
def count_family(world: World, type: int) -> int:
    total = 0
    for member in world.tables.kinds[type].family:
        total += world.state.census[member].count
    return total


@kernel
def count_living(world: World, type: int) -> int:
    """The family's sprites without its killed avatars."""
    total = 0
    for member in world.tables.kinds[type].family:
        total += world.state.census[member].count - world.state.census[member].disabled
    return total


@kernel
def count_subtypes(world: World, type: int) -> int:
    total = 0
    for member in world.tables.kinds[type].family:
        total += world.state.census[member].count > 0 and count_living(world, member) > 0
    return total


@inlined
def extra_index(world: World, sprite: Sprite, column: int) -> int:
    return sprite.slot * world.tables.extra_columns + column


@inlined
def _enrol(world: World, sprite: Sprite, kind: Kind) -> None:
    file(world, sprite, sprite.slot, kind.is_filed)
    for which in kind.sets:
        include(world, which, sprite.slot)


@inlined
def _strike_off(world: World, sprite: Sprite, slot: int) -> None:
    """Take a slot out of every set."""
    file(world, sprite, slot, False)
    for which in range(UNFILED):
        exclude(world, which, slot)
    for which in kind_of(world, sprite).sets:
        exclude(world, which, slot)


# Creating


@kernel
def create(world: World, type: int, x: int, y: int) -> Sprite:
    """A new sprite, or nobody if a singleton or the cap forbids it."""
    for singleton in world.tables.kinds[type].singletons:
        if count_family(world, singleton) > 0:
            return world.tables.nobody
    return force_create(world, type, x, y)


@kernel
def force_create(world: World, type: int, x: int, y: int) -> Sprite:
    tables, state = world.tables, world.state
    kind, slot = tables.kinds[type], state.slots_used
    crowded = slot - state.vacant_slots > tables.sprite_cap + BEYOND_THE_CAP or slot == MOST_SLOTS
    if state.sprite_count > tables.sprite_cap or crowded or kind.step == NONE:
        return tables.nobody
    if slot == len(state.sprites):
        world.scratch.shortage |= SHORT_OF_SPRITES
        return tables.nobody
    state.sprites[slot] = kind.template
    sprite = state.sprites[slot]
    sprite.id, sprite.slot, sprite.last_x, sprite.last_y = state.next_id, slot, x, y
    if not state.ever_made[type]:
        # Quirk: the reference builds the first sprite of a type, and copies the others imperfectly.
        state.ever_made[type] = True
        sprite.last_width = sprite.last_height = tables.block_size
        if kind.spawn_behind != NONE:
            sprite.stype = kind.spawn_behind
    for column in range(tables.extra_columns):
        index = column - tables.missile_column
        is_missile = kind.picks_missile and 0 <= index < len(kind.stypes)
        state.extras[extra_index(world, sprite, column)] = kind.stypes[index] if is_missile else ABSENT
    state.next_id += 1
    state.slots_used += 1
    state.sprite_count += 1
    state.census[type].count += 1
    state.census_changed = True
    _enrol(world, sprite, kind)
    place(world, sprite, x, y)
    return sprite


# Killing


@inlined
def is_dead(world: World, sprite: Sprite) -> bool:
    if sprite.slot >= 0:
        return sprite.dead
    return ~sprite.slot < world.tables.mortal_fixtures and has_bit(world.state.doomed_fixtures, ~sprite.slot)


@kernel
def remove(world: World, sprite: Sprite) -> None:
    """Take a sprite away when this tick ends. Until then it still collides and is still counted."""
    state = world.state
    state.removals += 1
    if sprite.slot >= 0:
        sprite.dead = True
        include(world, DOOMED, sprite.slot)
    else:
        state.fixtures_doomed = True
        set_bit(state.doomed_fixtures, ~sprite.slot)


@kernel
def kill(world: World, sprite: Sprite) -> None:
    """Remove a sprite, or disable an avatar, which stays in the game and goes on colliding."""
    if not kind_of(world, sprite).is_avatar:
        remove(world, sprite)
    elif not sprite.disabled:
        sprite.disabled = True
        world.state.census[sprite.type].disabled += 1
        world.state.census_changed = True


@outlined
def clear_away(world: World) -> None:
    """Finish this tick's removals."""
    state = world.state
    # Quirk: a sprite that was removed twice is subtracted twice.
    state.sprite_count = max(state.sprite_count - state.removals, -(2**30))
    state.removals = 0
    state.census_changed = True
    for slot in slots_in(world, DOOMED, DOOMED):
        sprite = state.sprites[slot]
        state.census[sprite.type].count -= 1
        state.census[sprite.type].disabled -= sprite.disabled
        sprite.disabled = True  # for a player whose avatar nothing replaced
        _strike_off(world, sprite, slot)
        state.vacant_slots += 1
    if state.fixtures_doomed:
        _clear_away_fixtures(world)
    capacity = len(state.sprites)
    if 4 * state.vacant_slots >= capacity and capacity - state.slots_used < 3 + capacity // 16:
        _compact(world)


@kernel
def _clear_away_fixtures(world: World) -> None:
    state = world.state
    state.fixtures_doomed = False
    for index in range(len(state.doomed_fixtures)):
        doomed = state.doomed_fixtures[index]
        state.removed_fixtures[index] |= doomed
        state.doomed_fixtures[index] = 0
        while doomed:
            fixture = world.tables.fixtures[64 * index + lowest_bit(doomed)]
            state.census[fixture.type].count -= 1
            state.fixtures_digest = wrap64(
                state.fixtures_digest - digest_of(fixture, kind_of(world, fixture), 0)
            )
            doomed &= doomed - 1


@outlined
def _compact(world: World) -> None:
    """Close the gaps that removed sprites left, keeping the order of the others."""
    state, sprites, used = world.state, world.state.sprites, world.state.slots_used
    for player in state.players:
        sprites[player.slot].pinned = True
    for slot in range(used):
        if _quarry_of(world, sprites[slot]) >= 0:
            sprites[sprites[slot].quarry].pinned = True
    # Each sprite that stays is told its new slot, so that those who refer to it can follow.
    kept = 0
    for slot in range(used):
        sprite = sprites[slot]
        stays = sprite.pinned or not sprite.dead
        sprite.slot, sprite.pinned = kept if stays else NO_SLOT, False
        kept += stays
    for player in state.players:
        player.slot = sprites[player.slot].slot
    for slot in range(used):
        if _quarry_of(world, sprites[slot]) >= 0:
            sprites[slot].quarry = sprites[sprites[slot].quarry].slot
    for slot in range(used):
        if sprites[slot].slot != slot and sprites[slot].slot != NO_SLOT:
            _relocate(world, sprites[slot], slot)
    state.slots_used, state.vacant_slots = kept, 0


@inlined
def _quarry_of(world: World, sprite: Sprite) -> int:
    return sprite.quarry if kind_of(world, sprite).has_quarry and not sprite.dead else NO_SLOT


@inlined
def _relocate(world: World, sprite: Sprite, old_slot: int) -> None:
    state, columns = world.state, world.tables.extra_columns
    if not sprite.dead:
        kind = kind_of(world, sprite)
        for which in range(DOOMED):
            _move_bit(world, which, old_slot, sprite.slot)
        for which in kind.sets:
            _move_bit(world, which, old_slot, sprite.slot)
        if kind.is_filed:
            file(world, sprite, old_slot, False)
            file(world, sprite, sprite.slot, True)
    for column in range(columns):
        state.extras[sprite.slot * columns + column] = state.extras[old_slot * columns + column]
    state.sprites[sprite.slot] = sprite


@inlined
def _move_bit(world: World, which: int, old_slot: int, slot: int) -> None:
    present = contains(world, which, old_slot)
    exclude(world, which, old_slot)
    world.state.sets[word_of(world, which, slot)] |= present << (slot & 63)
