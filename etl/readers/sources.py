"""Which files a source gives, and which reader reads each."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl

from ...errors import BlackgramError
from ...files import user_path
from ...notices import Notice, Notices
from .batch import Batch
from .columns import Request, listed
from .documents import blogs
from .documents.tei import may_be_tei
from .folders import (
    BY_FILE_NAME,
    captured,
    files_under,
    is_about_the_corpus,
    read_documents,
)
from .formats import DOCUMENT_FORMATS, FORMATTED, TABLE_FORMATS, known_formats, read_piped
from .frames import StoredTexts, read_frame, read_stored
from .messages import slack, whatsapp
from .streams import STDIN, InputFile, as_text, format_of, without_compression
from .subsets import KNOWN, UNKNOWN, subsets_among, top_folders
from .tables.saved_datasets import read_saved, shards_in

Source = str | Path | Any  # a path, "-" for standard input, or a table in memory

_AUTHOR_FOLDERS = Notice(
    "authors-from-names",
    "Authors were read from the files' names, up to the first _.",
    "If each folder is one author's, give the folder that holds them instead.",
)


@dataclass(frozen=True)
class TableFile:
    """A source that is read as it would be in its folder, within which it has a `name`."""

    path: Path
    name: Path


def table_files(source: Source, notices: Notices) -> list[TableFile]:
    """Of a source that must be such a file, or a folder of them."""
    is_path = isinstance(source, str | os.PathLike)
    folder, files = (path := _existing(source) if is_path else STDIN).parent, [path]
    if path.is_dir():
        folder, files = path, _to_read(path, every := list(files_under(path)))
        _note_passed_over(folder, every, files, notices)
    for file in files or [path]:
        if not file.is_file() or format_of(file) not in TABLE_FORMATS:
            raise BlackgramError(
                f"--out names a folder, and {as_text(file) if is_path else 'a frame'} is not a "
                "Parquet, JSONL or CSV file.\nName only such files, or give --out a file's name."
            )
    return [TableFile(one.absolute(), one.relative_to(folder)) for one in files]


def source_files(sources: Sequence[Source]) -> list[Path]:
    """The files and folders that the sources are read from, which no output may change."""
    found = []
    for source in sources:
        if isinstance(source, str | os.PathLike):
            path = Path("/dev/stdin") if Path(source) == STDIN else _existing(source)
            found += [path, *_to_read(path, list(files_under(path)))] if path.is_dir() else [path]
    return [path.resolve() for path in found]


def would_be_read(path: Path, folder: Path) -> bool:
    """Whether a new file within a source folder would be read from then on."""
    if any(part.startswith(".") for part in path.relative_to(folder).parts):
        return False
    return path in _to_read(folder, [*files_under(folder), path])


def read_sources(sources: Sequence[Source], request: Request) -> Iterator[Batch]:
    readers, loose = [], []
    for source in sources:
        if isinstance(source, StoredTexts):
            readers.append(read_stored(source, request))
        elif isinstance(source, TableFile):
            readers.append(_read_table(source.path, as_text(source.name), request))
        elif not isinstance(source, str | os.PathLike):
            readers.append(read_frame(source, request))
        elif (path := _existing(source)) != STDIN and path.is_dir():
            readers.append(
                read_saved(path, request)
                if shards_in(path)
                else _read_folder(path, request, len(sources) > 1)
            )
        elif format_of(path) in DOCUMENT_FORMATS:
            loose.append(Path(os.path.abspath(path)))  # noqa: PTH100 (a link keeps its own name)
        elif format_of(path) in TABLE_FORMATS or path == STDIN or not path.is_file():
            readers.append(_read_table(path, path.name, request))
        else:
            raise BlackgramError(f"{as_text(path)} is not in a known format.\n{known_formats()}")
    for drive in dict.fromkeys(path.anchor for path in loose):
        # As a shell expands corpus/*/*.txt: read them as the folder that they share.
        paths = [path for path in loose if path.anchor == drive]
        root = next(one for one in paths[0].parents if all(p.is_relative_to(one) for p in paths))
        name = as_text(paths[0] if len(paths) == 1 else root)
        readers.append(read_documents(name, root, paths, request))
    return chain.from_iterable(readers)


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
    read = _to_read(folder, files)
    if not read:
        raise BlackgramError(f"{as_text(folder)} holds no file to read.\n{known_formats()}")
    if format_of(read[0]) in DOCUMENT_FORMATS:
        batches = read_documents(as_text(folder), folder, read, request)
    else:
        batches = chain.from_iterable(
            _read_table(path, as_text(path.relative_to(folder)), request) for path in read
        )
    unread = [path for path in _formatted(files) if format_of(read[0]) not in FORMATTED]
    cure = _to_read_too(folder, unread[0]) if unread else ""
    for nth, batch in enumerate(_with_cure(batches, cure if len(unread) > len(read) else "")):
        if nth == 0:
            _note_passed_over(folder, files, read, request.notices, cure)
        if (
            is_one_of_several
            and not subsets_among([folder.name])
            and batch.columns.author == BY_FILE_NAME
            and request.need_author
        ):
            request.notices.append(_AUTHOR_FOLDERS)  # as a shell expands corpus/*
        yield batch


def _note_passed_over(
    folder: Path, files: list[Path], read: list[Path], notices: Notices, cure: str = ""
) -> None:
    if others := sorted(as_text(path.relative_to(folder)) for path in set(files) - set(read)):
        cause = (
            f"Passed over {len(others):,} of the {len(files):,} files in {as_text(folder)}: "
            f"{listed(others[:5])}{', …' * (len(others) > 5)}."
        )
        notices.add("passed-over", cause, cure or None, len(others))


def _to_read(folder: Path, files: list[Path]) -> list[Path]:
    """A folder's documents if it has any, since a table beside them is their index."""
    if shards := shards_in(folder):
        return shards
    if slack.is_export(folder):
        return [path for path in files if path.parent != folder and path.match("????-??-??.json")]
    plain = DOCUMENT_FORMATS.keys() - FORMATTED.keys()
    texts = [path for path in files if format_of(path) in plain]
    documents = [path for path in texts if not _is_stray_xml(path)]
    folders = top_folders(path.relative_to(folder).as_posix() for path in documents)
    if folders and all(
        KNOWN.fullmatch(f) or UNKNOWN.fullmatch(f) or f == "corpus" for f in folders
    ):
        documents = [path for path in documents if path.parent != folder]  # stylo's own results
    tables = [path for path in files if format_of(path) in TABLE_FORMATS]
    has_no_texts = all(is_about_the_corpus(path.name) for path in documents)
    return (tables or _formatted(files) or texts) if has_no_texts else documents


def _is_stray_xml(path: Path) -> bool:
    is_blog = blogs.FILE_NAME.fullmatch(without_compression(path).name)
    return format_of(path) in (".xml", ".tei") and not is_blog and not may_be_tei(InputFile(path))


def _formatted(files: list[Path]) -> list[Path]:
    """Without what a browser saves beside page.html, in page_files, and archives but for chats."""
    found = [
        path
        for path in files
        if format_of(path) in FORMATTED
        if format_of(path) != ".zip" or whatsapp.FILE_NAME.search(path.name)
    ]
    saved = {path.with_name(f"{path.stem}_files") for path in found if ".htm" in path.suffix}
    return [path for path in found if saved.isdisjoint(path.parents)]


def _to_read_too(folder: Path, example: Path) -> str:
    pattern = "/*" * len(example.relative_to(folder).parts) + example.suffix
    return (
        f"Beside texts or tables, {format_of(example)} files are read only if you name them, "
        f"as in {as_text(folder)}{pattern}."
    )


def _with_cure(batches: Iterator[Batch], cure: str) -> Iterator[Batch]:
    """An index or a note that fails as a corpus would hide why the documents were not read."""
    try:
        yield from batches
    except BlackgramError as error:
        raise BlackgramError(f"{error} {cure}") if cure else error from None


def _read_table(path: Path, relative: str, request: Request) -> Iterator[Batch]:
    pattern = request.settings["author_pattern"]
    read = TABLE_FORMATS.get(format_of(path), read_piped)
    if partition := re.search("(?:^|/)author=([^/]+)/", relative):  # as Spark and Polars write
        request = replace(request, need_author=False)
    for batch in read(InputFile(path, request.settings["encoding"]), request):
        if batch.columns.author is None and (pattern or partition):  # a table for each author
            author = captured(pattern, relative)["author"] if pattern else _value_of(partition)
            batch = replace(
                batch,
                documents=batch.documents.with_columns(author=pl.lit(author, pl.String)),
                columns=replace(batch.columns, author="--author-pattern" if pattern else "author"),
            )
        yield batch


def _value_of(partition: Any) -> str | None:
    return None if partition[1] == "__HIVE_DEFAULT_PARTITION__" else unquote(partition[1])
