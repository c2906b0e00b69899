"""A competition file made definite: its entries copied, its games read, and every episode known."""

import json
import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from gvgai.competition.config import PHASES, CompetitionFile, GameItem, Key, PhaseSection
from gvgai.competition.entries import Entry, Submission, submissions, take_copy
from gvgai.competition.jobs import Board, Job, digest_of
from gvgai.errors import UserError
from gvgai.game import load_game
from gvgai.library import game_folders
from gvgai.sets import game_set, set_names
from gvgai.vgdl import VGDLError
from gvgai.vgdl.diagnostics import suggestion

MAX_EPISODES = 5_000_000


@dataclass(frozen=True)
class EventGame:
    name: str
    players: int
    boards: dict[str, Board]
    """By the level's number or file name."""


@dataclass(frozen=True)
class Phase:
    name: str
    """Empty in a competition without phases."""
    games: tuple[EventGame, ...]
    repetitions: int
    secret: bool

    def published_games(self, secret: int) -> dict[str, EventGame]:
        """Secret games are numbered in an order that says nothing about their names."""
        if not self.secret:
            return {game.name: game for game in self.games}
        shuffled = sorted(self.games, key=lambda game: digest_of("order", secret, self.name, game.name))
        return {f"{self.name or 'secret'} game {number}": game for number, game in enumerate(shuffled, 1)}


class Fixture(NamedTuple):
    """A job with its place in the event."""

    phase: str
    game: str
    """As published: a secret game has a number for a name."""
    level: str
    repetition: int
    job: Job


class Event:
    """Making one checks the whole file, and runs no entry's code."""

    def __init__(self, file: CompetitionFile, only: Collection[str] = (), trusted: bool = False) -> None:
        self._file = file
        settings = file.settings
        self.name = settings.name or file.path.stem
        self.rules = settings.rules
        self.seed = settings.seed
        self.notes: list[str] = []
        self.private = {file.path.resolve(), *(folder.resolve() for folder in game_folders())}
        """The files and folders that no entrant may read."""
        self.readable = tuple(
            self._shared_path(number, text) for number, text in enumerate(settings.readable)
        )
        self.submissions = list(self._submissions(trusted or settings.trusted))
        self.entries: list[Entry] = []

        sections = settings.phases or {}
        for name in only:
            if name not in sections:
                known = f"Its phases are: {', '.join(sections)}." if sections else "It has no phases."
                raise UserError(f"{file.path} has no phase {name!r}.{suggestion(name, sections)} {known}")
        phases = [self._phase(name, sections[name]) for name in PHASES if name in sections]
        phases = phases or [self._phase("", PhaseSection.model_construct(games=settings.games))]
        self.phases = [phase for phase in phases if phase.name in only or not only]
        self.is_final = self.phases[-1] is phases[-1]
        if (size := self._size()) > MAX_EPISODES:
            file.refuse(("repetitions",), f"This makes {size:,} episodes, and the limit is {MAX_EPISODES:,}.")

    def copy_entries(self, copies: Path, out: Path) -> None:
        self.private.add(out.resolve())
        self.entries = [
            take_copy(one, copies, number, self.private) for number, one in enumerate(self.submissions)
        ]
        self.private |= {one.origin for one in self.submissions if one.origin}
        self.notes += [entry.defect for entry in self.entries if entry.defect]

    def fixtures(self, secret: int) -> Iterator[Fixture]:
        """Every episode. Those of the same entrants come together, so that few entries are loaded at once."""
        for phase, players in product(self.phases, (1, 2)):
            plays = list(self._plays(phase, players, secret))
            for group in combinations(self.entries, players) if plays else ():
                for play, seated in product(plays, (group, group[::-1])[:players]):
                    yield play._replace(job=play.job._replace(entries=seated))

    def _plays(self, phase: Phase, players: int, secret: int) -> Iterator[Fixture]:
        """What every entrant, or every pair, meets."""
        for label, game in phase.published_games(secret).items():
            for place, (level, board) in enumerate(game.boards.items() if game.players == players else ()):
                shown = f"#{place + 1}" if phase.secret and not level.isdecimal() else level
                for repetition in range(phase.repetitions):
                    seed, controller_seed = _seeds(secret, phase.name, game.name, level, repetition)
                    job = Job(board, seed, controller_seed, (), self.rules)
                    yield Fixture(phase.name, label, shown, repetition, job)

    def _size(self) -> int:
        return sum(
            len(game.boards) * phase.repetitions * math.perm(len(self.submissions), game.players)
            for phase in self.phases
            for game in phase.games
        )

    @contextmanager
    def _under(self, *key: str | int) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError) as error:
            self._file.refuse(key, str(error))

    def _shared_path(self, number: int, text: str) -> Path:
        with self._under("readable", number):
            return (self._file.folder / Path(text).expanduser()).resolve(strict=True)

    def _submissions(self, all_trusted: bool) -> Iterator[Submission]:
        names: dict[str, Submission] = {}
        for number, item in enumerate(self._file.settings.controllers):
            with self._under("controllers", number):
                for one in submissions(item, self._file.folder, self.notes):
                    # A file name need not be valid text, but the record and the report must be.
                    name = one.name.encode(errors="replace").decode()
                    if name in names:
                        places = " and ".join(str(each.origin or "bundled") for each in (names[name], one))
                        raise UserError(
                            f"Two entries are named {name!r} ({places}). Remove or rename one, "
                            "as in `{controller: ada.py, name: Ada again}`."
                        )
                    names[name] = one
                    yield replace(one, name=name, trusted=bool(one.origin) and (one.trusted or all_trusted))

    def _phase(self, name: str, section: PhaseSection) -> Phase:
        settings = self._file.settings
        key: Key = ("phases", name) if name else ()
        games: dict[str, EventGame] = {}
        for number, item in enumerate(section.games):
            here = (*key, "games", number)
            with self._under(*here):
                places = self._places_of(item)
            levels = item.levels or section.levels or settings.levels
            levels_key = (*(here if item.levels else key if section.levels else ()), "levels")
            for place in places:
                game = self._game(place, item, here, levels, levels_key)
                if game.name in games:
                    example = "`{game: old/maze.txt, name: old maze}`"
                    self._file.refuse(here, f"Two games are named {game.name!r}. Name one, as in {example}.")
                games[game.name] = game
        # Secrecy can be lifted later, but a published game cannot be made secret again.
        choices = (section.secret, settings.secret, name in ("validation", "test"))
        secret = next(choice for choice in choices if choice is not None)
        return Phase(name, tuple(games.values()), section.repetitions or settings.repetitions, secret)

    def _places_of(self, item: GameItem) -> list[str | Path]:
        path = self._file.folder / Path(item.game).expanduser()
        texts = sorted(path.glob("[!.]*.txt")) if path.is_dir() else []
        games: list[str | Path] = [file for file in texts if _is_game(file)]
        if item.game in set_names():
            if games:
                raise UserError(
                    f"{item.game} is both a bundled set and a folder of games. "
                    f"Write ./{item.game} for the folder, or rename it."
                )
            return list(game_set(item.game))
        if games:
            return games
        for file in (path, Path(f"{path}.txt")):
            if file.is_file():
                return [file]
        if path.is_dir() and ("/" in item.game or "\\" in item.game):
            raise UserError(f"There are no games in {path}. A game is x.txt, with x_lvl0.txt beside it.")
        return [path if path.suffix == ".txt" else item.game]

    def _game(
        self, place: str | Path, item: GameItem, key: Key, levels: list[int | str] | None, levels_key: Key
    ) -> EventGame:
        with self._under(*key):
            try:
                game = load_game(place, item.parameters or None)
            except UserError as error:
                near = suggestion(item.game, set_names()).replace("mean", "mean the set")
                raise UserError(f"{error}{near if place == item.game else ''}") from None
            if game.players > len(self.submissions):
                raise UserError(f"{game.name} is for two players, so it needs at least two controllers.")
        name, parameters = item.name or game.name, json.dumps(item.parameters, sort_keys=True)
        boards = {}
        with self._under(*(levels_key if levels else key)):
            if not levels and (stranded := game.stranded_levels()):
                raise VGDLError(stranded)
            for which in levels or range(max(game.level_count, 1)):
                level = game.level(which if isinstance(which, int) else self._file.folder / which)
                game.start(level)
                label = str(which) if isinstance(which, int) else Path(which).stem
                if label in boards:
                    raise UserError(f"Level {label} is listed twice. To play it again, set `repetitions`.")
                boards[label] = Board(name, game.text, level.text, parameters)
                self.private |= {path.resolve() for path in (game.path, level.path) if path}
        return EventGame(name, game.players, boards)


def _is_game(file: Path) -> bool:
    """A file with levels counts whatever is in it, so that a faulty game is refused and not left out."""
    return file.with_stem(f"{file.stem}_lvl0").is_file() or b"SpriteSet" in file.read_bytes()


def _seeds(secret: int, *play: str | int) -> tuple[int, int]:
    """The game's seed and the controllers', the same for every entrant. Neither reveals the other."""
    game, controllers = (
        int.from_bytes(digest_of(use, secret, *play)[:8]) >> 1 for use in ("game", "controllers")
    )
    return game, controllers
