"""Writes docs/games.md and every picture in this folder: python docs/images/generate.py"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

import gvgai
from gvgai import bundled
from gvgai.render import Renderer
from gvgai.render.about import opening_comment
from gvgai.render.colors import WHITE
from gvgai.render.export import film
from gvgai.render.gif import write_gif
from gvgai.render.motion import Motion
from gvgai.render.scene import BAR_HEIGHT, label, surface_of
from gvgai.render.tiles import tile_set
from gvgai.replays import Replay, load_replay
from gvgai.sets import set_members

IMAGES = Path(__file__).parent
GALLERY = IMAGES.parent / "games.md"

SETS = {"training": "Training", "validation": "Validation", "test": "Test", "two-player": "Two players"}
PICTURED_LEVEL = 2
ANIMATED = {"honeybear": 2, "prospector": 2, "ricochet": 2, "matador": 3}  # and the level of each
PANEL = (20 * 32, 11 * 32 + BAR_HEIGHT)

INTRODUCTION = """\
# The bundled games

Each has five levels, from easy to hard; the pictures are of level 2. `gvgai play NAME` plays one
([keys](playing.md#keys)), and `gvgai replay levels/NAME/2.replay` shows a way to win.
This page is made from the games' opening comments by `python docs/images/generate.py`.
"""


def sections() -> dict[str, list[str]]:
    return {title: set_members(name) for name, title in SETS.items()}


def gallery() -> str:
    lines = [INTRODUCTION]
    for title, names in sections().items():
        lines += [f"## {title}\n", "| Picture | Game |", "| --- | --- |"]
        for name in names:
            words = "<br><br>".join(opening_comment(gvgai.load_game(name).text)).replace("|", "\\|")
            picture = f'<img src="images/games/{name}.png" alt="{name}" width="400">'
            lines.append(f"| {picture} | **[{name}](../games/{name}.txt)**<br><br>{words} |")
        lines.append("")
    return "\n".join(lines)


def winning_replay(name: str, level: int) -> Replay:
    return load_replay(bundled.LEVELS / name / f"{level}.replay")


def picture_game(name: str) -> Image.Image:
    """A little way into a win, once things have started to move."""
    replay = winning_replay(name, PICTURED_LEVEL)
    motion = Motion(replay.start())
    for state in replay.states():
        motion.follow(state)
        if state.tick >= replay.result.ticks // 4:
            break
    return Image.fromarray(Renderer(replay.game, 32, images=False).draw(state, motion.sprites))


def picture_tiles(across: int = 12, width: int = 76, height: int = 72) -> Image.Image:
    kinds = [
        "ground",
        "wall",
        "scenery",
        "people",
        "monster",
        "animal",
        "vehicle",
        "weapon",
        "item",
        "puzzle",
    ]
    tiles = sorted(tile_set().values(), key=lambda tile: kinds.index(tile.kind))
    sheet = pygame.Surface((across * width, -(-len(tiles) // across) * height + 8))
    sheet.fill(tile_set()["floor"].color)
    for index, tile in enumerate(tiles):
        centre, top = index % across * width + width // 2, index // across * height + 8
        sheet.blit(pygame.transform.scale_by(surface_of(tile.paint(tile.color, 0)), 3), (centre - 24, top))
        name = label(tile.name, 18, WHITE)
        sheet.blit(name, name.get_rect(midtop=(centre, top + 51)))
    return Image.fromarray(np.swapaxes(pygame.surfarray.array3d(sheet), 0, 1))


def montage() -> Iterator[tuple[np.ndarray, int]]:
    """Four wins at once, two by two. Each stays on its last frame until all are over."""
    replays = [winning_replay(name, level) for name, level in ANIMATED.items()]
    films = [film(replace(replay, controllers=()), PANEL) for replay in replays]
    panels = [np.empty(0)] * len(films)
    for frames in zip_longest(*films):
        panels = [frame[0] if frame else last for frame, last in zip(frames, panels, strict=True)]
        spaced = [np.pad(panel, ((3, 3), (3, 3), (0, 0)), constant_values=16) for panel in panels]
        picture = np.vstack([np.hstack(spaced[:2]), np.hstack(spaced[2:])])
        yield picture, min(frame[1] for frame in frames if frame)


if __name__ == "__main__":
    GALLERY.write_text(gallery(), encoding="utf-8")
    (IMAGES / "games").mkdir(exist_ok=True)
    for game in chain(*sections().values()):
        picture_game(game).save(IMAGES / "games" / f"{game}.png", optimize=True)
    picture_tiles().save(IMAGES / "tiles.png", optimize=True)
    with (IMAGES / "demo.gif").open("wb") as file:
        write_gif(file, montage())
