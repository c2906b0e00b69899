"""`gvgai why`"""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gvgai.cli.options import Parameters, level_from, parameters_from
from gvgai.enums import Action
from gvgai.errors import UserError

if TYPE_CHECKING:
    from gvgai.design.proof import Move

_LETTERS = dict(zip(".ULDRSX", Action, strict=True))  # as in a replay file
_WORDS = {**_LETTERS, **Action.__members__}


def why(
    source: Annotated[str, typer.Argument(metavar="GAME|REPLAY", help="A game, or a replay file.")],
    actions: Annotated[
        list[str] | None,
        typer.Option(
            "--actions",
            "-a",
            help="What to play in a game: 'right right use', or RRS with '.' for NIL. Twice for two players.",
            show_default="NIL to the end",
        ),
    ] = None,
    tick: Annotated[
        int | None, typer.Option("--tick", "-t", min=1, help="Only this tick, with the board.")
    ] = None,
    line: Annotated[int | None, typer.Option(min=1, help="Only the rule on this line.")] = None,
    sprite: Annotated[str | None, typer.Option(help="Only rules that fired on this sprite type.")] = None,
    level: Annotated[str | None, typer.Option("--level", "-l", help="A level's number, or its file.")] = None,
    seed: Annotated[
        int | None, typer.Option("--seed", "-s", help="The game's seed.", show_default="0")
    ] = None,
    parameters: Parameters = None,
) -> None:
    """Show which rules fired in each tick, on which sprites, from which line, and what ended the game."""
    from gvgai.design.reach import members
    from gvgai.design.why import describe, trace
    from gvgai.game import load_game
    from gvgai.replays import load_replay
    from gvgai.vgdl.diagnostics import suggestion

    if _is_replay(Path(source)):
        if actions or parameters or seed is not None:
            raise UserError("A replay has its own actions, seed and parameters.")
        replay = load_replay(source, level=None if level is None else level_from(level))
        game, state, plan = replay.game, replay.start(), replay.actions
    else:
        game = load_game(source, parameters_from(parameters))
        state = game.start(level_from(level or "0"), seed or 0)
        plan = _plan(actions or [], game.players, tick or (0 if actions else state.max_ticks))
    if sprite is not None and sprite not in game.type_names:
        raise UserError(f"The game has no sprite type {sprite!r}.{suggestion(sprite, game.type_names)}")
    if line and all(rule.line != line for rule in game.description.rules):
        raise UserError(f"There is no rule on line {line}.")
    types = members(game.description, game.type_names.index(sprite)) if sprite else None

    is_silent = True
    for each in trace(state, plan[:tick]):
        firings = [
            firing
            for firing in each.firings
            if line in (None, firing.rule.line)
            and (
                types is None or any(party and party.type in types for party in (firing.first, firing.second))
            )
        ]
        if each.number == tick or (tick is None and (firings or state.is_over)):
            print(describe(replace(each, firings=firings), state, is_filtered=bool(line or sprite)))
            is_silent = False
    if tick and is_silent:
        raise UserError(f"There is no tick {tick}: the episode ends with tick {state.tick}.")
    if tick:
        print(f"\n{state}")
    elif is_silent:
        print(f"No {'such ' * bool(line or sprite)}rule fired in {state.tick} ticks.")


def _is_replay(path: Path) -> bool:
    return path.suffix in (".replay", ".json")


def _plan(texts: list[str], players: int, least: int) -> list["Move"]:
    """The players' actions side by side, with NIL for what is left unsaid."""
    if len(texts) > players:
        raise UserError(f"Give --actions once for each player, and this game has {players}.")
    columns = [_actions(text) for text in texts] + [[]] * (players - len(texts))
    length = min(max(least, *map(len, columns)), 2**20)
    return [tuple(each[n] if n < len(each) else Action.NIL for each in columns) for n in range(length)]


def _actions(text: str) -> list[Action]:
    actions = []
    for word in re.findall(r"[^\s,]+", text.upper()):
        if word not in _WORDS and not set(word) <= set(_LETTERS):
            raise UserError(
                f"{word!r} is no action. Use {', '.join(Action.__members__)}, or the letters .ULDRSX"
            )
        actions += [_WORDS[word]] if word in _WORDS else [_LETTERS[letter] for letter in word]
    return actions
