"""How the engine is compiled: the decorators `kernel` and `entry`, and `switch`.

Numba optimises and assembles every function together with all that it calls, which for a deep call tree
takes minutes. A kernel is therefore only translated; the entry that uses it optimises the whole once.
Other compiled code reaches an entry through a linker symbol, so it never compiles the engine again.

Signatures come from the annotations. With `NUMBA_DISABLE_JIT=1` all of it runs as plain Python.
"""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from itertools import chain
from typing import Any, TypeVar, get_args, get_origin

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, errors, types
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin

from gvgai.engine.cache import CACHE, FunctionCache
from gvgai.engine.lowering import numba_type
from gvgai.engine.memory import Span, Struct, form_of

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")
Emitter = Callable[[Any, Any, Any, Any], Any]  # (context, builder, signature, arguments) -> LLVM value


def _declared_types(function: Callable[..., Any]) -> tuple[tuple[Any, ...], Any]:
    *arguments, result = map(numba_type, function.__annotations__.values())
    return tuple(arguments), result


def _declared_signature(function: Callable[..., Any]) -> Any:
    arguments, result = _declared_types(function)
    return result(*arguments)


def _teach(function: Any, signature_for: Callable[[Any], Any], emit: Emitter) -> None:
    """Make compiled code call `emit`'s instructions wherever it calls `function`."""

    class Template(templates.AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return signature_for(arguments)

    templates.infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(emit)


def primitive(emit: Emitter) -> Callable[[Function], Function]:
    """A function whose body serves Python, while `emit` gives its instructions when compiled.

    An argument annotated `Any` keeps the type that it is called with.
    """

    def decorate(function: Function) -> Function:
        def signature_for(given: Any) -> Any:
            *declared, result = function.__annotations__.values()
            pairs = zip(declared, given, strict=True)
            return numba_type(result)(
                *(seen if wanted is Any else numba_type(wanted) for wanted, seen in pairs)
            )

        _teach(function, signature_for, emit)
        return function

    return decorate


# Kernels


class _Library(codegen.JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        """Numba promises LLVM that integers never overflow, but generators and hashes need them to wrap."""
        for function in module.functions:
            for instruction in chain.from_iterable(block.instructions for block in function.blocks):
                if "nsw" in instruction.flags:
                    instruction.flags.remove("nsw")
        super().add_ir_module(module)


class _Fragment(_Library):
    """Code that is linked into its callers, and neither optimised nor assembled by itself."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


_INLINED: set[Callable[..., Any]] = set()
_OUTLINED: set[Callable[..., Any]] = set()
_FOR_SMALL_STATES: set[Callable[..., Any]] = set()
_IS_SMALL = "gvgai.is_small"


@cache
def _translate(function: Callable[..., Any]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", function in _INLINED
    context = cpu_target.target_context
    library = _Fragment(context.codegen(), function.__qualname__)
    try:
        translated = compiler.compile_extra(
            cpu_target.typing_context,
            context,
            function,
            *_declared_types(function),
            flags,
            {},
            library=library,
        )
    except errors.NumbaError as error:  # or each caller in turn would retry it, and bury the message
        raise RuntimeError(f"The kernel {function.__name__} does not compile. {error}") from None
    if function in _OUTLINED:
        library.get_function(translated.fndesc.mangled_name).add_function_attribute("noinline")
    return translated


def _call_kernel(context: Any, builder: Any, kernel: Any, arguments: Any) -> Any:
    context.add_linking_libs([kernel.library])
    return context.call_internal(builder, kernel.fndesc, kernel.signature, arguments)


def kernel(function: Function) -> Function:
    """A function of the engine. It sees only numbers, structs and spans, and cannot allocate."""
    translated = partial(_translate, function)
    _teach(
        function,
        lambda given: translated().signature,
        lambda context, builder, signature, arguments: _call_kernel(
            context, builder, translated(), arguments
        ),
    )
    return function


def inlined(function: Function) -> Function:
    """A kernel so small or so hot that it is always merged into its caller."""
    _INLINED.add(function)
    return kernel(function)


def outlined(function: Function) -> Function:
    """A kernel that is never merged into its caller, whose hot loop it would crowd out of the registers."""
    _OUTLINED.add(function)
    return kernel(function)


def switch(cases: Sequence[Callable[..., Result]]) -> Callable[..., Result]:
    """A kernel that calls `cases[number]` with its other arguments."""

    def call(number: int, *arguments: Any) -> Result:
        return cases[number](*arguments)

    def signature_for(given: Any) -> Any:
        first, *_ = (_translate(case).signature for case in cases)
        return first.return_type(types.int64, *first.args)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        blocks = [builder.append_basic_block() for _ in cases]
        jump, done = builder.switch(arguments[0], blocks[0]), builder.append_basic_block()
        with builder.goto_block(done):
            result = builder.phi(context.get_value_type(signature.return_type))
        for number, (case, block) in enumerate(zip(cases, blocks, strict=True)):
            jump.add_case(number, block)
            builder.position_at_end(block)
            result.add_incoming(
                _call_kernel(context, builder, _translate(case), arguments[1:]), builder.block
            )
            builder.branch(done)
        builder.position_at_end(done)
        return result

    _teach(call, signature_for, emit)
    return call


# Entries


def _emit_is_small(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    flag = builder.module.globals.get(_IS_SMALL) or ir.GlobalVariable(
        builder.module, cgutils.bool_t, _IS_SMALL
    )
    flag.linkage, flag.initializer = "weak", cgutils.false_bit
    return builder.load(flag)


@primitive(_emit_is_small)
def is_small() -> bool:
    """True throughout an entry that was compiled for small states alone. LLVM folds it to a constant."""
    return False


class _Whole(_Library):
    """An entry with its kernels, which are made private so that LLVM may reshape them freely."""

    for_small_states = False

    def _optimize_final_module(self) -> None:
        self._final_module.link_in(
            llvm.parse_assembly(f"@{_IS_SMALL} = constant i1 {int(self.for_small_states)}")
        )
        self._final_module.get_global_variable(_IS_SMALL).linkage = llvm.Linkage.internal
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                # Under its old name, the linker would offer this private copy to later code, as address 0.
                function.linkage, function.name = llvm.Linkage.internal, f"private.{function.name}"
            if "generator" in function.name:
                function.add_function_attribute("alwaysinline")
        # The engine's loops run once or twice, so unrolling and vectorising them only slows them.
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _EntryCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        _announce_compile()
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.for_small_states = function in _FOR_SMALL_STATES
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


@cache
def _announce_compile() -> None:
    print("Compiling the gvgai engine. This happens once, and takes about half a minute.", file=sys.stderr)


def entry(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that Python and any compiled code can call, compiled or loaded now.

    Python passes a bytearray for a struct and a flat array for a span; compiled code passes arrays.
    """
    if numba.config.DISABLE_JIT:
        return partial(_interpret, function)
    signature = _declared_signature(function)
    dispatcher = numba.njit(
        _nrt=False, error_model="numpy", no_cfunc_wrapper=True, pipeline_class=_EntryCompiler
    )(function)
    dispatcher._cache = FunctionCache(function)
    with ExitStack() as held:
        if dispatcher._cache.is_empty():
            _announce_compile()
            _wait_for_other_compilers(held)
        call = dispatcher.compile(signature)  # the wrapper itself, which skips Numba's dispatch
    compiled = dispatcher.overloads[signature.args]
    symbol = f"{function.__module__}.{function.__name__}"
    llvm.add_symbol(symbol, compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, result, parameters = context.call_conv, signature.return_type, signature.args
        callee = cgutils.get_or_insert_function(
            builder.module, convention.get_function_type(result, parameters), symbol
        )
        status, value = convention.call_function(builder, callee, result, parameters, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value

    _teach(call, lambda given: signature, emit)
    return call


def small_entry(function: Callable[..., Any]) -> Callable[..., Any]:
    """An entry in which `is_small()` holds."""
    _FOR_SMALL_STATES.add(function)
    return entry(function)


def _wait_for_other_compilers(held: ExitStack) -> None:
    """Let one process compile, so that those started with it find its work in the cache."""
    from filelock import FileLock

    with suppress(OSError):  # with a read-only cache there is nothing to wait for
        held.enter_context(FileLock(CACHE / "lock"))


def _interpret(function: Callable[..., Any], *arguments: Any) -> Any:
    def adapt(annotation: Any, value: Any) -> Any:
        if isinstance(value, Struct | Span):
            return value
        if get_origin(annotation) is Span:
            return Span(form_of(get_args(annotation)[0]), value.reshape(-1).view("u1").data, 0, value.size)
        return annotation(value)

    return function(*map(adapt, function.__annotations__.values(), arguments))
