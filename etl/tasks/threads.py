"""Work on frames in this process, while the database fetches the next."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Given = TypeVar("Given")
Found = TypeVar("Found")


def in_threads(
    work: Callable[[Given], Found], parts: Iterable[Given], n_threads: int
) -> Iterator[Found]:
    """In order. Unlike `Executor.map`, it holds only one part more than there are threads."""
    pending: deque[Future[Found]] = deque()
    with ThreadPoolExecutor(n_threads) as pool:
        for part in parts:
            pending.append(pool.submit(work, part))
            if len(pending) > n_threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
