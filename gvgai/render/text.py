"""States as text."""

import string
from collections.abc import Sequence
from itertools import chain

import numpy as np

from gvgai.enums import Category
from gvgai.errors import printable
from gvgai.state import StateObservation
from gvgai.vgdl.description import Description

# For a state with no game, whose types are only numbers.
_SYMBOLS = {
    Category.AVATAR: "AB",
    Category.RESOURCE: "$%&",
    Category.PORTAL: "OQ0",
    Category.NPC: "XYZ",
    Category.IMMOVABLE: "+=:",
    Category.FROM_AVATAR: "*!^",
    Category.MOVABLE: "ocu",
}


def to_text(state: StateObservation) -> str:
    """What the observer can see: a line of status, the uppermost sprite of each cell, and a legend."""
    sprites = state.sprites()
    categories = dict(zip(sprites["type"].tolist(), sprites["category"].tolist(), strict=True))
    description = state.game.description if state.game else None
    symbols = type_symbols(description) if description else _anonymous_symbols(categories)
    drawn = description.sprite_order if description else ()
    # A level's floors come first in the order of drawing; with no game, all that stands still does.
    order = sorted(
        categories,
        key=lambda number: (categories[number] == Category.AVATAR, categories[number] != Category.IMMOVABLE),
    )
    order = [*(number for number in order if number not in drawn), *drawn]

    board = top_types(state, sprites, order)

    def name(number: int) -> str:
        return (
            description.types[number].name
            if description
            else f"{Category(categories[number]).name.lower()} {number}"
        )

    lines = ["".join(symbols.get(number, " ") for number in row) for row in board.tolist()]
    legend = ", ".join(
        f"{symbols[number]} {name(number)}" for number in np.unique(board[board >= 0]).tolist()
    )
    return "\n".join(map(printable, [_status(state), *lines, legend]))


def top_types(state: StateObservation, sprites: np.ndarray, order: Sequence[int]) -> np.ndarray:
    """By row and column, the type that is latest in `order` among the sprites nearest that cell, or -1."""
    half = state.block_size // 2
    columns, rows = (sprites["x"] + half) // state.block_size, (sprites["y"] + half) // state.block_size
    inside = (columns >= 0) & (columns < state.columns) & (rows >= 0) & (rows < state.rows)
    by_layer = np.array([*order, -1])
    layers = np.full(state.type_count, -1)
    layers[by_layer[:-1]] = np.arange(len(order))
    top = np.full((state.rows, state.columns), -1)
    np.maximum.at(top, (rows[inside], columns[inside]), layers[sprites["type"][inside]])
    return by_layer[top]


def type_symbols(description: Description) -> dict[int, str]:
    """A different character for each type: the one that levels use for it, or else a letter of its name."""
    layers = {number: layer for layer, number in enumerate(description.sprite_order)}
    symbols: dict[int, str] = {}
    # The fewest sprites first; then the file's own characters, which come after the built-in ones.
    latest_first = [*description.mapping.items()][::-1]
    for character, numbers in sorted(latest_first, key=lambda item: len(item[1])):
        if numbers:
            symbols.setdefault(max(numbers, key=lambda number: layers.get(number, -1)), character)
    for type_ in description.types:
        if type_.sprite_class and type_.number not in symbols:
            initial = type_.name[0]
            wanted = ("@" if type_.is_avatar else "") + initial + initial.swapcase() + type_.name
            symbols[type_.number] = _unused(wanted, {*symbols.values(), *description.mapping})
    return symbols


def _anonymous_symbols(categories: dict[int, int]) -> dict[int, str]:
    symbols = {0: "w"}  # type 0 is the wall in every game
    for number, category in sorted(categories.items()):
        symbols.setdefault(number, _unused(_SYMBOLS[Category(category)], set(symbols.values())))
    return symbols


def _unused(wanted: str, taken: set[str]) -> str:
    beyond_ascii = filter(str.isalpha, map(chr, range(0xC0, 0x3000)))
    choices = chain(wanted, string.ascii_letters, string.digits, string.punctuation, beyond_ascii)
    return next(character for character in choices if character not in taken)


def _status(state: StateObservation) -> str:
    players = []
    for seat, avatar in enumerate(state.avatars):
        facts = [f"score {avatar.score:.10g}"]
        if avatar.max_health > 0:
            facts.append(f"health {avatar.health}/{avatar.max_health}")
        facts += [f"{name} {amount}" for name, amount in avatar.resources.items()]
        if avatar.outcome:
            facts.append(avatar.outcome.name)
        players.append((f"seat {seat}: " if state.players > 1 else "") + ", ".join(facts))
    return " | ".join([f"tick {state.tick}", *players])
