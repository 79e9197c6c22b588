"""Rows of cells, as a CSV file or a worksheet has them, with a header somewhere near the top."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import polars as pl

from .. import limits
from ..batch import Batch, batch_of, in_groups
from ..columns import Columns, Request, distinct, is_usual

# How many of the two columns that a table must have are among some cells.
CountNames = Callable[[Sequence[str]], int]


class Header(NamedTuple):
    # The columns named, then the cells up to two: a title loses to the real header.
    rank: tuple[int, int] = (0, 0)
    rows_above: int = 0
    separator: str = ""


def find_header(rows: Iterable[tuple[int, str, Sequence[str]]], n_named: CountNames) -> Header:
    """The first that looks most like the header, of rows given as (index, separator, cells).

    Sniffers go by shape, not by names. DuckDB's takes a title `Posts,2004` for the header, and both
    it and Python's cut `author;text;Ort, Land, Zeit` at the commas.
    """
    best, widest = Header(), Counter[str]()
    for index, separator, cells in rows:
        names = [cell for cell in cells[: limits.COLUMNS] if any(map(str.isalnum, cell))]
        named = n_named(names)
        if named == 2:
            return Header((2, 2), index, separator)
        # Under a row as wide, a lone `review` or `user` is a value.
        is_data = widest[separator] >= max(2, len(names))
        rank = (0 if is_data else named, _width(names, index))
        if rank > best.rank:
            best = Header(rank, index, separator)
        widest[separator] = max(widest[separator], len(names))
    return best


def _width(names: Sequence[str], index: int) -> int:
    """Up to two. In a table of one column, a text with a comma must not outrank the header."""
    if len(names) == 1 and is_usual(names[0]):
        return 2
    is_prose = any(
        name.rstrip('"” ').endswith(tuple(".!?")) or name.count(" ") > 4 for name in names
    )
    return min(len(names), 1 if index and is_prose else 2)


def read_grid(
    source: str, header: Sequence[str], rows: Iterable[Sequence[str]], request: Request
) -> Iterator[Batch]:
    """`rows` may be shorter than the header, never longer. An empty cell is a null."""
    limits.check_width(source, len(header))
    labels = [cell.strip() for cell in header]
    found = request.columns(source, labels)
    names = distinct(label or f"column_{n}" for n, label in enumerate(labels, 1))
    name_of = dict(zip(labels, names, strict=True))
    author, doc_id = (label and name_of[label] for label in (found.author, found.doc_id))
    columns = Columns(author, name_of[found.text], doc_id)
    filled = (row for row in rows if not _is_blank(row) and not _repeats(row, header))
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


def _is_blank(row: Sequence[str]) -> bool:
    """Or the fence that closes a table copied from Markdown."""
    return list(row) == ["```"] or not any(map(str.strip, row))


def _repeats(row: Sequence[str], header: Sequence[str]) -> bool:
    """The header comes again, with its byte-order mark, where files were joined end to end."""
    return row[1:] == header[1:] and row[0].strip('\ufeff"') == header[0]
