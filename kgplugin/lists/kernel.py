"""The loops that run once for each character or word are compiled by Numba, and kept on disk after the first run."""

from kgplugin.jit import Function, jit


def kernel(function: Function) -> Function:
    """Compile a loop. It may not allocate, which spares it Numba's reference counting on every call."""
    return jit(fastmath=True, forceinline=True, error_model="numpy", _nrt=False)(function)


@kernel
def mix(key: int, value: int) -> int:
    """Fold one more value into a 31-bit hash."""
    key = (key * 31 + value + 1) * 0x2545F491 & 0x3FFFFFFFFFFF
    return (key ^ key >> 15) & 0x7FFFFFFF
