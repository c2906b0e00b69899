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
    """Its file or folder; for an import path its top package, or None if that is installed."""
    module: str = ""
    class_name: str = ""

    def load(self) -> type[Controller]:
        try:
            module = self._import()
        except UserError:
            raise
        except Exception as error:
            raise UserError(f"The controller {self.name} could not be imported: {_located(error)}") from error
        return _controller_in(module, self.class_name, self.module or str(self.path))

    def _import(self) -> ModuleType:
        if self.path and not self.module:
            return _import_file(main_file(self.path), self.path.is_dir())
        if self.path:
            _package_of(self.path, is_package=True)
        return importlib.import_module(self.module)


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
    if name.partition(":")[0] in ours and not class_name[:1].isupper() and text not in ours:
        raise UserError(f"Write the options in {text!r} as key=value, as in mcts:depth=20,reuse=0.6.")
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
        top = name.partition(".")[0]
        beside = ((folder or Path()) / top).resolve()
        if top != name and beside.is_dir():
            return Source(name.rpartition(".")[2], beside, name, class_name)
        if top == name and beside.with_suffix(".py").is_file():
            return Source(name, beside.with_suffix(".py"), class_name=class_name)
        if _is_importable(top):
            return Source(name.rpartition(".")[2], None, name, class_name)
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


def _import_file(file: Path, is_package: bool) -> ModuleType:
    """Import the file as part of a package made from its folder, so that entries may share file names."""
    if not file.is_relative_to(bundled.CONTROLLERS):
        _make_neighbours_importable(file.parent)
    package = _package_of(file.parent, is_package)
    if is_package and file.name == "__init__.py":
        return package
    name = f"{package.__name__}.{file.stem.replace('.', '_')}"
    return _execute(importlib.util.spec_from_file_location(name, file, submodule_search_locations=None))


def _package_of(folder: Path, is_package: bool) -> ModuleType:
    """A module that holds a folder's files. If the user named the folder, it imports under that name too."""
    name = "_gvgai_entry_" + hashlib.sha256(f"{folder} {is_package}".encode()).hexdigest()[:12]
    if is_package and (folder / "__init__.py").is_file():
        spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    else:
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(folder)]
    is_free = folder.name.isidentifier() and not _is_importable(folder.name)
    return _execute(spec, *[folder.name] * (is_package and is_free))


def _execute(spec: ModuleSpec | None, *aliases: str) -> ModuleType:
    assert spec
    if spec.name not in sys.modules:
        module = importlib.util.module_from_spec(spec)
        sys.modules.update(dict.fromkeys((spec.name, *aliases), module))
        try:
            if spec.origin and spec.loader:
                spec.loader.exec_module(module)
        except BaseException:
            for name in (spec.name, *aliases):
                del sys.modules[name]
            raise
    return sys.modules[spec.name]


def _is_importable(name: str) -> bool:
    return name in sys.modules or importlib.util.find_spec(name) is not None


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
    _check_methods(chosen[0], where)
    return chosen[0]


def _check_methods(controller: type[Controller], where: str) -> None:
    for name in ("act", "result", "warm_up"):
        method = inspect.getattr_static(controller, name)
        try:
            if inspect.isfunction(method):
                inspect.signature(method, follow_wrapped=False).bind("self", "state", "timer")
        except TypeError:
            raise UserError(
                f"{controller.__name__}.{name} in {where} must take (self, state, timer)."
            ) from None


def _located(error: Exception) -> str:
    """The error, with the line of the entry that led to it."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    where = f"{frames[-1].filename}, line {frames[-1].lineno}: " if frames else ""
    return f"{where}{type(error).__name__}: {error}"
