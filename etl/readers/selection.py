"""`--where`: a SQL condition on each row."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import duckdb
import polars as pl
import sqlglot
from sqlglot import exp

from ...errors import BlackgramError, first_line
from ...sql import connect
from .batch import Batch
from .columns import listed

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.In)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod)
_ACROSS_ROWS = (exp.Query, exp.Window, exp.AggFunc)  # their results would depend on the batches


def selected(batches: Iterable[Batch], where: str, flag: str) -> Iterator[Batch]:
    condition, n_read, n_kept = _parsed(where, flag), 0, 0
    for batch in batches:
        rows = _visible_columns(batch)
        keep = exp.case().when(_with_numbers(condition, rows.schema), exp.true()).else_(exp.false())
        try:
            with connect(threads=1, enable_external_access=False) as connection:
                connection.register("source", rows.to_arrow())
                kept = connection.sql(exp.select(keep).from_("source").sql("duckdb"))
                mask = kept.pl().to_series()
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
        raise BlackgramError(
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


def _with_numbers(condition: exp.Expr, schema: pl.Schema) -> exp.Expr:
    """Every cell of a CSV file is text, and `year > 2000` should work on it all the same."""
    texts = {name.lower() for name, dtype in schema.items() if dtype == pl.String}
    condition = condition.copy()
    for column in list(condition.find_all(exp.Column)):
        parent = column.parent
        if column.name.lower() not in texts or parent is None:
            continue
        beside_number = any(other.is_number for other in parent.iter_expressions())
        if isinstance(parent, _ARITHMETIC) or (isinstance(parent, _COMPARISONS) and beside_number):
            # Not a double, under which long ids would be equal.
            number = exp.DataType.build("decimal(38, 12)")
            column.replace(exp.TryCast(this=column.copy(), to=number))
    return condition


def _visible_columns(batch: Batch) -> pl.DataFrame:
    """The standard names, the source's own names for those columns, and the other columns."""
    rows = batch.documents.hstack(batch.other_columns.get_columns())
    for role in batch.documents.columns:
        own = getattr(batch.columns, role)
        if batch.columns.in_table and own and own.lower() not in map(str.lower, rows.columns):
            rows = rows.with_columns(rows[role].alias(own))
    return rows
