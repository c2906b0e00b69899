"""The records of the engine.

    Tables   one game on one level; built once, never written in play, and shared by every state
    State    all that play changes, in one flat buffer, so that a copy is a memcpy
    Scratch  the working memory of one tick

A level's sprite whose type no rule can move or alter is a *fixture*. Its record stays in the tables, and
a state spends at most two bits on it. Every other sprite has a record in the state. A sprite is named
by its *slot*: an index into `State.sprites`, or `~index` into `Tables.fixtures`. Within a type, slots
ascend in the order of creation.

A field named like a VGDL parameter is filled from it.
"""

from typing import NamedTuple

from gvgai.engine.memory import Span, Struct, bits64, i16, i32, i64, same_as, u8

NONE = -1  # no type, rule, cell or column
NO_SLOT = -(2**23)
MOST_FIXTURES, MOST_SLOTS = 2**19, 3 * 2**19  # together they fit the 21 bits that the agenda has for a slot
ABSENT = -(2**31)  # a resource that was never held, or a memory that is not yet set


class Sprite(Struct):
    x: i32
    y: i32
    width: i32
    height: i32
    last_x: i32
    last_y: i32
    last_width: i32
    last_height: i32
    orientation_x: float
    orientation_y: float
    speed: float
    rotation: float
    id: i32
    slot: i32
    lastmove: i32
    health_points: i32
    max_health_points: i32
    time_to_live: i32
    # What a class remembers. No class needs more than three of these.
    age: i32
    spawned: i32 = same_as("age")
    run: i32 = same_as("age")
    last_block_time: i32 = same_as("age")
    start: i32
    heading: i32 = same_as("start")  # an action
    known_cell: i32 = same_as("start")
    stype: i32
    quarry: i32 = same_as("stype")  # a slot
    # The cells under which it is filed in the sets of columns and rows.
    left: i16
    right: i16
    top: i16
    bottom: i16
    type: i16
    player: u8
    feels_below: u8  # pixels under it at which it senses the ground
    is_oriented: bool
    is_first_tick: bool
    is_from_avatar: bool
    on_ground: bool
    in_water: bool
    asleep: bool
    disabled: bool  # a killed avatar
    dead: bool  # removed, or to be when this tick ends
    pinned: bool  # while compacting: removed, but still referred to


class Kind(Struct, constant=True):
    """A sprite type."""

    template: Sprite
    # Its partners are the types that it shares a collision rule with.
    fixture_partners: bits64  # bit `type % 64` of those that have fixtures
    partner_set: i32  # the set with the sprites of all of them
    sets: Span[i32]  # the sets that its own sprites are in, wherever they go
    passes_as_first: Span[bits64]
    passes_as_second: Span[bits64]
    ranks_as_first: Span[i16]  # by pass: its place in the first family
    family: Span[i32]
    ranks: Span[i16]  # by type: its place in `family`, or NONE
    singletons: Span[i32]  # those of its lineage
    edge_rules: Span[i32]
    step: i32  # NONE if it has no class
    update_rank: i32  # NONE if it is never updated
    first_fixture: i32
    fixtures_end: i32
    plane: Span[u8]  # where its fixtures stand, if they are many
    category: u8
    hidden: u8  # a bit for each seat
    has_partners: bool
    is_filed: bool
    meets_unfiled: bool
    is_avatar: bool
    is_continuous: bool
    is_static: bool
    drifts: bool  # it takes passive steps
    meets_edge: bool
    has_exit: bool
    has_quarry: bool
    solid: bool
    stationary: bool
    rotate_in_place: bool
    fleeing: bool
    needs_sight: bool
    blunders: bool  # it draws against `epsilon`
    random_target: bool
    airsteering: bool
    aims_by_rotation: bool
    is_spawner: bool  # of one type at a time
    has_phase: bool  # it spawns in step with its `start`
    picks_missile: bool
    cooldown: i32
    limit: i32
    value: i32
    total: i32
    cons: i32
    pause: i32  # between a wizard's blocks
    limit_health_points: i32
    min_ammo: i32
    ammo_cost: i32
    spawn_behind: i32
    resource_type: i32  # what collecting it gives
    resource_limit: i32
    resource_column: i32  # of `State.extras`
    stypes: Span[i32]
    ammo: Span[i32]
    actions: Span[u8]
    action_mask: i32
    action_list: i32  # the place of `actions` in `ACTION_LISTS`
    mass: float
    inertia: float  # the mass, rounded to single precision as the reference has it
    gravity: float
    friction: float
    max_speed: float
    max_distance: float
    jump_strength: float
    prob: float
    spreadprob: float
    probability: float
    epsilon: float
    angle_diff: float
    facing: float
    ground_speedup_factor: float
    air_slowdown_factor: float
    spawnorientation_x: float
    spawnorientation_y: float


# What a firing pays; the bits of `Rule.flags` and `State.rule_flags`.
PAYS_SCORE, PAYS_COUNTER, PAYS_COUNTER_ELSE, PAYS_FOR_KILL = 1, 2, 4, 8


class Rule(Struct, constant=True):
    number: i32
    effect: i32
    flags: u8
    pays: bool  # false if all its amounts are 0
    needs_first: bool
    needs_second: bool
    alters_first: bool
    sweeps: bool  # its effect visits every sprite of a type
    in_batch: bool
    has_batch_form: bool
    repeating: bool
    kill_second: bool
    kill_resource: bool
    force_orientation: bool
    take_orientation: bool
    pixel_perfect: bool
    step_back: bool
    subtract: bool
    orient: bool
    align: bool
    stype: i32
    stype_to: i32
    stype_other: i32
    stype_count: i32
    estype: i32
    spawn_point: i32
    resource: i32
    held_resource: i32
    limit: i32
    value: i32
    spend: i32
    geq: i32
    leq: i32
    sub_types_num: i32
    timer: i32
    subject: i32  # of a TIME rule
    delayed: i32  # the rule that addTimer queues
    column: i32  # of `State.extras`, where pullWithIt notes whom it has pulled
    real_value: float
    prob: float
    limspeed: float
    offset: float
    max_bounce_angle_deg: float
    score_change: Span[i32]
    score_change_if_killed: Span[i32]
    counter: Span[i32]
    counter_else: Span[i32]
    undone: Span[u8]  # by type: whether undoAll takes it back
    shielded_passes: Span[i32]


class Pass(Struct, constant=True):
    """One rule run over one pair of families. Passes are numbered in the order of their running."""

    rule: i32
    first: i32
    second: i32


class Ending(Struct, constant=True):
    test: i32
    limit: i32
    sub_types_num: i32
    winners: u8  # a bit for each seat
    count_score: bool
    min: bool
    use_counter: bool
    compare: bool
    stypes: Span[i32]
    limits: Span[i32]


class Cell(Struct, constant=True):
    """The fixtures of a cell that some rule cares about: a run of `Tables.cell_fixtures`."""

    types: bits64  # like `Kind.fixture_partners`
    start: i32
    end: i32


class Tables(Struct, constant=True):
    block_size: i32
    columns: i32
    rows: i32
    screen_width: i32
    screen_height: i32
    block_reciprocal: i64  # 2**40 / block_size, rounded up
    set_count: i32
    first_column_set: i32
    first_row_set: i32
    extra_columns: i32
    resource_types: Span[i32]  # of the first columns of `State.extras`
    missile_column: i32
    mortal_fixtures: i32  # how many, from the first, some rule may remove
    sprite_cap: i32
    walks_sideways: bool  # the path finder moves only left and right
    withheld: bool  # the rules have been left out, so its states can only be read
    kinds: Span[Kind]
    rules: Span[Rule]
    passes: Span[Pass]
    edge_types: Span[i32]
    endings: Span[Ending]
    first_timeout: i32
    update_order: Span[i32]
    fixtures: Span[Sprite]
    cells: Span[Cell]
    cell_fixtures: Span[i32]
    path_nodes: Span[i32]  # by cell: its number among the open cells, or NONE
    path_node_count: i32
    routes: Span[u8]  # by start and goal node: the first step; empty in a very large level
    nobody: Sprite  # stands for a sprite that is not there


class Player(Struct):
    score: float
    slot: i32
    outcome: u8
    last_action: u8


class Census(Struct):
    """The sprites of one exact type."""

    count: i32  # with the dead and the disabled
    disabled: i32


class Timer(Struct):
    due: i64
    rule: i32


class Event(Struct):
    tick: i32
    from_avatar: bool
    active_type: i16
    passive_type: i16
    active_id: i32
    passive_id: i32
    x: i32
    y: i32


class Firing(Struct):
    """A line of the record that `gvgai.debug.explain` asks for."""

    rule: i32
    first: Sprite
    second: Sprite


# Sets of the slots of a state, one bit a slot. Word `w` of set `s` is `State.sets[w * set_count + s]`.
AWAKE = 0
UNCHECKED = 1  # it has moved since its contacts were looked for
TOUCHING = 2  # it had a contact then
OUTSIDE = 3  # it may be over the edge of the screen
DOOMED = 4
UNFILED = 5  # it is not in the sets of its columns and rows
FIRST_TYPE_SET = 6  # then a set for each type, for its partners, for each column and for each row


class State(Struct):
    generator: i64
    forks: i64
    fixtures_digest: i64  # the part of the key that the remaining fixtures make
    tick: i32  # advances made, so also the number of the tick being played
    max_ticks: i32
    observer: u8  # a seat
    is_over: bool
    overloaded: bool  # a tick needed more work than the limit, which ended the game
    gate_closed: bool
    census_changed: bool
    fixtures_doomed: bool
    explaining: bool
    next_id: i32
    sprite_count: i32  # as the reference counts them for its cap
    removals: i32  # in this tick, repeats included
    slots_used: i32
    vacant_slots: i32
    timer_count: i32
    event_count: i32
    firing_count: i32
    size: i32
    fixed_size: i32  # where the sections that can grow begin
    # The room that the state should have. `growth` brings it up to these.
    sprite_capacity: i32
    timer_capacity: i32
    event_capacity: i32
    firing_capacity: i32
    scratch_capacity: i32
    players: Span[Player]
    counters: Span[i32]
    census: Span[Census]
    ever_made: Span[bool]  # by type
    rule_flags: Span[u8]
    shielded_until: Span[i32]  # by pass: a tick; empty in a game with no shields
    awake_types: Span[bits64]  # by update rank
    removed_fixtures: Span[bits64]
    doomed_fixtures: Span[bits64]
    events: Span[Event]  # of the latest tick
    timers: Span[Timer]  # the next one due is last
    firings: Span[Firing]
    sets: Span[bits64]
    summaries: Span[bits64]  # in a crowd: for each column and row, which words of its set are not 0
    extras: Span[i32]  # by slot and column: resources, and what only some games need of a sprite
    sprites: Span[Sprite]  # last, so that a copy can stop at the slots in use


# The bits of `Scratch.shortage`.
SHORT_OF_SPRITES, SHORT_OF_TIMERS, SHORT_OF_EVENTS, SHORT_OF_FIRINGS, SHORT_OF_SCRATCH = 1, 2, 4, 8, 16


# A tick that needs more steps than this ends the game, lost, so that no game can hang the engine.
EFFORT_LIMIT = 50_000_000


class Scratch(Struct):
    shortage: i64  # what ran out in this tick, which must then be played again in a larger state
    effort: i64
    turn: i64  # the entry of the agenda that is being served
    agenda_count: i64
    nearby_count: i64
    batch_payments: i64
    agenda: Span[i64]
    nearby: Span[i64]


class World(NamedTuple):
    tables: Tables
    state: State
    scratch: Scratch
