"""`--threads`, for PyTorch and for NumPy's linear algebra."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def within_threads(threads: int | None) -> Iterator[None]:
    if threads is None:
        yield
        return
    import torch
    from threadpoolctl import threadpool_limits

    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with threadpool_limits(threads, user_api="blas"):
            yield
    finally:
        torch.set_num_threads(before)
