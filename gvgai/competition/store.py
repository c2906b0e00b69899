"""`results.sqlite`: every episode ever played into a folder, and the schedule that says which ones count."""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from gvgai.competition.event import Fixture
from gvgai.competition.jobs import Board, Job, Played, digest_of
from gvgai.competition.rules import Offence
from gvgai.enums import Outcome
from gvgai.errors import UserError
from gvgai.game import Level
from gvgai.replays import Replay
from gvgai.results import EpisodeResult, PlayerResult

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"GVGA")

_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE boards (key BLOB PRIMARY KEY, game TEXT, game_text TEXT, level_text TEXT, parameters TEXT);
CREATE TABLE episodes (key BLOB PRIMARY KEY, board BLOB, seed INTEGER, max_ticks INTEGER, ticks INTEGER);
CREATE TABLE seats (
    key BLOB REFERENCES episodes ON DELETE CASCADE, seat INTEGER, controller TEXT, outcome TEXT, score REAL,
    late_ticks INTEGER, thinking_ms REAL, slowest_ms REAL, offence TEXT, reason TEXT, actions BLOB, log TEXT,
    PRIMARY KEY (key, seat)
);
CREATE TABLE schedule (
    episode INTEGER PRIMARY KEY, phase TEXT, game TEXT, level TEXT, repetition INTEGER, key BLOB
);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Row(NamedTuple):
    """One seat of a scheduled episode. Its game has its published name."""

    episode: int
    phase: str
    game: str
    level: str
    repetition: int
    ticks: int
    seat: int
    controller: str
    outcome: str
    score: float
    late_ticks: int
    thinking_ms: float
    slowest_ms: float
    offence: str
    reason: str


class Store:
    def __init__(self, folder: Path, writing: bool = False) -> None:
        self.path = path = folder if folder.is_file() else folder / FILE_NAME
        self._writing = writing
        if writing:
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # it holds the seed and the secret games
        elif not path.is_file():
            raise UserError(
                f"There is no {FILE_NAME} in {folder}. Name the folder of a competition's results."
            )
        self._db = sqlite3.connect(path)
        try:
            self._open()
        except (sqlite3.DatabaseError, UserError) as error:
            self._db.close()
            raise UserError(f"{path} cannot be used as a competition's record: {error}.") from None

    def _open(self) -> None:
        if self._writing and not self._value("SELECT count(*) FROM sqlite_master"):
            self._db.executescript(_SCHEMA)
        if self._value("PRAGMA application_id") != _APPLICATION_ID:
            raise UserError("it is another program's database")
        if (version := self._value("PRAGMA user_version")) > FORMAT_VERSION:
            raise UserError(f"it has format version {version}, which needs a later release of gvgai")
        if self._writing:
            # A commit then survives `kill -9` at once. A power cut may undo the last few.
            self._db.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON"
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._writing:
            with suppress(sqlite3.OperationalError):  # someone is reading it
                self._db.executescript("PRAGMA busy_timeout=0; PRAGMA journal_mode=DELETE")  # one file again
        self._db.close()

    def secret_seed(self) -> int:
        """Drawn the first time."""
        with self._db:
            self._db.execute("INSERT OR IGNORE INTO facts VALUES ('seed', ?)", [str(secrets.randbits(128))])
        return self.fact("seed")

    def fact(self, name: str) -> Any:
        return json.loads(
            self._value("SELECT coalesce((SELECT json FROM facts WHERE name = ?), 'null')", name)
        )

    def set_schedule(self, description: dict[str, Any], fixtures: Iterable[Fixture]) -> None:
        rows = ((*fixture[:-1], fixture.job.key) for fixture in fixtures)
        with self._db:
            self._db.execute("REPLACE INTO facts VALUES ('event', ?)", [json.dumps(description)])
            self._db.execute("DELETE FROM schedule")
            self._db.executemany("INSERT INTO schedule VALUES (NULL, ?, ?, ?, ?, ?)", rows)

    def scheduled(self) -> int:
        return self._value("SELECT count(*) FROM schedule")

    def unplayed(self) -> set[int]:
        """The numbers of the scheduled episodes that have no result. They count from 1."""
        query = "SELECT episode FROM schedule WHERE key NOT IN (SELECT key FROM episodes)"
        return {number for (number,) in self._db.execute(query)}

    def forget_failures_to_load(self) -> None:
        with self._db:
            failures = "SELECT key FROM schedule JOIN seats USING (key) WHERE offence = ?"
            self._db.execute(f"DELETE FROM episodes WHERE key IN ({failures})", [Offence.LOAD.value])

    def add(self, job: Job, played: Played) -> None:
        """Commit an episode. A second result for the same job is ignored."""
        key, board, result = job.key, job.board, played.result
        board_key = digest_of(board.name, board.digest)
        seats = [
            vars(player)
            | {"key": key, "seat": seat, "controller": job.entries[seat].name, "outcome": player.outcome.name}
            | {"offence": played.offences[seat], "log": played.logs[seat]}
            for seat, player in enumerate(result.players)
        ]
        with self._db:
            texts = (board_key, board.name, board.game_text, board.level_text, board.parameters)
            self._db.execute("INSERT OR IGNORE INTO boards VALUES (?, ?, ?, ?, ?)", texts)
            episode = (key, board_key, job.seed, job.rules.max_ticks, result.ticks)
            self._db.execute("INSERT OR IGNORE INTO episodes VALUES (?, ?, ?, ?, ?)", episode)
            self._db.executemany(
                "INSERT OR IGNORE INTO seats VALUES (:key, :seat, :controller, :outcome, :score, "
                ":late_ticks, :thinking_ms, :slowest_ms, :offence, :disqualification, :actions, :log)",
                seats,
            )

    def rows(self) -> Iterator[Row]:
        tables = "schedule CROSS JOIN episodes USING (key) CROSS JOIN seats USING (key)"
        query = f"SELECT {', '.join(Row._fields)} FROM {tables} ORDER BY episode, seat"
        return map(Row._make, self._db.execute(query))

    def logs(self, episode: int) -> list[str]:
        query = "SELECT log FROM schedule JOIN seats USING (key) WHERE episode = ? ORDER BY seat"
        return [log for (log,) in self._db.execute(query, [episode])]

    def seats_with_logs(self) -> set[tuple[int, int]]:
        return set(
            self._db.execute("SELECT episode, seat FROM schedule JOIN seats USING (key) WHERE log != ''")
        )

    def replay(self, episode: int) -> Replay:
        """From the record alone: it needs none of the files that the competition was run from."""
        found = self._db.execute(
            "SELECT e.key, seed, max_ticks, ticks, b.game, game_text, level_text, parameters "
            "FROM schedule JOIN episodes e USING (key) JOIN boards b ON b.key = e.board WHERE episode = ?",
            [min(episode, 2**62)],
        ).fetchone()
        if not found:
            raise UserError(
                f"{self.path} has no result for episode {episode}. They are listed in episodes.csv."
            )
        key, seed, max_ticks, ticks, *texts = found
        board = Board(*texts)
        columns = "controller, outcome, score, actions, reason, late_ticks, thinking_ms, slowest_ms"
        seats = self._db.execute(f"SELECT {columns} FROM seats WHERE key = ? ORDER BY seat", [key]).fetchall()
        result = EpisodeResult(tuple(PlayerResult(Outcome[seat[1]], *seat[2:]) for seat in seats), ticks)
        return Replay(
            board.game(), Level(board.level_text), seed, result, max_ticks, tuple(seat[0] for seat in seats)
        )

    def _value(self, query: str, *arguments: Any) -> Any:
        return self._db.execute(query, arguments).fetchone()[0]
