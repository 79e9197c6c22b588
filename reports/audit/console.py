"""Users' own queries: read-only, shut off from other files, and streamed."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa

from ... import sql
from ...errors import BlackgramError
from ...etl.store.names import check_unicode
from ...etl.store.warehouse import Warehouse
from ...sql import Connection, Relation

BATCH_ROWS = 10_000
# PIVOT is a MULTI: it first makes a type of its columns.
_QUERIES = {"SELECT", "MULTI", "EXPLAIN"}
_WRITING_STEP = re.compile("COPY|CREATE|INSERT|UPDATE|DELETE|MERGE_INTO|EXPORT")
_EXPLAIN = re.compile(
    r"explain\b\s*(?:analy[sz]e\b|\((?:analy[sz]e|format)\b[^)]*\))?", re.IGNORECASE
)
# Polars cannot take these from Arrow, or takes them for something else.
_FOREIGN = {"interval", "union", "variant", "bignum", "bit", "geometry", "time with time zone"}
# These it holds, but cannot always print: `infinity` is a date.
_UNPRINTABLE = re.compile("blob|date|time")


def query(
    warehouse: Warehouse,
    text: str,
    params: Mapping[str, Any] | None = None,
    dialect: str | None = None,
    *,
    printable: bool = False,
) -> Iterator[pl.DataFrame]:
    """The result in frames, at least one. With `printable`, dates and bytes come as text."""
    check_unicode("The query", text)
    values = dict(params or {})
    text = transpiled(text, dialect) if dialect else text
    with warehouse.read() as connection:
        sql.run(connection, "store/warehouse/lock_down")
        try:
            rows = connection.sql(_checked(connection, text, values), params=values)
            yield from _frames(_with_plain_types(rows, printable))
        except duckdb.OutOfMemoryException:
            raise
        except duckdb.PermissionException as error:
            raise BlackgramError(
                f"{error}\nA query reads this database and no other file. To save its rows, "
                "redirect --format csv."
            ) from error
        except (duckdb.Error, OSError, UnicodeError) as error:
            raise BlackgramError(
                f"{error}\nCheck the query; `blackgram schema` lists the tables and their columns."
            ) from error


def transpiled(text: str, dialect: str) -> str:
    import sqlglot

    known = sqlglot.dialects.DIALECT_MODULE_NAMES
    if dialect.lower() not in known:
        raise BlackgramError(
            f"--dialect {dialect} is unknown.\nChoose from: {', '.join(sorted(known))}."
        )
    if dialect.lower() == "duckdb":
        return text
    try:
        statements = sqlglot.transpile(
            text, dialect.lower(), "duckdb", unsupported_level=sqlglot.ErrorLevel.RAISE
        )
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        reason = re.sub(r"\x1b\[\d+m", "", str(error))  # sqlglot underlines the place
        raise BlackgramError(
            f"The query cannot be translated from {dialect}: {reason}\n"
            "Mend it, or write it in DuckDB's SQL."
        ) from error
    return ";\n".join(statements)


def _checked(connection: Connection, text: str, values: dict[str, Any]) -> str:
    statements = connection.extract_statements(text)
    if any(statement.type.name not in _QUERIES for statement in statements):
        raise _not_a_query()
    if len(statements) != 1:
        raise BlackgramError(
            f"The text holds {len(statements)} statements.\n"
            'Give one query, such as "select * from author_stats".'
        )
    (statement,) = statements
    given = {name.lower() for name in values}
    if missing := sorted(name for name in statement.named_parameters if name.lower() not in given):
        raise BlackgramError(f"${missing[0]} has no value.\nAdd --param {missing[0]}=VALUE.")
    if unused := sorted(given - {name.lower() for name in statement.named_parameters}):
        raise BlackgramError(
            f"The query has no ${unused[0]}.\nUse it there, or leave its --param out."
        )
    if statement.type.name == "EXPLAIN":  # with ANALYZE, it runs what it explains
        explained = _EXPLAIN.split(_without_comments(statement.query), maxsplit=1)[-1]
        _checked(connection, explained, values)
    else:
        _check_plan(connection, statement.query, values)
    return statement.query


def _without_comments(text: str) -> str:
    encoded, tokens = text.encode(), duckdb.tokenize(text)  # its offsets count bytes
    ends = [start for start, _ in tokens[1:]] + [len(encoded)]
    return "".join(
        " " if kind == duckdb.token_type.comment else encoded[start:end].decode()
        for (start, kind), end in zip(tokens, ends, strict=True)
    )


def _check_plan(connection: Connection, text: str, values: dict[str, Any]) -> None:
    """A COPY can hide in a WITH clause, and a CREATE around a PIVOT."""
    try:
        # On a line of its own, so that an error quotes only what the user wrote.
        ((_, plan),) = connection.sql(f"explain (format json)\n{text}", params=values).fetchall()
    except duckdb.Error as error:
        message = re.sub(r"(?m)^LINE (\d+):", lambda at: f"LINE {int(at[1]) - 1}:", str(error))
        raise type(error)(message) from error
    steps = json.loads(plan)
    for step in steps:
        if _WRITING_STEP.search(step["name"]):
            raise _not_a_query()
        steps += step["children"]


def _not_a_query() -> BlackgramError:
    return BlackgramError(
        "`sql` is read-only, and runs nothing but a query.\n"
        "Delete with `blackgram drop`; save rows by redirecting --format csv."
    )


def _with_plain_types(rows: Any, printable: bool) -> Any:
    if not any(_needs_text(kind, printable) for kind in rows.types):
        return rows
    columns = []
    for place, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1):
        cast = "::varchar" if _needs_text(kind, printable) else ""
        columns.append(f"#{place}{cast} as {sql.quoted(name)}")
    return rows.project(", ".join(columns))


def _needs_text(kind: Any, printable: bool) -> bool:
    if kind.id in ("list", "array", "struct", "tuple", "map"):
        parts = (part for _, part in kind.children if not isinstance(part, int))
        return any(_needs_text(part, printable) for part in parts)
    return kind.id in _FOREIGN or (printable and bool(_UNPRINTABLE.match(kind.id)))


def _frames(rows: Relation) -> Iterator[pl.DataFrame]:
    try:
        with rows.to_arrow_reader(BATCH_ROWS) as reader:
            is_empty = True
            for batch in reader:
                is_empty = False
                yield _frame(batch)
            if is_empty:
                yield _frame(reader.schema.empty_table())
    except pa.ArrowException as error:
        raise duckdb.Error(str(error)) from error


def _frame(batch: pa.RecordBatch | pa.Table) -> pl.DataFrame:
    """A sum of integers is a HUGEINT, which Arrow makes a decimal."""
    from ...etl.readers.columns import distinct

    frame = pl.DataFrame(batch.rename_columns(distinct(batch.schema.names)))
    for index, column in enumerate(frame.get_columns()):
        if column.dtype == pl.Decimal(38, 0):
            with suppress(pl.exceptions.InvalidOperationError):
                frame.replace_column(index, column.cast(pl.Int64))
    return frame
