"""Which tile and colour each sprite type gets, whether or not its author chose one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import PurePosixPath

from gvgai.render.colors import INK, PAINTS, RGB, WHITE, difference, mix
from gvgai.render.tiles import Tile, tile_set
from gvgai.vgdl.description import Description, SpriteType
from gvgai.vgdl.values import COLORS

_PAINT_OF = {COLORS[name]: paint for name, paint in PAINTS.items() if name in COLORS}
_COLOR_WORDS = {name.lower(): paint for name, paint in PAINTS.items()} | {"grey": PAINTS["GRAY"]}
del _COLOR_WORDS["gold"]  # more often the thing than the colour

# By a part of the class's name; the first that fits decides. Later tiles are for types that would clash.
_TILES_BY_CLASS = {
    "FlakAvatar|SpaceshipAvatar|LanderAvatar": "ship plane",
    "CarAvatar": "car truck",
    "BirdAvatar": "bird",
    "AimedAvatar": "turret",
    "Avatar": "hero girl knight wizard archer",
    "Fleeing": "rabbit mouse sheep",
    "Chaser": "monster ghost zombie skeleton wolf",
    "RandomNPC|RandomInertial|Walker": "slime bat spider crab",
    "Bomber": "ufo alien robot",
    "SpawnPoint|SpriteProducer": "nest hole",
    "Portal": "portal",
    "Door": "door stairs",
    "Conveyor": "conveyor",
    "Resource": "coin gem star orb",
    "Missile": "bullet laser fireball",
    "OrientedFlicker": "sword",
    "Flicker": "spark explosion",
    "Spreader": "fire smoke",
    "Passive": "crate boulder barrel ball",
    "": "block plate crystal statue",
}
_ROLES = ("wall", "floor", "missile", "target", "block")
_ALIKE = 24  # colours that differ by less are hard to tell apart on a small tile


@dataclass(frozen=True)
class Look:
    tile: Tile
    color: RGB


def choose_looks(description: Description) -> dict[int, Look]:
    """A look for each type that can have sprites. Two share one only if their author made them alike."""
    types = [type_ for type_ in description.types if type_.sprite_class]
    looks = {
        type_.number: _painted(tile, _written_color(type_)) for type_ in types if (tile := _named(type_))
    }
    taken: defaultdict[str, list[RGB]] = defaultdict(list)  # colours, by tile
    for look in looks.values():
        taken[look.tile.name].append(look.color)
    by_image: dict[tuple[str, RGB | None], Look] = {}
    for type_ in types:
        if type_.number in looks:
            continue
        image = (image_name(type_), _written_color(type_))
        if image not in by_image or not image_name(type_):
            distinct = (look for look in _candidates(description, type_) if _is_free(look, type_, taken))
            by_image[image] = look = next(distinct, None) or next(_candidates(description, type_))
            taken[look.tile.name].append(look.color)
        looks[type_.number] = by_image[image]
    return looks


def ground_type(description: Description) -> SpriteType | None:
    """The type whose picture lies under the whole board, if the game has one.

    That is one named `background` that is never placed. Official games instead put a floor sprite in most
    cells, which no rule mentions; spreading it under the rest too gives their trees something to stand on.
    """
    placed = {number for numbers in description.mapping.values() for number in numbers}
    mentioned = {number for rule in description.rules for pair in rule.subjects for number in pair}
    types = [description.types[number] for number in description.sprite_order]
    types = [type_ for type_ in types if type_.sprite_class and not is_invisible(type_, players=1)]
    for type_ in types:
        if type_.name == "background" and type_.number not in placed:
            return type_
    for type_ in types:
        is_scenery = type_.sprite_class == "Immovable" and mentioned.isdisjoint(type_.lineage)
        is_hidden = all(type_.values["hidden"] or (False,))
        if is_scenery and is_hidden and not _named(type_) and _suggested(description, type_, "ground"):
            return type_
    return None


def image_name(type_: SpriteType) -> str:
    return (type_.values["orientedImg"] or type_.values["img"] or "").removesuffix(".png")


def is_invisible(type_: SpriteType, players: int, seat: int | None = None) -> bool:
    """Whether it is left undrawn for this seat, or on a screen that the players share."""
    flags = type_.values["invisible"] or (False,)
    by_seat = [flags[min(index, len(flags) - 1)] for index in range(players)]
    if seat is not None:
        return by_seat[seat]
    # The reference's rule for a type that only one of two players may see.
    return all(by_seat) or (any(by_seat) and type_.values["color"] == COLORS["DARKGRAY"])


def _named(type_: SpriteType) -> Tile | None:
    return tile_set().get(image_name(type_).lower())


def _written_color(type_: SpriteType) -> RGB | None:
    return _PAINT_OF.get(type_.values["color"]) if "color" in type_.written else None


def _painted(tile: Tile, paint: RGB | None) -> Look:
    if paint is None:
        return Look(tile, tile.color)
    # A ground in full colour would drown the figures on it.
    return Look(tile, mix(paint, tile_set()["floor"].color, 0.3) if tile.kind == "ground" else paint)


def _is_floor(type_: SpriteType) -> bool:
    """Whether it may look like an empty cell. With no image, a `ground` is a platform game's."""
    return bool(re.search("floor|back" + ("|ground" if image_name(type_) else ""), type_.name.lower()))


def _is_free(look: Look, type_: SpriteType, taken: defaultdict[str, list[RGB]]) -> bool:
    if look.tile.name == "floor" and not _is_floor(type_) and _are_alike(look.color, look.tile.color):
        return False
    return not any(_are_alike(look.color, color) for color in taken[look.tile.name])


@cache
def _are_alike(first: RGB, second: RGB) -> bool:
    return difference(first, second) < _ALIKE


def _candidates(description: Description, type_: SpriteType) -> Iterator[Look]:
    """The looks that would suit a type, best first."""
    assert type_.sprite_class
    by_class = next(names for part, names in _TILES_BY_CLASS.items() if re.search(part, type_.sprite_class))
    suggested = _suggested(description, type_)
    if not suggested and type_.values["wMult"] != type_.values["hMult"]:
        by_class = "block"  # a paddle or a platform, where a figure would be stretched
    tiles = [suggested] if suggested else [tile_set()[name] for name in by_class.split()]
    spoken = [_COLOR_WORDS[word] for word in _own_words(type_) if word in _COLOR_WORDS]
    paint = _written_color(type_)
    # Not in the floor's own colour, which is close to that of the built-in wall.
    written = [paint] if paint and not _are_alike(paint, tile_set()["floor"].color) else []
    # Beside an image, `color=` is rarely the colour that players saw.
    preferred = [*spoken, None, *written] if image_name(type_) else [*written, *spoken, None]
    if tiles[0].name == "floor":  # the commonest sprite of all: keep it quiet
        quiet = (replace(look, color=mix(look.color, tiles[0].color, 0.5)) for look in _in(tiles, preferred))
        yield from quiet
    yield from _in(tiles, preferred)
    if tiles[0].fills_cell:  # a second kind of water should still be blue
        yield from (Look(tiles[0], mix(tiles[0].color, tone, 0.3)) for tone in (INK, WHITE))
    yield from _in(tiles, [*PAINTS.values()])
    yield from _in([tile for tile in tile_set().values() if tile.kind == tiles[0].kind], [*PAINTS.values()])


def _in(tiles: list[Tile], paints: list[RGB | None]) -> Iterator[Look]:
    return (_painted(tile, paint) for paint, tile in product(paints, tiles))


def _suggested(description: Description, type_: SpriteType, kind: str = "") -> Tile | None:
    """The tile that the words of a type's image, its name or its ancestors' names call to mind."""
    ancestors = (description.types[number].name for number in reversed(type_.lineage[:-1]))
    words = [*_own_words(type_), *(word for name in ancestors for word in _words(name))]
    # A type called `boulder` is one, whatever stood in for it; but a `wall` may well be a tree.
    own = [(word, tile.name) for word in _words(type_.name) if (tile := _tile_for(word))]
    words[:0] = [word for word, name in own if name in word and name not in _ROLES]
    if type_.is_avatar:  # its class says more than these do
        words = [word for word in words if word not in ("avatar", "player")]
    for word in words:
        tile = _tile_for(word)
        if tile and _suits(tile, type_):
            return tile if kind in ("", tile.kind) else None
    return None


def _suits(tile: Tile, type_: SpriteType) -> bool:
    """An avatar must stand out, and so must anything that moves or acts, whatever its image."""
    if tile.name == "floor":
        return type_.sprite_class == "Immovable"
    return not (type_.is_avatar and tile.fills_cell)


def _own_words(type_: SpriteType) -> list[str]:
    return [*_words(PurePosixPath(image_name(type_)).name), *_words(type_.name)]


def _words(name: str) -> list[str]:
    """`redDoor2` gives reddoor, door, red: the whole, then its parts from the last, which is the noun."""
    parts = [part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    return ["".join(parts), *reversed(parts)]


@cache
def _tiles_by_word() -> dict[str, Tile]:
    tiles = tile_set()
    return {word: tile for tile in tiles.values() for word in tile.words} | tiles


@cache
def _tile_for(word: str) -> Tile | None:
    tiles = _tiles_by_word()
    for stem in (word, word.removesuffix("s"), word.removesuffix("es")):
        if stem in tiles:
            return tiles[stem]
    # Words run together, as in `redthug` and `keyopen`. Short ones would match by accident.
    long = sorted((known for known in tiles if len(known) > 3), key=len, reverse=True)
    ends = [known for known in long if word.endswith(known)] or [
        known for known in long if word.startswith(known)
    ]
    return tiles[ends[0]] if ends else None
