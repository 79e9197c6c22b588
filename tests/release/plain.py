"""Frames and views as plain JSON values."""

import json
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cached_property

import duckdb
import numpy as np
import polars as pl

PROPERTIES = (property, cached_property)


def members(kind):
    """A result class's fields and public properties."""
    names = [field.name for field in fields(kind)] if is_dataclass(kind) else []
    names += [name for name in dir(kind) if isinstance(getattr(kind, name), PROPERTIES)]
    return sorted({name for name in names if not name.startswith("_")})


def plain(value):
    if isinstance(value, pl.DataFrame):
        return table({name: str(kind) for name, kind in value.schema.items()}, value.rows())
    if isinstance(value, dict):
        return {name: plain(one) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return [plain(one) for one in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return value.isoformat() if isinstance(value, date) else value


def table(columns, rows):
    return {"columns": columns, "rows": plain(rows)}


def relations(db, runs):
    """Every view, and each one's macro for each of the runs, read with DuckDB alone."""
    per_run = dict(db.schema().select("table", "per_run").rows())  # opening it upgrades it
    sources = list(per_run)
    sources += [f"{view}_of('{run}')" for view in per_run if per_run[view] for run in runs]
    with duckdb.connect(db.path, read_only=True) as connection:
        return {source: _relation(connection.execute(f"from {source}")) for source in sources}


def _relation(cursor):
    columns = {name: str(kind) for name, kind, *_ in cursor.description}
    rows = cursor.fetchall()
    if "JSON" in columns.values():  # parsed, so that it may gain keys
        is_json = [kind == "JSON" for kind in columns.values()]
        rows = [
            [json.loads(cell) if cell and is_json[at] else cell for at, cell in enumerate(row)]
            for row in rows
        ]
    return table(columns, rows)
