"""`--threads`, for PyTorch and for NumPy's linear algebra."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any


@contextmanager
def within_threads(threads: int | None) -> Iterator[None]:
    if threads is None:
        yield
        return
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with _thread_pools(len(sys.modules)).limit(limits=threads, user_api="blas"):
            yield
    finally:
        torch.set_num_threads(before)


@lru_cache(1)
def _thread_pools(n_modules: int) -> Any:
    """Searching the loaded libraries is slow, and only an import brings new ones."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
