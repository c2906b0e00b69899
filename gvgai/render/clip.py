"""An episode as plain data, for a web page to play with no engine."""

import base64
from collections.abc import Iterable
from typing import Any

import numpy as np

from gvgai.errors import UserError
from gvgai.render.about import natural_speed
from gvgai.render.motion import Motion
from gvgai.render.renderer import png_of, renderer_for
from gvgai.render.strokes import HEIGHT, KEY, LAYER, PICTURE, WIDTH, X, Y, arrange
from gvgai.render.tiles import SIDE, Pixels
from gvgai.state import StateObservation


def to_clip(
    states: Iterable[StateObservation], tile_size: int = SIDE, images: bool = False
) -> dict[str, Any]:
    """The states of one episode, such as `replay.states()`, ready for `json.dumps`.

    `ground` is a PNG data URI of the empty board, `width` by `height`. `atlas` is another, of square
    pictures `tile` wide, stacked from the top. `speed` is in ticks a second. Each of `ticks` changes a table
    of strokes, at first empty, and has only those of these keys that it needs:

        set      [key, layer, picture, x, y, width, height, key, ...]   add or replace these strokes
        move     [key, dx, dy, key, ...]                                shift these
        drop     [key, ...]                                             remove these
        scores   [score, ...]                                           by seat

    To show a tick, draw the ground, then each stroke's picture over its rectangle, by layer and then by key.
    """
    ticks: list[dict[str, Any]] = []
    numbers: dict[int, int] = {}  # the clip keeps only the pictures that it uses
    old, scores = np.zeros((0, 7), np.int64), None
    for state in states:
        if not ticks:
            if state.game is None:
                raise UserError("A state from a competition has no game to draw.")
            game, renderer, motion = (
                state.game,
                renderer_for(state.game, tile_size, None, images),
                Motion(state),
            )
        motion.follow(state)
        new = arrange(state, motion.sprites, renderer.kit)
        changes = _changes(old, new)
        for at in range(PICTURE, len(changes["set"]), 7):
            changes["set"][at] = numbers.setdefault(changes["set"][at], len(numbers))
        if scores != (latest := [avatar.score for avatar in state.avatars]):
            changes["scores"] = scores = latest
        ticks.append({name: change for name, change in changes.items() if change})
        old = new
    ground = renderer.ground(state)
    return {
        "tile": tile_size,
        "width": ground.shape[1],
        "height": ground.shape[0],
        "speed": natural_speed(game),
        "ground": _data_uri(ground),
        "atlas": _data_uri(np.concatenate(renderer.atlas.pictures[[*numbers] or [0]])),
        "ticks": ticks,
    }


def _changes(old: np.ndarray, new: np.ndarray) -> dict[str, list[Any]]:
    _, was, now = np.intersect1d(old[:, KEY], new[:, KEY], assume_unique=True, return_indices=True)
    shifts = new[now] - old[was]
    is_alike = ~shifts[:, [LAYER, PICTURE, WIDTH, HEIGHT]].any(axis=1)
    moves = np.column_stack((new[now, KEY], shifts[:, X], shifts[:, Y]))[is_alike & shifts.any(axis=1)]
    return {
        "set": np.delete(new, now[is_alike], axis=0).ravel().tolist(),
        "move": moves.ravel().tolist(),
        "drop": np.delete(old[:, KEY], was).tolist(),
    }


def _data_uri(pixels: Pixels) -> str:
    return "data:image/png;base64," + base64.b64encode(png_of(pixels)).decode()
