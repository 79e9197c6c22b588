"""Rows of cells, as a CSV file or a worksheet has them, with a header somewhere near the top."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import polars as pl

from . import limits
from .batch import Batch, batch_of, in_groups
from .columns import Columns, Request, distinct


def header_rank(cells: Sequence[str], request: Request) -> tuple[int, int]:
    """The header is the first row of the highest rank.

    Where no row names both columns, a title loses to a row of several cells, so that the error
    lists the real columns.
    """
    names = [cell.strip() for cell in cells[: limits.COLUMNS] if cell.strip()]
    return request.header_score(names), min(len(names), 2)


def read_grid(
    source: str, header: Sequence[str], rows: Iterable[Sequence[str]], request: Request
) -> Iterator[Batch]:
    """`rows` may be shorter than the header, never longer. An empty cell is a null."""
    limits.check_width(source, len(header))
    labels = [cell.strip() for cell in header]
    found = request.columns(source, labels)
    names = distinct(label or f"column_{n}" for n, label in enumerate(labels, 1))
    name_of = dict(zip(labels, names, strict=True))
    columns = Columns(
        found.author and name_of[found.author],
        name_of[found.text],
        found.doc_id and name_of[found.doc_id],
    )
    # The header comes again where files were joined end to end.
    filled = (row for row in rows if any(map(str.strip, row)) and row != header)
    overhead = limits.CELL_BYTES * len(header)
    for group in in_groups(filled, lambda row: sum(map(len, row)) + overhead):
        cells = zip_longest(names, *group, fillvalue="")
        series = [pl.Series(name, values, pl.String).replace("", None) for name, *values in cells]
        kept = [
            column
            for column, label in zip(series, labels, strict=True)
            if label or column.null_count() < len(group)
        ]
        yield batch_of(source, pl.DataFrame(kept), columns)
