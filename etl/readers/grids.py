"""Rows of cells, as a CSV file or a worksheet has them, with a header somewhere near the top."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import polars as pl

from ...errors import BlackgramError
from . import limits
from .batch import Batch, batch_of, in_groups
from .columns import Columns, Request, distinct


class Rank(NamedTuple):
    """How much a row looks like the header."""

    n_named: int = 0  # of the author and the text
    n_cells: int = 0  # up to two: a title loses to the real header, whose names an error lists


def find_header(rows: Iterable[Sequence[str]], request: Request) -> tuple[Rank, int]:
    """The rank and the index of the first row that looks most like the header."""
    best, best_index, widest = Rank(), 0, 0
    for index, cells in enumerate(rows):
        names = [cell for cell in cells[: limits.COLUMNS] if any(map(str.isalnum, cell))]
        n_named = request.header_score(names)
        if n_named == 2:
            return Rank(2, 2), index
        # Under a row as wide, a lone `review` or `user` is a value.
        is_data = widest >= max(2, len(names))
        rank = Rank(0 if is_data else n_named, min(len(names), 2))
        if rank > best:
            best, best_index = rank, index
        widest = max(widest, len(names))
    return best, best_index


def empty_table(source: str) -> BlackgramError:
    return BlackgramError(f"{source} is empty.\nGive a table with a header and rows.")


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
    filled = (row for row in rows if any(map(str.strip, row)) and not _repeats(row, header))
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


def _repeats(row: Sequence[str], header: Sequence[str]) -> bool:
    """The header comes again, with its byte-order mark, where files were joined end to end."""
    return row[1:] == header[1:] and row[0].strip('\ufeff"') == header[0]
