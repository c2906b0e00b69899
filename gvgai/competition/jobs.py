"""An episode as a pure job, and what comes of it. Both travel between machines."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from gvgai.competition.entries import Entry
from gvgai.competition.rules import Rules
from gvgai.game import Game, parse_game
from gvgai.replays import game_digest, level_digest
from gvgai.results import EpisodeResult


@dataclass(frozen=True)
class Board:
    """A game with one of its levels, as text."""

    name: str
    game_text: str
    level_text: str
    parameters: str = "{}"
    """In JSON."""

    @cached_property
    def digest(self) -> str:
        return digest_of(game_digest(self.game_text), level_digest(self.level_text), self.parameters).hex()

    def game(self) -> Game:
        return _parse(self.name, self.game_text, self.parameters)


class Job(NamedTuple):
    board: Board
    seed: int
    controller_seed: int
    entries: tuple[Entry, ...]
    """In seat order."""
    rules: Rules

    @property
    def key(self) -> bytes:
        """Differs between jobs if anything does that could change the result."""
        entries = [
            (
                one.name,
                one.digest,
                one.spec.source.module,
                one.spec.source.class_name,
                repr(one.spec.options),
                one.trusted,
            )
            for one in self.entries
        ]
        return digest_of(self.board.digest, self.seed, self.controller_seed, entries, _described(self.rules))


class Played(NamedTuple):
    result: EpisodeResult
    offences: tuple[str, ...]
    """For each seat, an `Offence` or nothing."""
    logs: tuple[str, ...]


def digest_of(*parts: Any) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()[:16]


@lru_cache(maxsize=1)
def _described(rules: Rules) -> str:
    return json.dumps(asdict(rules), sort_keys=True)


@lru_cache(maxsize=128)
def _parse(name: str, text: str, parameters: str) -> Game:
    return parse_game(text, name, json.loads(parameters) or None)
