"""One game on one level: everything that its states share."""

import pickle
import zlib
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from gvgai.engine.cache import ENGINE_DIGEST
from gvgai.engine.layout import Tables
from gvgai.enums import Action

if TYPE_CHECKING:
    from gvgai.game import Game


class Stage(bytearray):
    """The bytes of the engine's tables, with what Python most often needs of them. It never changes."""

    def __init__(self, tables: bytes, game: "Game | None", resource_names: tuple[str, ...]) -> None:
        super().__init__(tables)
        view = Tables(self)
        self.game, self.resource_names = game, resource_names
        self.block_size, self.columns, self.rows = view.block_size, view.columns, view.rows
        self.resource_types = tuple(view.resource_types)
        self.actions = tuple(tuple(map(Action, kind.actions)) for kind in view.kinds)

    @cached_property
    def sealed(self) -> "Stage":
        """The same without the game's text and names."""
        return self if self.game is None else Stage(bytes(self), None, self.resource_names)

    @cached_property
    def _packed(self) -> bytes:
        return zlib.compress(pickle.dumps((bytes(self), self.game, self.resource_names)), 1)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _unpack, (ENGINE_DIGEST, self._packed)

    def __repr__(self) -> str:
        return f"<Stage of {len(self):,} bytes>"


@lru_cache(maxsize=16)
def _unpack(engine: str, packed: bytes) -> Stage:
    if engine != ENGINE_DIGEST:
        raise pickle.UnpicklingError(
            "This state was pickled by another version of gvgai. Store replays instead."
        )
    stage = Stage(*pickle.loads(zlib.decompress(packed)))
    stage._packed = packed
    return stage
