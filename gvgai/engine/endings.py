"""The terminations: each is one small function, declared by its decorator."""

from collections.abc import Callable

from gvgai.engine.declare import camel_case, flag, flags, integer, integers, one_type
from gvgai.engine.jit import Function, inlined, kernel, switch
from gvgai.engine.layout import Ending, State, World
from gvgai.engine.population import count_living, count_subtypes
from gvgai.enums import Outcome
from gvgai.vgdl.vocabulary import Parameter, Word

UNDECIDED, WIN, LOSS = int(Outcome.UNDECIDED), int(Outcome.WIN), int(Outcome.LOSS)

COMMON = {
    "limit": integer(0, "The number to compare with."),
    "win": flags("Who wins: one value for each player. A player with none loses."),
    "count_score": flag(False, "The highest score wins instead, unless all are 0."),
}
TERMINATIONS: dict[str, Word] = {}
_TESTS: list[Callable[..., None]] = []

_STYPE = one_type("The family that is counted.")
_STYPES = {f"stype{number}": one_type("A family that is counted.", required=False) for number in (1, 2, 3)}


def termination(**parameters: Parameter) -> Callable[[Function], Function]:
    """Declare the termination that a function is named for. Its docstring is the help."""

    def declare(function: Function) -> Function:
        name = camel_case(f"_{function.__name__}")
        TERMINATIONS[name] = Word(name, " ".join((function.__doc__ or "").split()), {**COMMON, **parameters})
        _TESTS.append(kernel(function))
        return function

    return declare


@kernel
def end_game(state: State, winners: int) -> None:
    """`winners` has a bit for each seat. A player who has resigned stays a loser."""
    state.is_over = True
    for seat in range(len(state.players)):
        if state.players[seat].outcome == UNDECIDED:
            state.players[seat].outcome = WIN if winners >> seat & 1 else LOSS


@kernel
def _winners(state: State, ending: Ending) -> int:
    if not ending.count_score:
        return ending.winners
    # Quirk: a score of 0 counts for the first player only, so (-1, 0) is a win for the first.
    best, anyone_scored, winners = state.players[0].score, False, 0
    for player in state.players:
        if player.score != 0:
            best, anyone_scored = max(best, player.score), True
    for seat in range(len(state.players)):
        winners |= (anyone_scored and state.players[seat].score == best) << seat
    return winners


@inlined
def _end_if(world: World, ending: Ending, condition: bool) -> None:
    if condition and not world.state.gate_closed:
        end_game(world.state, _winners(world.state, ending))


@inlined
def _total(world: World, ending: Ending) -> int:
    total = 0
    for type in ending.stypes:
        total += count_living(world, type)
    return total


@termination(stype=_STYPE)
def sprite_counter(world: World, ending: Ending) -> None:
    """A family has at most `limit` sprites."""
    _end_if(world, ending, _total(world, ending) <= ending.limit)


@termination(stype=_STYPE)
def sprite_counter_more(world: World, ending: Ending) -> None:
    """A family has at least `limit` sprites."""
    _end_if(world, ending, _total(world, ending) >= ending.limit)


@termination(**_STYPES, min=flag(False, "At least, instead of exactly."))
def multi_sprite_counter(world: World, ending: Ending) -> None:
    """Up to three families have exactly `limit` sprites together."""
    total = _total(world, ending)
    _end_if(world, ending, total >= ending.limit if ending.min else total == ending.limit)


@termination(stype1=_STYPE, subTypesNum=integer(-1, "How many of its types must have sprites."))
def multi_sprite_counter_sub_types(world: World, ending: Ending) -> None:
    """A family has exactly `limit` sprites, of exactly `subTypesNum` types."""
    is_varied = count_subtypes(world, ending.stypes[0]) == ending.sub_types_num
    _end_if(world, ending, is_varied and _total(world, ending) == ending.limit)


@termination(**_STYPES, min=flag(False, "More than, instead of exactly."))
def stop_counter(world: World, ending: Ending) -> None:
    """Ends nothing. While up to three families have exactly `limit` sprites, only a Timeout applies."""
    total = _total(world, ending)
    closed = total > ending.limit if ending.min else total == ending.limit
    if closed != world.state.gate_closed:
        # The terminations above this one see the change in the next tick.
        world.state.gate_closed, world.state.census_changed = closed, True


@kernel
def _winners_by_counters(state: State, ending: Ending) -> int:
    """Quirk: these verdicts are lopsided, and look only at the last counter."""
    counters, last = state.counters, len(state.counters) - 1
    if ending.compare:
        for counter in counters:
            if counter != counters[0]:
                return 0b01
        return 0b10
    return (
        len(counters) == len(state.players)
        and last < len(ending.limits)
        and counters[last] == ending.limits[last]
    )


@termination(
    use_counter=flag(False, "The game's counters decide who wins."),
    compare=flag(False, "With use_counter: the second player wins if all are equal, and else the first."),
    limits=integers("With use_counter alone: the first player wins if the last counter equals its entry."),
)
def timeout(world: World, ending: Ending) -> None:
    """Tick number `limit` has been played. Ticks count from 0."""
    state = world.state
    if state.tick >= ending.limit:
        end_game(
            state, _winners_by_counters(state, ending) if ending.use_counter else _winners(state, ending)
        )


_test = switch(_TESTS)


@inlined
def check_endings(world: World) -> None:
    state = world.state
    if state.census_changed or state.tick >= world.tables.first_timeout:
        state.census_changed = False
        for ending in world.tables.endings:
            if not state.is_over:
                _test(ending.test, world, ending)
    if state.tick + 1 >= state.max_ticks:
        end_game(state, 0)
