"""Finding entries, and taking the copies that are played. None of their code runs here."""

import errno
import glob
import hashlib
import importlib.util
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from gvgai import bundled
from gvgai.competition.config import ControllerItem
from gvgai.errors import UserError
from gvgai.loading import Source, bundled_controllers, locate, main_file
from gvgai.specs import ControllerSpec, split_options

MAX_BYTES = 512 * 2**20
MAX_FILES = 10_000

_CLUTTER = re.compile(r"\..*|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini|venv")
_DEFINES_CONTROLLER = re.compile(
    rb"^\s+def act\s*\(\s*\w+\s*,[^,)]+,\s*\w|^class \w+\(.*Controller", re.MULTILINE
)
_UNREADABLE = (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError)
_MAIN_FILES = ("controller.py", "agent.py", "main.py", "__init__.py")


@dataclass(frozen=True)
class Entry:
    name: str
    spec: ControllerSpec
    """Its path is relative to the folder of copies, or for a bundled entry to the bundled controllers."""
    digest: str
    copy: str = ""
    """Its own folder among the copies. A bundled entry has none."""
    trusted: bool = False
    defect: str = ""
    """Why it cannot be loaded, if that is plain without trying."""

    def spec_under(self, copies: Path) -> ControllerSpec:
        source, root = self.spec.source, copies if self.copy else bundled.CONTROLLERS
        return replace(self.spec, source=replace(source, path=source.path and root / source.path))


@dataclass(frozen=True)
class Submission:
    """An entry where its author left it."""

    name: str
    spec: ControllerSpec
    origin: Path | None
    """The file, folder or zip to copy, unless it comes with gvgai."""
    trusted: bool


def submissions(item: ControllerItem, folder: Path, notes: list[str]) -> list[Submission]:
    """What one item of `controllers` enters. `notes` gets a line for each file that is passed over."""
    if item.controller == "bundled":
        items = [ControllerItem.model_validate(name) for name in bundled_controllers()]
        return [one for each in items for one in submissions(each, folder, notes)]
    text, written = split_options(item.controller)
    options = written | item.options
    place, _, class_name = text.strip().rpartition(":")
    if not (place and class_name.isidentifier()):
        place, class_name = text.strip(), ""
    path = folder / Path(place).expanduser()
    if place in bundled_controllers():
        paths = []
    elif path.is_dir():
        is_one = item.name or class_name or _is_one_entry(path, place)
        paths = [path] if is_one else _entries_among(sorted(path.iterdir()), place, notes)
    elif path.suffix.lower() == ".zip" and path.is_file():
        paths = [path]
    elif "*" in place:
        found = glob.glob(str(Path(place).expanduser()), root_dir=folder)  # noqa: PTH207
        paths = _entries_among(sorted(folder / one for one in found), place, notes)
    else:
        paths = []
    sources = [Source(_stem(one), one.resolve(), class_name=class_name) for one in paths] or [
        locate(text, folder)
    ]
    specs = [ControllerSpec(source, options) for source in sources]
    return [Submission(item.name or spec.name, spec, _origin(spec.source), item.trusted) for spec in specs]


def take_copy(submission: Submission, copies: Path, number: int, private: Collection[Path]) -> Entry:
    """Copy an entry, less any of the `private` files, so that later edits cannot reach this run."""
    name, spec, origin, trusted = submission.name, submission.spec, submission.origin, submission.trusted
    source = spec.source
    if origin is None:
        path = source.path and source.path.relative_to(bundled.CONTROLLERS)
        return Entry(
            name, replace(spec, source=replace(source, path=path)), bundled_digest(source.path), "", trusted
        )
    copy = copies / str(number)
    copy.mkdir()
    defect, main = "", None
    try:
        if origin.suffix.lower() == ".zip" and origin.is_file():
            _unzip(origin, copy / source.name)
        else:
            _copy_files(origin, copy / origin.name, private)
        main = None if source.module else _controller_in(next(copy.iterdir())).relative_to(copies)
    except (UserError, *_UNREADABLE) as error:
        if isinstance(error, OSError) and error.errno in (
            errno.ENOSPC,
            errno.EDQUOT,
        ):  # a full disk is not the entrant's doing
            raise
        defect = f"{origin.name} cannot be entered: {error}".replace(f"{copy}{os.sep}", "")
    digest = hashlib.sha256(defect.encode()).hexdigest() if defect else digest_of_files(copy)
    return Entry(name, replace(spec, source=replace(source, path=main)), digest, copy.name, trusted, defect)


def bundled_digest(path: Path | None) -> str:
    """Of a bundled controller, with the libraries that it may be built on."""
    package = Path(bundled.__file__).parent
    parts = [*([path] if path else []), package / "planning.py", package / "search"]
    return hashlib.sha256(
        "".join(digest_of_files(part) for part in parts if part.exists()).encode()
    ).hexdigest()


def _stem(path: Path) -> str:
    return path.resolve().name if path.name in ("", "..") else path.name if path.is_dir() else path.stem


def _origin(source: Source) -> Path | None:
    if source.path:
        return None if source.path.is_relative_to(bundled.CONTROLLERS) else source.path
    top = source.module.partition(".")[0]
    if top == "gvgai":
        return None
    spec = importlib.util.find_spec(top)
    if spec is None or not (spec.submodule_search_locations or spec.has_location):
        raise UserError(f"The module {top} has no files, so it cannot be entered.")
    return Path(next(iter(spec.submodule_search_locations or [str(spec.origin)]))).resolve()


def _is_one_entry(folder: Path, place: str) -> bool:
    """Rather than a folder of submissions."""
    children = [child for child in sorted(folder.iterdir()) if not _CLUTTER.fullmatch(child.name)]
    files = [child for child in children if child.suffix == ".py" and child.is_file()]
    unused = _not_imported(children, by=files)
    mains = [file for file in files if file.name.lower() in (*_MAIN_FILES, f"{_stem(folder).lower()}.py")]
    mains = [file for file in mains if file.stat().st_size]
    rivals = [child for child in unused if child not in mains and _holds_a_controller(child)]
    if mains and rivals:
        raise UserError(
            f"{place} has both {mains[0].name} and {rivals[0].name}. "
            f"If it is a folder of submissions, write `{place.rstrip('/')}/*`. "
            f"If it is one entry, write `{{controller: {place}, name: {_stem(folder)}}}`."
        )
    controllers = [child for child in children if _holds_a_controller(child)]
    return bool(mains) or (
        len(controllers) == 1 and controllers == [file for file in files if file in unused]
    )


def _not_imported(paths: list[Path], by: list[Path]) -> list[Path]:
    code = b"\n".join(map(_head, by))
    imported = set(re.findall(rb"\w+", b" ".join(re.findall(rb"^\s*(?:from|import) .*", code, re.MULTILINE))))
    return [path for path in paths if bytes(Path(path.stem)) not in imported]


def _entries_among(paths: list[Path], place: str, notes: list[str]) -> list[Path]:
    entries = []
    for path in paths:
        if _CLUTTER.fullmatch(path.name) or path.name == "__init__.py":
            continue
        if path.is_symlink():  # it might lead to a rival's entry
            notes.append(f"{path} is a link, and is not entered. To enter it, list it by itself.")
        elif path.is_dir() or (path.is_file() and (path.suffix == ".py" or path.suffix.lower() == ".zip")):
            entries.append(path)
        else:
            notes.append(f"{path} is no .py file, folder or zip, and is not entered.")
    if not entries:
        raise UserError(f"There are no entries in {place}. An entry is a .py file, a folder or a zip.")
    return entries


def _holds_a_controller(path: Path) -> bool:
    if path.is_dir():
        return any(map(_holds_a_controller, (file for file in path.glob("*.py") if file.is_file())))
    if path.suffix.lower() == ".zip":
        with suppress(*_UNREADABLE), zipfile.ZipFile(path) as archive:
            return any(name.endswith(".py") for name in archive.namelist())
    return path.suffix == ".py" and path.is_file() and bool(_DEFINES_CONTROLLER.search(_head(path)))


def _head(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(2**20)


def _controller_in(path: Path) -> Path:
    """What to load: the file or folder under any folders that merely wrap it, or its only controller."""
    while path.is_dir() and len(children := list(path.iterdir())) == 1 and children[0].is_dir():
        path = children[0]
    if path.is_dir():
        controllers = [file for file in path.glob("*.py") if _holds_a_controller(file)]
        try:
            main_file(path)
        except UserError:
            if len(controllers) > 1:  # the others may hold its base classes
                controllers = _not_imported(controllers, by=controllers)
            if len(controllers) != 1:
                raise
            return controllers[0]
    return path


def _files_in(path: Path, private: Collection[Path] = ()) -> Iterator[Path]:
    """Links are left out, because they could point at a secret."""
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not (_CLUTTER.fullmatch(child.name) or child.is_symlink() or child in private):
                yield from _files_in(child, private)


def digest_of_files(path: Path) -> str:
    digest = hashlib.sha256()
    for file in _files_in(path):
        with file.open("rb") as opened:
            content = hashlib.file_digest(opened, "sha256").digest()
        digest.update(os.fsencode(file.relative_to(path).as_posix()) + b"\0" + content)
    return digest.hexdigest()


def _copy_files(origin: Path, target: Path, private: Collection[Path]) -> None:
    files = list(_files_in(origin, private))
    _check_size([file.stat().st_size for file in files])
    for file in files:
        with file.open("rb") as opened:
            _write(opened, target / file.relative_to(origin))


def _unzip(origin: Path, target: Path) -> None:
    with zipfile.ZipFile(origin) as archive:
        members = {}
        for member in archive.infolist():
            name = PurePosixPath(member.filename.replace("\\", "/"))
            if name.is_absolute() or ".." in name.parts or ":" in name.as_posix():
                raise UserError(f"it has a file outside its own folder, {member.filename!r}.")
            if member.compress_type not in (
                zipfile.ZIP_STORED,
                zipfile.ZIP_DEFLATED,
            ):  # others unpack unbounded
                raise UserError("it uses an unusual compression. Make an ordinary zip.")
            if not (member.filename.endswith(("/", "\\")) or any(map(_CLUTTER.fullmatch, name.parts))):
                members[name] = member
        _check_size([member.file_size for member in members.values()])  # zipfile reads no more than this
        for name, member in members.items():
            with archive.open(member) as opened:
                _write(opened, target / name)


def _check_size(sizes: list[int]) -> None:
    if not sizes:
        raise UserError("it is empty.")
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise UserError(f"it has more than {MAX_BYTES >> 20} MB or {MAX_FILES:,} files.")


def _write(content: IO[bytes], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)
