"""JSON objects: one a line, one after another, or in an array."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import polars as pl

from ...errors import BlackgramError, NoRowsError
from . import limits
from .batch import Batch, batch_of, in_groups
from .columns import Request, storable
from .messages.chats import chat_messages, is_discords
from .messages.tweets import ASSIGNMENT, archive_owner
from .streams import PIECE_CHARS, InputFile
from .tables.values import WrittenNumber, column_of, field_at, levels

Record = dict[str, Any]
_DECODER = json.JSONDecoder(parse_float=WrittenNumber, parse_constant=lambda _: None)
_OBJECT_START = re.compile(r"[^\s,\[\]\ufeff]")
_LONGEST_LITERAL = 16  # an error this near the end of what was read may only mean "read on"


def read_records(
    file: InputFile, request: Request, pieces: Iterator[str] | None = None
) -> Iterator[Batch]:
    keys: dict[str, None] = {}  # of all batches so far, since a rare key may skip one
    source, columns = file.name, None
    pieces, owner = pieces or file.pieces(), archive_owner(file)
    pieces = chain([ASSIGNMENT.sub("", next(pieces, ""))], pieces)

    objects = json_objects(source, pieces)
    if (first := next(objects, None)) is None:
        raise NoRowsError(f"{source} is empty.\nGive a JSON object for each document.")
    is_discord = is_discords(first[0])

    def sized() -> Iterator[tuple[Record, int]]:
        for outer, size in chain([first], objects):
            messages = chat_messages(outer, file, request)
            records = _unwrapped(outer, request) if messages is None else messages
            for record in records:
                record = owner | _out_of_its_wrapper(record, request)
                _lift_nested(record, request)
                if not record.keys() <= keys.keys():
                    keys.update(dict.fromkeys(record))
                    limits.check_width(source, len(keys))
                yield record, size // len(records) + limits.CELL_BYTES * len(keys)

    for group in in_groups(sized(), lambda pair: pair[1]):
        cells = {storable(key): [record.get(key) for record, _ in group] for key in keys}
        if columns is None or columns.doc_id is None:
            columns = request.columns(source, list(cells))
        roles = {columns.doc_id: "id", columns.author: "author", columns.text: "text"}
        series = {key: column_of(source, key, one, roles.get(key)) for key, one in cells.items()}
        batch = batch_of(source, pl.DataFrame(series), columns)
        yield replace(batch, is_discords=is_discord)


def _out_of_its_wrapper(record: Record, request: Request) -> Record:
    """Twitter and Reddit put each post under one key, as in `{"tweet": {...}}`."""
    for key in ("tweet", "data"):
        if isinstance(inner := record.get(key), dict) and request.candidates("text", list(inner)):
            rest = {name: value for name, value in record.items() if name != key}
            is_named = any(path.startswith(f"{key}.") for path in request.named.values())
            if not is_named and not request.candidates("text", list(rest)):
                return rest | inner
    return record


def _unwrapped(outer: Record, request: Request) -> list[Record]:
    """The documents of `{"posts": [...]}` or of whole columns. Any other object is a document."""
    if rows := _transposed(outer, request):
        return rows
    lists = [
        value
        for key, value in outer.items()
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value)
        if key != "errors"  # which an API sends beside its data
    ]
    if len(lists) != 1:
        return [outer]
    own = {key: value for key, value in outer.items() if not isinstance(value, list | dict)}
    if request.candidates("text", list(own)) or not request.candidates("text", list(lists[0][0])):
        return [outer]
    # {"author": "Austen", "posts": [...]} gives each post its author.
    shared = {key: own[key] for key in request.candidates("author", list(own))}
    return [shared | record for record in lists[0]]


def _transposed(outer: Record, request: Request) -> list[Record]:
    """The rows of `{"text": {"0": …, "1": …}, …}`, as pandas writes by default, or of lists."""
    if not all(isinstance(value, list | dict) for value in outer.values()):
        return []
    columns = [one if isinstance(one, dict) else dict(enumerate(one)) for one in outer.values()]
    rows = list(dict.fromkeys(chain.from_iterable(columns)))
    n_whole = sum(all(row in one for one in columns) for row in rows)
    # Only keys say which row a value belongs to, so only objects may have gaps.
    has_keys = all(isinstance(one, dict) for one in outer.values())
    is_table = len(columns) > 1 and (
        n_whole == len(rows) or (has_keys and 2 * n_whole >= len(rows))
    )
    if not is_table or not request.candidates("text", list(outer)):
        return []
    return [dict(zip(outer, (one.get(row) for one in columns), strict=True)) for row in rows]


def _lift_nested(record: Record, request: Request) -> None:
    """Give a field that the user named by its path, like `user.name`, a key of its own."""
    for path in request.named.values():
        if path not in record and (value := field_at(record, path.split("."))) is not None:
            record[path] = value


def json_objects(source: str, pieces: Iterator[str]) -> Iterator[tuple[Record, int]]:
    """The outermost objects of a text with their lengths, read a little at a time.

    ijson would change documents: its C parser turns half an emoji into `?` or joins it to the next
    escape, and its Python parser too refuses NaN and respells the id 1e5.
    """
    text, at, lines_dropped, open_arrays, has_more = "", 0, 0, 0, True

    def place(index: int) -> str:
        line = lines_dropped + text.count("\n", 0, index) + 1
        return f"Line {line:,} of {source}"

    while True:
        start = found.start() if (found := _OBJECT_START.search(text, at)) else len(text)
        open_arrays += text.count("[", at, start) - text.count("]", at, start)
        at = start
        if open_arrays > limits.NESTING:
            raise limits.nested_too_deeply(place(at))
        if found and found[0] != "{":
            raise BlackgramError(
                f"{place(at)} has {text[at : at + 20]!r} where a JSON object should start.\n"
                'Write each document like {"author": "…", "text": "…"}.'
            )
        if not found and not has_more:
            break
        try:
            record, at = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            is_cut = error.pos > len(text) - _LONGEST_LITERAL or "Unterminated" in error.msg
            if not (is_cut and has_more):
                raise _invalid(place(error.pos), error.msg.removesuffix(" at").lower()) from None
            if len(text) - at > limits.RECORD_CHARS:
                cure = "Give each document a JSON object of its own, one a line."
                raise limits.exceeded(place(at), limits.RECORD_CHARS, "characters", cure) from None
        except RecursionError:
            raise limits.nested_too_deeply(place(start)) from None
        except ValueError:
            raise _invalid(place(start), "a number has thousands of digits") from None
        else:
            if sum(1 for _ in levels(record.values())) >= limits.NESTING:
                raise limits.nested_too_deeply(place(start))
            yield record, at - start
            continue
        # Double the unread text, so that trying a long object again and again stays linear.
        unread = len(text) - at
        wanted = max(PIECE_CHARS, min(unread, limits.RECORD_CHARS - unread))
        more = next(in_groups(pieces, len, wanted), [])
        lines_dropped += text.count("\n", 0, at)
        text, at, has_more = "".join([text[at:], *more]), 0, bool(more)
    if open_arrays:
        raise _invalid(place(at), "the array's brackets do not match")


def _invalid(place: str, cause: str) -> BlackgramError:
    return BlackgramError(
        f"{place} is not valid JSON: {cause}.\n"
        "Mend or remove it, and check that the file was not cut short."
    )
