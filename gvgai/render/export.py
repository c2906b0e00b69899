"""A replay as a GIF, or one of its ticks as a PNG. Neither needs a display."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

import numpy as np
import pygame
from PIL import Image

from gvgai.render.about import natural_speed
from gvgai.render.gif import write_gif
from gvgai.render.renderer import check_size, fitting_tile_size
from gvgai.render.replay_window import scene_of
from gvgai.render.scene import BAR_HEIGHT, Scene
from gvgai.render.tiles import Pixels
from gvgai.replays import Replay
from gvgai.state import StateObservation

_FRAME_MS = 50  # slower ticks are split into frames of about this length, so that sprites glide
_SHORTEST_FRAME_MS = 20  # browsers slow down anything shorter, so faster ticks are skipped
_LAST_FRAME_MS = 1500


def save_png(
    replay: Replay, file: BinaryIO, tick: int, tile_size: int | None = None, images: bool = True
) -> None:
    scene = scene_of(replay, images)
    for state in islice(replay.states(), max(tick - 20, 0), tick + 1):  # enough to see who faces where
        scene.follow(state)
    Image.fromarray(photograph(scene, _size(scene.state, tile_size), hint=None)).save(file, "PNG")


def save_gif(
    replay: Replay,
    file: BinaryIO,
    ticks: range | None = None,
    tile_size: int | None = None,
    speed: float | None = None,
    images: bool = True,
) -> None:
    write_gif(file, film(replay, _size(replay.start(), tile_size), ticks, speed, images))


def film(
    replay: Replay,
    size: tuple[int, int],
    ticks: range | None = None,
    speed: float | None = None,
    images: bool = True,
) -> Iterator[tuple[Pixels, int]]:
    """The frames of these ticks, each with its milliseconds."""
    scene = scene_of(replay, images)
    ticks = ticks or range(replay.result.ticks + 1)
    tick_ms = 1000 / (speed or natural_speed(replay.game))
    parts = min(max(1, round(tick_ms / _FRAME_MS)), 4)
    stride = math.ceil(_SHORTEST_FRAME_MS / tick_ms)
    frame_ms = round(tick_ms * stride / parts / 10) * 10  # a GIF counts hundredths
    for state in islice(replay.states(), ticks.start, ticks.stop):
        if state.tick == ticks.start:
            scene.jump(state)
        else:
            scene.follow(state)
            yield from ((photograph(scene, size, part / parts), frame_ms) for part in range(1, parts))
        is_last = state.is_over or state.tick == ticks[-1]
        if is_last or (state.tick - ticks.start) % stride == 0:
            yield photograph(scene, size), _LAST_FRAME_MS if is_last else frame_ms


def photograph(scene: Scene, size: tuple[int, int], share: float = 1, hint: str | None = "") -> Pixels:
    pixels = np.empty((size[1], size[0], 3), np.uint8)
    surface = pygame.image.frombuffer(pixels.data, size, "RGB")
    scene.paint(surface, surface.get_rect(), share, hint)
    return pixels


def _size(state: StateObservation, tile_size: int | None) -> tuple[int, int]:
    tile_size = tile_size or fitting_tile_size(state)
    check_size(state, tile_size)
    return state.columns * tile_size, state.rows * tile_size + BAR_HEIGHT
