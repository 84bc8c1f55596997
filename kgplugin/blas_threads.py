"""NumPy's threads, kept out of work whose matrices are small."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


@contextmanager
def on_one_thread() -> Iterator[None]:
    """More threads spin between the products, and take the cores from the store and the other workers."""
    with _controller().limit(limits=1, user_api="blas"):
        yield
