"""Kernels are the compiled loops that run for each character or word. They work on arrays with named columns."""

from typing import Any

import numpy as np

from kgplugin.jit import Function, jit
from kgplugin.lists.compiler import PlainCompiler, register_inlined

Array = Any
"""Its rows are read by column name inside kernels, which the stubs of NumPy do not describe."""
Row = Any

_OPTIONS = {"fastmath": True, "error_model": "numpy"}


def row_type(integers: str, reals: str = "") -> Any:
    columns = [(name, np.int32) for name in integers.split()] + [(name, np.float32) for name in reals.split()]
    return np.dtype(columns, align=True)


def kernel(function: Function) -> Function:
    """Compile a loop that Python calls. It may not allocate, which spares it Numba's reference counting."""
    return jit(allocates=False, pipeline_class=PlainCompiler, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Compile a function as a part of each kernel that calls it."""
    register_inlined(function, _OPTIONS)
    return function


@inlined
def mix(key: int, value: int) -> int:
    """Fold one more value into a 31-bit hash."""
    key = (key * 31 + value + 1) * 0x2545F491 & 0x3FFFFFFFFFFF
    return (key ^ key >> 15) & 0x7FFFFFFF
