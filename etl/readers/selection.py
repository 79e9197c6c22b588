"""`--where`: a SQL condition on each row."""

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


class Selection:
    def __init__(self, where: str, flag: str) -> None:
        self._as_typed = f"{flag} {where}"
        try:
            conditions = sqlglot.parse(where, read="duckdb")
        except (sqlglot.errors.SqlglotError, RecursionError):
            conditions = []
        condition = conditions[0] if len(conditions) == 1 else None
        # Rows are read in batches, so a condition across rows would depend on the batches.
        if not isinstance(condition, exp.Condition) or condition.find(
            exp.Query, exp.Window, exp.AggFunc
        ):
            raise BlackgramError(
                f"{self._as_typed} is not a SQL condition on a row.\n"
                f"Give a condition on one row, like {flag} \"year >= 2004 and topic = 'Arts'\"."
            )
        self._condition = condition

    def __call__(self, batch: Batch) -> Batch:
        rows = _visible_columns(batch)
        keep = exp.case().when(self._with_numbers(rows.schema), exp.true()).else_(exp.false())
        try:
            with connect(threads=1, enable_external_access=False) as connection:
                connection.register("source", rows.to_arrow())
                kept = connection.sql(exp.select(keep).from_("source").sql("duckdb"))
                mask = kept.pl().to_series()
        except duckdb.Error as error:
            raise BlackgramError(
                f"{self._as_typed} fails on {batch.source}: {first_line(error)}\n"
                f"Its columns are: {listed(rows.columns)}. Text goes in single quotes."
            ) from None
        others = batch.other_columns
        return replace(
            batch,
            documents=batch.documents.filter(mask),
            other_columns=others.filter(mask) if others.width else others,
        )

    def _with_numbers(self, schema: pl.Schema) -> exp.Expr:
        """Every cell of a CSV file is text, and `year > 2000` should work on it all the same."""
        texts = {name.lower() for name, dtype in schema.items() if dtype == pl.String}
        condition = self._condition.copy()
        for column in list(condition.find_all(exp.Column)):
            parent = column.parent
            if column.name.lower() not in texts or parent is None:
                continue
            beside_number = any(other.is_number for other in parent.iter_expressions())
            if isinstance(parent, _ARITHMETIC) or (
                isinstance(parent, _COMPARISONS) and beside_number
            ):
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
