"""CSV and TSV files."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ...errors import BlackgramError
from . import limits
from .batch import Batch
from .columns import Request
from .grids import header_rank, read_grid

SEPARATORS = ",\t;|"
HEADER_CHARS = 100_000


def read_delimited(source: str, pieces: Iterator[str], request: Request) -> Iterator[Batch]:
    """The separator is the one under which a line names the columns."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARS))
    lines = _whole_lines(source, pieces)
    head = []
    best: tuple[tuple[int, int], int, str] = ((0, 0), 0, ",")
    for index, line in enumerate(islice(lines, limits.HEADER_ROWS)):
        head.append(line)
        for separator in SEPARATORS:
            cells = csv.reader([line[:HEADER_CHARS]], delimiter=separator, skipinitialspace=True)
            rank = header_rank(next(cells), request)
            if rank > best[0]:
                best = rank, index, separator
        if best[0][0] == 2:
            break
    rank, above, separator = best
    if rank == (0, 0):
        raise BlackgramError(f"{source} is empty.\nGive a table with a header and rows.")
    reader = csv.reader(
        chain(head[above:], lines),
        delimiter=separator,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if request.settings.quoting else csv.QUOTE_NONE,
        # Only where the header is typed that way, since a text may begin with a space.
        skipinitialspace=0 < head[above].count(separator) == head[above].count(f"{separator} "),
    )
    rows = _rows(source, reader, above)
    yield from read_grid(source, next(rows), rows, request)


def _whole_lines(source: str, pieces: Iterable[str]) -> Iterator[str]:
    parts, size = [], 0
    for piece in pieces:
        parts.append(piece)
        size += len(piece)
        if size > limits.RECORD_CHARS:
            raise BlackgramError(
                f"{source} has a line over the limit of {limits.RECORD_CHARS:,} characters.\n"
                "Keep one document a row."
            )
        if piece.endswith(("\n", "\r")):
            yield "".join(parts)
            parts, size = [], 0
    if parts:
        yield "".join(parts)


def _rows(source: str, reader: Any, lines_above: int) -> Iterator[list[str]]:
    """The header, then the rows, without the empty cells that trail past its last name."""
    line, width = lines_above + 1, None
    try:
        for cells in reader:
            if width is None:
                width = max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)
            if any(map(str.strip, cells[width:])):
                raise BlackgramError(
                    f"Line {line:,} of {source} has {len(cells):,} cells, and the header has "
                    f"{width}.\nPut double quotes around each text that holds "
                    f"{reader.dialect.delimiter!r}, or name every column."
                )
            yield cells[:width]
            line = lines_above + reader.line_num + 1
    except csv.Error as error:
        place = f"The row on line {line:,} of {source}"
        if "field limit" in str(error):
            raise limits.document_too_long(place) from None
        raise BlackgramError(
            f"{place} has a double quote that is not closed where its cell ends.\n"
            'Inside a quoted cell, write each " twice. If this file never quotes its cells, '
            "add --no-quoting."
        ) from None
