"""CSV and TSV files."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ....errors import BlackgramError
from ....notices import Notices
from .. import limits
from ..batch import Batch
from ..columns import Request
from ..streams import InputFile
from .grids import CountNames, find_header, read_grid

SEPARATORS = ",\t;|"
HEADER_CHARS = 100_000


def read_delimited(
    file: InputFile, request: Request, pieces: Iterator[str] | None = None
) -> Iterator[Batch]:
    is_file = pieces is None and file.path.is_file()  # a pipe is read only once
    quoting = request.settings["quoting"] and not (is_file and _never_quotes(file, request))
    table = CsvRows(file.name, pieces or file.pieces(newline=""), request.n_named, quoting)
    if not table.header.separator:
        raise file.empty()
    rows = _filled_columns(table, request.notices)
    yield from read_grid(file.name, next(rows), rows, request)


def _never_quotes(file: InputFile, request: Request) -> bool:
    """Whether each line is a whole row, and some quotes stand where no program would put them.

    Only under tabs and bars, since texts hold commas, and so may look like rows by chance.
    """
    table = CsvRows(file.name, file.pieces(newline=""), request.n_named)
    if (separator := table.header.separator) not in ("\t", "|"):
        return False
    lines = (line.rstrip("\r\n") for line in table.lines())
    header, n_stray, n_whole, is_open = next(lines), 0, 0, False
    for line in filter(None, lines):
        if '"' in header or line.count(separator) != header.count(separator):
            return False
        if is_open and line.startswith(separator):  # an indented line of a quoted text
            return False
        for cell in line.split(separator) if '"' in line else ():
            is_whole = bool(re.fullmatch(r'"(?:[^"]|"")*+"', cell))
            if is_whole and '""' in cell[1:-1]:
                return False
            n_whole, n_stray = n_whole + is_whole, n_stray + ('"' in cell and not is_whole)
        is_open = line.count('"') % 2 != is_open
    if is_unquoted := n_stray > 0 and n_whole < 10 * n_stray:
        request.notices.tally(
            "unquoted-files", "Files that quote no cells, so that their quotes are text", 1
        )
    return is_unquoted


def _filled_columns(table: "CsvRows", notices: Notices) -> Iterator[list[str]]:
    """The header, then the rows, without the empty cells that trail past its last name."""
    width, may_be_unquoted = None, table.header.separator == "\t"
    for line, cells in table:
        if width is None:
            width = max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)
        if may_be_unquoted and _holds_rows(cells):
            may_be_unquoted = False
            notices.add(
                "maybe-unquoted",
                f"{table.place(line)} has a quoted cell that runs over lines that look like rows.",
                "If this file never quotes its cells, add --no-quoting.",
            )
        yield table.trimmed(line, cells, width)


def _holds_rows(cells: list[str]) -> bool:
    """Many TSV files are never quoted, and there a speech over several rows parses as one cell."""
    return len(cells) > 1 and any(
        "\n" in cell and cell.count("\t") == cell.count("\n") * (len(cells) - 1) for cell in cells
    )


class CsvRows:
    """The header and then each row, as (line number, cells).

    A file that is `hand_typed` is small: its header may stand anywhere, and space before a cell
    means nothing.
    """

    def __init__(
        self,
        source: str,
        pieces: Iterable[str],
        n_named: CountNames,
        quoting: bool = True,
        hand_typed: bool = False,
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARS))
        self._source, self._quoting, self._hand_typed = source, quoting, hand_typed
        self._lines = self._whole_lines(pieces)
        self._head: list[str] = []
        self.header = find_header(self._first_lines(n_named), n_named)

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        _, above, separator = self.header
        names = self._head[above]
        # Only where the header is typed that way, since a text may begin with a space.
        is_spaced = 0 < names.count(separator) == names.count(f"{separator} ")
        reader = csv.reader(
            self.lines(),
            delimiter=separator,
            strict=True,
            quoting=csv.QUOTE_MINIMAL if self._quoting else csv.QUOTE_NONE,
            skipinitialspace=is_spaced or self._hand_typed,
        )
        line = above + 1
        try:
            for cells in reader:
                yield line, cells
                line = above + reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                raise limits.document_too_long(self.place(line)) from None
            raise self.open_quote(line) from None

    def lines(self) -> Iterator[str]:
        return chain(self._head[self.header.rows_above :], self._lines)

    def place(self, line: int) -> str:
        return f"Line {line:,} of {self._source}"

    def trimmed(self, line: int, cells: list[str], width: int) -> list[str]:
        """Without the empty cells that trail past the header's `width`."""
        if any(map(str.strip, cells[width:])):
            raise BlackgramError(
                f"{self.place(line)} has {len(cells):,} cells, and the header has {width}.\n"
                f"Put double quotes around each text that holds {self.header.separator!r}, or "
                "name every column."
            )
        return cells[:width]

    def open_quote(self, line: int) -> BlackgramError:
        return BlackgramError(
            f"{self.place(line)} has a double quote that is not closed where its cell ends.\n"
            'Put the whole cell in double quotes, and inside it write each " twice.'
            + ("" if self._hand_typed else " If this file never quotes cells, add --no-quoting.")
        )

    def _first_lines(self, n_named: CountNames) -> Iterator[tuple[int, str, list[str]]]:
        """Each line that may be the header, cut at each separator."""
        for index, line in enumerate(self._lines):
            self._head.append(line)
            for separator in SEPARATORS:
                cut = csv.reader([line[:HEADER_CHARS]], delimiter=separator, skipinitialspace=True)
                cells = next(cut)
                is_prose = index and 0 < line.count(separator) == line.count(f"{separator} ")
                if not is_prose or n_named(cells[: limits.COLUMNS]):
                    yield index, separator, cells
            is_last = len(self._head) == limits.HEADER_ROWS or len(line) > HEADER_CHARS
            if is_last and not self._hand_typed:
                return

    def _whole_lines(self, pieces: Iterable[str]) -> Iterator[str]:
        line = ""
        for piece in pieces:
            line += piece
            if len(line) > limits.RECORD_CHARS:
                place, cure = f"A line of {self._source}", "Keep one document a row."
                raise limits.exceeded(place, limits.RECORD_CHARS, "characters", cure)
            if piece.endswith(("\n", "\r")):
                yield line
                line = ""
        if line:
            yield line
