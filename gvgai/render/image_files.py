"""A user's own images, and those of a GVGAI checkout, under the names that the reference gives them."""

from itertools import count, takewhile
from pathlib import Path

from PIL import Image

from gvgai.errors import UserError
from gvgai.library import game_folders
from gvgai.render.looks import image_name
from gvgai.render.tiles import tile_set
from gvgai.vgdl.description import SpriteType

SIDES = ("RIGHT", "DOWN", "LEFT", "UP")  # clockwise, as angles run on a screen


def find_images(type_: SpriteType, game_path: Path | None) -> list[list[Image.Image]]:
    """The type's frames: one list, or with `orientedImg` a list for each of `SIDES`. Empty without files."""
    name = image_name(type_)
    if not name:
        return []
    folders = [game_path.parent, game_path.parent / "sprites"] if game_path else []
    if name.lower() not in tile_set():
        above = game_path.resolve().parents if game_path else ()
        checkouts = [*(folder for folder in above if folder.name == "examples"), *game_folders()]
        folders += [examples.parent / "sprites" for examples in checkouts]
    stems = [f"{name}_{side}" for side in SIDES] if type_.values["orientedImg"] else [name]
    for folder in folders:
        frames = [_frames(folder / stem, _is_numbered(type_)) for stem in stems]
        if all(frames):
            return [[_read(path) for path in paths] for paths in frames]
    return []


def _is_numbered(type_: SpriteType) -> bool:
    values = type_.values
    return values["autotiling"] or values["randomtiling"] >= 0 or values["frameRate"] >= 0


def _frames(stem: Path, is_numbered: bool) -> list[Path]:
    try:  # games written on Windows spell their files in any case
        files = {path.name.lower(): path for path in stem.parent.iterdir()}
    except OSError:
        return []
    name = stem.name.lower()
    plain = [f"{name}.png"] if f"{name}.png" in files else []
    numbered = list(takewhile(files.__contains__, (f"{name}_{frame}.png" for frame in count())))
    return [files[found] for found in ((numbered or plain) if is_numbered else (plain or numbered[:1]))]


def _read(path: Path) -> Image.Image:
    try:
        with Image.open(path) as image:
            return image.convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise UserError(f"Cannot read the image {path}: {error}") from None
