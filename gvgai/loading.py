"""Finding a controller's code, and importing it."""

import hashlib
import importlib
import importlib.util
import inspect
import re
import sys
import traceback
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from gvgai import bundled
from gvgai.controller import Controller
from gvgai.errors import UserError
from gvgai.vgdl.diagnostics import suggestion

_entry_folders: set[Path] = set()


@dataclass(frozen=True)
class Source:
    """Where a controller's class is."""

    name: str
    path: Path | None
    """Its file or folder, or None for an import path."""
    module: str = ""
    class_name: str = ""

    def load(self) -> type[Controller]:
        try:
            module = _import_file(main_file(self.path)) if self.path else importlib.import_module(self.module)
        except UserError:
            raise
        except Exception as error:
            raise UserError(f"The controller {self.name} could not be imported: {_located(error)}") from error
        return _controller_in(module, self.class_name, str(self.path or self.module))


def bundled_controllers() -> dict[str, Path]:
    # random_.py has its underscore so that no copy of it can shadow the standard library.
    files = sorted(bundled.CONTROLLERS.glob("[!_.]*"))
    return {path.stem.rstrip("_"): path for path in files if path.suffix == ".py" or path.is_dir()}


def locate(text: str, folder: Path | None = None) -> Source:
    """Find `NAME` or `NAME:Class` without running any of its code."""
    text = text.strip()
    name, _, class_name = text.rpartition(":")
    if not (name and class_name.isidentifier()):
        name, class_name = text, ""
    ours = bundled_controllers()
    if name in ours:
        return Source(name, ours[name], class_name=class_name)
    path = (folder or Path()) / Path(name).expanduser()
    if name and path.is_dir():
        main_file(path)
        return Source(path.resolve().name, path.resolve(), class_name=class_name)
    if path.is_file():
        if path.suffix != ".py":
            raise UserError(f"{path} is not a Python file: a controller's file name ends in .py.")
        return Source(path.stem, path.resolve(), class_name=class_name)
    if re.fullmatch(r"\w+(\.\w+)*", name) and not name.endswith(".py"):
        top, *inner = name.split(".")
        if top in sys.modules or importlib.util.find_spec(top):
            return Source(name.rpartition(".")[2], None, name, class_name)
        beside = (folder or Path()).joinpath(top, *inner)
        for path in (beside.with_suffix(".py"), beside):
            if path.exists():
                return Source(path.stem, path.resolve(), class_name=class_name)
    raise UserError(
        f"There is no controller {name!r}.{suggestion(name, ours)} Give a .py file, a folder, "
        f"package.module:Class, or one of: {', '.join(ours)}."
    )


def main_file(path: Path) -> Path:
    """The file that holds the controller of a file or folder."""
    if not path.is_dir():
        return path
    files = [file for file in sorted(path.glob("*.py")) if not file.name.startswith(".")]
    written = {file.name.lower(): file for file in files if file.stat().st_size}
    usual = ("controller.py", "agent.py", f"{path.resolve().name}.py", "main.py", "__init__.py")
    for name in usual:
        if name.lower() in written:
            return written[name.lower()]
    if len(written) == 1:
        return next(iter(written.values()))
    raise UserError(f"The folder {path} should have its controller in one of: {', '.join(usual)}.")


def _import_file(file: Path) -> ModuleType:
    """Import the file as part of a package made from its folder, so that entries may share file names."""
    folder = file.parent
    if not folder.is_relative_to(bundled.CONTROLLERS):
        _make_neighbours_importable(folder)
    package = "_gvgai_entry_" + hashlib.sha256(bytes(folder)).hexdigest()[:12]
    if package not in sys.modules:
        sys.modules[package] = importlib.util.module_from_spec(ModuleSpec(package, None, is_package=True))
        sys.modules[package].__path__.append(str(folder))
    name = f"{package}.{file.stem.replace('.', '_')}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, file, submodule_search_locations=None)
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _make_neighbours_importable(folder: Path) -> None:
    """Let `import helper` find the entry's own helper.py, even if an earlier entry had one too."""
    earlier = _entry_folders - {folder}
    for name, module in list(sys.modules.items()) if earlier else ():
        top = name.partition(".")[0]
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        if top == "gvgai" or not file:
            continue
        is_earlier_neighbour = any(file.startswith(str(other / top)) for other in earlier)
        if is_earlier_neighbour and PathFinder.find_spec(top, [str(folder)]):
            del sys.modules[name]
    _entry_folders.add(folder)
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]


def _controller_in(module: ModuleType, class_name: str, where: str) -> type[Controller]:
    found = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Controller) and value is not Controller
    }
    if class_name:
        if class_name not in found:
            has = f" It has: {', '.join(found)}." if found else ""
            raise UserError(f"{where} has no subclass of gvgai.Controller named {class_name}.{has}")
        chosen = [found[class_name]]
    else:
        classes = list(dict.fromkeys(found.values()))
        classes = [one for one in classes if one.__module__ == module.__name__] or classes
        chosen = [one for one in classes if not any(one in other.__mro__[1:] for other in classes)]
    if not chosen:
        raise UserError(f"{where} has no subclass of gvgai.Controller.")
    if len(chosen) > 1:
        names = [one.__name__ for one in chosen]
        raise UserError(f"{where} has several controllers: {', '.join(names)}. Name one: {where}:{names[0]}")
    if inspect.isabstract(chosen[0]):
        missing = ", ".join(sorted(chosen[0].__abstractmethods__))
        raise UserError(f"{chosen[0].__name__} in {where} lacks the method {missing}.")
    return chosen[0]


def _located(error: Exception) -> str:
    """The error, with the line of the entry that led to it."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    where = f"{frames[-1].filename}, line {frames[-1].lineno}: " if frames else ""
    return f"{where}{type(error).__name__}: {error}"
