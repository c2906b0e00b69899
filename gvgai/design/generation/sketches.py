"""Rough examples for a game that has no levels yet, made from its rules alone."""

from random import Random

import numpy as np

from gvgai.design.generation.examples import avatar_characters
from gvgai.design.generation.grids import INSIDE, Grid, cells_of, doorways
from gvgai.design.generation.layouts import floor_plan
from gvgai.design.reach import Reach, members, types_in
from gvgai.errors import UserError
from gvgai.vgdl.description import Description, Rule, Termination

_SIZES = ((9, 13), (9, 15), (11, 15), (11, 17), (11, 19), (13, 21))
_PATCHES = ((1, 3), (3, 1), (2, 2), (1, 4), (2, 3))
_ON_A_TRACK = ("FlakAvatar", "HorizontalAvatar")
_BARRING = ("stepBack", "undoAll", "wallStop")


class Sketcher:
    """Guesses each character's part: ground, obstacle, door, goal or ordinary piece."""

    def __init__(self, description: Description) -> None:
        self._description, mapping = description, description.mapping
        avatars = avatar_characters(description)
        if not avatars:
            raise UserError(f"{description.source} maps no character to an avatar, so it can have no levels.")
        # The mapping that the author wrote comes after the built-in `A`.
        written = [c for c in avatars if any(description.types[n].line for n in mapping[c])] or avatars
        self._avatars = (written * 2)[: description.header["no_players"]]
        self._players = {n for c in self._avatars for n in mapping[c] if description.types[n].is_avatar}
        self._mortal = Reach(description, (n for types in mapping.values() for n in types)).mortal
        lines: list[Rule | Termination] = [*description.rules, *description.terminations]
        active = {number for line in lines for number in types_in(description, line)}
        beneath = set(mapping[self._avatars[0]]) - self._players
        floors = [c for c in mapping if c not in avatars and c != "w" and active.isdisjoint(mapping[c])]
        self._ground = next(
            (c for c in mapping if beneath and set(mapping[c]) == beneath), (floors or [" "])[0]
        )
        self._wall = "w" if "w" in mapping and not active.isdisjoint(mapping["w"]) else self._ground
        self._others = [c for c in mapping if c not in (*avatars, *floors, self._ground, "w")]

    def sketches(self, dice: Random) -> list[Grid]:
        return [self._sketch(size, 2 + number // 2, dice) for number, size in enumerate(_SIZES)]

    def _sketch(self, size: tuple[int, int], plenty: int, dice: Random) -> Grid:
        classes = {self._description.types[number].sprite_class for number in self._players}
        is_on_a_track = not classes.isdisjoint(_ON_A_TRACK)
        doors = [
            c for c in self._others if self._stops_the_avatar(c) and self._is_mortal(c) and self._is_still(c)
        ]
        plan = floor_plan(size, dice)
        is_open = is_on_a_track or self._wall == self._ground or plan.mean() < 0.55
        if is_open or (not doors and dice.random() < 0.5):
            plan[INSIDE] = is_open = True
        level = np.where(plan, self._ground, self._wall)
        obstacles = [c for c in self._others if self._is_obstacle(c)]
        for character in obstacles * 2 + [self._wall] * (is_open * 2 * plenty):
            self._lay_patch(level, character, dice)
        free = cells_of(plan & (level == self._ground))
        dice.shuffle(free)
        gaps = [cell for cell in cells_of(doorways(level == self._wall)) if cell in free]
        free = [cell for cell in free if cell not in gaps]
        for character in self._avatars:
            # Starting at one side leaves the rest of the level to cross.
            cell = (
                max(free, key=lambda cell: cell[0])
                if is_on_a_track
                else min(free[:8], key=lambda cell: cell[1])
            )
            level[cell] = character
            free.remove(cell)
        if is_on_a_track:
            free = [cell for cell in free if cell[0] < len(level) // 2]
        for character in self._others:
            places = gaps if character in doors and gaps else free
            for _ in range(
                0 if character in obstacles else min(len(places), self._number(character, plenty))
            ):
                level[places.pop()] = character
        return level

    def _lay_patch(self, level: Grid, character: str, dice: Random) -> None:
        for _ in range(20):
            height, width = dice.choice(_PATCHES)
            top, left = (
                dice.randint(2, max(2, side - 2 - n))
                for side, n in zip(level.shape, (height, width), strict=True)
            )
            if (level[top - 1 : top + height + 1, left - 1 : left + width + 1] == self._ground).all():
                level[top : top + height, left : left + width] = character
                return

    def _types(self, character: str) -> set[int]:
        mapping = self._description.mapping
        return set(mapping[character]) - set(mapping.get(self._ground, ()))

    def _is_mortal(self, character: str) -> bool:
        return not self._mortal.isdisjoint(self._types(character))

    def _is_still(self, character: str) -> bool:
        return all(
            self._description.types[n].sprite_class in ("Immovable", "Door") for n in self._types(character)
        )

    def _is_obstacle(self, character: str) -> bool:
        is_in_the_way = self._stops_the_avatar(character, (*_BARRING, "killSprite"))
        return is_in_the_way and self._is_still(character) and not self._is_mortal(character)

    def _stops_the_avatar(self, character: str, effects: tuple[str, ...] = _BARRING) -> bool:
        return any(
            self._players & members(self._description, first)
            and self._types(character) & members(self._description, partner)
            for rule in self._description.rules
            if rule.effect in effects
            for first, partner in rule.subjects
        )

    def _number(self, character: str, plenty: int) -> int:
        """How many of a piece there should be: at least as many as the terminations count on."""
        description, numbers = self._description, self._types(character)
        kinds = [description.types[number] for number in numbers]
        if any(kind.singleton or kind.sprite_class in ("Door", "Portal") for kind in kinds):
            return 1
        limits = [
            ending.values["limit"]
            for ending in description.terminations
            if ending.name == "SpriteCounter" and numbers & types_in(description, ending)
        ]
        if limits:
            return max(limits) + plenty
        if any(kind.sprite_class == "Resource" and kind.values["limit"] > 1 for kind in kinds):
            return 2 * plenty  # what can be hoarded is likely to be spent
        return max(1, min(plenty, 4 * plenty // len(self._others)))
