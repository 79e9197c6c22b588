"""JSON objects: one a line, one after another, or in an array."""

import json
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from ...errors import BlackgramError
from . import limits
from .batch import Batch, batch_of, in_groups
from .columns import Request, storable
from .streams import PIECE_CHARS
from .values import WrittenNumber, levels, text_column, typed_column

Record = dict[str, Any]
_DECODER = json.JSONDecoder(parse_float=WrittenNumber, parse_constant=lambda _: None)
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff]*")
_LONGEST_LITERAL = 16  # an error this near the end of what was read may only mean "read on"


def read_records(source: str, pieces: Iterator[str], request: Request) -> Iterator[Batch]:
    keys: dict[str, None] = {}  # of all batches so far, since a rare key may skip one
    columns = None

    def sized() -> Iterator[tuple[Record, int]]:
        for outer, size in JsonObjects(source, pieces):
            records = _unwrapped(outer, request)
            for record in records:
                _lift_nested(record, request)
                if not record.keys() <= keys.keys():
                    keys.update(dict.fromkeys(record))
                    limits.check_width(source, len(keys))
                yield record, size // len(records) + limits.CELL_BYTES * len(keys)

    for group in in_groups(sized(), lambda pair: pair[1]):
        cells = {storable(key): [record.get(key) for record, _ in group] for key in keys}
        if columns is None or columns.doc_id is None:
            columns = request.columns(source, list(cells))
        main = (columns.doc_id, columns.author, columns.text)
        series = {
            key: text_column(source, key, values) if key in main else typed_column(key, values)
            for key, values in cells.items()
        }
        yield batch_of(source, pl.DataFrame(series), columns)
    if columns is None:
        raise BlackgramError(f"{source} is empty.\nGive a JSON object for each document.")


def _unwrapped(outer: Record, request: Request) -> list[Record]:
    """The documents of `{"posts": [...]}` or of whole columns. Any other object is a document."""
    if rows := _transposed(outer, request):
        return rows
    lists = [
        value
        for value in outer.values()
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value)
    ]
    if len(lists) != 1:
        return [outer]
    own = {key: value for key, value in outer.items() if not isinstance(value, list | dict)}
    if request.names_text(list(own)) or not request.names_text(list(lists[0][0])):
        return [outer]
    # {"author": "Austen", "posts": [...]} gives each post its author.
    shared = {key: own[key] for key in request.candidates("author", list(own))}
    return [shared | record for record in lists[0]]


def _transposed(outer: Record, request: Request) -> list[Record]:
    """The rows of `{"text": {"0": …, "1": …}, …}`, as pandas writes by default, or of lists."""
    if not all(isinstance(value, list | dict) for value in outer.values()):
        return []
    columns = [one if isinstance(one, dict) else dict(enumerate(one)) for one in outer.values()]
    is_table = len(columns) > 1 and all(one.keys() == columns[0].keys() for one in columns)
    if not is_table or not request.names_text(list(outer)):
        return []
    return [dict(zip(outer, (one[row] for one in columns), strict=True)) for row in columns[0]]


def _lift_nested(record: Record, request: Request) -> None:
    """Give a field that the user named by its path, like `user.name`, a key of its own."""
    for path in request.named.values():
        if "." in path and path not in record:
            value: Any = record
            for key in path.split("."):
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                record[path] = value


class JsonObjects:
    """The outermost objects of a text with their lengths, read a little at a time."""

    def __init__(self, source: str, pieces: Iterator[str]) -> None:
        self._source, self._pieces = source, pieces
        self._text, self._at, self._lines_dropped = "", 0, 0

    def __iter__(self) -> Iterator[tuple[Record, int]]:
        open_arrays = 0
        while True:
            gap = _BETWEEN_OBJECTS.match(self._text, self._at)
            assert gap is not None
            open_arrays += gap[0].count("[") - gap[0].count("]")
            self._at = gap.end()
            if open_arrays > limits.NESTING:
                raise limits.nested_too_deeply(self._place(self._at))
            if self._at < len(self._text):
                yield self._next_object()
            elif not self._read_on():
                break
        if open_arrays:
            raise self._invalid(self._at, "the array's brackets do not match")

    def _next_object(self) -> tuple[Record, int]:
        if self._text[self._at] != "{":
            raise BlackgramError(
                f"{self._place(self._at)} has {self._text[self._at : self._at + 20]!r} where a "
                'JSON object should start.\nWrite each document like {"author": "…", "text": "…"}.'
            )
        while True:
            try:
                record, end = _DECODER.raw_decode(self._text, self._at)
                break
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._text) - _LONGEST_LITERAL
                if not ((near_end or error.msg.startswith("Unterminated")) and self._read_on()):
                    raise self._invalid(error.pos, error.msg.removesuffix(" at").lower()) from None
            except RecursionError:
                raise limits.nested_too_deeply(self._place(self._at)) from None
            except ValueError:
                raise self._invalid(self._at, "a number has thousands of digits") from None
        if sum(1 for _ in levels(record.values())) >= limits.NESTING:
            raise limits.nested_too_deeply(self._place(self._at))
        size, self._at = end - self._at, end
        return record, size

    def _read_on(self) -> bool:
        """Double the unread text, so that trying a long object again and again stays linear."""
        unread = len(self._text) - self._at
        if unread > limits.RECORD_CHARS:
            raise BlackgramError(
                f"{self._place(self._at)} starts a JSON object that is over the limit of "
                f"{limits.RECORD_CHARS:,} characters.\nGive each document an object of its own, "
                "one a line."
            )
        more, wanted = [], max(PIECE_CHARS, min(unread, limits.RECORD_CHARS - unread))
        for piece in self._pieces:
            more.append(piece)
            wanted -= len(piece)
            if wanted <= 0:
                break
        if more:
            self._lines_dropped += self._text.count("\n", 0, self._at)
            self._text, self._at = "".join([self._text[self._at :], *more]), 0
        return bool(more)

    def _place(self, at: int) -> str:
        line = self._lines_dropped + self._text.count("\n", 0, at) + 1
        return f"Line {line:,} of {self._source}"

    def _invalid(self, at: int, cause: str) -> BlackgramError:
        return BlackgramError(
            f"{self._place(at)} is not valid JSON: {cause}.\n"
            "Mend or remove it, and check that the file was not cut short."
        )
