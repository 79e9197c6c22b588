"""The rows that every reader hands on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import polars as pl

from ...errors import BlackgramError
from ..text.normal_forms import in_form
from . import limits
from .authors import sole_authors
from .columns import Columns, distinct
from .features import Shape

MAIN = ("doc_id", "author", "text")
Row = TypeVar("Row")


@dataclass(frozen=True)
class Batch:
    """Some rows of one source."""

    source: str
    documents: pl.DataFrame  # doc_id, author, text: all String, and null where the row has none
    other_columns: pl.DataFrame  # the same rows' other columns; may have no columns
    columns: Columns
    n_coauthored: int = 0  # rows that have no author because they name several
    is_stored: bool = False  # so whose words count is settled, unless a flag says otherwise
    other_texts: pl.Series | None = None  # where the other choice of --drop-quotes differs
    shape: Shape | None = None  # of a Hugging Face data set
    is_discords: bool = False  # where >>> quotes the rest of a message


def batch_of(source: str, rows: pl.DataFrame, columns: Columns, is_stored: bool = False) -> Batch:
    """A table's rows, with the chosen columns as text under their standard names."""
    chosen = (columns.doc_id, columns.author, columns.text) if columns.in_table else MAIN
    blank = pl.repeat(None, rows.height, dtype=pl.String, eager=True)
    doc_id, author, text = (blank if name is None else rows[name] for name in chosen)
    doc_id, text = as_strings(source, doc_id), as_strings(source, text)
    author, n_coauthored = author if author.dtype.is_nested() else as_strings(source, author), 0
    if not (is_stored and author.name == "author"):
        author, n_coauthored = sole_authors(source, author)
    check_lengths(source, text)
    # A stray space or a decomposed accent would make two authors of one.
    documents = pl.DataFrame(
        {"doc_id": doc_id.str.strip_chars(), "author": author.str.strip_chars(), "text": text}
    ).with_columns(in_form(pl.col("author"), "NFC"))
    others = [name for name in rows.columns if name not in chosen]
    names = distinct(f"source_{name}" if name.lower() in MAIN else name for name in others)
    other_columns = pl.DataFrame({new: rows[old] for new, old in zip(names, others, strict=True)})
    return Batch(source, documents, other_columns, columns, n_coauthored, is_stored)


def check_lengths(source: str, texts: pl.Series) -> None:
    for text in texts.filter(texts.str.len_bytes() > limits.DOCUMENT_CHARS):
        if len(text) > limits.DOCUMENT_CHARS:
            raise limits.document_too_long(f"The text that starts {text[:30]!r} in {source}")


def as_strings(source: str, column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        raise not_text(source, column.name)
    if column.dtype.is_float():  # as pandas keeps whole numbers when some are missing
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    try:
        return column.cast(pl.String)
    except pl.exceptions.PolarsError:
        raise BlackgramError(
            f"Column {column.name} of {source} holds {column.dtype} values that are not UTF-8 "
            "text.\nSave the column as strings."
        ) from None


def not_text(place: str, column: str) -> BlackgramError:
    return BlackgramError(
        f"Column {column} of {place} holds lists or objects, not text.\n"
        f"Join each list into one text, or name a field of the object, like {column}.name, with "
        "--author-column, --text-column or --id-column."
    )


def in_groups(
    rows: Iterable[Row], size: Callable[[Row], int], most: int = 0
) -> Iterator[list[Row]]:
    """Consecutive rows, until their sizes reach `most`, or else a batch's worth."""
    group, total = [], 0
    for row in rows:
        group.append(row)
        total += size(row)
        if total >= (most or limits.BATCH_BYTES):
            yield group
            group, total = [], 0
    if group:
        yield group
