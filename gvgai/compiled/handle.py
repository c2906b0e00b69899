"""What a state is inside compiled code, and how it crosses from Python and back.

It is a reference-counted handle on two arrays, so that growth can swap the one for a larger.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.experimental import structref
from numba.extending import NativeValue, box, intrinsic, register_jitable, typeof_impl, unbox

from gvgai.engine.layout import State, Tables
from gvgai.engine.lowering import StructType
from gvgai.stage import Stage
from gvgai.state import GAP, StateObservation

BYTES = types.Array(types.uint8, 1, "C")
CONSTANT_BYTES = BYTES.copy(readonly=True)
_BYTEARRAY = types.ByteArray(types.uint8, 1, "C")  # laid out like BYTES


@structref.register
class StateType(types.StructRef):
    def __str__(self) -> str:
        return "StateObservation"


STATE = StateType([("stage_bytes", CONSTANT_BYTES), ("state_bytes", BYTES)])
typeof_impl.register(StateObservation)(lambda value, context: STATE)


def _payload(context: Any, builder: Any, handle: Any) -> Any:
    return structref._Utils(context, builder, STATE).get_data_struct(handle)


def _borrowing(field: str, cls: type) -> Any:
    """An intrinsic that views one of the arrays as a struct, without touching its reference count."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = getattr(_payload(context, builder, arguments[0]), field)
        return context.cast(builder, array, BYTES, signature.return_type)

    @intrinsic
    def borrow(typing_context: Any, state: Any) -> Any:
        return StructType(cls)(state), emit

    return borrow


tables_of, data_of = _borrowing("stage_bytes", Tables), _borrowing("state_bytes", State)


@register_jitable
def new_handle(stage: Any, data: Any) -> Any:
    handle = structref.new(STATE)
    handle.stage_bytes, handle.state_bytes = stage, data
    return handle


def _handle_on_copy(stage: Any, data: Any) -> Any:
    return new_handle(stage, data.copy())


def _progress(state: Any) -> tuple[int, int, int, int]:
    """The tick, then whatever else can change in a state that has not advanced."""
    data = data_of(state)
    return data.tick, data.size, data.forks, data.generator


def _copy_out(c: Any, handle: Any) -> Any:
    """A new bytearray with the state's bytes."""
    data = c.context.make_array(BYTES)(
        c.context, c.builder, _payload(c.context, c.builder, handle).state_bytes
    )
    signature = ir.FunctionType(c.pyapi.pyobj, [data.data.type, data.nitems.type])
    make = cgutils.get_or_insert_function(c.builder.module, signature, "PyByteArray_FromStringAndSize")
    return c.builder.call(make, [data.data, data.nitems])


@unbox(StateType)
def _unbox(state_type: StateType, value: Any, c: Any) -> NativeValue:
    """The handle has bytes of its own, since it may be kept. What the call changes is handed back."""
    arrays = []
    for name in ("_tables", "_data"):
        buffer = c.pyapi.object_getattr_string(value, name)
        native = c.unbox(_BYTEARRAY, buffer)
        native.cleanup()  # the array keeps the bytearray alive, and nothing resizes it
        c.pyapi.decref(buffer)
        arrays.append(native.value)
    handle = c.pyapi.call_jit_code(_handle_on_copy, STATE(CONSTANT_BYTES, BYTES), arrays)[1]
    for array in arrays:
        c.context.nrt.decref(c.builder, BYTES, array)

    def progress() -> list[Any]:
        values = c.pyapi.call_jit_code(_progress, types.UniTuple(types.int64, 4)(STATE), [handle])[1]
        return list(cgutils.unpack_tuple(c.builder, values))

    def write_back() -> None:
        advanced, *others = (
            c.builder.icmp_signed("!=", *pair) for pair in zip(progress(), before, strict=True)
        )
        with c.builder.if_then(reduce(c.builder.or_, others, advanced)), c.pyapi.err_push():
            arguments = [_copy_out(c, handle), c.pyapi.bool_from_bool(advanced)]
            c.pyapi.decref(c.pyapi.call_method(value, "_resume", arguments))
            for argument in arguments:
                c.pyapi.decref(argument)

    before = progress()
    return NativeValue(handle, cleanup=write_back)


def _from_parts(stage: Stage, data: bytearray) -> StateObservation:
    return StateObservation(stage, data, GAP)


@box(StateType)
def _box(state_type: StateType, handle: Any, c: Any) -> Any:
    stage = c.context.make_array(BYTES)(
        c.context, c.builder, _payload(c.context, c.builder, handle).stage_bytes
    )
    data, make = _copy_out(c, handle), c.pyapi.unserialize(c.pyapi.serialize_object(_from_parts))
    state = c.pyapi.call_function_objargs(make, [stage.parent, data])
    c.pyapi.decref(data)
    c.pyapi.decref(make)
    c.context.nrt.decref(c.builder, state_type, handle)
    return state
