"""The disk cache of compiled code.

Numba's own notices a change only in a function's file. Ours is keyed on every source of the engine too,
so that an edit or an upgrade never runs stale code, and it lives with the user, not in the install.
"""

import hashlib
import os
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching

_ENGINE = Path(__file__).resolve().parent


def _digest(folder: Path, pattern: str) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob(pattern)))).hexdigest()[
        :12
    ]


ENGINE_DIGEST = _digest(_ENGINE, "**/*.py") + _digest(_ENGINE.parent, "enums.py")[:4]
CACHE = Path(os.environ.get("GVGAI_CACHE") or platformdirs.user_cache_dir("gvgai")) / (
    f"{ENGINE_DIGEST}-numba{numba.__version__}{'-checked' * bool(numba.config.BOUNDSCHECK)}"
)


@cache
def _package_digest() -> str:
    return _digest(_ENGINE.parent, "**/*.py")


class _Locator(caching._CacheLocator):
    """Files a function from outside the engine under the sources of its own folder and of gvgai."""

    def __init__(self, source: Path, line: int) -> None:
        self._py_file, self._line, self._stamp = str(source), line, "engine"
        if not source.is_relative_to(_ENGINE):
            self._stamp = f"{_digest(source.parent, '*.py')}-{_package_digest()}"

    @classmethod
    def from_function(cls, function: Any, source: str) -> "_Locator":
        return cls(Path(source).resolve(), function.__code__.co_firstlineno)

    def get_cache_path(self) -> str:
        return str(CACHE / self._stamp)

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Implementation(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class FunctionCache(caching.FunctionCache):
    _impl_class = _Implementation

    def is_empty(self) -> bool:
        return not os.access(self._cache_file._index_path, os.R_OK)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError, EOFError, pickle.UnpicklingError):  # what cannot be read is compiled again
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(
            OSError, EOFError, pickle.UnpicklingError
        ):  # an entrant may read the cache but not write it
            super().save_overload(signature, compiled)
