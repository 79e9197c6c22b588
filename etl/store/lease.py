"""A long job's hold on the database, which it loosens while it works."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import duckdb

from ... import sql
from ...progress import Progress
from ...sql import Connection
from .locks import reading, turn
from .warehouse import Warehouse, explained_exhaustion


class Lease:
    """A connection whose temporary tables last while the file is attached and detached.

    Others may change the database whenever it is let go, so a job checks what it relied on.
    """

    def __init__(self, warehouse: Warehouse, connection: Connection) -> None:
        self.warehouse, self.connection = warehouse, connection
        self._attached: str | None = None
        self._handle = ExitStack()

    def share(self) -> None:
        """To read, beside other readers."""
        self._attach("share")

    def take(self) -> None:
        """To write, in one transaction, which commits when the file is next let go."""
        if self._attached != "take":
            self._attach("take")
            self.warehouse.discard_spills()
            self.connection.begin()

    def let_go(self) -> None:
        if self._attached == "take":
            self.connection.commit()
        if self._attached is not None:
            sql.run(self.connection, "store/lease/let_go")
            self._handle.close()
            self._attached = None

    def close(self) -> None:
        """What is not committed is undone."""
        with self._handle:
            self.connection.close()

    def _attach(self, how: str) -> None:
        if self._attached != how:
            self.let_go()
            self.warehouse.when_free(partial(self._try, how))
            self._attached = how

    def _try(self, how: str) -> None:
        self.warehouse.require_file()  # or DuckDB would make one
        with ExitStack() as handle:
            if how == "share":
                handle.enter_context(reading(self.warehouse.path, self))
            try:
                sql.run(self.connection, f"store/lease/{how}", address=self.warehouse.address)
            except duckdb.Error as error:
                raise self.warehouse.cannot_open(error) from error
            self._handle = handle.pop_all()


@contextmanager
def leased(
    warehouse: Warehouse, job: str, progress: Progress, *, create: bool = False, write: bool = False
) -> Iterator[Lease]:
    """It starts out taken if it is to `write`, or else shared.

    What is written under `take` commits if the block succeeds.
    """
    patient = warehouse.waiting(progress)
    if not create:
        warehouse.require_file()
    warehouse.require_folder()
    with ExitStack() as stack:
        patient.when_free(lambda: stack.enter_context(turn(warehouse.path, job)))
        if create:
            stack.enter_context(warehouse.created())
        spill = warehouse.spill_folder(job)
        shutil.rmtree(spill, ignore_errors=True)  # a killed job's
        stack.enter_context(explained_exhaustion())
        lease = Lease(warehouse, sql.connect(**warehouse.limits(spill)))
        stack.callback(lease.close)
        begin = lease.take if write else lease.share
        begin()
        if warehouse.outdated_version(lease.connection) is not None:
            lease.let_go()
            warehouse.upgrade()
            begin()
        lease.warehouse = patient
        yield lease
        lease.let_go()
