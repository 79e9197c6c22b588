"""Keeping text as text in a CSV file that a spreadsheet will open."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def guarded_csv(rows: "pl.DataFrame", *, header: bool) -> str:
    """A cell or a column's name that would start a formula gets an apostrophe before it."""
    import polars as pl

    frames = [pl.DataFrame([rows.columns], orient="row")] * header + [rows]
    guarded = pl.col(pl.String).str.replace(FORMULA_START, "'$1")
    return "".join(frame.with_columns(guarded).write_csv(include_header=False) for frame in frames)
