"""People query the database during a long job, which should not end for that."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from ...errors import BlackgramError
from ...progress import Progress, silent
from ...sql import Connection
from .warehouse import Warehouse

LOCK_WAIT_SECONDS = 300


@dataclass(frozen=True)
class WaitingWarehouse(Warehouse):
    """Waits a while for another program's lock. For a job whose first checks have passed."""

    progress: Progress = silent

    @classmethod
    def of(cls, warehouse: Warehouse, progress: Progress) -> "WaitingWarehouse":
        return cls(warehouse.path, warehouse.resources, progress)

    @contextmanager
    def _connect(self, *, read_only: bool) -> Iterator[Connection]:
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        with ExitStack() as stack:
            while True:
                try:
                    connection = stack.enter_context(super()._connect(read_only=read_only))
                    break
                except BlackgramError as error:
                    cause = str(error).partition("\n")[0]
                    if "is locked by" not in cause or time.monotonic() > deadline:
                        raise
                    self.progress("Waiting for the database", 0, None, cause)
                    time.sleep(0.5)
            yield connection
