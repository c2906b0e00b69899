"""Design faults: things that a game may legally say, and that its author is unlikely to mean."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from gvgai.design.reach import Reach, action_of, counted, counts_that_end, members, types_in
from gvgai.design.why import ending_of
from gvgai.enums import Action, Outcome
from gvgai.game import Game, Level
from gvgai.results import MAX_TICKS
from gvgai.vgdl import Diagnostic, read_level
from gvgai.vgdl.description import Description, Rule, Termination

_SCENERY = "background"  # the renderer's name for a ground that needs no sprites
_TALLIES = ("resource", "resource_name", "heldResource", "ammo")  # these name a type without needing a sprite


def design_faults(game: Game, levels: Sequence[Level], are_all: bool = True) -> list[Diagnostic]:
    """The faults of a game with these levels. Unless they `are_all`, any mapped character may be in use."""
    description = game.description
    used = [_characters(description, level) for level in levels]
    stacks = [
        types for c, types in description.mapping.items() if not are_all or any(c in each for each in used)
    ]
    reach = Reach(description, (number for types in stacks for number in types))
    faults = [*_unseen_sprites(game, reach), *_idle_rules(description, reach, stacks)]
    wins = [ending for ending in description.terminations if _can_be_a_win(ending)]
    if not wins:
        faults.append(
            Diagnostic(description.source, 0, "There is no way to win: no termination has win=True.")
        )
    faults.sort(key=lambda fault: fault.line)
    for level, characters in zip(levels, used, strict=True):
        census: Counter[int] = Counter()
        for character, count in characters.items():
            for number in description.mapping.get(character, ()):
                census[number] += count
        if message := _over_at_once(game, level) or _no_way_to_win(description, wins, census):
            faults.append(Diagnostic(str(level.path or "<level>"), 0, message))
    return faults


def _characters(description: Description, level: Level) -> Counter[str]:
    return Counter("".join(read_level(level.text, description).rows))


def _unseen_sprites(game: Game, reach: Reach) -> Iterator[Diagnostic]:
    description, lines = game.description, game.text.splitlines()
    settings = [kind.values for kind in description.types] + [
        action_of(rule)[1] for rule in description.rules
    ]
    named = [values.get(key) for values in settings for key in _TALLIES]
    tallies = {n for value in named for n in (value if isinstance(value, tuple) else [value])}
    groups = {number for kind in description.types for number in kind.lineage[:-1]}
    excused = reach.present | tallies | groups
    for kind in description.types:
        if kind.line and kind.number not in excused and kind.name != _SCENERY:
            is_mapped = any(kind.number in types for types in description.mapping.values())
            reason = "no level places it" if is_mapped else "it is not in the LevelMapping"
            message = f"The sprite {kind.name!r} never appears: {reason}, and nothing in play creates it."
            yield Diagnostic(description.source, kind.line, message, lines[kind.line - 1].strip())


def _idle_rules(
    description: Description, reach: Reach, stacks: list[tuple[int, ...]]
) -> Iterator[Diagnostic]:
    stacked = {frozenset(pair) for types in stacks for pair in combinations(types, 2)}
    roaming = reach.mobile | reach.made

    def can_meet(first: int | None, second: int) -> bool:
        if second < 0:
            return True
        ours, theirs = (members(description, side) & reach.present for side in (first, second))
        return bool((ours | theirs) & roaming) or any(
            pair & ours and pair & theirs and pair <= ours | theirs for pair in stacked
        )

    for rule in description.rules:
        pairs = reach.pairs(rule)
        if not pairs:
            reason = f"there is never a {_missing(description, reach, rule)}"
        elif not any(can_meet(*pair) for pair in pairs):
            reason = "its sprites never move, and never share a cell"
        elif not rule.values["enabled"]:
            reason = "it has enabled=False"
        else:
            continue
        yield Diagnostic(description.source, rule.line, f"This rule can never fire: {reason}.", rule.text)


def _missing(description: Description, reach: Reach, rule: Rule) -> str:
    sides = dict.fromkeys(side for pair in rule.subjects for side in pair if side is not None)
    return " or ".join(repr(description.types[side].name) for side in sides if not reach.exists(side))


def _can_be_a_win(ending: Termination) -> bool:
    values = ending.values
    return ending.name != "StopCounter" and (
        any(values["win"]) or values["count_score"] or values.get("use_counter", False)
    )


def _over_at_once(game: Game, level: Level) -> str:
    start = game.start(level)
    for actions in product(*((Action.NIL, *avatar.available_actions) for avatar in start.avatars)):
        state = start.copy(same_future=True)
        state.advance(*actions)
        if not state.is_over:
            return ""
    verdict = "won" if state.outcome == Outcome.WIN else "lost"
    return f"The game is over on the first tick, whatever is played. It is {verdict} {ending_of(state)}."


def _no_way_to_win(description: Description, wins: list[Termination], census: Counter[int]) -> str:
    reach = Reach(description, census)
    obstacles = [_obstacle(description, ending, reach, census) for ending in wins]
    if not (obstacles and all(obstacles)):
        return ""
    reasons = (f"Line {ending.line} of the game {why}." for ending, why in zip(wins, obstacles, strict=True))
    return f"There is no way to win. {' '.join(reasons)}"


def _obstacle(description: Description, ending: Termination, reach: Reach, census: Counter[int]) -> str:
    """Why a termination can never end the game, if that is certain."""
    if (bounds := counts_that_end(ending)) is None:
        timeouts = [each.values["limit"] for each in description.terminations if each.name == "Timeout"]
        last, limit = min(MAX_TICKS - 1, *timeouts), ending.values["limit"]
        return f"waits for tick {limit}, and the game ends at tick {last}" if limit > last else ""
    types = types_in(description, ending)
    # A level may place sprites that are then refused: a second singleton, or a spare avatar.
    refusable = {n for kind in description.types if kind.singleton or kind.is_avatar for n in kind.family}
    lasting = Counter({n: 1 if n in refusable else census[n] for n in census if n not in reach.mortal})
    if len(types & refusable & lasting.keys()) > 1:
        return ""
    names = " or ".join(
        repr(description.types[n].name) for n in sorted(types & (lasting.keys() or types)) or sorted(types)
    )
    if (least := counted(description, ending, lasting)) > bounds[1]:
        return f"needs at most {bounds[1]} of {names}, and nothing removes the level's {least}"
    if types.isdisjoint(reach.made) and (most := counted(description, ending, census)) < bounds[0]:
        return f"needs {bounds[0]} of {names}, the level has {most}, and nothing creates more"
    return ""
