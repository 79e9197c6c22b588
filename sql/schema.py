"""The database's format: numbered migrations for the stored tables, then the public views.

Views hold no data, so they need no migration: they are installed anew when their files change.
"""

import hashlib
import tomllib
from functools import cache

from . import ROOT, Connection, names_in, rows, run, run_folder, text


def format_version() -> int:
    return len(list((ROOT / "migrations").iterdir()))


@cache
def comments() -> dict[str, dict[str, str]]:
    """Each public view's comments by column; `_` is the view's own, `common` the fallbacks."""
    merged: dict[str, dict[str, str]] = {}
    for path in sorted((ROOT / "comments").glob("*.toml")):
        for view, columns in tomllib.loads(path.read_text(encoding="utf-8")).items():
            merged.setdefault(view, {}).update(columns)
    return merged


def views_digest() -> str:
    definitions = [text(name) for name in names_in("views")]
    return hashlib.sha256(repr((definitions, comments())).encode()).hexdigest()


def upgrade(connection: Connection, from_version: int) -> None:
    """Bring a database, or an empty one at version 0, to today's format. Needs a transaction."""
    if from_version == 0:
        run(connection, "store/warehouse/create")
    for version in range(from_version + 1, format_version() + 1):
        for name in names_in(f"migrations/{version:03}"):
            run(connection, name)
    run_folder(connection, "views")
    _comment(connection)
    run(
        connection,
        "store/warehouse/set_format",
        version=format_version(),
        views_digest=views_digest(),
    )


def _comment(connection: Connection) -> None:
    """COMMENT ON takes no parameters, so sqlglot quotes the names and the text."""
    from sqlglot import exp

    def comment(kind: str, target: exp.Expr, description: str) -> None:
        statement = exp.Comment(this=target, kind=kind, expression=exp.Literal.string(description))
        connection.execute(statement.sql("duckdb", identify=True))

    described = dict(comments())
    common = described.pop("common")
    for view, columns in described.items():
        comment("VIEW", exp.table_(view), columns["_"])
    for found in rows(connection, "store/warehouse/view_columns"):
        view, column = found["table_name"], found["column_name"]
        if view in described and (description := (common | described[view]).get(column)):
            comment("COLUMN", exp.column(column, table=view), description)
