"""The public views, as the database describes them, and what each is derived from."""

import polars as pl

from ... import sql
from ...etl.store.names import check_known
from ...etl.store.warehouse import Warehouse
from ...sql.lineage import lineage

_FINDING_THE_RUN = {"run_of", "latest_run", "refuse_unknown"}


def describe(warehouse: Warehouse, table: str | None) -> pl.DataFrame:
    """A row for each column of each public view, or of one."""
    with warehouse.read() as connection:
        columns = sql.frame(connection, "reports/show/catalogue")
    tables = columns["table"].unique(maintain_order=True).to_list()
    if table is not None:
        check_known("table", table.lower(), tables)
    inputs = pl.DataFrame(
        {"table": tables, "derived_from": [", ".join(_inputs(name, tables)) for name in tables]}
    )
    described = columns.join(inputs, on="table", maintain_order="left")
    return described if table is None else described.filter(table=table.lower())


def _inputs(name: str, public: list[str]) -> list[str]:
    """The public views and stored tables that a view reads, itself or through a helper macro."""
    if f"views/{name}" not in sql.names_in("views"):  # a built-in, or a view that the user made
        return []
    found = set()
    for read in lineage(f"views/{name}").reads - _FINDING_THE_RUN:
        if (table := read.removesuffix("_of")) in public or read.startswith("_store."):
            found.add(table)
        else:
            found.update(_inputs(table, public))
    return sorted(found)
