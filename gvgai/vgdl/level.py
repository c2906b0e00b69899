"""From the text of a level to its rows of cells."""

import re
from collections import Counter
from dataclasses import replace

from gvgai.vgdl import limits
from gvgai.vgdl.description import Description, LevelPlan
from gvgai.vgdl.diagnostics import Line, Report, VGDLError, suggestion
from gvgai.vgdl.text import split_lines


def read_level(text: str, description: Description, source: str = "<level>") -> LevelPlan:
    """Checks a level against its game, and raises a `VGDLError` if it cannot be played."""
    report = Report(source)
    lines = _lines(text, report)
    width = _width(lines)
    if max(width, len(lines)) > limits.LEVEL_SIDE or width * len(lines) > limits.LEVEL_CELLS:
        limit = f"{limits.LEVEL_SIDE:,} cells a side and {limits.LEVEL_CELLS:,} in all"
        report.refuse(lines[0], f"The level is {width:,} by {len(lines):,}, over the limit of {limit}.")
    rows = tuple([line.text[:width].ljust(width) for line in lines])
    for line in lines:
        if line.text[width:].strip():
            report.warn(line, f"This row is longer than the first, so it is cut to {width} cells.")
    _warn_of_margins(rows, lines, report)
    cells = "".join(rows)
    counts = Counter(cells)
    if unusable := [character for character in counts if character in description.unusable]:
        raise _unusable(unusable, description, source)
    unmapped = [c for c in counts if c not in description.mapping and not c.isspace()]
    for character in unmapped[: limits.MESSAGES]:
        reason = "starts a comment in a game" if character == "#" else "is not in the game's LevelMapping"
        message = f"{character!r} {reason}, so it makes nothing ({counts[character]:,} of the cells)."
        report.warn(lines[cells.index(character) // width], message)
    if "\t" in counts:
        report.error(lines[cells.index("\t") // width], "A tab is no one cell. Use spaces.")
    sprites = sum(len(description.mapping.get(c, ())) * count for c, count in counts.items())
    if sprites > limits.LEVEL_SPRITES:
        report.refuse(
            lines[0], f"The level has {sprites:,} sprites, over the limit of {limits.LEVEL_SPRITES:,}."
        )
    _check_avatars(cells, lines, description, report)
    return LevelPlan(rows, report.finish())


def _lines(text: str, report: Report) -> list[Line]:
    """The rows as written, without the empty lines round them. A row of spaces is not empty."""
    written = split_lines(text, report)
    used = [index for index, row in enumerate(written) if row.strip("\t")]
    if not used:
        report.refuse(Line(1, ""), "The level is empty.")
    if "LevelDescription" in written:
        line = Line(written.index("LevelDescription") + 1, "LevelDescription")
        report.refuse(
            line, "A level is only a picture. Keep the rows below, and move the mapping to the game."
        )
    if used[-1] - used[0] >= limits.LEVEL_SIDE:
        line = Line(used[0] + limits.LEVEL_SIDE + 1, "")
        report.refuse(line, f"The level is over the limit of {limits.LEVEL_SIDE:,} rows.")
    return [Line(index + 1, written[index].rstrip("\t")) for index in range(used[0], used[-1] + 1)]


def _width(lines: list[Line]) -> int:
    """That of the first row, less any stray spaces past a width that the other rows share."""
    first, *others = (line.text for line in lines)
    if others and first[-1].isspace():
        width = min(map(len, others))
        shared = all(len(row) == width for row in others) or all(len(row.rstrip()) == width for row in others)
        if shared and 0 < len(first.rstrip()) <= width < len(first):
            return width
    return len(first)


def _warn_of_margins(rows: tuple[str, ...], lines: list[Line], report: Report) -> None:
    """Spaces outside a solid border are cells too, but their author cannot see them."""
    lengths = {len(row.rstrip()) for row in rows} - {0}
    if len(lengths) == 1 and max(lengths) < len(rows[0]) and len(rows) > 1:
        report.warn(lines[0], "Every row ends in spaces. They count as cells, and widen the level.")
    for edge, inward in ((0, 1), (-1, -1)):
        outermost = next((row for row in rows[::inward] if not row.isspace()), " ")
        if rows[edge].isspace() and " " not in outermost:
            report.warn(lines[edge], "This line has only spaces. It counts as a row.")


def _unusable(characters: list[str], description: Description, source: str) -> VGDLError:
    """The fault is the game's, though only this level brings it out."""
    names = [sprite_type.name for sprite_type in description.types]
    faults = []
    for character in characters[: limits.MESSAGES]:
        fault = description.unusable[character]
        unknown = [name for name in fault.text[1:].partition(">")[2].split() if name not in names]
        hint = suggestion(unknown[0], names) if unknown else ""
        faults.append(replace(fault, message=f"{fault.message[:-1]}, as {source} does.{hint}"))
    return VGDLError(sorted(faults, key=lambda fault: fault.line))


def _check_avatars(cells: str, lines: list[Line], description: Description, report: Report) -> None:
    players = description.header["no_players"]
    avatars = _avatar_cells(cells, description, most=players + 1)
    if len(avatars) < players:
        types = description.types
        known = [c for c, numbers in description.mapping.items() if any(types[n].is_avatar for n in numbers)]
        hint = f"Place one with {' or '.join(map(repr, known[:5]))}." if known else "The game maps none."
        found = "only one avatar, and the game has two players" if avatars else "no avatar"
        report.error(lines[0], f"The level has {found}. {hint}")
    elif len(avatars) > players:
        line = lines[avatars[-1] * len(lines) // len(cells)]
        report.warn(line, f"The game has no_players={players}, so the avatars from this one on are dropped.")


def _avatar_cells(cells: str, description: Description, most: int) -> list[int]:
    """Where the first avatars are made. A singleton may refuse one."""
    types = description.types
    blockers = {
        sprite_type.number: {
            member
            for ancestor in sprite_type.lineage
            if types[ancestor].singleton
            for member in types[ancestor].family
        }
        for sprite_type in types
        if sprite_type.is_avatar
    }
    relevant = set(blockers).union(*blockers.values())
    characters = "".join(c for c, numbers in description.mapping.items() if not relevant.isdisjoint(numbers))
    found: list[int] = []
    present = set()
    for cell in re.finditer(f"[{re.escape(characters)}]", cells) if characters else ():
        for number in description.mapping[cell[0]]:
            if number not in blockers:
                present.add(number)
            elif blockers[number].isdisjoint(present):
                present.add(number)
                found.append(cell.start())
                if len(found) == most:
                    return found
    return found
