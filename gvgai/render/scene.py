"""A game as a person sees it: the board, a status bar, and the texts round them. Needs no display."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import pygame

from gvgai.enums import Outcome
from gvgai.errors import printable
from gvgai.game import Game
from gvgai.observations import Avatar
from gvgai.render.about import verdict
from gvgai.render.colors import PALETTE, RGB, WHITE, mix, rgb
from gvgai.render.motion import Motion
from gvgai.render.renderer import renderer_for
from gvgai.render.tiles import Pixels, tile_set
from gvgai.state import StateObservation

BACKDROP, PANEL, MUTED = rgb("#14121f"), rgb("#232136"), rgb("#9a9fb8")
ACCENT, GOOD, BAD = PALETTE["y"], PALETTE["l"], mix(PALETTE["r"], WHITE, 0.25)

BAR_HEIGHT = 48
MARGIN = 14
_ICON = 32
_OVERSAMPLING = 3  # small type is otherwise spaced unevenly


@cache
def _font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, size)


@lru_cache(maxsize=256)
def label(text: str, size: int, color: RGB, width: int = 0) -> pygame.Surface:
    """A text, wrapped at `width` pixels if that is given."""
    lines = "\n".join(map(printable, text[:4000].splitlines()))
    large = _font(size * _OVERSAMPLING).render(lines, True, color, wraplength=max(width, 0) * _OVERSAMPLING)
    return pygame.transform.smoothscale_by(large, 1 / _OVERSAMPLING)


def surface_of(pixels: Pixels) -> pygame.Surface:
    layout = "RGBA" if pixels.shape[2] == 4 else "RGB"
    return pygame.image.frombuffer(np.ascontiguousarray(pixels).data, pixels.shape[1::-1], layout)  # type: ignore[arg-type]


def show_notice(surface: pygame.Surface, area: pygame.Rect, heading: str, text: str, color: RGB) -> None:
    """A panel in the middle of `area`."""
    lines = [label(heading, 44, color)]
    if text:
        body = label(text, 22, WHITE, area.width - 6 * MARGIN)
        lines.append(body.subsurface(body.get_bounding_rect()))
    height = sum(line.height + MARGIN for line in lines) + MARGIN
    panel = pygame.Surface((max(line.width for line in lines) + 4 * MARGIN, height), pygame.SRCALPHA)
    pygame.draw.rect(panel, (*BACKDROP, 232), panel.get_rect(), border_radius=10)
    pygame.draw.rect(panel, color, panel.get_rect(), width=2, border_radius=10)
    top = MARGIN + 2
    for line in lines:
        top = panel.blit(line, line.get_rect(midtop=(panel.width // 2, top))).bottom + MARGIN - 4
    place = panel.get_rect(center=area.center)
    surface.blit(panel, (place.left, max(place.top, area.top)))


class Scene:
    """Shows one episode. Call `follow` after each tick, or `jump` to go elsewhere in it."""

    def __init__(
        self, state: StateObservation, subtitle: str = "", names: Sequence[str] = (), images: bool = True
    ) -> None:
        assert state.game is not None
        self.game: Game = state.game
        self.subtitle = subtitle
        self.names = names
        self._images = images
        self._icons = self._board = renderer_for(self.game, _ICON, None, images)
        self.jump(state)

    def jump(self, state: StateObservation) -> None:
        self.state = state
        self._motion = Motion(state)

    def follow(self, state: StateObservation) -> None:
        self.state = state
        self._motion.follow(state)

    def paint(
        self, surface: pygame.Surface, area: pygame.Rect, share: float = 1, hint: str | None = ""
    ) -> None:
        """Fill `area`, with the sprites `share` of the way through their last step.

        Once the game is over its verdict shows, above the `hint`, unless that is None.
        """
        state = self.state
        surface.fill(BACKDROP, area)
        stage = pygame.Rect(area.left, area.top + BAR_HEIGHT, area.width, area.height - BAR_HEIGHT)
        size = max(1, min(stage.width // state.columns, stage.height // state.rows, 96))
        if self._board.tile_size != size:
            self._board = renderer_for(self.game, size, None, self._images)
        board = surface_of(self._board.draw(state, self._motion.at(share)))
        surface.blit(board, board.get_rect(center=stage.center))
        self._paint_bar(surface, pygame.Rect(area.topleft, (area.width, BAR_HEIGHT)))
        if state.is_over and share >= 1 and hint is not None:
            is_won = any(avatar.outcome == Outcome.WIN for avatar in state.avatars)
            show_notice(surface, stage, verdict(state), hint, GOOD if is_won else BAD)

    def _paint_bar(self, surface: pygame.Surface, bar: pygame.Rect) -> None:
        groups = [[_stacked(label(self.game.name, 28, WHITE), label(self.subtitle, 18, MUTED))]]
        groups += [self._status(seat, avatar) for seat, avatar in enumerate(self.state.avatars)]
        clock = _captioned("TICK", str(self.state.tick), WHITE, 44)
        needed = sum(item.width + 8 for group in groups for item in group) + 24 * len(groups) + clock.width
        strip = pygame.Surface((max(bar.width, needed + 2 * MARGIN), bar.height))
        strip.fill(PANEL)
        left = MARGIN
        for group in groups:
            for item in group:
                left = strip.blit(item, item.get_rect(midleft=(left, bar.height // 2))).right + 8
            left += 24
        strip.blit(clock, clock.get_rect(midright=(strip.width - MARGIN, bar.height // 2)))
        surface.fill(PANEL, bar)
        fitted = (
            strip
            if strip.width == bar.width
            else pygame.transform.smoothscale_by(strip, bar.width / strip.width)
        )
        surface.blit(fitted, fitted.get_rect(center=bar.center))

    def _status(self, seat: int, avatar: Avatar) -> list[pygame.Surface]:
        who = self.names[seat] if seat < len(self.names) else ""
        who = who or (f"player {seat + 1}" if self.state.players > 1 else "score")
        items = [surface_of(self._icons.atlas.icon(avatar.type))] if avatar.type >= 0 else []
        items.append(_captioned(who.upper()[:24], f"{avatar.score:.10g}", ACCENT, 52))
        if avatar.max_health > 0:
            items += [
                _heart(),
                _captioned("HEALTH", f"{max(avatar.health, 0)} / {avatar.max_health}", WHITE, 52),
            ]
        held = avatar.resources
        for name, (number, _) in self._icons.resources.items():
            if name in held or len(self._icons.resources) <= 3:
                amount = _captioned(name.upper()[:12], str(held.get(name, 0)), WHITE, 24)
                items += [surface_of(self._icons.atlas.icon(number)), amount]
        return items


@cache
def _heart() -> pygame.Surface:
    heart = tile_set()["heart"]
    return pygame.transform.scale(surface_of(heart.paint(heart.color)), (_ICON, _ICON))


def _captioned(caption: str, value: str, color: RGB, width: int) -> pygame.Surface:
    return _stacked(label(caption, 16, MUTED), label(value, 28, color), width)


def _stacked(upper: pygame.Surface, lower: pygame.Surface, width: int = 0) -> pygame.Surface:
    """`width` is the least, so that what follows stays put while a number grows."""
    both = pygame.Surface(
        (max(upper.width, lower.width, width), upper.height + lower.height), pygame.SRCALPHA
    )
    both.blits([(upper, (0, 0)), (lower, (0, upper.height))])
    return both
