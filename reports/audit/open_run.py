"""A run, opened for questions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import polars as pl

from ... import sql
from ...etl.store.runs import Run, find_run
from ...etl.store.warehouse import Warehouse
from ...sql import Connection


@dataclass(frozen=True)
class OpenRun:
    """Runs .sql files with the run's name, keys and settings bound."""

    connection: Connection
    run: Run

    def execute(self, name: str, /, **values: Any) -> None:
        sql.run(self.connection, name, **self._with_keys(values))

    def frame(self, name: str, /, **values: Any) -> pl.DataFrame:
        return sql.frame(self.connection, name, **self._with_keys(values))

    def _with_keys(self, values: dict[str, Any]) -> dict[str, Any]:
        run = self.run
        return {**run.settings, **vars(run), "run": run.name, "run_key": run.key, **values}


@contextmanager
def open_run(warehouse: Warehouse, name: str | None) -> Iterator[OpenRun]:
    with warehouse.read() as connection:
        yield OpenRun(connection, find_run(connection, name))
