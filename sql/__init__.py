"""Runs the .sql files beside this one, named by their path without the suffix: `arms/random`."""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb

if TYPE_CHECKING:
    import polars as pl

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation
Record = TypeVar("Record")
ROOT = Path(__file__).parent
_ALWAYS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    # DuckDB 2's own file format is closed to 1.x clients; this one opens from 1.4 on.
    "storage_compatibility_version": "v1.4.0",
}


def connect(database: str = ":memory:", read_only: bool = False, **config: Any) -> Connection:
    """A connection that downloads nothing and draws nothing."""
    return duckdb.connect(database, read_only, _ALWAYS | config).execute(
        "set enable_progress_bar = false"
    )


@cache
def text(name: str) -> str:
    return (ROOT / f"{name}.sql").read_text(encoding="utf-8")


def names_in(folder: str) -> list[str]:
    """Without hidden files, such as those that macOS leaves beside others."""
    return sorted(f"{folder}/{path.stem}" for path in (ROOT / folder).glob("[!.]*.sql"))


def run(connection: Connection, name: str, /, **values: Any) -> Connection:
    """Execute a file, binding in each statement the `values` that it mentions."""
    for statement, bound in _statements(connection, name, values):
        connection.execute(statement, bound)
    return connection


def _statements(
    connection: Connection, name: str, values: dict[str, Any]
) -> list[tuple[Any, dict[str, Any]]]:
    return [
        (statement, {key: values[key] for key in statement.named_parameters})
        for statement in connection.extract_statements(text(name))
    ]


def run_folder(connection: Connection, folder: str, /, **values: Any) -> None:
    """Execute a folder's files, each after the files that make what it reads."""
    from .lineage import in_order

    for name in in_order(folder):
        run(connection, name, **values)


def relation(connection: Connection, name: str, /, **values: Any) -> Relation:
    """The rows of a file's last statement."""
    *first, (query, params) = _statements(connection, name, values)
    for statement, bound in first:
        connection.execute(statement, bound)
    return connection.sql(query, params=params)


def frame(connection: Connection, name: str, /, **values: Any) -> "pl.DataFrame":
    return relation(connection, name, **values).pl()


def table(connection: Connection, name: str, /, **values: Any) -> Any:
    """As an Arrow table."""
    return relation(connection, name, **values).to_arrow_table()


def rows(connection: Connection, name: str, /, **values: Any) -> list[dict[str, Any]]:
    fetched = run(connection, name, **values).fetchall()
    columns = [column[0] for column in connection.description]
    return [dict(zip(columns, row, strict=True)) for row in fetched]


def row(connection: Connection, name: str, /, **values: Any) -> dict[str, Any]:
    """The one row that a file returns."""
    (only,) = rows(connection, name, **values)
    return only


def as_record(kind: type[Record], row: dict[str, Any]) -> Record:
    """A dataclass of those of a row's columns that are its fields."""
    return kind(**{name: row[name] for name in kind.__dataclass_fields__})  # type: ignore[attr-defined]


def quoted(name: str) -> str:
    """For where nothing can be bound."""
    return '"' + name.replace('"', '""') + '"'


def literal(value: str | float | None) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "null" if value is None else str(value)


def json_pointer(key: str) -> str:
    """Unlike a JSON path, it can name any key."""
    return "/" + key.replace("~", "~0").replace("/", "~1")


def utc_now() -> datetime:
    """As the `created_at` columns hold it."""
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)
