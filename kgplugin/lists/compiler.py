"""Numba's compiler, with only the steps that plain loops over arrays need. The first reading waits for it.

Left to itself, Numba optimises each function three times and makes machine code of it, does both again in every
caller, and starts afresh for each constant that it is called with. Here a function that only other loops call is
translated to LLVM's code once for its types, and a loop that Python calls is optimised once, with all that it calls.
That takes less than half the time, and the machine code is as fast.

This builds on classes that Numba may change between releases, so `pyproject.toml` bounds its version.
"""

from collections.abc import Mapping
from functools import cache, wraps
from typing import Any

from numba import types
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)
"""Left out are those for closures, `with`, branches on a type, literals and array expressions."""


class _OptimisedOnce(JITCodeLibrary):
    """The earlier rounds are there to remove reference counts, and these loops have none."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _Translated(_OptimisedOnce):
    """Code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Flags(compiler.Flags):
    """Flags key the type of every operator. Numba lists all its options each time; here only those that are set."""

    def __hash__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Flags) and self._values == other._values


class PlainCompiler(compiler.CompilerBase):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.state.flags = _Flags(self.state.flags)

    def define_pipelines(self) -> list[Any]:
        state, pipeline = self.state, PassManager("plain loops")
        library = _Translated if state.flags.no_compile else _OptimisedOnce
        state.library = library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        for step in PASSES:
            pipeline.add_pass(step)
        pipeline.finalize()
        return [pipeline]


def register_inlined(function: Any, options: Mapping[str, Any]) -> None:
    """Let compiled loops call a Python function, whose code then becomes part of theirs."""

    @cache
    def translated(arguments: tuple[Any, ...]) -> Any:
        flags = cpu_target.options.parse_as_flags(compiler.Flags(), {**options, "nopython": True, "forceinline": True})
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt = False
        contexts = cpu_target.typing_context, cpu_target.target_context
        return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, pipeline_class=PlainCompiler)

    @wraps(function)
    def signature_for(*arguments: Any) -> Any:
        return translated(tuple(map(types.unliteral, arguments))).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        code = translated(signature.args)
        context.add_linking_libs([code.library])
        return context.call_internal(builder, code.fndesc, signature, values)

    type_callable(function)(lambda _: signature_for)
    lower_builtin(function, types.VarArg(types.Any))(call)
