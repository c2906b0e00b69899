"""Numba's view of `memory`: a struct is a bare pointer, and a span a pointer and a length.

Neither is reference-counted, which is what makes kernels cheap to call. Every integer is read as 64
bits. Each field has an alias tag of its own, so LLVM knows that a store to one leaves the others alone.
"""

import ctypes
import operator
from collections.abc import Iterator
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import config, from_dtype
from numba.core import cgutils, imputils, types
from numba.core.typing import templates
from numba.extending import NativeValue, lower_builtin, lower_cast, models, register_model, unbox

from gvgai.engine.memory import Extent, Field, Layout, Scalar, Span, Struct, form_of

BYTE, INT32, INT64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
POINTER = BYTE.as_pointer()
CONSTANT = "constant "  # starts the tag of a field that compiled code never writes


class StructType(types.Type):
    def __init__(self, cls: type[Struct]) -> None:
        self.cls = cls
        super().__init__(cls.__name__)


class SpanType(types.IterableType):
    def __init__(self, annotation: Any) -> None:
        self.annotation = annotation
        super().__init__(f"Span[{self.item_name}]")

    @property
    def item(self) -> Scalar | Layout:
        return form_of(self.annotation)

    @property
    def item_name(self) -> str:
        return self.item.cls.__name__ if isinstance(self.item, Layout) else self.item.dtype.name

    @property
    def iterator_type(self) -> "SpanIteratorType":
        return SpanIteratorType(self)


class SpanIteratorType(types.SimpleIteratorType):
    def __init__(self, span: SpanType) -> None:
        self.span = span
        super().__init__(f"iter({span})", numba_type(span.annotation))


def numba_type(annotation: Any) -> Any:
    """The Numba type of a kernel's argument or result, or of a field."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Span:
        return SpanType(arguments[0])
    if origin is Iterator:
        return None  # a generator's type is inferred
    if origin is tuple:
        return types.BaseTuple.from_types([numba_type(argument) for argument in arguments])
    if origin is not None:
        return types.int64
    if annotation in (None, bool, int, float):
        return {None: types.none, bool: types.boolean, int: types.int64, float: types.float64}[annotation]
    if issubclass(annotation, Struct):
        return StructType(annotation)
    members = [numba_type(member) for member in annotation.__annotations__.values()]
    return types.BaseTuple.from_types(members, annotation)


@register_model(StructType)
class StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, struct_type: StructType) -> None:
        super().__init__(manager, struct_type, POINTER)


@register_model(SpanType)
class SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: SpanType) -> None:
        super().__init__(manager, span, [("data", types.voidptr), ("length", types.int64)])


@register_model(SpanIteratorType)
class SpanIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: SpanIteratorType) -> None:
        members = [("span", iterator.span), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


# Reading and writing


def _tag(instruction: Any, builder: Any, name: str) -> Any:
    module = builder.module
    node = module.add_metadata([name, module.add_metadata(["gvgai"]), INT64(0)])
    is_constant = int(name.startswith(CONSTANT))
    instruction.set_metadata("tbaa", module.add_metadata([node, node, INT64(0), INT64(is_constant)]))
    return instruction


def _stored_type(form: Scalar) -> Any:
    return ir.DoubleType() if form.ctype is ctypes.c_double else ir.IntType(8 * form.size)


def _load(context: Any, builder: Any, form: Scalar | Layout, address: Any, tag: str) -> Any:
    if isinstance(form, Layout):
        return address
    stored = _tag(builder.load(builder.bitcast(address, _stored_type(form).as_pointer())), builder, tag)
    if form.ctype is ctypes.c_bool:
        return builder.icmp_unsigned("!=", stored, BYTE(0))
    if form.size == 8:
        return stored
    return context.cast(builder, stored, from_dtype(form.dtype), types.int64)


def _store(
    context: Any, builder: Any, form: Scalar | Layout, address: Any, tag: str, value: Any, value_type: Any
) -> None:
    if isinstance(form, Layout):
        cgutils.raw_memcpy(builder, address, value, INT64(form.size), 1)
        return
    value = context.cast(builder, value, value_type, from_dtype(form.dtype))
    if form.ctype is ctypes.c_bool:
        value = builder.zext(value, BYTE)
    _tag(builder.store(value, builder.bitcast(address, value.type.as_pointer())), builder, tag)


def _locate(builder: Any, owner: StructType, pointer: Any, name: str) -> tuple[Field, Any, str]:
    field = owner.cls.layout.fields[name]
    tag = f"{CONSTANT * owner.cls.is_constant}{owner}+{field.offset}"
    return field, builder.gep(pointer, [INT64(field.offset)], inbounds=True), tag


@templates.infer_getattr
class StructFields(templates.AttributeTemplate):
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        return numba_type(owner.cls.__annotations__[name]) if name in owner.cls.layout.fields else None


@imputils.lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, owner: StructType, pointer: Any, name: str) -> Any:
    field, address, tag = _locate(builder, owner, pointer, name)
    if not isinstance(field.form, Extent):
        return _load(context, builder, field.form, address, tag)
    extent = builder.bitcast(address, INT32.as_pointer())
    offset, length = (
        builder.zext(_tag(builder.load(builder.gep(extent, [INT64(half)])), builder, tag), INT64)
        for half in (0, 1)
    )
    return cgutils.pack_struct(builder, [builder.gep(pointer, [offset], inbounds=True), length])


@imputils.lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    field, address, tag = _locate(builder, signature.args[0], arguments[0], name)
    _store(context, builder, field.form, address, tag, arguments[1], signature.args[1])


def _item_address(context: Any, builder: Any, span_type: SpanType, span: Any, index: Any) -> Any:
    data, length = cgutils.unpack_tuple(builder, span, 2)
    if config.BOUNDSCHECK:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            context.call_conv.return_user_exc(builder, IndexError, (f"index is outside a {span_type}",))
    return builder.gep(data, [builder.mul(index, INT64(span_type.item.size))], inbounds=True)


@templates.infer_global(operator.getitem)
class GetItem(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        span = arguments[0]
        return numba_type(span.annotation)(span, types.int64) if isinstance(span, SpanType) else None


@templates.infer_global(operator.setitem)
class SetItem(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        span = arguments[0]
        return (
            types.none(span, types.int64, numba_type(span.annotation)) if isinstance(span, SpanType) else None
        )


@templates.infer_global(len)
class Length(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], SpanType) else None


@lower_builtin(operator.getitem, SpanType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    span = signature.args[0]
    return _load(context, builder, span.item, _item_address(context, builder, span, *arguments), span.name)


@lower_builtin(operator.setitem, SpanType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    span = signature.args[0]
    address = _item_address(context, builder, span, *arguments[:2])
    _store(context, builder, span.item, address, span.name, arguments[2], signature.args[2])
    return context.get_dummy_value()


@lower_builtin(len, SpanType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 1)


@lower_builtin("getiter", SpanType)
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.pack_struct(builder, [arguments[0], cgutils.alloca_once_value(builder, INT64(0))])


@lower_builtin("iternext", SpanIteratorType)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    span_type = signature.args[0].span
    span, cursor = cgutils.unpack_tuple(builder, arguments[0], 2)
    index = builder.load(cursor)
    remains = builder.icmp_signed("<", index, builder.extract_value(span, 1))
    result.set_valid(remains)
    with builder.if_then(remains):
        address = _item_address(context, builder, span_type, span, index)
        result.yield_(_load(context, builder, span_type.item, address, span_type.name))
        builder.store(builder.add(index, INT64(1)), cursor)


# Crossing over. Python passes a bytearray for a struct, and a flat array for a span; ordinary compiled
# code passes arrays for both.


@unbox(StructType)
def _unbox_struct(struct_type: StructType, value: Any, c: Any) -> NativeValue:
    signature = ir.FunctionType(POINTER, [c.pyapi.pyobj])
    function = cgutils.get_or_insert_function(c.builder.module, signature, "PyByteArray_AsString")
    return NativeValue(c.builder.call(function, [value]))


@unbox(SpanType)
def _unbox_span(span_type: SpanType, value: Any, c: Any) -> NativeValue:
    array_type = types.Array(from_dtype(span_type.item.dtype), 1, "C")
    array = c.unbox(array_type, value)
    return NativeValue(
        _array_as_span(c.context, c.builder, array_type, span_type, array.value), array.is_error
    )


@lower_cast(types.Array, SpanType)
def _array_as_span(context: Any, builder: Any, array_type: Any, span_type: Any, value: Any) -> Any:
    array = context.make_array(array_type)(context, builder, value)
    return cgutils.pack_struct(builder, [builder.bitcast(array.data, POINTER), array.nitems])


@lower_cast(types.Array, StructType)
def _array_as_struct(context: Any, builder: Any, array_type: Any, struct_type: Any, value: Any) -> Any:
    return builder.extract_value(_array_as_span(context, builder, array_type, None, value), 0)
