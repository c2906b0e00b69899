"""Watching a recorded episode, forwards and backwards."""

import pygame

from gvgai.render.about import level_name
from gvgai.render.colors import PALETTE, WHITE
from gvgai.render.scene import ACCENT, MARGIN, PANEL, Scene
from gvgai.render.window import Window
from gvgai.replays import Replay

_CHECKPOINT_TICKS = 500
_JUMP_TICKS = 50
_TIMELINE_HEIGHT = 24


def scene_of(replay: Replay, images: bool = True) -> Scene:
    return Scene(replay.start(), level_name(replay.game, replay.level), replay.controllers, images)


class ReplayWindow(Window):
    def __init__(self, replay: Replay, speed: float | None = None, images: bool = True) -> None:
        super().__init__(scene_of(replay, images), speed)
        self._actions = replay.actions
        self._checkpoints = []
        for state in replay.states():
            self.last_tick = state.tick
            if state.tick % _CHECKPOINT_TICKS == 0:
                self._checkpoints.append(state.copy(same_future=True))
        self._timeline = pygame.Rect()
        self._is_dragging = False
        pygame.key.set_repeat(350, 40)

    def seek(self, tick: int) -> None:
        tick = min(max(tick, 0), self.last_tick)
        state = self._checkpoints[tick // _CHECKPOINT_TICKS].copy(same_future=True)
        for actions in self._actions[state.tick : tick]:
            state.advance(*actions)
        self.scene.jump(state)

    def is_running(self) -> bool:
        return super().is_running() and not self._is_dragging and self.scene.state.tick < self.last_tick

    def step(self) -> None:
        state = self.scene.state
        if state.tick < self.last_tick:
            state.advance(*self._actions[state.tick])
            self.scene.follow(state)

    def handle(self, event: pygame.event.Event) -> None:
        if (
            event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
            and event.button == pygame.BUTTON_LEFT
        ):
            is_on_timeline = self._timeline.inflate(2 * MARGIN, _TIMELINE_HEIGHT).collidepoint(event.pos)
            self._is_dragging = event.type == pygame.MOUSEBUTTONDOWN and is_on_timeline
        if self._is_dragging and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            self.seek(round((event.pos[0] - self._timeline.left) / self._timeline.width * self.last_tick))
        super().handle(event)

    def press(self, key: int, character: str) -> None:
        tick = self.scene.state.tick
        targets = {
            pygame.K_LEFT: tick - 1,
            pygame.K_COMMA: tick - 1,
            pygame.K_RIGHT: tick + 1,
            pygame.K_DOWN: tick - _JUMP_TICKS,
            pygame.K_UP: tick + _JUMP_TICKS,
            pygame.K_HOME: 0,
            pygame.K_r: 0,
            pygame.K_END: self.last_tick,
        }
        if key in targets:
            self.paused |= abs(targets[key] - tick) == 1
            self.seek(targets[key])
        else:
            super().press(pygame.K_p if key == pygame.K_SPACE else key, character)

    def status(self) -> str:
        return "over" if self.scene.state.tick == self.last_tick else super().status()

    def keys(self) -> dict[str, str]:
        seeking = {"Left Right": "one tick", "Down Up": f"{_JUMP_TICKS} ticks", "Home End": "start, end"}
        return {"Space": "pause", **seeking, "- +": "speed", "Esc": "quit"}

    def paint(self) -> None:
        top = self.paint_footer() - _TIMELINE_HEIGHT
        self.surface.fill(PANEL, (0, top, self.surface.width, _TIMELINE_HEIGHT))
        self._timeline = line = pygame.Rect(MARGIN, top + 13, max(1, self.surface.width - 2 * MARGIN), 6)
        played = line.width * self.scene.state.tick // max(self.last_tick, 1)
        pygame.draw.rect(self.surface, PALETTE["d"], line, border_radius=3)
        pygame.draw.rect(self.surface, ACCENT, (line.topleft, (played, line.height)), border_radius=3)
        pygame.draw.aacircle(self.surface, WHITE, (line.left + played, line.centery), 7)
        self.paint_scene(top)
