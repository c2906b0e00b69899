"""Animated GIFs, written a frame at a time: Pillow's own `save` would hold every frame in memory."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from gvgai.render.tiles import Pixels

_UNCHANGED = 255  # the transparent colour


def write_gif(file: BinaryIO, frames: Iterable[tuple[Pixels, int]]) -> None:
    """Write a looping GIF of RGB arrays of one size, each shown for its number of milliseconds."""
    shown: Pixels | None = None
    for pixels, milliseconds in frames:
        if shown is None:
            header, _ = GifImagePlugin.getheader(Image.new("P", pixels.shape[1::-1]), info={"loop": 0})
            file.writelines(header)
            shown = ~pixels
        differs = pixels != shown
        changed = differs[..., 0] | differs[..., 1] | differs[..., 2]
        changed[0, 0] |= not changed.any()  # a frame cannot be empty
        rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        file.writelines(
            GifImagePlugin.getdata(
                _patch(pixels[box], changed[box]),
                (int(columns[0]), int(rows[0])),
                duration=milliseconds,
                transparency=_UNCHANGED,
                disposal=1,
                include_color_table=True,
            )
        )
        shown = pixels
    file.write(b";")


def _patch(pixels: Pixels, changed: np.ndarray) -> Image.Image:
    """Only the pixels that changed, which are few enough to keep their exact colours as a rule."""
    quantized = Image.fromarray(pixels[changed][np.newaxis]).quantize(_UNCHANGED)
    indices = np.full(changed.shape, _UNCHANGED, np.uint8)
    indices[changed] = np.asarray(quantized)[0]
    patch = Image.fromarray(indices)
    patch.putpalette(bytes(quantized.getpalette() or ()).ljust(3 * 256, b"\0"))
    return patch
