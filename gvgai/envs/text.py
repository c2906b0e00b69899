"""The `text` observation, for language models."""

import string
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

from gymnasium import spaces

from gvgai.enums import Action, Category
from gvgai.envs.observers import check_types
from gvgai.errors import printable
from gvgai.game import Game
from gvgai.observations import Avatar, Observation
from gvgai.render.text import top_types, type_symbols
from gvgai.state import StateObservation

# How many sprites of one type get coordinates. Walls and floors are plain enough on the map.
MOST_LISTED, MOST_LISTED_IMMOVABLE = 60, 20
_FACINGS = {(0, -1): "up", (-1, 0): "left", (0, 1): "down", (1, 0): "right"}


@dataclass(frozen=True)
class TextObserver:
    """A status, a map, a legend with coordinates, and the legal actions.

    If `anonymous`, neither the names nor the symbols say what a sprite is.
    """

    game: Game
    anonymous: bool = False
    largest: tuple[int, int] = (100, 100)
    """The rows and columns that `space` allows for."""

    def __call__(self, state: StateObservation) -> str:
        avatar, symbols = state.avatar, self._symbols
        sprites = state.sprites(near=avatar.position)
        by_type: dict[int, list[Observation]] = {}
        for sprite in map(Observation._make, sprites.tolist()):
            by_type.setdefault(sprite.type, []).append(sprite)
        drawn = self.game.description.sprite_order
        board = top_types(state, sprites, [*sorted(by_type.keys() - drawn), *drawn])
        legend = (
            f"{symbols[type]} {self._names[type]}: {_places(by_type[type], state.block_size)}"
            for type in sorted(by_type)
        )
        actions = ", ".join(action.name for action in (Action.NIL, *state.available_actions))
        lines = [
            self._status(state, avatar),
            "Map, with (column, row) counted from (0, 0) at the top left:",
            *("".join([symbols[type] for type in row]) for row in board.tolist()),
            "Legend, nearest first:",
            f"{symbols[-1]} empty",
            *legend,
            f"The game is over: {avatar.outcome.name}." if state.is_over else f"Actions: {actions}",
        ]
        return "\n".join(lines)

    def _status(self, state: StateObservation, avatar: Avatar) -> str:
        facts = [f"Tick {state.tick}.", f"Score {avatar.score:.10g}."]
        if state.players > 1:
            facts.append(f"The other player's score is {state.avatars[1 - state.player].score:.10g}.")
        if not avatar.alive:
            return " ".join([*facts, "You are dead."])
        facing = _FACINGS.get(avatar.orientation) or "({:.2g}, {:.2g})".format(*avatar.orientation)  # type: ignore[arg-type]
        you = f"You are {self._names[avatar.type]} at {_place(avatar.position, state.block_size)}"
        facts.append(f"{you}, facing {facing}." if any(avatar.orientation) else f"{you}.")
        if avatar.max_health > 0:
            facts.append(f"Health {avatar.health} of {avatar.max_health}.")
        for name, amount in avatar.resources.items():
            facts.append(f"You hold {amount} {self._names[self.game.type_names.index(name)]}.")
        return " ".join(facts)

    @cached_property
    def _names(self) -> list[str]:
        names = self.game.type_names
        return [f"type{number}" if self.anonymous else printable(name) for number, name in enumerate(names)]

    @cached_property
    def _symbols(self) -> dict[int, str]:
        """By type, and for -1, an empty cell."""
        own = {} if self.anonymous else type_symbols(self.game.description)
        symbols = {type: symbol for type, symbol in own.items() if symbol.isprintable() and symbol != " "}
        taken, letters = set(symbols.values()), filter(str.isalpha, map(chr, range(0x10000)))
        spare = (symbol for symbol in chain("._" if "." in taken else ".", letters) if symbol not in taken)
        return {type: symbols.get(type) or next(spare) for type in range(-1, len(self._names))}

    def space(self) -> spaces.Text:
        rows, columns = self.largest
        for_types = sum(2 * len(name) + 100 + 30 * MOST_LISTED for name in self._names)
        characters = {*string.printable, *self._symbols.values(), *"".join(self._names)}
        return spaces.Text(1000 + rows * (columns + 1) + for_types, charset="".join(sorted(characters)))

    def check(self, state: StateObservation) -> None:
        check_types(state, len(self._names))

    def for_game(self, game: Game) -> Self:
        return replace(self, game=game)


def _places(sprites: list[Observation], block_size: int) -> str:
    if sprites[0].category == Category.IMMOVABLE and len(sprites) > MOST_LISTED_IMMOVABLE:
        return f"{len(sprites)} of them"
    listed = ", ".join(_place(sprite.position, block_size) for sprite in sprites[:MOST_LISTED])
    return listed if len(sprites) <= MOST_LISTED else f"{listed} and {len(sprites) - MOST_LISTED} more"


def _place(position: tuple[int, int], block_size: int) -> str:
    return f"({round(position[0] / block_size, 2):g}, {round(position[1] / block_size, 2):g})"
