"""Users' own queries."""

from collections.abc import Iterator, Mapping
from typing import Any

import duckdb
import polars as pl

from .. import sql
from ..errors import BlackgramError
from ..etl.warehouse import Warehouse


def query(
    warehouse: Warehouse, text: str, params: Mapping[str, Any] | None
) -> Iterator[pl.DataFrame]:
    with warehouse.read() as connection:
        sql.run(connection, "warehouse/lock_down")
        try:
            yield connection.sql(text, params=dict(params or {})).pl()
        except duckdb.Error as error:
            raise BlackgramError(str(error)) from error
