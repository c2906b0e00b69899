"""Working, commented files to start from."""

import keyword
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from string import Template

from gvgai.errors import UserError, printable

_FOLDER = Path(__file__).parent


def new_game(name: str) -> list[Path]:
    """Write NAME.txt and its first level."""
    path = _path(name, ".txt")
    level = path.with_name(f"{path.stem}_lvl0.txt")
    return write_new({path: _starter("game"), level: _starter("level")})


def new_controller(name: str) -> list[Path]:
    """Write NAME.py."""
    path = _path(name, ".py")
    if path.stem in (*sys.stdlib_module_names, "gvgai", "numba", "numpy"):
        raise UserError(f"{path.name} would hide Python's module of that name. Try my_{path.stem}.")
    title = "".join(word.capitalize() for word in re.split(r"[\W_]+", path.stem))
    text = _starter("controller")
    is_usable = title.isidentifier() and not keyword.iskeyword(title) and f" {title}" not in text
    return write_new({path: Template(text).substitute(name=title if is_usable else "Player")})


def write_new(files: Mapping[Path, str]) -> list[Path]:
    """Write all of the files, or none if one of them exists."""
    try:
        for path in files:
            if path.exists() or path.is_symlink():
                raise UserError(printable(f"{path} exists, so nothing was written."))
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
    except OSError as error:
        raise UserError(printable(f"Cannot write {path}: {error.strerror}.")) from None
    return list(files)


def _starter(kind: str) -> str:
    return (_FOLDER / f"{kind}.txt").read_text(encoding="utf-8")


def _path(name: str, suffix: str) -> Path:
    bare = name.removesuffix(suffix)
    if not re.fullmatch(r"\w[\w -]*", Path(bare).name) or bare.endswith("/"):
        raise UserError(f"{name!r} will not do as a name. Use letters, digits, spaces, '-' and '_'.")
    return Path(bare + suffix)
