"""`--where`: a SQL condition on each row."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import duckdb
import polars as pl
import sqlglot
from sqlglot import exp

from ...errors import BlackgramError, NoRowsError, first_line
from ...sql import connect
from .batch import Batch
from .cell_types import AmbiguousError, TypedCondition
from .columns import listed

_ACROSS_ROWS = (exp.Query, exp.Window, exp.AggFunc)  # their results would depend on the batches


def selected(batches: Iterable[Batch], where: str, flag: str) -> Iterator[Batch]:
    condition, n_read, n_kept = TypedCondition(_parsed(where, flag)), 0, 0
    for batch in batches:
        rows = _visible_columns(batch)
        try:
            with connect(threads=1, enable_external_access=False) as connection:
                connection.register("source", rows.to_arrow())
                mask = condition.mask(connection, rows, batch.other_columns)
        except AmbiguousError as error:
            raise BlackgramError(
                f"{flag} {where} is ambiguous on {batch.source}: {error}"
            ) from None
        except duckdb.Error as error:
            raise BlackgramError(
                f"{flag} {where} fails on {batch.source}: {first_line(error)}\n"
                f"Its columns are: {listed(rows.columns)}. Text goes in single quotes."
            ) from None
        n_read += rows.height
        n_kept += int(mask.sum())
        if mask.any():
            others = batch.other_columns
            others = others.filter(mask) if others.width else others
            yield replace(batch, documents=batch.documents.filter(mask), other_columns=others)
    if n_read and not n_kept:
        raise NoRowsError(
            f"{flag} {where} selects none of the {n_read:,} rows.\nLoosen the condition."
        )


def _parsed(where: str, flag: str) -> exp.Expr:
    try:
        (condition,) = sqlglot.parse(where, read="duckdb")
    except (sqlglot.errors.SqlglotError, RecursionError, ValueError):
        condition = None
    if not isinstance(condition, exp.Condition) or condition.find(*_ACROSS_ROWS):
        raise BlackgramError(
            f"{flag} {where} is not a SQL condition on a row.\n"
            f"Give a condition on one row, like {flag} \"year >= 2004 and topic = 'Arts'\"."
        )
    return condition


def _visible_columns(batch: Batch) -> pl.DataFrame:
    """The standard names, the source's own names for those columns, and the other columns."""
    rows = batch.documents.hstack(batch.other_columns.get_columns())
    for role in batch.documents.columns:
        own = getattr(batch.columns, role)
        if batch.columns.in_table and own and own.lower() not in map(str.lower, rows.columns):
            rows = rows.with_columns(rows[role].alias(own))
    return rows
