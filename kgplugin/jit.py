"""Compile a function with Numba, and keep the machine code on disk where that is possible."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):
    """Numba's own first imports all that it would need to compile, which takes each process a quarter of a second."""

    def __init__(self, function: Any, allocates: bool) -> None:
        super().__init__(function)
        self._allocates = allocates

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if self._allocates:
            rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def is_empty(self) -> bool:
        return not self._cache_file._load_index()


def jit(signature: Any = None, allocates: bool = True, **options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, cached in `NUMBA_CACHE_DIR`, beside the source or in the user's cache folder.

    If none of those can be written, each process compiles for itself. The temporary folder is no place for the cache:
    Numba unpickles what it finds, so whoever else can write there could run code as this user.
    """
    options |= {"_nrt": allocates, "no_cfunc_wrapper": True}

    def compiled(function: Function) -> Any:
        dispatcher: Any = numba.njit(**options)(function)
        if dispatcher is not function:  # as it is under NUMBA_DISABLE_JIT
            with suppress(RuntimeError):  # no folder can be written
                dispatcher._cache = _Cache(function, allocates)
            if signature:
                dispatcher.compile(signature)
                dispatcher.disable_compile()
        return dispatcher

    return compiled


def awaits_caching(function: Any) -> bool:
    """Whether a function has a place in the cache, and nothing there yet that suits its source."""
    cache = getattr(function, "_cache", None)
    return isinstance(cache, _Cache) and cache.is_empty()
