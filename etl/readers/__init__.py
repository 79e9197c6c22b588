"""Sources, as people keep them, into batches of documents."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from ...errors import BlackgramError
from ...files import user_path
from ...settings import resolved
from ...settings.etl import ReadSettings
from .batch import Batch
from .columns import Columns, Request, listed
from .delimited import read_delimited
from .folders import (
    BY_FILE_NAME,
    DOCUMENT_FORMATS,
    author_pattern,
    captured,
    files_under,
    is_about_the_corpus,
    read_documents,
)
from .frames import read_frame, read_parquet
from .records import read_records
from .streams import STDIN, InputFile, as_text, check_encoding, format_of

__all__ = ["Batch", "Columns", "Source", "read_batches", "source_files"]

Source = str | Path | Any  # a path, "-" for standard input, or a Polars, pandas or Arrow table

PARQUET, WORKBOOK = {".parquet", ".pq"}, {".xlsx", ".xlsm"}
JSON, DELIMITED = {".jsonl", ".ndjson", ".json"}, {".csv", ".tsv", ".tab"}
TABLE_FORMATS = PARQUET | WORKBOOK | JSON | DELIMITED
_FORMATS = (
    "Give .parquet, .jsonl, .json, .csv, .tsv, .xlsx, .txt or .xml files, or a folder of them. "
    "Text formats may end in .gz, .zst or .bz2."
)
_AUTHOR_FOLDERS = (
    "Authors were read from the files' names, up to the first _.\n"
    "If each folder is one author's, give the folder that holds them instead."
)


def read_batches(
    sources: Sequence[Source],
    given: ReadSettings,
    *,
    need_author: bool = True,
    flag: str = "--where",
) -> Iterator[Batch]:
    """Every source's rows that `where` selects, in batches that are never empty.

    A mistyped path or setting is refused before any source is read. Errors in the
    condition name it by `flag`.
    """
    settings = resolved(ReadSettings, given)
    request = Request(settings, need_author)
    if settings["encoding"] is not None:
        check_encoding(settings["encoding"])
    if settings["author_pattern"] is not None:
        author_pattern(settings["author_pattern"])
    batches = chain.from_iterable(_readers(sources, request))
    return batches if settings["where"] is None else _selected(batches, settings["where"], flag)


def source_files(sources: Sequence[Source]) -> list[Path]:
    """The files that the sources are read from, which no output may overwrite."""
    found = []
    for source in sources:
        if isinstance(source, str | os.PathLike):
            path = Path("/dev/stdin") if Path(source) == STDIN else _existing(source)
            found += _to_read(list(files_under(path))) if path.is_dir() else [path]
    return [path.resolve() for path in found]


def _readers(sources: Sequence[Source], request: Request) -> list[Iterator[Batch]]:
    readers, loose = [], []
    has_several = len(sources) > 1
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            readers.append(read_frame(source, request))
        elif (path := _existing(source)) != STDIN and path.is_dir():
            readers.append(_read_folder(path, request, has_several))
        elif format_of(path) in DOCUMENT_FORMATS:
            loose.append(Path(os.path.abspath(path)))  # noqa: PTH100 (a link keeps its own name)
        elif format_of(path) in TABLE_FORMATS or path == STDIN or not path.is_file():
            readers.append(_read_table(path, path.name, request))
        else:
            raise BlackgramError(f"{as_text(path)} is not in a known format.\n{_FORMATS}")
    if loose:  # as a shell expands corpus/*/*.txt: read them as the folder that they share
        root = Path(os.path.commonpath([path.parent for path in loose]))
        name = as_text(loose[0] if len(loose) == 1 else root)
        readers.append(read_documents(name, root, loose, request))
    return readers


def _existing(source: str | os.PathLike[str]) -> Path:
    path = user_path(source)
    if path == STDIN:
        if sys.stdin is None or sys.stdin.isatty():
            raise BlackgramError("Nothing is piped to standard input.\nPipe in CSV or JSON.")
    elif not os.fspath(source) or not os.path.exists(path):  # noqa: PTH110 (never raises)
        cure = "Check the path."
        if "://" in os.fspath(source):
            cure = "Download it first: sources are local files."
        elif "*" in str(path):
            cure = "Leave a pattern unquoted for the shell to expand, or give the folder."
        raise BlackgramError(f"{as_text(path) if source else repr('')} does not exist.\n{cure}")
    return path


def _read_folder(folder: Path, request: Request, is_one_of_several: bool) -> Iterator[Batch]:
    files = list(files_under(folder))
    read = _to_read(files)
    if not read:
        raise BlackgramError(f"{as_text(folder)} holds no file to read.\n{_FORMATS}")
    if format_of(read[0]) in DOCUMENT_FORMATS:
        batches = read_documents(as_text(folder), folder, read, request)
    else:
        batches = chain.from_iterable(
            _read_table(path, as_text(path.relative_to(folder)), request) for path in read
        )
    others = sorted(as_text(path.relative_to(folder)) for path in set(files) - set(read))
    notes: tuple[str, ...] = ()
    if others:
        notes = (
            f"Passed over {len(others):,} of the {len(files):,} files in {as_text(folder)}: "
            f"{listed(others[:5])}{', …' * (len(others) > 5)}.",
        )
    for batch in batches:
        if is_one_of_several and batch.columns.author == BY_FILE_NAME and request.need_author:
            notes += (_AUTHOR_FOLDERS,)  # as a shell expands corpus/*
        yield replace(batch, notes=batch.notes + notes)
        notes = ()


def _to_read(files: list[Path]) -> list[Path]:
    """A folder's documents if it has any, since a table beside them is their index."""
    documents = [path for path in files if format_of(path) in DOCUMENT_FORMATS]
    tables = [path for path in files if format_of(path) in TABLE_FORMATS]
    return (
        tables
        if tables and all(is_about_the_corpus(path.name) for path in documents)
        else documents
    )


def _read_table(path: Path, relative: str, request: Request) -> Iterator[Batch]:
    pattern = request.settings["author_pattern"]
    for batch in _table_batches(InputFile(path, request.settings["encoding"]), request):
        if batch.columns.author is None and pattern is not None:  # a table for each author
            author = captured(pattern, relative)["author"]
            batch = replace(
                batch,
                documents=batch.documents.with_columns(author=pl.lit(author, pl.String)),
                columns=replace(batch.columns, author="--author-pattern"),
            )
        yield batch


def _table_batches(file: InputFile, request: Request) -> Iterator[Batch]:
    suffix = format_of(file.path)
    if suffix in PARQUET | WORKBOOK and file.compression:
        raise BlackgramError(f"{file.name} is compressed twice over.\nUnpack it to {suffix} first.")
    if suffix in PARQUET:
        return read_parquet(file, request)
    if suffix in WORKBOOK:
        from .workbooks import read_workbook

        return read_workbook(file, request)
    if suffix in JSON:
        return read_records(file.name, file.pieces(), request)
    pieces = file.pieces(newline="")
    if suffix in DELIMITED:
        return read_delimited(file.name, pieces, request)
    first = next((piece for piece in pieces if piece.strip()), "")  # a pipe has no name to go by
    read = read_records if first.lstrip().startswith(("{", "[")) else read_delimited
    return read(file.name, chain([first], pieces), request)


def _selected(batches: Iterator[Batch], where: str, flag: str) -> Iterator[Batch]:
    from .selection import Selection  # DuckDB and sqlglot are slow to import

    select, n_read, n_kept = Selection(where, flag), 0, 0
    notes: tuple[str, ...] = ()
    for batch in batches:
        kept = select(batch)
        n_read += batch.documents.height
        n_kept += kept.documents.height
        notes += batch.notes
        if kept.documents.height:
            yield replace(kept, notes=notes)
            notes = ()
    if n_read and not n_kept:
        raise BlackgramError(
            f"{flag} {where} selects none of the {n_read:,} rows.\nLoosen the condition."
        )
