"""Compile a function with Numba, and keep the machine code on disk where that is possible."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(signature: Any = None, **options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, cached in `NUMBA_CACHE_DIR`, beside the source or in the user's cache folder.

    If none of those can be written, each process compiles for itself. The temporary folder is no place for the cache:
    Numba unpickles what it finds, so whoever else can write there could run code as this user.
    """

    options["no_cfunc_wrapper"] = True

    def compiled(function: Function) -> Any:
        try:
            return numba.njit(signature, cache=True, **options)(function)
        except RuntimeError as error:
            if "cannot cache" not in str(error):
                raise
            return numba.njit(signature, **options)(function)

    return compiled


def awaits_caching(function: Any) -> bool:
    """Whether a function has a place in the cache, and nothing there yet that suits its source."""
    if not getattr(function, "stats", None) or function.signatures or not function.stats.cache_path:
        return False
    return not function._cache._cache_file._load_index()
