"""One game on one level: everything that its states share."""

import pickle
import zlib
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from gvgai.engine.cache import ENGINE_DIGEST
from gvgai.engine.layout import Sprite, Tables
from gvgai.engine.memory import Span, Struct, pack
from gvgai.enums import Action

if TYPE_CHECKING:
    from gvgai.game import Game

# All that the queries read of the tables, and of each kind in them.
_SEEN_IN_TABLES = """block_size block_reciprocal columns rows screen_width screen_height set_count
    first_column_set first_row_set extra_columns missile_column mortal_fixtures resource_types fixtures"""
_SEEN_IN_KINDS = """category hidden actions action_list first_fixture fixtures_end plane limit_health_points
    resource_column drifts has_phase pause picks_missile
    cooldown has_quarry is_continuous"""


class Stage(bytearray):
    """The bytes of the engine's tables, with what Python most often needs of them. It never changes."""

    def __init__(
        self, tables: bytes | bytearray, game: "Game | None", resource_names: tuple[str, ...]
    ) -> None:
        super().__init__(tables)
        view = Tables(self)
        self.game, self.resource_names = game, resource_names
        self.block_size, self.columns, self.rows = view.block_size, view.columns, view.rows
        self.withheld = view.withheld
        self.resource_types = tuple(view.resource_types)
        self.actions = tuple(tuple(map(Action, kind.actions)) for kind in view.kinds)

    @cached_property
    def sealed(self) -> "Stage":
        """The same without the game's text and names."""
        return self if self.game is None else Stage(bytes(self), None, self.resource_names)

    @cached_property
    def without_rules(self) -> "Stage":
        """A sealed stage with only what observing needs, so that no trick can get a forward model from it."""
        view = Tables(self)
        kept = {
            **_fields_of(view, _SEEN_IN_TABLES),
            "kinds": [_fields_of(kind, _SEEN_IN_KINDS) for kind in view.kinds],
            "nobody": _fields_of(view.nobody, " ".join(Sprite.layout.fields)),
            "withheld": True,
        }
        return Stage(bytes(pack(Tables, kept)), None, self.resource_names)

    @cached_property
    def _packed(self) -> bytes:
        return zlib.compress(pickle.dumps((bytes(self), self.game, self.resource_names)), 1)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _unpack, (ENGINE_DIGEST, self._packed)

    def __repr__(self) -> str:
        return f"<Stage of {len(self):,} bytes>"


def _fields_of(record: Struct, names: str) -> dict[str, Any]:
    values = {name: getattr(record, name) for name in names.split()}
    return {
        name: np.frombuffer(value.buffer, value.item.dtype, len(value), value.offset)
        if isinstance(value, Span)
        else value
        for name, value in values.items()
    }


@lru_cache(maxsize=16)
def _unpack(engine: str, packed: bytes) -> Stage:
    if engine != ENGINE_DIGEST:
        raise pickle.UnpicklingError(
            "This state was pickled by another version of gvgai. Store replays instead."
        )
    stage = Stage(*pickle.loads(zlib.decompress(packed)))
    stage._packed = packed
    return stage
