"""Rewrites the reference part of language.md from the declared vocabulary: `python docs/language.py`."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from gvgai.engine.building import SPRITE_CAP
from gvgai.engine.layout import EFFORT_LIMIT
from gvgai.engine.vocabulary import VOCABULARY
from gvgai.vgdl import limits
from gvgai.vgdl.values import COLORS, DIRECTIONS
from gvgai.vgdl.vocabulary import Effect, Kind, Parameter, Word

PAGE = Path(__file__).with_suffix(".md")
MARKER = "<!-- The rest is written by docs/language.py from the declarations in gvgai/engine. -->\n"

Parameters = Mapping[str, Parameter]

LIMITS = {
    "Bytes in a game or level file": limits.FILE_BYTES,
    "Lines in a game, without comments": limits.LINES,
    "Characters in such a line": limits.LINE_LENGTH,
    "Sprite types": limits.TYPES,
    "Depth of nesting": limits.NESTING,
    "Rules, counting each partner and each `repeat`": limits.RULE_ENTRIES,
    "Resources and `pullWithIt` rules together": limits.RESOURCES,
    "Types in a list of what a sprite makes": limits.LIST_ITEMS,
    "Terminations": limits.TERMINATIONS,
    "Points of all `ParameterSet` lines": limits.SPACE_POINTS,
    "Players": limits.PLAYERS,
    "Counters": limits.COUNTERS,
    "`square_size`": limits.SQUARE_SIZE,
    "Size of an integer": limits.INTEGER,
    "Cells on a side of a level": limits.LEVEL_SIDE,
    "Cells in a level": limits.LEVEL_CELLS,
    "Sprites in a level": limits.LEVEL_SPRITES,
}


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    headings = list(headings)
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def spelling(parameter: Parameter) -> str:
    """The default, as a game would write it."""
    names = {Kind.COLOR: COLORS, Kind.DIRECTION: DIRECTIONS, Kind.PHYSICS: {"GRID": 0, "CONT": 1}}
    default = parameter.default
    if default in (None, (), ""):
        return ""
    if parameter.kind in names:
        return next((name for name, value in names[parameter.kind].items() if value == default), str(default))
    items = default if isinstance(default, tuple) else (default,)
    return ",".join(f"{item:g}" if isinstance(item, float) else str(item) for item in items)


def kind(parameter: Parameter) -> str:
    return parameter.kind.value + (
        ", {:,.13g} to {:,.13g}".format(*parameter.bounds) if parameter.bounds else ""
    )


def describe(parameters: Parameters) -> Iterator[str]:
    rows = [
        (
            f"`{key}`",
            kind(parameter),
            "required" if parameter.required else spelling(parameter),
            parameter.help,
        )
        for key, parameter in parameters.items()
        if parameter.kind is not Kind.IGNORED
    ]
    if rows:
        yield table(("Parameter", "Kind", "Default", "Meaning"), rows)
    if ignored := [key for key, parameter in parameters.items() if parameter.kind is Kind.IGNORED]:
        yield f"Accepted, to no effect: {quoted(ignored)}."


def entries(words: Iterable[Word], common: Parameters) -> Iterator[str]:
    for word in sorted(words, key=lambda word: word.name.lower()):
        changed = [
            f"{key}={spelling(word.parameters[key])}"
            for key, parameter in common.items()
            if word.parameters[key].default != parameter.default and parameter.kind is not Kind.COLOR
        ]
        sentences = [word.help]
        if isinstance(word, Effect) and word.needs_second:
            sentences.append("Not with `EOS` or `TIME`.")
        elif isinstance(word, Effect) and not word.needs_first:
            sentences.append("`addTimer` can delay it." * (word.name != "addTimer"))
        if changed:
            sentences.append(f"Defaults: {quoted(changed)}.")
        yield f"### {word.name}"
        yield " ".join(sentences).strip()
        yield from describe(
            {key: parameter for key, parameter in word.parameters.items() if key not in common}
        )


def sections() -> Iterator[str]:
    classes = VOCABULARY.sprite_classes.values()
    yield "## The first line"
    yield from describe(VOCABULARY.header)
    yield "## Sprite classes"
    yield "Every class, an avatar's too, takes these."
    yield from describe(VOCABULARY.sprite_parameters)
    yield from entries((word for word in classes if not word.is_avatar), VOCABULARY.sprite_parameters)
    yield "## Avatar classes"
    yield from entries((word for word in classes if word.is_avatar), VOCABULARY.sprite_parameters)
    yield "## Effects"
    yield "Every effect takes these."
    yield from describe(VOCABULARY.effect_parameters)
    yield "A `TIME` rule also takes these."
    yield from describe(VOCABULARY.timer_parameters)
    yield from entries(VOCABULARY.effects.values(), VOCABULARY.effect_parameters)
    yield "## Terminations"
    yield "Every termination takes these."
    yield from describe(VOCABULARY.termination_parameters)
    yield from entries(VOCABULARY.terminations.values(), VOCABULARY.termination_parameters)
    yield "## Values"
    yield "Truth values, directions and colours may be written in any case. Commas part the items of a list."
    yield f"- Directions: {quoted(DIRECTIONS)}. `NIL` is up and to the left.\n- Colours: {quoted(COLORS)}."
    yield "## Limits"
    yield "A game or level beyond one of these is refused when it is read."
    yield table(("What", "At most"), ((what, f"{limit:,}") for what, limit in LIMITS.items()))
    yield (
        f"In play, nothing is created while there are more than {SPRITE_CAP:,} sprites, or twice as many\n"
        "as the level started with if that is more. A tick that takes the engine more than\n"
        f"{EFFORT_LIMIT:,} steps ends the game as a loss, and sets `state.overloaded`."
    )


def page() -> str:
    guide = PAGE.read_text("utf-8").partition(MARKER)[0]
    return guide + MARKER + "".join(f"\n{section}\n" for section in sections())


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
