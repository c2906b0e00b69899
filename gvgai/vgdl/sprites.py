"""The SpriteSet: the tree of types, and what each inherits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gvgai.vgdl import limits
from gvgai.vgdl.description import SpriteType, Values
from gvgai.vgdl.diagnostics import WHOLE_FILE, Line
from gvgai.vgdl.syntax import Setting, Settings, parents, split_words
from gvgai.vgdl.values import Reader
from gvgai.vgdl.vocabulary import SpriteClass, created_types

WALL, AVATAR = 0, 1

_Fault = tuple[Line, str, tuple[str, Iterable[str]] | None]


@dataclass(eq=False)
class _Definition:
    name: str
    line: Line
    written_class: str | None
    own: Settings
    ancestors: tuple["_Definition", ...] = ()  # outermost first
    descendants: list["_Definition"] = field(default_factory=list)
    # Found once all names are known:
    sprite_class: SpriteClass | None = None
    settings: Settings = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    faults: list[_Fault] = field(default_factory=list)  # why no sprite of it can be made

    @property
    def class_giver(self) -> "_Definition":
        """The reference lets the nearest ancestor's class override a type's own."""
        for ancestor in reversed(self.ancestors):
            if ancestor.written_class:
                return ancestor
        return self

    def add_fault(self, line: Line, message: str, near: tuple[str, Iterable[str]] | None = None) -> None:
        self.faults.append((line, message, near))


class SpriteSet:
    """Reading has steps, since a type's faults matter only if the other blocks can make a sprite of it."""

    def __init__(self, lines: Sequence[Line], reader: Reader) -> None:
        """Numbers the types."""
        self._reader = reader
        self._report = reader.report
        wall = {"color": Setting("DARKGRAY", WHOLE_FILE), "solid": Setting("True", WHOLE_FILE)}
        self._latest = {
            "wall": _Definition("wall", WHOLE_FILE, "Immovable", wall),
            "avatar": _Definition("avatar", WHOLE_FILE, "MovingAvatar", {}),
        }
        if len(lines) > limits.TYPES:
            self._refuse_size(lines[limits.TYPES])
        self._definitions: list[_Definition] = []
        for line, parent in zip(lines, parents(lines, self._report), strict=True):
            self._define(line, None if parent is None else self._definitions[parent])
        self._by_number = list(self._latest.values())

    def _refuse_size(self, line: Line) -> None:
        self._report.refuse(line, f"The game is over the limit of {limits.TYPES:,} sprite types.")

    def _define(self, line: Line, parent: _Definition | None) -> None:
        name, arrow, rest = line.text.partition(">")
        names = name.split()
        if not arrow or len(names) != 1:
            self._report.error(line, "A sprite type is written 'name > Class key=value ...'.")
        name = names[0] if names else ">"
        words, own = split_words(rest.replace(">", " "), line, self._report)
        definition = _Definition(name, line, words[-1] if words else None, own)
        if len(words) > 1:
            classes = self._reader.vocabulary.sprite_classes
            # A stray word must not hide the class, as in `Missile speed 2`.
            chosen = definition.written_class = max(reversed(words), key=classes.__contains__)
            words.remove(chosen)
            self._reader.warn_of_strays(words, line, classes[chosen].parameters if chosen in classes else ())
        if parent:
            definition.ancestors = (*parent.ancestors, parent)
            if len(definition.ancestors) >= limits.NESTING:
                self._report.refuse(line, f"Types are nested deeper than the limit of {limits.NESTING}.")
        for ancestor in definition.ancestors:
            ancestor.descendants.append(definition)
        if name in self._latest and (earlier := self._latest[name].line.number):
            self._report.warn(line, f"{name!r} is also defined on line {earlier}. This definition wins.")
        if self._reader.numbers.setdefault(name, len(self._reader.numbers)) == limits.TYPES:
            self._refuse_size(line)
        self._latest[name] = definition
        self._definitions.append(definition)

    def order(self) -> tuple[int, ...]:
        """The leaves in file order, with `wall` first unless it is one, and `avatar` last."""
        order = {WALL: None}
        for definition in self._definitions:
            if not definition.descendants:
                number = self._reader.numbers[definition.name]
                order.pop(number, None)
                order[number] = None
        order.pop(AVATAR, None)
        return (*order, AVATAR)

    def resolve(self, header: Values) -> None:
        """Gives each type its class and values."""
        for definition in self._by_number:
            self._resolve(definition, header)
        for definition in self._definitions:
            self._check_class(definition)
            self._check_parameters(definition)

    def _resolve(self, definition: _Definition, header: Values) -> None:
        classes = self._reader.vocabulary.sprite_classes
        line, giver = definition.line, definition.class_giver
        for source in (*definition.ancestors, definition):
            definition.settings.update(source.own)
        if giver.written_class is None:
            return
        if giver.written_class not in classes:
            unknown = giver.written_class
            definition.add_fault(giver.line, f"Unknown sprite class {unknown!r}.", (unknown, classes))
            return
        word = definition.sprite_class = classes[giver.written_class]
        values = definition.values = self._reader.values(word, definition.settings, definition.add_fault)
        for key in word.required:
            if key not in definition.settings:
                definition.add_fault(
                    line, f"{definition.name!r} has the class {word.name}, which needs {key!r}."
                )
        if word.finds_paths and not header["obs"]:
            message = f"A {word.name} needs to know what blocks its path. Add obs=wall to the first line."
            definition.add_fault(line, message)
        if "is_avatar" in definition.settings and values["is_avatar"] != word.is_avatar:
            self._report.error(
                definition.settings["is_avatar"].line, "Only its class makes a type an avatar."
            )
        if "is_resource" in definition.settings and values["is_resource"] > word.defaults["is_resource"]:
            message = "Only the classes Resource and ResourcePack make a type a resource."
            self._report.error(definition.settings["is_resource"].line, message)

    def _check_class(self, definition: _Definition) -> None:
        written, giver = definition.written_class, definition.class_giver
        if written is None or written == giver.written_class:
            return
        classes = self._reader.vocabulary.sprite_classes
        outcome = f"{definition.name!r} takes the class {giver.written_class} from {giver.name!r}"
        if written in classes:
            self._report.warn(definition.line, f"{outcome}: a parent's class overrides {written}.")
        elif definition.sprite_class and written in definition.sprite_class.parameters:
            self._reader.warn_of_strays([written], definition.line, [written])
        else:
            known = [*classes, *(definition.sprite_class.parameters if definition.sprite_class else ())]
            message = f"{written!r} is neither a class nor key=value, so it is ignored: {outcome}."
            self._report.warn(definition.line, message, (written, known))

    def _check_parameters(self, definition: _Definition) -> None:
        """A parameter is of use if this type, or any that inherits it, takes it."""
        heirs = (definition, *definition.descendants)
        words = {heir.sprite_class.name: heir.sprite_class for heir in heirs if heir.sprite_class}
        if len(words) == 1:
            ((name, word),) = words.items()
            self._reader.warn_of_unknown(definition.own, name, word.parameters)
        elif words:
            known = {key for word in words.values() for key in word.parameters}
            self._reader.warn_of_unknown(definition.own, f"The family of {definition.name!r}", known)

    def has_class(self, number: int) -> bool:
        return self._by_number[number].class_giver.written_class is not None

    def family(self, number: int) -> tuple[int, ...]:
        definition = self._by_number[number]
        members = (*definition.ancestors, definition, *definition.descendants)
        return tuple(dict.fromkeys([self._reader.numbers[member.name] for member in members]))

    def finish(self, made: Mapping[int, Line]) -> tuple[SpriteType, ...]:
        """The types, given those that other blocks can make and the line that makes each."""
        pending = list(made.items())
        in_use = set()
        while pending:
            number, maker = pending.pop()
            definition = self._by_number[number]
            if not self.has_class(number):
                message = f"{definition.name!r} has no class, so no sprite of it can be made."
                self._report.error(maker, f"{message} Give it one on line {definition.line.number}.")
            elif number not in in_use:
                in_use.add(number)
                if definition.descendants and number not in (WALL, AVATAR):
                    message = (
                        f"{definition.name!r} has children, so its own sprites are never updated or drawn."
                    )
                    self._report.warn(definition.line, message)
                if definition.sprite_class:
                    products = created_types(definition.sprite_class, definition.values)
                    pending += [(product, definition.line) for product in set(products)]
        for number, definition in enumerate(self._by_number):
            for line, message, near in definition.faults:
                if number in in_use:
                    self._report.error(line, message, near)
                elif not definition.descendants:
                    self._report.warn(
                        line, f"{definition.name!r} is never made, nor can it be: {message}", near
                    )
        return tuple(map(self._sprite_type, range(len(self._by_number))))

    def _sprite_type(self, number: int) -> SpriteType:
        definition = self._by_number[number]
        word = None if definition.faults else definition.sprite_class
        return SpriteType(
            name=definition.name,
            number=number,
            line=definition.line.number,
            sprite_class=word.name if word else None,
            values=definition.values if word else {},
            written=frozenset(definition.settings),
            lineage=(*[self._reader.numbers[ancestor.name] for ancestor in definition.ancestors], number),
            family=self.family(number),
            singleton=self._is_singleton(definition),
            is_avatar=word.is_avatar if word else False,
        )

    def _is_singleton(self, definition: _Definition) -> bool:
        if "singleton" not in definition.own:
            return False
        setting = definition.own["singleton"]
        if setting.text in self._reader.chosen:  # the reference tests the text before it is replaced
            self._report.warn(setting.line, "A GameSpace parameter never makes a type a singleton.")
            return False
        any_class = self._reader.vocabulary.sprite_classes["Immovable"]
        return bool(self._reader.values(any_class, {"singleton": setting})["singleton"])
