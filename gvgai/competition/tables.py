"""The results as text: a table for the terminal, CSV files, and each entrant's feedback."""

import csv
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from rich import box
from rich.table import Table
from rich.text import Text

from gvgai.competition.standings import PhaseResult, Results, Standing
from gvgai.competition.store import Row, Store
from gvgai.errors import printable

CSV_FILES = ("episodes.csv", "standings.csv", "games.csv", "phases.csv")
FEEDBACK = "feedback"
_MOST_FEEDBACK = 50
_FEEDBACK_OPENING = re.compile(rb".* was disqualified from \d+ episode\(s\)\.\n")
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")  # some spreadsheets split cells at semicolons


def terminal_table(results: Results, phase: PhaseResult) -> Table:
    title = f"{results.name}: {phase.name}" if phase.name else results.name
    table = Table(
        title=Text(printable(title), "bold"), box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True
    )
    table.add_column("Rank", justify="right")
    table.add_column("Controller", overflow="fold")
    for heading in ("Points", "Wins", "Win rate (95%)", "Likely rank", f"{results.unit}/tick", "Disq."):
        table.add_column(heading, justify="right")
    for one in phase.standings:
        low, high = one.win_interval
        table.add_row(
            str(one.rank),
            Text(printable(one.controller)),
            str(one.points),
            f"{one.wins}/{one.episodes}",
            f"{one.win_rate:.0%} ({low * 100:.0f}-{high * 100:.0f})",
            "-".join(map(str, dict.fromkeys(one.rank_interval))),
            f"{results.in_unit(one.mean_ms):.1f}",
            Text(str(one.disqualified), "red") if one.disqualified else "",
            style="bold" if one.rank == 1 else "",
        )
    return table


def headline(reason: str) -> str:
    """A reason without its traceback."""
    return printable(reason.partition("\n")[0][:300])


def write_csv_files(results: Results, out: Path) -> None:
    deciding = (_standing(results, one) for one in results.phases[-1].standings)
    phases = (
        {"phase": phase.name} | _standing(results, one) for phase in results.phases for one in phase.standings
    )
    for name, rows in zip(CSV_FILES, (_episodes(results), deciding, _games(results), phases), strict=True):
        _write_csv(out / name, rows)


def write_feedback(results: Results, store: Store, out: Path) -> None:
    """A file for each entrant, with its faults and what it printed. It gives away no secret game."""
    has_log = store.seats_with_logs()
    notable: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in results.rows():
        if row.offence or ((row.episode, row.seat) in has_log and results.may_quote(row)):
            notable[row.controller][row.reason].append(row)
    (out / FEEDBACK).mkdir(exist_ok=True)
    names = file_names(results.event["entries"])
    _remove_feedback(out / FEEDBACK, keep=names.values())
    for entry, name in names.items():
        # One episode stands for all with the same reason, so that a common fault cannot bury a rare one.
        printing, faults = notable[entry].pop("", []), list(notable[entry].values())
        groups = [*faults, *([row] for row in printing)]
        with replacing(out / FEEDBACK / f"{name}.txt") as file:
            file.write(f"{printable(entry)} was disqualified from {sum(map(len, faults))} episode(s).\n")
            for row, *alike in groups[:_MOST_FEEDBACK]:
                heading = f"Episode {row.episode}: {row.game}, level {row.level}: {row.outcome}"
                file.write(f"\n{printable(heading)}{f' (and {len(alike)} more like it)' if alike else ''}\n")
                log = store.logs(row.episode)[row.seat] if results.may_quote(row) else ""
                file.write(quoted(row.reason, "    ") + quoted(log, "    | "))
            if len(groups) > _MOST_FEEDBACK:
                file.write(f"\nThe record has {len(groups) - _MOST_FEEDBACK} more.\n")


def _remove_feedback(folder: Path, keep: Iterable[str]) -> None:
    """That of entries since withdrawn or renamed. Its first line tells it from the organiser's own files."""
    for path in set(folder.glob("*.txt")) - {folder / f"{name}.txt" for name in keep}:
        if path.is_file() and _FEEDBACK_OPENING.match(path.read_bytes()):
            path.unlink()


def quoted(text: str, margin: str) -> str:
    """A stranger's lines, safe for a terminal."""
    return "".join(f"{margin}{printable(line)}\n" for line in text.splitlines())


def file_names(names: Iterable[str]) -> dict[str, str]:
    """A different name for each, that any file system takes."""
    result: dict[str, str] = {}
    taken = set()
    for name in names:
        plain = re.sub(r"[^\w .,=+-]", "_", name)[:50].strip(" .")
        if plain != name or plain.casefold() in taken:
            plain += "-" + hashlib.sha256(name.encode()).hexdigest()[:6]
        taken.add(plain.casefold())
        result[name] = plain
    return result


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Write a file so that, however the program ends, it is either the old one or the whole new one."""
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("w", encoding="utf-8", newline="") as file:
        yield file
    draft.replace(path)


def _write_csv(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    with replacing(path) as file:
        writer = csv.writer(file)
        for number, row in enumerate(rows):
            if not number:
                writer.writerow(row)
            writer.writerow(map(_cell, row.values()))


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", printable(value))
    return round(value, 6) if isinstance(value, float) else value


def _times(results: Results, mean_ms: float, slowest_ms: float) -> dict[str, float]:
    times = {"mean": mean_ms, "slowest": slowest_ms}
    return {f"{name}_{results.unit}": round(results.in_unit(ms), 3) for name, ms in times.items()}


def _episodes(results: Results) -> Iterator[dict[str, Any]]:
    columns = (
        "controller",
        "game",
        "level",
        "repetition",
        "outcome",
        "score",
        "ticks",
        "phase",
        "episode",
        "seat",
    )
    for _, group in groupby(results.rows(), key=lambda row: row.episode):
        seats = list(group)
        for row in seats:
            yield (
                {column: getattr(row, column) for column in columns}
                | {"opponent": "".join(other.controller for other in seats if other is not row)}
                | _times(results, row.thinking_ms / max(row.ticks, 1), row.slowest_ms)
                | {"late_ticks": row.late_ticks, "offence": row.offence, "reason": headline(row.reason)}
            )


def _standing(results: Results, one: Standing) -> dict[str, Any]:
    return (
        {
            column: getattr(one, column)
            for column in ("rank", "controller", "points", "wins", "episodes", "win_rate")
        }
        | dict(zip(("win_rate_low", "win_rate_high"), one.win_interval, strict=True))
        | dict(zip(("best_likely_rank", "worst_likely_rank"), one.rank_interval, strict=True))
        | {"chance_of_first": one.rank_shares[0]}
        | _times(results, one.mean_ms, one.slowest_ms)
        | {"late_ticks": one.late_ticks, "disqualified": one.disqualified}
    )


def _games(results: Results) -> Iterator[dict[str, Any]]:
    columns = (
        "place",
        "points",
        "wins",
        "episodes",
        "win_rate",
        "score",
        "mean_score",
        "time",
        "disqualified",
    )
    for phase in results.phases:
        for game in phase.games:
            for one in phase.leaders(game):
                figures = {column: getattr(one.games[game], column) for column in columns}
                yield {"phase": phase.name, "game": game, "controller": one.controller} | figures
