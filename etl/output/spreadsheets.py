"""CSV in which a spreadsheet finds no formula.

Text that would start one gets a space before it. Unlike the usual apostrophe, that adds no token,
and the readers drop it from authors, ids and column names.
"""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

# Each pattern means the same to Python and to Polars. A spreadsheet may skip a NUL, a byte-order
# mark or an empty line, and may take the full-width signs too.
_START = "[\x00\ufeff\n]*[=+\\-@\t\r\uff1d\uff0b\uff0d\uff20]"
_FORMULA = f"^{_START}"
_NUMBER = r"^[+-](?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|inf)$"
# A spreadsheet may also split at semicolons and tabs, and trim what is not in quotes.
_NEEDS_QUOTES = f'[,#"\r\n]|(?:^ |[;\t]) *{_START}|^$'


def guarded_cell(text: str) -> str:
    if re.match(_FORMULA, text) and not re.fullmatch(_NUMBER, text):
        text = f" {text}"
    return '"' + text.replace('"', '""') + '"' if re.search(_NEEDS_QUOTES, text) else text


def guarded_csv(rows: "pl.DataFrame", *, header: bool) -> str:
    """As `guarded_cell` of each name and each text."""
    import polars as pl

    text = pl.col(pl.String)
    is_formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    spaced = pl.when(is_formula).then(" " + text).otherwise(text)
    in_quotes = '"' + text.str.replace_all('"', '""', literal=True) + '"'
    quoted = pl.when(text.str.contains(_NEEDS_QUOTES)).then(in_quotes).otherwise(text)
    cells = (
        rows.cast({pl.Categorical: pl.String, pl.Enum: pl.String})
        .with_columns(spaced.name.keep())
        .with_columns(quoted.name.keep())
    )
    names = ",".join(map(guarded_cell, rows.columns)) + "\n" if header else ""
    return names + cells.write_csv(include_header=False, quote_style="never")
