"""Records and arrays laid over plain bytes, with no pointers in them.

A `Struct` is declared like a dataclass. A `Span` field holds an offset from its struct and a length, so
a whole buffer stays valid wherever it is copied. This module is how Python reads and writes them;
`lowering` teaches Numba the same layouts, so that one kernel runs both compiled and interpreted.
"""

import ctypes
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Generic, TypeVar, get_args, get_origin

import numpy as np

u8 = Annotated[int, ctypes.c_uint8]
i16 = Annotated[int, ctypes.c_int16]
i32 = Annotated[int, ctypes.c_int32]
i64 = Annotated[int, ctypes.c_int64]
# Unsigned in Python and signed when compiled; the bitwise operators agree on both.
bits64 = Annotated[int, ctypes.c_uint64]

Item = TypeVar("Item")


class Scalar:
    """The form of a number in memory."""

    def __init__(self, ctype: Any) -> None:
        self.ctype = ctype
        self.codec = struct.Struct(ctype._type_)
        self.size = self.alignment = self.codec.size
        self.dtype = np.dtype(ctype)

    def read(self, buffer: Any, at: int) -> Any:
        return self.codec.unpack_from(buffer, at)[0]

    def write(self, buffer: Any, at: int, value: Any) -> None:
        self.ctype.from_buffer(buffer, at).value = value  # wraps round, as a compiled store does


class Layout:
    """The form of a struct in memory."""

    alignment = 8

    def __init__(self, cls: type["Struct"]) -> None:
        self.cls = cls
        self.fields: dict[str, Field] = {}
        self.size = 0

    @property
    def dtype(self) -> np.dtype:
        numbers = {name: field for name, field in self.fields.items() if isinstance(field.form, Scalar)}
        return np.dtype(
            {
                "names": list(numbers),
                "formats": [field.form.dtype for field in numbers.values()],
                "offsets": [field.offset for field in numbers.values()],
                "itemsize": self.size,
            }
        )

    @property
    def format(self) -> str:
        """For the `struct` module, if all its fields are numbers."""
        return "".join(field.form.codec.format for field in self.fields.values()) + "0q"

    def read(self, buffer: Any, at: int) -> "Struct":
        return self.cls(buffer, at)

    def write(self, buffer: Any, at: int, value: "Struct") -> None:
        buffer[at : at + self.size] = value.buffer[value.at : value.at + self.size]


@dataclass(frozen=True)
class Extent:
    """The form of a `Span` field: an offset and a length."""

    item: Scalar | Layout
    codec: ClassVar = struct.Struct("ii")
    size: ClassVar = 8
    alignment: ClassVar = 4


@dataclass(frozen=True)
class Field:
    form: Any
    offset: int

    def __get__(self, owner: "Struct | None", cls: type) -> Any:
        if owner is None:
            return self
        if isinstance(self.form, Extent):
            offset, length = Extent.codec.unpack_from(owner.buffer, owner.at + self.offset)
            return Span(self.form.item, owner.buffer, owner.at + offset, length)
        return self.form.read(owner.buffer, owner.at + self.offset)

    def __set__(self, owner: "Struct", value: Any) -> None:
        self.form.write(owner.buffer, owner.at + self.offset, value)


def same_as(name: str) -> Any:
    """Declare a field that shares the bytes of an earlier one."""
    return name


class Struct:
    """A record at an offset of a buffer."""

    layout: ClassVar[Layout]
    is_constant: ClassVar[bool]

    def __init__(self, buffer: Any, at: int = 0) -> None:
        self.buffer, self.at = buffer, at

    def __init_subclass__(cls, constant: bool = False) -> None:
        cls.is_constant = constant
        layout = cls.layout = Layout(cls)
        for name, annotation in cls.__annotations__.items():
            form = form_of(annotation)
            if name in vars(cls):
                offset = layout.fields[vars(cls)[name]].offset
            else:
                offset = aligned(layout.size, form.alignment)
                layout.size = offset + form.size
            layout.fields[name] = Field(form, offset)
        layout.size = aligned(layout.size)
        for name, field in layout.fields.items():
            setattr(cls, name, field)


class Span(Generic[Item]):
    """A run of numbers or structs in a buffer."""

    def __init__(self, item: Scalar | Layout, buffer: Any, offset: int, length: int) -> None:
        self.item, self.buffer, self.offset, self.length = item, buffer, offset, length

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Item]:
        return (self[index] for index in range(self.length))

    def __getitem__(self, index: int) -> Item:
        return self.item.read(self.buffer, self._address(index))  # type: ignore[return-value]

    def __setitem__(self, index: int, value: Item) -> None:
        self.item.write(self.buffer, self._address(index), value)  # type: ignore[arg-type]

    def _address(self, index: int) -> int:
        if not 0 <= index < self.length:
            raise IndexError(f"index {index} is outside a span of {self.length}")
        return self.offset + index * self.item.size


@cache
def form_of(annotation: Any) -> Any:
    if get_origin(annotation) is Span:
        return Extent(form_of(get_args(annotation)[0]))
    if get_origin(annotation) is Annotated:
        return Scalar(get_args(annotation)[1])
    if issubclass(annotation, Struct):
        return annotation.layout
    return Scalar({bool: ctypes.c_bool, float: ctypes.c_double}[annotation])


def aligned(size: int, alignment: int = 8) -> int:
    return -(-size // alignment) * alignment


def pack(cls: type[Struct], values: Mapping[str, Any]) -> bytearray:
    """A buffer that holds one struct, then the items of its spans. Fields left out are zero."""
    buffer = bytearray(cls.layout.size)
    _pack_struct(buffer, 0, cls.layout, values)
    return buffer


def _pack_struct(buffer: bytearray, at: int, layout: Layout, values: Mapping[str, Any]) -> None:
    fields = layout.fields
    for name, value in values.items():
        field = fields[name]
        form = field.form
        if type(form) is Scalar:
            form.codec.pack_into(buffer, at + field.offset, value)
        elif type(form) is Layout:
            _pack_struct(buffer, at + field.offset, form, value)
        elif len(value):
            Extent.codec.pack_into(buffer, at + field.offset, len(buffer) - at, len(value))
            _append_items(buffer, form.item, value)


def _append_items(buffer: bytearray, item: Scalar | Layout, items: Sequence[Any] | np.ndarray) -> None:
    start = len(buffer)
    if isinstance(item, Scalar):
        buffer += np.asarray(items, item.dtype).tobytes()
    elif isinstance(items, np.ndarray):
        buffer += items.view(np.uint8).data
    else:
        buffer += bytes(item.size * len(items))
        for index, values in enumerate(items):
            _pack_struct(buffer, start + index * item.size, item, values)
    buffer += bytes(-len(buffer) % 8)
