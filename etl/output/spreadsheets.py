"""Keeping text as text in a CSV file that a spreadsheet will open."""

import polars as pl

_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def guarded_csv(rows: pl.DataFrame, *, header: bool) -> str:
    """A cell or a column's name that would start a formula gets an apostrophe before it."""
    frames = [pl.DataFrame([rows.columns], orient="row")] * header + [rows]
    guarded = pl.col(pl.String).str.replace(_FORMULA_START, "'$1")
    return "".join(frame.with_columns(guarded).write_csv(include_header=False) for frame in frames)
