"""CSV and TSV files."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from ...errors import BlackgramError
from . import limits
from .batch import Batch
from .columns import Request
from .grids import Rank, empty_table, find_header, read_grid

SEPARATORS = ",\t;|"
HEADER_CHARS = 100_000


def read_delimited(source: str, pieces: Iterator[str], request: Request) -> Iterator[Batch]:
    """The separator is the one under which a line names the columns."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARS))
    lines = _whole_lines(source, pieces)
    head = []
    for line in islice(lines, limits.HEADER_ROWS):
        head.append(line)
        if len(line) > HEADER_CHARS:
            break
    headers = {
        separator: find_header((_cells(line, separator) for line in head), request)
        for separator in SEPARATORS
    }
    separator = max(headers, key=lambda one: (headers[one][0], -headers[one][1]))
    rank, above = headers[separator]
    if rank == Rank():
        raise empty_table(source)
    reader = csv.reader(
        chain(head[above:], lines),
        delimiter=separator,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if request.settings["quoting"] else csv.QUOTE_NONE,
        # Only where the header is typed that way, since a text may begin with a space.
        skipinitialspace=0 < head[above].count(separator) == head[above].count(f"{separator} "),
    )
    notes: list[str] = []
    rows = _rows(source, reader, above, notes)
    for batch in read_grid(source, next(rows), rows, request):
        yield replace(batch, notes=tuple(notes))


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:HEADER_CHARS]], delimiter=separator, skipinitialspace=True))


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


def _rows(source: str, reader: Any, lines_above: int, notes: list[str]) -> Iterator[list[str]]:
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
            if not notes and reader.dialect.delimiter == "\t" and _holds_rows(cells):
                notes.append(
                    f"A quoted cell on line {line:,} of {source} runs over lines that look like "
                    "rows.\nIf this file never quotes its cells, add --no-quoting."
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


def _holds_rows(cells: list[str]) -> bool:
    """Many TSV files are never quoted, and there a speech over several rows parses as one cell."""
    return len(cells) > 1 and any(
        "\n" in cell and cell.count("\t") == cell.count("\n") * (len(cells) - 1) for cell in cells
    )
