"""From the text of a game to its description."""

import re
from collections.abc import Sequence

from gvgai.vgdl import limits
from gvgai.vgdl.description import Description, Rule, SpriteType, Values
from gvgai.vgdl.diagnostics import WHOLE_FILE, Diagnostic, Line, Report
from gvgai.vgdl.rules import read_rules, read_terminations
from gvgai.vgdl.space import Choose, read_space
from gvgai.vgdl.sprites import SpriteSet
from gvgai.vgdl.syntax import split_blocks, split_words
from gvgai.vgdl.values import Reader
from gvgai.vgdl.vocabulary import Vocabulary, Word, created_types

_GAMES = ("BasicGame", "GameSpace")
_MAPPING_LINE = re.compile(r"(\S+?)\s*>(.*)")


def read_game(
    text: str, vocabulary: Vocabulary, source: str = "<text>", choose: Choose | None = None
) -> Description:
    """Checks a game, and raises a `VGDLError` with all of its faults if it has any.

    `choose(name, points)` gives the value of each GameSpace parameter that has no `value=`. Without it, each
    takes its first point.
    """
    report = Report(source)
    reader = Reader(vocabulary, report)
    first_line, blocks = split_blocks(text, report)
    sprites = SpriteSet(blocks["SpriteSet"], reader)
    header = _read_header(first_line, reader, has_space=bool(blocks["ParameterSet"]))
    space = read_space(blocks["ParameterSet"], reader, choose)
    sprites.resolve(header)
    mapping, unusable = _read_mapping(blocks["LevelMapping"], reader, sprites)
    rules = tuple(read_rules(blocks["InteractionSet"], reader, header))
    terminations = tuple(read_terminations(blocks["TerminationSet"], reader, header))
    placed = {number: WHOLE_FILE for numbers in mapping.values() for number in numbers}
    types = sprites.finish(placed | _made_by(rules, vocabulary, sprites))
    if len(_resources(types, rules)) + sum(rule.effect == "pullWithIt" for rule in rules) > limits.RESOURCES:
        report.error(
            first_line, f"The game is over the limit of {limits.RESOURCES} resources and pullWithIt rules."
        )
    return Description(
        source=source,
        header=header,
        types=types,
        sprite_order=sprites.order(),
        mapping=mapping,
        rules=rules,
        terminations=terminations,
        space=space,
        warnings=report.finish(),
        unusable=unusable,
    )


def _read_header(line: Line, reader: Reader, has_space: bool) -> Values:
    report = reader.report
    words, settings = split_words(line.text, line, report)
    name = words[0] if words else line.text
    if name not in _GAMES:
        report.error(
            line, f"A game must start with 'BasicGame' or 'GameSpace', not {name!r}.", (name, _GAMES)
        )
    elif has_space and name != "GameSpace":
        report.error(line, "A game with a ParameterSet must start with 'GameSpace'.")
    word = Word("The first line", "", reader.vocabulary.header)
    header = reader.values(word, settings)
    if name in _GAMES:
        reader.warn_of_strays(words[1:], line, word.parameters)
    reader.warn_of_unknown(settings, word.name, word.parameters)
    return header


def _read_mapping(
    lines: Sequence[Line], reader: Reader, sprites: SpriteSet
) -> tuple[dict[str, tuple[int, ...]], dict[str, Diagnostic]]:
    """The characters that a level may use, and the fault of each that it may not."""
    report = reader.report
    written = {"w": (WHOLE_FILE, ["wall"]), "A": (WHOLE_FILE, ["avatar"])}
    for line in lines:
        match = _MAPPING_LINE.fullmatch(line.text)
        if not match:
            report.error(line, "A mapping is written 'character > type type ...'.")
            continue
        character = match[1][0]
        if len(match[1]) > 1:
            report.warn(line, f"A cell is one character, so this line maps {character!r}.")
        if character in written and (earlier := written[character][0].number):
            report.warn(line, f"{character!r} is also mapped on line {earlier}. This line wins.")
        written[character] = (line, match[2].split())
    mapping, unusable = {}, {}
    for character, (line, names) in written.items():
        for name in names:
            if name not in reader.numbers:
                problem, near = f"Unknown sprite type {name!r}", (name, reader.numbers)
            elif not sprites.has_class(reader.numbers[name]):
                problem, near = f"The type {name!r} has no class", None
            else:
                continue
            message = f"{problem}, so no level can use {character!r}."
            unusable[character] = Diagnostic(report.source, line.number, message, line.text)
            if line is not WHOLE_FILE:
                report.warn(line, message, near)
            break
        else:
            mapping[character] = tuple([reader.numbers[name] for name in names])
    return mapping, unusable


def _made_by(rules: Sequence[Rule], vocabulary: Vocabulary, sprites: SpriteSet) -> dict[int, Line]:
    """The types that rules can make, and the first rule that makes each."""
    makers: dict[int, Line] = {}
    parents: dict[int, Line] = {}
    for rule in reversed(rules):
        effect, values = (
            (rule.effect, rule.values) if rule.delayed is None else (rule.values["ftype"], rule.delayed)
        )
        found = parents if effect == "transformToRandomChild" else makers
        for number in created_types(vocabulary.effects[effect], values):
            found[number] = Line(rule.line, rule.text)
    for parent, line in parents.items():
        # A relative with no class is passed over in play.
        makers |= {n: line for n in sprites.family(parent) if n != parent and sprites.has_class(n)}
    return makers


def _resources(types: Sequence[SpriteType], rules: Sequence[Rule]) -> set[int | None]:
    """The types of which a sprite can hold an amount."""
    named = {rule.values.get(key) for rule in rules for key in ("resource", "heldResource")}
    for sprite_type in types:
        if "resource_name" in sprite_type.values:
            given = sprite_type.values["resource_name"]
            named.add(sprite_type.number if given is None else given)
        ammo = sprite_type.values.get("ammo")
        named.update(ammo if isinstance(ammo, tuple) else [ammo])
    return named - {None}
