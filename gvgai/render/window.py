"""The window that playing, watching and replaying share: its clock, its common keys and its footer."""

import os
import time

import pygame

from gvgai.errors import UserError
from gvgai.render.about import natural_speed, opening_comment
from gvgai.render.colors import WHITE
from gvgai.render.scene import ACCENT, BAR_HEIGHT, MARGIN, MUTED, PANEL, Scene, label
from gvgai.state import StateObservation

_FRAMES_A_SECOND = 60
_SPEEDS = (1, 2, 3, 5, 7, 10, 15, 25, 50, 100, 250, 1000)
_LEAST_WIDTH = 880
_FOOTER_ALLOWANCE = 120


def has_display() -> bool:
    try:
        pygame.display.init()
    except pygame.error:
        return False
    # With no screen, SDL quietly falls back on one that nobody can see.
    return pygame.display.get_driver() not in ("offscreen", "dummy")


class Window:
    """Shows a scene. On its own it serves a caller who drives the game: call `show` after each tick."""

    def __init__(self, scene: Scene, speed: float | None = None) -> None:
        if not has_display() and not (os.environ.get("SDL_VIDEODRIVER") and pygame.display.get_init()):
            raise UserError("There is no display to open a window on. `gvgai replay --gif` needs none.")
        self.scene = scene
        self.speed = speed or natural_speed(scene.game)
        self.paused = False
        self.is_open = True
        self._share = 1.0  # of the last tick's movement that has been shown
        self._clock = pygame.time.Clock()
        self._news = ("", 0.0)  # and until when
        self._title = ""
        self.surface = pygame.display.set_mode(self._fitting_size(), pygame.RESIZABLE)

    def show(self, state: StateObservation) -> None:
        """Draw a state of the scene's game, no sooner than the window's speed allows."""
        if not self.is_open:
            return
        (self.scene.follow if state.tick else self.scene.jump)(state)
        self.frame(0)
        self._clock.tick(self.speed)
        if not self.is_open:  # the person has just closed it
            self.close()

    def run(self) -> None:
        """Until the person closes it."""
        try:
            while self.is_open:
                self.frame(min(self._clock.tick(_FRAMES_A_SECOND) / 1000, 0.1))
        finally:
            self.close()

    def close(self) -> None:
        self.is_open = False
        pygame.display.quit()

    def frame(self, seconds: float) -> None:
        """Take the input, let `seconds` pass, and draw."""
        for event in pygame.event.get():
            self.handle(event)
        self._share += seconds * self.speed
        deadline = time.monotonic() + 0.05  # a slow controller must not freeze the window
        while seconds and self._share >= 1 and self.is_running() and time.monotonic() < deadline:
            self._share -= 1
            self.step()
        self._share = min(self._share, 1)
        self.paint()
        if self._title != (title := self.title()):
            self._title = title
            pygame.display.set_caption(title)
        pygame.display.flip()

    def is_running(self) -> bool:
        return not self.paused and not self.scene.state.is_over

    def step(self) -> None:
        """Play one tick."""

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.QUIT:
            self.is_open = False
        elif event.type == pygame.KEYDOWN:
            self.press(event.key, event.unicode)

    def press(self, key: int, character: str) -> None:
        if key == pygame.K_ESCAPE:
            self.is_open = False
        elif key == pygame.K_p:
            self.paused = not self.paused
        elif character == ".":
            self.paused = True
            self.step()
        elif character in ("+", "="):
            self.speed = next((speed for speed in _SPEEDS if speed > self.speed), self.speed)
        elif character == "-":
            self.speed = next((speed for speed in reversed(_SPEEDS) if speed < self.speed), self.speed)

    def tell(self, news: str) -> None:
        self._news = (news, time.monotonic() + 3)

    def status(self) -> str:
        return "over" if self.scene.state.is_over else "paused" if self.paused else "playing"

    def title(self) -> str:
        moment = "" if self.is_running() else f" at tick {self.scene.state.tick}"
        return f"gvgai: {self.scene.game.name}, {self.scene.subtitle}, {self.status()}{moment}"

    def keys(self) -> dict[str, str]:
        """The keys to list in the footer, and what each does."""
        return {}

    def paint(self) -> None:
        self.paint_scene(self.paint_footer())

    def paint_scene(self, bottom: int, hint: str = "") -> None:
        area = pygame.Rect(0, 0, self.surface.width, max(bottom, BAR_HEIGHT + 1))
        self.scene.paint(self.surface, area, self._share, hint)

    def paint_footer(self, prompt: str = "") -> int:
        """The game's own words, then the keys. Gives the footer's top."""
        width, height = self.surface.size
        words = label(" ".join(opening_comment(self.scene.game.text))[:600], 21, WHITE, width - 2 * MARGIN)
        top = height - 34 - (words.height + 8 if words.width else 0)
        self.surface.fill(PANEL, (0, top, width, height - top))
        self.surface.blit(words, (MARGIN, top + 10))
        left = MARGIN
        for key, meaning in self.keys().items():
            left = self.surface.blit(label(key, 18, ACCENT), (left, height - 22)).right + 5
            left = self.surface.blit(label(meaning, 18, MUTED), (left, height - 22)).right + 12
        news, until = self._news
        prompt = (
            news if time.monotonic() < until else prompt or ("Paused" if self.status() == "paused" else "")
        )
        note = label(prompt, 20, ACCENT) if prompt else label(f"{self.speed:g} ticks/s", 18, MUTED)
        place = note.get_rect(bottomright=(width - MARGIN, height - 9))
        self.surface.fill(PANEL, place.inflate(2 * MARGIN, 8))
        self.surface.blit(note, place)
        return top

    def _fitting_size(self) -> tuple[int, int]:
        state = self.scene.state
        screen_width, screen_height = pygame.display.get_desktop_sizes()[0]
        chrome = BAR_HEIGHT + _FOOTER_ALLOWANCE
        tile = min(0.9 * screen_width / state.columns, (0.88 * screen_height - chrome) / state.rows, 48)
        tile = max(1, int(tile))
        return max(tile * state.columns, _LEAST_WIDTH), max(tile * state.rows, 320) + chrome
