"""The few operations that Python and compiled code must spell differently."""

import ctypes
import struct
from collections.abc import Callable
from typing import Any, TypeVar

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils

from gvgai.engine.jit import inlined, outlined, primitive
from gvgai.engine.lowering import BYTE, INT32, INT64, POINTER, StructType
from gvgai.engine.memory import Extent, Span, Struct, u8

Record = TypeVar("Record", bound=Struct)


@primitive(lambda context, builder, signature, arguments: builder.cttz(arguments[0], cgutils.true_bit))
def lowest_bit(word: int) -> int:
    """The index of the lowest set bit of a word that is not 0."""
    return (word & -word).bit_length() - 1


@primitive(lambda context, builder, signature, arguments: arguments[0])
def wrap64(number: int) -> int:
    """Overflow as a signed 64-bit integer does."""
    return ctypes.c_int64(number).value


@primitive(lambda context, builder, signature, arguments: builder.bitcast(arguments[0], INT64))
def bits_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


@inlined
def trunc(number: float) -> int:
    """Java's conversion to `int`: toward zero, saturating, and 0 for NaN."""
    return int(number) if abs(number) < 2.0**31 else _saturate(number)


@outlined
def _saturate(number: float) -> int:
    return 2**31 - 1 if number > 0 else -(2**31) if number < 0 else 0


# Bytes


def _address(builder: Any, value_type: Any, value: Any) -> Any:
    return value if isinstance(value_type, StructType) else builder.extract_value(value, 0)


def _bytes_at(place: Any, size: int) -> memoryview:
    start = place.at if isinstance(place, Struct) else place.offset
    return memoryview(place.buffer)[start : start + size]


def _emit_copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    target, source = (_address(builder, signature.args[index], arguments[index]) for index in (0, 1))
    cgutils.raw_memcpy(builder, target, source, arguments[2], 1)
    return context.get_dummy_value()


@primitive(_emit_copy)
def copy_bytes(target: Any, source: Any, size: int) -> None:
    """Copy from the start of one struct or span to the start of another."""
    _bytes_at(target, size)[:] = _bytes_at(source, size)


def _emit_clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.memset(builder, _address(builder, signature.args[0], arguments[0]), arguments[1], 0)
    return context.get_dummy_value()


@primitive(_emit_clear)
def clear_bytes(target: Any, size: int) -> None:
    _bytes_at(target, size)[:] = bytes(size)


def _emit_bytes_from(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    start = builder.gep(builder.extract_value(arguments[0], 0), [arguments[1]])
    return cgutils.pack_struct(builder, [start, arguments[2]])


@primitive(_emit_bytes_from)
def bytes_from(items: Span[u8], start: int, length: int) -> Span[u8]:
    return Span(items.item, items.buffer, items.offset + start, length)


def placer(cls: type[Struct], name: str) -> Callable[[Any, int, int], int]:
    """A primitive `(record, offset, length)` that puts the span `name` there, and gives where it ends."""
    field = cls.layout.fields[name]
    item_size = field.form.item.size

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        record, offset, length = arguments
        extent = builder.bitcast(builder.gep(record, [INT64(field.offset)]), INT32.as_pointer())
        for half, value in enumerate((offset, length)):
            builder.store(builder.trunc(value, INT32), builder.gep(extent, [INT64(half)]))
        end = builder.add(offset, builder.mul(length, INT64(item_size)))
        return builder.and_(builder.add(end, INT64(7)), INT64(-8))

    @primitive(emit)
    def place(record: Any, offset: int, length: int) -> int:
        Extent.codec.pack_into(record.buffer, record.at + field.offset, offset, length)
        return (offset + length * item_size + 7) & -8

    return place


# Working memory

STACK_BYTES = 32 * 1024


def borrower(cls: type[Record]) -> Callable[[int], Record]:
    """A primitive that lends `size` uninitialised bytes, headed by a `cls`, until `give_back`.

    Both calls must stand in one function, since small loans come from its stack frame.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            stack = builder.alloca(BYTE, STACK_BYTES)
            stack.align = 64
        loan = cgutils.alloca_once_value(builder, stack)
        with cgutils.if_unlikely(builder, builder.icmp_signed(">", arguments[0], INT64(STACK_BYTES))):
            malloc = cgutils.get_or_insert_function(
                builder.module, ir.FunctionType(POINTER, [INT64]), "malloc"
            )
            builder.store(builder.call(malloc, arguments), loan)
        return builder.load(loan)

    def borrow(size: int) -> Any:
        return cls(bytearray(size))

    borrow.__annotations__["return"] = cls
    return primitive(emit)(borrow)


def _emit_give_back(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    with cgutils.if_unlikely(builder, builder.icmp_signed(">", arguments[1], INT64(STACK_BYTES))):
        free = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.VoidType(), [POINTER]), "free"
        )
        builder.call(free, arguments[:1])
    return context.get_dummy_value()


@primitive(_emit_give_back)
def give_back(loan: Any, size: int) -> None:
    pass


# The count of advances

_advances = ctypes.c_int64()
llvm.add_symbol("gvgai.advances", ctypes.addressof(_advances))


def _emit_count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    module = builder.module
    counter = module.globals.get("gvgai.advances") or ir.GlobalVariable(module, INT64, "gvgai.advances")
    total = builder.add(builder.load(counter), arguments[0])
    builder.store(total, counter)
    return total


@primitive(_emit_count)
def count_advances(made: int) -> int:
    """Add to this process's count of advances, and give the total."""
    _advances.value += made
    return _advances.value
