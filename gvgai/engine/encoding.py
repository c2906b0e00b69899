"""From a description to the rows of the tables: its kinds, rules, passes and endings."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from gvgai.engine.classes import CLASSES
from gvgai.engine.classes.registry import ACTION_LISTS, CONT, STEPS
from gvgai.engine.classes.simple import idle
from gvgai.engine.declare import snake_case
from gvgai.engine.effects import EFFECTS
from gvgai.engine.endings import TERMINATIONS
from gvgai.engine.layout import (
    NO_SLOT,
    NONE,
    PAYS_COUNTER,
    PAYS_COUNTER_ELSE,
    PAYS_SCORE,
    Ending,
    Kind,
    Rule,
    Sprite,
)
from gvgai.engine.memory import Scalar, Struct
from gvgai.engine.physics import DOWN, LEFT, NIL, RIGHT, UP
from gvgai.enums import Category
from gvgai.vgdl.description import EOS, TIME, Description, SpriteType, Termination, Values
from gvgai.vgdl.vocabulary import Word, created_types

Row = dict[str, Any]

NOBODY: Row = {"type": NONE, "slot": NO_SLOT, "id": NONE}
NEVER = 2**31 - 1
_CATEGORY_FLAGS = ("is_avatar", "is_resource", "portal", "is_npc", "is_static", "is_from_avatar")
_HEADINGS = {(0, -1): UP, (-1, 0): LEFT, (0, 1): DOWN, (1, 0): RIGHT}
_NUMBER_FIELDS: dict[type[Struct], frozenset[str]] = {
    cls: frozenset(name for name, field in cls.layout.fields.items() if isinstance(field.form, Scalar))
    for cls in (Sprite, Kind, Rule, Ending)
}


def _named_like(cls: type[Struct], values: Values) -> Row:
    """The plain values for which a record has a field of the same name."""
    fields = _NUMBER_FIELDS[cls]
    return {
        name: value
        for key, value in values.items()
        if (name := snake_case(key)) in fields and isinstance(value, int | float)
    }


def _listed(value: Any) -> tuple[int, ...]:
    return (value,) if isinstance(value, int) else value if isinstance(value, tuple) else ()


def _one_each(amounts: tuple[int, ...], count: int) -> list[int]:
    return [amounts[index if index < len(amounts) else 0] for index in range(count)]


def _bits(numbers: Iterable[int]) -> int:
    return sum({1 << number for number in numbers})


def _words(flags: np.ndarray) -> np.ndarray:
    """Each row of flags as 64-bit words."""
    padded = np.zeros((len(flags), -(-flags.shape[1] // 64) * 64), bool)
    padded[:, : flags.shape[1]] = flags
    return np.packbits(padded, axis=1, bitorder="little").view("<u8")


def masks(flags: np.ndarray) -> list[int]:
    """Each row of flags, one for each type, in the form of `Kind.fixture_partners`."""
    return list(np.bitwise_or.reduce(_words(flags), axis=1).tolist())


class Encoding:
    """The part of the tables that is the same on every level."""

    def __init__(self, description: Description) -> None:
        self.description = description
        self.players, self.counters = description.header["no_players"], description.header["no_counters"]
        types = description.types
        self.ranks = np.full((len(types), len(types)), NONE, np.int16)
        for sprite_type in types:
            self.ranks[sprite_type.number, list(sprite_type.family)] = range(len(sprite_type.family))
        self.update_order = [
            number for number in reversed(description.sprite_order) if not types[number].is_avatar
        ]
        self.kinds = [self._kind(sprite_type) for sprite_type in types]
        self.removable: set[int] = set()
        self.alterable: set[int] = set()
        self.rules: list[Row] = []
        self.timers: list[tuple[int, int]] = []  # (due, rule) in the order of `State.timers`
        self.edge_types: list[int] = []
        self.passes: list[Row] = []
        self._encode_rules()
        self._relate_kinds()
        self._assign_extra_columns()
        self.endings = [self._ending(termination) for termination in description.terminations]
        timeouts = [ending.values["limit"] for ending in description.terminations if ending.name == "Timeout"]
        self.first_timeout = min(timeouts, default=NEVER)
        self.created = self._created_types()

    def _created_types(self) -> set[int]:
        """The types of which play may make sprites. It only guides choices that cannot change the game."""
        types = self.description.types
        makers: list[tuple[Word, Values]] = [
            (CLASSES[t.sprite_class], t.values) for t in types if t.sprite_class
        ]
        for line in self.description.rules:
            makers.append((EFFECTS[line.effect], line.values))
            makers += [(EFFECTS[line.values["ftype"]], line.delayed)] if line.delayed else []
        return {
            member
            for word, values in makers
            for made in created_types(word, values)
            for member in types[made].family
        }

    def can_rest(self, number: int) -> bool:
        """Whether a sprite of this type, left alone, stays as it was made."""
        sprite_type, kind = self.description.types[number], self.kinds[number]
        if sprite_type.sprite_class is None or sprite_type.is_avatar:
            return False
        values, template = sprite_type.values, kind["template"]
        drifting = (
            kind["drifts"] and values["speed"] != 0 and (template["is_oriented"] or kind["is_continuous"])
        )
        return STEPS[kind["step"]] is idle and not drifting and values["timeToLive"] < 0

    def can_be_fixture(self, number: int) -> bool:
        values = self.description.types[number].values
        return (
            self.can_rest(number) and number not in self.alterable and values["wMult"] == values["hMult"] == 1
        )

    # Sprite types

    def _kind(self, sprite_type: SpriteType) -> Row:
        types, number = self.description.types, sprite_type.number
        kind: Row = {
            "family": sprite_type.family,
            "ranks": self.ranks[number],
            "singletons": [ancestor for ancestor in sprite_type.lineage if types[ancestor].singleton],
            "edge_rules": [],
            "update_rank": self.update_order.index(number) if number in self.update_order else NONE,
            "step": NONE,
            "resource_type": NONE,
        }
        if sprite_type.sprite_class is None:
            return kind
        values, word = sprite_type.values, CLASSES[sprite_type.sprite_class]
        hidden = values["hidden"] or (False,)
        kind |= {"max_distance": -1, "spawn_behind": NONE, "ammo_cost": 1, **_named_like(Kind, values)}
        kind |= {
            **_named_like(Kind, word.fields),
            "template": self._template(sprite_type),
            "step": word.step,
            "is_avatar": word.is_avatar,
            "category": next((n for n, key in enumerate(_CATEGORY_FLAGS) if values[key]), Category.MOVABLE),
            "hidden": sum(hidden[min(seat, len(hidden) - 1)] << seat for seat in range(self.players)),
            "is_continuous": values["physicstype"] == CONT,
            "drifts": not (values["is_static"] or values["only_active"]),
            "cooldown": max(1, values["cooldown"]),
            "inertia": float(np.float32(values["mass"])),
            "stypes": sum(
                (_listed(values.get(key)) for key in ("stype", "stypes", "stype1", "stypeMissile")), ()
            ),
            "ammo": _listed(values.get("ammo")),
            "actions": word.actions,
            "action_list": ACTION_LISTS.index(word.actions),
            "action_mask": _bits(word.actions),
        }
        kind["spawnorientation_x"], kind["spawnorientation_y"] = values.get("spawnorientation", (0, 0))
        if "resource_name" in values:
            kind["resource_type"] = number if values["resource_name"] is None else values["resource_name"]
        return kind

    @staticmethod
    def _template(sprite_type: SpriteType) -> Row:
        values, fields = sprite_type.values, CLASSES[str(sprite_type.sprite_class)].fields
        max_health = values["maxHealthPoints"] or values["healthPoints"]
        return {
            "stype": NONE,
            "heading": _HEADINGS.get(values.get("facing_dir", ()), NIL),
            **_named_like(Sprite, values),
            **_named_like(Sprite, fields),
            "type": sprite_type.number,
            "orientation_x": values["orientation"][0],
            "orientation_y": values["orientation"][1],
            "is_oriented": values["is_oriented"] or any(values["orientation"]),
            "max_health_points": max_health,
            "health_points": min(values["healthPoints"], max_health),
            "asleep": True,  # until it is placed
        }

    # Rules

    def _encode_rules(self) -> None:
        """Rule `n` is line `n` of the InteractionSet; the effects that addTimer delays follow those."""
        lines = self.description.rules
        for line in lines:
            self._add_rule(line.effect, line.values, line.subjects)
        by_pair: dict[tuple[int, int], list[int]] = {}
        for number, line in enumerate(lines):
            rule, values = self.rules[number], line.values
            if line.delayed is not None:
                rule["delayed"] = len(self.rules)
                carried = {key: values[key] for key in ("timer", "repeating", "scoreChange", "applyScore")}
                self._add_rule(values["ftype"], {**line.delayed, **carried}, ())
            enabled = [number] * values["enabled"]
            for first, partner in line.subjects:
                if partner == TIME:
                    rule["subject"] = NONE if first is None else first
                    # Quirk: without nextExecution it is due at once, whatever its timer says.
                    due = -1 if values["nextExecution"] == -1 else values["timer"]
                    self.timers += [(due, number)] * values["enabled"]
                elif first is not None and partner == EOS:
                    self.edge_types.append(first)
                    self.kinds[first]["edge_rules"] += enabled
                elif first is not None:
                    by_pair.setdefault((first, partner), []).extend(enabled * values["repeat"])
        self.timers.sort(key=lambda timer: -timer[0])
        # Quirk: rules run grouped by pair, in the order of each pair's first line.
        for (first, second), numbers in by_pair.items():
            self.passes += [{"rule": number, "first": first, "second": second} for number in numbers]
        for rule, line in zip(self.rules, lines, strict=False):
            if line.effect == "shieldFrom":
                rule["shielded_passes"] = [
                    number
                    for number, blocked in enumerate(self.passes)
                    if blocked["second"] == rule["stype"]
                    and lines[blocked["rule"]].effect == line.values["ftype"]
                ]

    def _add_rule(self, name: str, values: Values, subjects: Iterable[tuple[int | None, int]]) -> None:
        word, types = EFFECTS[name], self.description.types
        rule: Row = dict.fromkeys(("stype", "estype", "resource", "held_resource", "subject"), NONE)
        rule |= _named_like(Rule, values)
        if isinstance(rule.get("value"), float):
            rule["real_value"] = rule.pop("value")
        amounts = {
            "score_change": _one_each(values["scoreChange"], self.players),
            "score_change_if_killed": _one_each(values.get("scoreChangeIfKilled", (0,)), self.players),
            "counter": _one_each(values["counter"], self.counters),
            "counter_else": _one_each(values["counterElse"], self.counters),
        }
        rule |= amounts | {
            "number": len(self.rules),
            "effect": word.number,
            "flags": PAYS_SCORE * values["applyScore"]
            | PAYS_COUNTER * values["count"]
            | PAYS_COUNTER_ELSE * values["countElse"],
            "pays": any(map(any, amounts.values())),
            "needs_first": word.needs_first,
            "needs_second": word.needs_second,
            "alters_first": "a" in word.alters,
            "sweeps": word.sweeps,
            "has_batch_form": word.defaults["inBatch"],
        }
        if "notStype" in values:
            undone = set(self.description.sprite_order) - set(values["notStype"])
            rule["undone"] = [number in undone for number in range(len(types))]
        self.rules.append(rule)
        roles: dict[str, list[int | None]] = {
            "a": [first for first, _ in subjects],
            "b": [second for _, second in subjects],
        }
        for affected, names in ((self.removable, word.removes), (self.alterable, word.alters)):
            for role in names:
                for number in roles[role] if role in roles else [values[role]]:
                    affected.update(() if number is None or number < 0 else types[number].family)

    def _relate_kinds(self) -> None:
        is_member = self.ranks != NONE
        as_first, as_second = (
            is_member[[each[side] for each in self.passes]].T for side in ("first", "second")
        )
        meets = as_first.astype(np.float32) @ as_second.astype(np.float32).T > 0
        self.related = meets | meets.T
        has_partners = self.related.any(axis=1).tolist()
        for kind, ranks in zip(
            self.kinds, self.ranks[[each["first"] for each in self.passes]].T, strict=True
        ):
            kind["ranks_as_first"] = ranks
        meets_edge = is_member[self.edge_types].any(axis=0).tolist()
        for kind, first, second, partnered, edge in zip(
            self.kinds, _words(as_first), _words(as_second), has_partners, meets_edge, strict=True
        ):
            kind |= {
                "passes_as_first": first,
                "passes_as_second": second,
                "has_partners": partnered,
                "meets_edge": edge,
            }

    def _assign_extra_columns(self) -> None:
        """Resources come first, then a column for each pullWithIt, then the longest list of missiles."""
        named = [rule[key] for rule in self.rules for key in ("resource", "held_resource")]
        for sprite_type, kind in zip(self.description.types, self.kinds, strict=True):
            named += [kind["resource_type"], *kind.get("ammo", ())]
            if sprite_type.sprite_class == "Resource":
                self.kinds[kind["resource_type"]]["resource_limit"] = kind["limit"]
        self.resource_types = sorted(set(named) - {NONE})
        for column, number in enumerate(self.resource_types):
            self.kinds[number]["resource_column"] = column
        pulls = [rule for rule in self.rules if rule["effect"] == EFFECTS["pullWithIt"].number]
        for column, rule in enumerate(pulls, start=len(self.resource_types)):
            rule["column"] = column
        self.missile_column = len(self.resource_types) + len(pulls)
        missiles = [len(kind["stypes"]) for kind in self.kinds if kind.get("picks_missile")]
        self.extra_columns = self.missile_column + max(missiles, default=0)

    @staticmethod
    def _ending(termination: Termination) -> Row:
        values = termination.values
        return _named_like(Ending, values) | {
            "test": list(TERMINATIONS).index(termination.name),
            "winners": _bits(seat for seat, wins in enumerate(values["win"][:8]) if wins),
            "stypes": sum((_listed(values.get(key)) for key in ("stype", "stype1", "stype2", "stype3")), ()),
            "limits": values.get("limits", ()),
        }
