"""Playing a game, or watching controllers play it, while its files are being edited."""

import math
import secrets
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pygame

from gvgai.clocks import Clocks
from gvgai.episode import Episode
from gvgai.errors import UserError
from gvgai.game import Game
from gvgai.practice import warm_up
from gvgai.render.about import level_name
from gvgai.render.keyboard import HOLD_SECONDS, LEFT_HAND, RIGHT_HAND, KeyboardSeat
from gvgai.render.scene import BAD, BAR_HEIGHT, Scene, show_notice
from gvgai.render.window import Window
from gvgai.replays import Replay, save_replay
from gvgai.results import MAX_TICKS
from gvgai.seats import LocalSeat, Seat
from gvgai.specs import ControllerSpec
from gvgai.vgdl import Diagnostic, VGDLError

HUMAN = "human"


@dataclass(frozen=True)
class Setup:
    load: Callable[[], Game]
    """Reads the game from its file afresh."""
    controllers: Sequence[str] = ()
    """In seat order. People take the seats that are named `human` or not named."""
    seed: int | None = None
    """With none, each attempt draws its own."""
    clocks: Clocks = Clocks(enforced=False)  # noqa: RUF009
    max_ticks: int = MAX_TICKS
    images: bool = True
    on_end: Callable[[Replay], None] = lambda replay: None


class PlayWindow(Window):
    def __init__(self, setup: Setup, level: int | str | Path = 0, speed: float | None = None) -> None:
        self.setup = setup
        self.level = level
        self.error = ""
        self._warnings: tuple[Diagnostic, ...] = ()
        self._watched: dict[Path, tuple[int, int] | None] = {}
        self._specs = [None if name == HUMAN else ControllerSpec.parse(name) for name in setup.controllers]
        self._makers = [spec.load() if spec else None for spec in self._specs]
        self._game = setup.load()
        for make in filter(None, self._makers):
            warm_up(make, setup.clocks, self._game.players)
        self._draw_seed()
        self._begin()
        super().__init__(self.scene, speed)

    def restart(self, *, reload: bool = False) -> None:
        """Start the level again. A fault in its files is shown until they are put right."""
        try:
            self._watched = {path: _stamp(path) for path in self._watched}
            if reload or self.error:
                self._game = self.setup.load()
            self._begin()
            self.error, self.paused = "", False
        except UserError as error:
            self.error = str(error)
            for diagnostic in error.diagnostics if isinstance(error, VGDLError) else ():
                self._watch(Path(diagnostic.source))

    def _draw_seed(self) -> None:
        self._seed = secrets.randbits(31) if self.setup.seed is None else self.setup.seed

    def _watch(self, path: Path | None) -> None:
        if path:
            self._watched.setdefault(path, _stamp(path))

    def _begin(self) -> None:
        game, setup = self._game, self.setup
        self._watch(game.path)
        level = game.level(self.level)
        self._watch(level.path)
        if len(self._makers) > game.players:
            raise UserError(f"{game.name} has {game.players} seat(s), but {len(self._makers)} are named.")
        state = game.start(level, self._seed, setup.max_ticks)
        warnings = (*game.warnings, *game.level_warnings(level))
        for warning in warnings:
            if warning not in self._warnings:
                print(warning, file=sys.stderr)
        self._warnings = warnings
        unnamed = [None] * (game.players - len(self._makers))
        makers = [*self._makers, *unnamed]
        hands = [LEFT_HAND | RIGHT_HAND] if makers.count(None) == 1 else [LEFT_HAND, RIGHT_HAND]
        self._people = [KeyboardSeat(keys, _repeat_after(game)) for keys in hands[: makers.count(None)]]
        people = iter(self._people)
        seats: list[Seat] = [LocalSeat(make, setup.clocks) if make else next(people) for make in makers]
        self._names = [spec.name if spec else "" for spec in (*self._specs, *unnamed)]
        self.scene = Scene(state, level_name(game, level), self._names, setup.images)
        self.episode = Episode(state, seats, setup.clocks, controller_seed=self._seed)
        self._level = level
        self._is_waiting = bool(self._people)

    def frame(self, seconds: float) -> None:
        if any(_stamp(path) != stamp for path, stamp in self._watched.items()):
            self.restart(reload=True)
            if not self.error:
                self.tell("Reloaded, with warnings in the terminal" if self._warnings else "Reloaded")
        super().frame(seconds)

    def is_running(self) -> bool:
        return super().is_running() and not (self.error or self._is_waiting or self.episode.is_over)

    def step(self) -> None:
        if self.error or self.episode.is_over:
            return
        self._is_waiting = False
        try:
            self.episode.step()
        except UserError as error:
            self.error = str(error)
        self.scene.follow(self.episode.state)
        if self.episode.is_over:
            self.setup.on_end(self._replay())

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYUP:
            for person in self._people:
                person.release(event.key)
        super().handle(event)

    def press(self, key: int, character: str) -> None:
        person = next((person for person in self._people if key in person.keys), None)
        if person:
            person.press(key)
            self._is_waiting = False
            if self.paused:  # so that a paused game is played turn by turn
                self.step()
                person.release(key)
        elif key == pygame.K_r:
            self._draw_seed()
            self.restart(reload=True)
        elif key in (pygame.K_n, pygame.K_b) and self._game.level_count:
            here = self.level if isinstance(self.level, int) else -1 if key == pygame.K_n else 0
            self.level = (here + (1 if key == pygame.K_n else -1)) % self._game.level_count
            self._draw_seed()
            self.restart()
        elif key == pygame.K_F2:
            self._save()
        else:
            super().press(key, character)

    def _replay(self) -> Replay:
        names = tuple(name or HUMAN for name in self._names)
        result = self.episode.finish()
        return Replay(self.scene.game, self._level, self._seed, result, self.setup.max_ticks, names)

    def _save(self) -> None:
        if not self.episode.is_over:
            self.tell("A replay can be saved once the game is over")
            return
        stem = Path(self.scene.game.name).name
        path = next(path for number in count(1) if not (path := Path(f"{stem}-{number}.replay")).exists())
        try:
            save_replay(self._replay(), path)
            self.tell(f"Saved {path}")
        except UserError as error:
            self.tell(str(error))

    def status(self) -> str:
        return (
            "error" if self.error else "ready" if self._is_waiting and not self.paused else super().status()
        )

    def keys(self) -> dict[str, str]:
        moves = [
            {},
            {"Arrows": "move", "Space": "use"},
            {"WASD Space": "player 1", "Arrows Enter": "player 2"},
        ]
        common = {"P": "pause", ".": "step", "R": "restart", "B N": "level", "- +": "speed", "Esc": "quit"}
        return moves[len(self._people)] | common

    def paint(self) -> None:
        bottom = self.paint_footer("Move to start" if self.status() == "ready" else "")
        self.paint_scene(bottom, hint="R  again        N  next level        F2  save the replay")
        if self.error:
            stage = pygame.Rect(0, BAR_HEIGHT, self.surface.width, bottom - BAR_HEIGHT)
            show_notice(self.surface, stage, "Fix this and save", self.error, BAD)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:  # some editors save by removing the file first
        return None
    return status.st_mtime_ns, status.st_size


def _repeat_after(game: Game) -> float:
    if (game.description.header["key_handler"] or "").lower() == "pulse":
        return math.inf
    # Where a tick moves the avatar less than a cell, a tap of a single tick would hardly move it.
    avatars = [type_.values for type_ in game.description.types if type_.is_avatar]
    return 0 if any(values["physicstype"] for values in avatars) else HOLD_SECONDS
