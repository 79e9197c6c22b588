"""The overrides that a user gives, read from a file, a frame or a list, and checked one by one."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from ...errors import BlackgramError
from ...files import user_path
from ...notices import Notice
from ..readers.streams import STDIN, InputFile
from ..readers.tables.delimited import CsvRows
from ..text.normal_forms import composed

OverrideSource = str | Path | pl.DataFrame | Sequence[Mapping[str, Any]]

COLUMNS = ("action", "author", "ngram", "match", "doc_id", "position", "note")
MOST_CHARS = 20_000_000
_LAYOUT = "Its columns are action, author, ngram, match, doc_id, position and note."


@dataclass(frozen=True)
class Override:
    action: str
    author: str | None
    typed: str | None
    match: str | None
    doc_id: str | None
    position: int | None
    note: str | None


@dataclass(frozen=True)
class Overrides:
    rows: tuple[Override, ...] = ()
    places: tuple[str, ...] = ()  # where each row stands in its file
    notices: tuple[Notice, ...] = ()
    path: Path | None = None

    def place(self, number: int) -> str:
        return self.places[number - 1] if self.places else f"Override {number}"


def read_overrides(source: "OverrideSource | Overrides | None") -> Overrides:
    if source is None or isinstance(source, Overrides):
        return source or Overrides()
    path = None
    if isinstance(source, str | PathLike):
        path = user_path(source)
        records = list(_file_records(path))
    else:
        given = source.iter_rows(named=True) if isinstance(source, pl.DataFrame) else source
        records = [(f"Override {number}", row) for number, row in enumerate(given, 1)]
        if not all(isinstance(row, Mapping) for _, row in records):
            raise BlackgramError(
                "The overrides are not a file, a Polars frame or a list of dicts.\n"
                'Give them like [{"action": "remove", "ngram": "Contact:"}].'
            )
    names = {name for _, record in records for name in record}
    unused = sorted(name for name in names if _column(name) not in COLUMNS)
    for name in unused:  # without its authors, an override would hold for all
        if meant := get_close_matches(
            _column(name), set(COLUMNS) - set(map(_column, names)), 1, 0.8
        ):
            raise BlackgramError(
                f"The overrides have a column {name}.\nIs it {meant[0]}? Rename it."
            )
    cause = f"These columns of the overrides are not used: {', '.join(unused)}."
    return Overrides(
        tuple(_override(place, record) for place, record in records),
        tuple(place for place, _ in records),
        (Notice("unused-columns", cause, _LAYOUT, len(unused)),) * bool(unused),
        path,
    )


def _file_records(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    # Standard input is the corpus's, so here `-` is a file's name.
    file = InputFile(path.absolute() if path == STDIN else path, None, "Save it as CSV UTF-8.")
    text = file.text(MOST_CHARS, newline="")
    table = CsvRows(file.name, io.StringIO(text, newline=""), _n_named, hand_typed=True)
    if table.header.rank[0] < 2:
        raise BlackgramError(
            f"{path} has no header with the columns action and ngram, or action and doc_id.\n"
            "Begin it with a line such as: action,author,ngram,doc_id,position,note"
        )
    rows = iter(table)
    _, header = next(rows)
    names = [_column(name) for name in header]
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise BlackgramError(f"{path} has two columns named {twice[0]}.\nDelete one of them.")
    for line, cells in rows:
        if _holds_rows(cells, table.header.separator):
            raise table.open_quote(line)
        if any(map(str.strip, cells)):
            yield table.place(line), _record(header, table.trimmed(line, cells, len(header)))


def _n_named(cells: Sequence[str]) -> int:
    names = set(map(_column, cells))
    return ("action" in names) + bool(names & {"ngram", "doc_id"})


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Two n-grams such as `" he said` pair their quotes up, and swallow the rows between them."""
    later = (line.split(separator) for cell in cells for line in cell.lower().splitlines()[1:])
    return any(part.strip() in ("keep", "remove") for parts in later for part in parts)


def _record(header: list[str], cells: list[str]) -> dict[str, str]:
    """A filled cell under no name gets one, so that the user hears that it is not used."""
    return {
        name.strip() or f"unnamed column {number}": _unguarded(cell)
        for number, (name, cell) in enumerate(zip(header, cells, strict=False), 1)
        if name.strip() or cell.strip()
    }


def _column(name: str) -> str:
    """`Doc ID`, `N-gram` and `Authors` are doc_id, ngram and author."""
    letters = re.sub(r"[\W_]", "", name.lower()).removesuffix("s")
    return "doc_id" if letters == "docid" else letters


def _unguarded(cell: str) -> str:
    """Without the apostrophe that guards a formula, as in the CSV of earlier releases."""
    return re.sub(r"^'(?=[=+\-@])", "", cell)


def _override(place: str, record: Mapping[str, Any]) -> Override:
    cells = {
        _column(name): str(value).strip()
        for name, value in record.items()
        if value is not None and value == value  # pandas writes a blank as NaN
    }
    action, author, typed, match, doc_id, position, note = (cells.get(c) or None for c in COLUMNS)
    action, match = (action or "").lower(), (match or "exact").lower()
    if action not in ("keep", "remove"):
        found = f"the action {action}" if action else "no action"
        raise BlackgramError(f"{place} has {found}.\nWrite keep or remove.")
    if match not in ("exact", "overlap"):
        raise BlackgramError(f"{place} has the match {match}.\nWrite exact or overlap, or nothing.")
    author = author and composed(author)
    row = Override(action, author, typed, match, doc_id, None, note)
    if typed and not (doc_id or position):
        return row
    if typed or not (doc_id and position):
        raise BlackgramError(
            f"{place} must name either an n-gram or a sentence.\n"
            "Fill in ngram alone, or else both doc_id and position."
        )
    if not (whole := re.fullmatch(r"([0-9]{1,9})([.,]0+)?", position)):
        raise BlackgramError(f"{place} has the position {position}.\nGive a whole number, from 0.")
    return replace(row, match=None, position=int(whole[1]))
