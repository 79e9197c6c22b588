"""A user's overrides: read from a file or a frame, checked, and tokenized like the corpus."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...files import user_path
from ...sql import Connection
from ..store.corpora import Corpus
from ..store.names import nearest_names
from ..text.normal_forms import composed, terms_of
from ..text.token_stream import TokenStream
from ..text.tokenizer import is_written

OverrideSource = str | Path | pl.DataFrame | Sequence[Mapping[str, Any]]

COLUMNS = ("action", "author", "ngram", "match", "doc_id", "position", "note")
MOST_BYTES = 20_000_000
MOST_TOKENS = 100
_SEPARATORS = ",;\t|"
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
    warnings: tuple[str, ...] = ()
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
    return Overrides(
        tuple(_override(place, record) for place, record in records),
        tuple(place for place, _ in records),
        (f"These columns of the overrides are not used: {', '.join(unused)}.\n{_LAYOUT}",)
        if unused
        else (),
        path,
    )


def stored_overrides(connection: Connection, run_key: int) -> tuple[Override, ...]:
    found = sql.rows(connection, "filter/overrides/list", run_key=run_key)
    return tuple(Override(**row) for row in found)


def stage_overrides(connection: Connection, overrides: Overrides, corpus: Corpus) -> None:
    """Fill the temporary table `given`, and refuse rows that the corpus has no place for."""
    rows = pl.DataFrame([asdict(row) for row in overrides.rows], infer_schema_length=None)
    typed = rows["typed"].cast(pl.String)
    rows = rows.with_columns(
        ngram=as_ngrams(typed, corpus.settings["lang"]), as_typed=as_typed(typed)
    ).with_row_index("override", 1)
    connection.register("override_rows", rows.to_arrow())
    sql.run(connection, "filter/overrides/stage")
    faults = sql.rows(
        connection, "filter/overrides/faults", corpus_key=corpus.key, most_tokens=MOST_TOKENS
    )
    if faults:
        fault = faults[0]
        explained = _explain_fault(connection, fault, overrides, corpus)
        raise BlackgramError(f"{overrides.place(fault['override'])} {explained}")


def as_ngrams(phrases: pl.Series, lang: str) -> pl.Series:
    """Each phrase as the filter spells n-grams: its tokens, lower-cased and joined by spaces."""
    written = phrases.unique().to_frame("phrase").filter(is_written("phrase"))["phrase"]
    if written.is_empty():
        return phrases.clear(len(phrases))
    tokens = TokenStream.of(written, lang)
    spelled = (
        pl.DataFrame([tokens.docs, tokens["token"]])
        .group_by("doc", maintain_order=True)
        .agg(terms_of(pl.col("token")).str.join(" "))
    )
    return phrases.replace_strict(written, spelled["token"], default=None)


def as_typed(phrases: pl.Series) -> pl.Series:
    """Each phrase taken for tokens already. `U.S.` is one token, but `u.s.` would be cut in two."""
    return pl.select(terms_of(pl.lit(phrases)).str.replace_all(r"\s+", " ")).to_series()


def _explain_fault(
    connection: Connection, fault: dict[str, Any], overrides: Overrides, corpus: Corpus
) -> str:
    row = overrides.rows[fault["override"] - 1]
    match fault["kind"]:
        case "author":
            authors = sql.frame(connection, "filter/overrides/authors", corpus_key=corpus.key)[
                "author"
            ]
            return (
                f"names the author {row.author}, who is not in the corpus {corpus.name}.\n"
                + nearest_names(row.author or "", authors)
            )
        case "document":
            by = f" by {row.author}" if row.author else ""
            return (
                f"names the document {row.doc_id}{by}, which is not in the corpus {corpus.name}.\n"
                "Copy its doc_id from `blackgram audit` or the view `documents`."
            )
        case "position":
            return (
                f"names sentence {row.position} of {row.doc_id}, whose last is {fault['detail']}.\n"
                "Positions count from 0, as `blackgram audit --doc` shows them."
            )
        case "length":
            return f"has an n-gram of over {MOST_TOKENS} tokens.\nGive a part of it."
    other = overrides.place(fault["detail"])
    return f"contradicts {other[0].lower()}{other[1:]}.\nDelete one of the two."


def _file_records(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise BlackgramError(
                f"{path} is over the limit of {MOST_BYTES:,} bytes for overrides.\n"
                "Check that it is the right file."
            )
        lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", content.decode("utf-8-sig"))
    except OSError as error:
        raise BlackgramError(
            f"The overrides {path} cannot be read: {error.strerror}.\nCheck the path."
        ) from None
    except UnicodeError:
        raise BlackgramError(f"{path} is not UTF-8 text.\nSave it as CSV UTF-8.") from None
    above, separator = _find_header(path, lines)
    reader = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True, strict=True)
    place = f"Line {above + 1} of {path}"
    try:
        header = next(reader)
        _check_distinct(path, header)
        place = f"Line {above + reader.line_num + 1} of {path}"
        for cells in reader:
            _check_cells(place, cells, len(header), separator)
            if any(map(str.strip, cells)):
                yield place, _record(header, cells)
            place = f"Line {above + reader.line_num + 1} of {path}"
    except csv.Error:
        raise _open_quote(place) from None


def _check_cells(place: str, cells: list[str], n_columns: int, separator: str) -> None:
    # Two n-grams such as `" he said` pair their quotes up, and swallow the rows between them.
    later_lines = (line for cell in cells for line in cell.lower().splitlines()[1:])
    if any({"keep", "remove"} & set(map(str.strip, line.split(separator))) for line in later_lines):
        raise _open_quote(place)
    if any(map(str.strip, cells[n_columns:])):
        raise BlackgramError(
            f"{place} has more cells than the header.\n"
            f"Put double quotes around an n-gram or a note that holds {separator!r}."
        )


def _record(header: list[str], cells: list[str]) -> dict[str, str]:
    """A filled cell under no name gets one, so that the user hears that it is not used."""
    return {
        name.strip() or f"unnamed column {number}": _unguarded(cell)
        for number, (name, cell) in enumerate(zip(header, cells, strict=False), 1)
        if name.strip() or cell.strip()
    }


def _open_quote(place: str) -> BlackgramError:
    return BlackgramError(
        f"{place} has a double quote that is not closed where its cell ends.\n"
        'Put the whole cell in double quotes, and inside it write each " twice.'
    )


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    """How many lines stand above the header, and its separator."""
    for above, line in enumerate(lines):
        for separator in _SEPARATORS:
            names = {_column(cell) for cell in line.split(separator)}
            if "action" in names and names & {"ngram", "doc_id"}:
                return above, separator
    raise BlackgramError(
        f"{path} has no header with the columns action and ngram, or action and doc_id.\n"
        "Begin it with a line such as: action,author,ngram,doc_id,position,note"
    )


def _check_distinct(path: Path, header: Iterable[str]) -> None:
    names = [_column(name) for name in header]
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise BlackgramError(f"{path} has two columns named {twice[0]}.\nDelete one of them.")


def _column(name: str) -> str:
    """`Doc ID`, `N-gram` and `Authors` are doc_id, ngram and author."""
    letters = re.sub(r"[\W_]", "", name.lower()).removesuffix("s")
    return "doc_id" if letters == "docid" else letters


def _unguarded(cell: str) -> str:
    """Without the apostrophe that `--format csv` puts before what would start a formula."""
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
