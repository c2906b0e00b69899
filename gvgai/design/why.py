"""What happened in a tick, in words: which rules fired, on which sprites, from which line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gvgai import debug
from gvgai.design.proof import Move
from gvgai.design.reach import counted, counts_that_end
from gvgai.enums import Action
from gvgai.errors import printable
from gvgai.state import StateObservation
from gvgai.vgdl.description import Termination


@dataclass(frozen=True)
class Tick:
    number: int  # from 1, so that it is also the `tick` of the state that it leads to
    move: Move
    firings: list[debug.Firing]
    gains: tuple[float, ...]  # each player's change of score


def trace(state: StateObservation, plan: Sequence[Move]) -> Iterator[Tick]:
    """Play on, in place, one tick for each item that is taken."""
    for move in plan:
        if state.is_over:
            return
        before = [avatar.score for avatar in state.avatars]
        firings = debug.explain(state, *move)
        gains = tuple(avatar.score - old for avatar, old in zip(state.avatars, before, strict=True))
        yield Tick(state.tick, move, firings, gains)


def describe(tick: Tick, state: StateObservation, is_filtered: bool = False) -> str:
    """A tick that has just led to `state`. Places are (column, row), from 0."""
    assert state.game
    names, source = state.game.type_names, state.game.path.name if state.game.path else state.game.name

    def sprite(party: debug.Party) -> str:
        column, row = (round(pixels / state.block_size, 2) for pixels in (party.x, party.y))
        return f"{names[party.type]} #{party.id} at ({column:g}, {row:g})"

    heading = f"Tick {tick.number}: {', '.join(Action(action).name for action in tick.move)}"
    if any(tick.gains):
        heading += f"; score {', '.join(f'{gain:+g}' for gain in tick.gains)}"
    lines, latest = [heading], None
    for rule, first, second, delayed in tick.firings:
        if (rule, delayed) != latest:
            lines.append(f"  {source}:{rule.line}: {rule.text}{' (delayed)' * delayed}")
        latest = rule, delayed
        if parties := [sprite(party) for party in (first, second) if party]:
            lines.append(f"      {' with '.join(parties)}")
    if not tick.firings:
        lines.append("  No such rule fired." if is_filtered else "  No rule fired.")
    if state.is_over:
        lines.append(
            f"  The game ends in {', '.join(each.outcome.name for each in state.avatars)} {ending_of(state)}."
        )
    return "\n".join(map(printable, lines))


def ending_of(state: StateObservation) -> str:
    """What ended a game that is over, as a phrase."""
    assert state.game
    if state.overloaded:
        return "by the limit on work in one tick"
    if any(avatar.last_action == Action.ESCAPE for avatar in state.avatars):
        return "by resignation"
    if ending := _termination(state):
        return f"by line {ending.line}: {ending.text}"
    return f"by the limit of {state.max_ticks} ticks" if state.tick >= state.max_ticks else "by resignation"


def _termination(state: StateObservation) -> Termination | None:
    assert state.game
    description = state.game.description
    census, is_stopped = Counter(debug.sprites(state)["type"].tolist()), False
    for ending in description.terminations:
        values = ending.values
        if ending.name == "Timeout":
            if state.tick > values["limit"]:
                return ending
            continue
        total = counted(description, ending, census)
        if (bounds := counts_that_end(ending)) is None:
            is_stopped = total > values["limit"] if values["min"] else total == values["limit"]
        elif bounds[0] <= total <= bounds[1] and not is_stopped:
            return ending
    return None
