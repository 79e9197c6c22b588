"""Files that are documents themselves, and whose place or name tells their author."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from ...errors import BlackgramError
from . import blogs, limits
from .batch import MAIN, Batch, batch_of, in_groups
from .columns import Columns, Request
from .formats import DOCUMENT_FORMATS, Row
from .streams import InputFile, as_text, format_of, without_compression

BY_FILE_NAME = "the file's name"
_LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS"}
_PATTERN_CURE = "Give a regular expression with the author in brackets, like '^(.+?) - '."


def files_under(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Every file, in one order on every system. Links are followed, except in a circle."""
    real = folder.resolve()
    if real in above:
        return
    try:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name.startswith((".", "~$")) or entry.name in _LITTER:
                continue
            if entry.is_dir():
                yield from files_under(Path(entry.path), (*above, real))
            else:
                yield Path(entry.path)
    except OSError as error:
        raise BlackgramError(
            f"{as_text(folder)} cannot be read: {error.strerror}.\nCheck its permissions."
        ) from None


def is_about_the_corpus(name: str) -> bool:
    return name.lower().startswith(("readme", "read_me", "license", "licence", "citation"))


def author_pattern(pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise BlackgramError(
            f"--author-pattern {pattern} is invalid: {error}.\n{_PATTERN_CURE}"
        ) from None
    if not compiled.groups:
        raise BlackgramError(f"--author-pattern {pattern} captures nothing.\n{_PATTERN_CURE}")
    return compiled


def captured(pattern: str, relative: str) -> Row:
    """The author and any other named groups. Only a pattern with a slash sees the folders."""
    compiled = author_pattern(pattern)
    match = compiled.search(relative if "/" in pattern else relative.rpartition("/")[2])
    if match is None:
        return dict.fromkeys(["author", *compiled.groupindex])
    return {"author": match[1]} | match.groupdict()


def read_documents(
    source: str, root: Path, paths: Sequence[Path], request: Request
) -> Iterator[Batch]:
    names = [as_text(without_compression(path.relative_to(root))) for path in paths]
    in_folders = any("/" in name for name in names)
    pattern = request.settings["author_pattern"]
    origins: dict[str, None] = {}

    def rows() -> Iterator[Row]:
        for path, name in zip(paths, names, strict=True):
            for row in _rows_of(InputFile(path, request.settings["encoding"]), name):
                origin, found = _author(name, row, pattern, in_folders)
                if found["author"]:
                    origins[origin] = None
                yield row | {key: value for key, value in found.items() if key != "text"}

    request.notes.extend(
        f"--{role}-column does not apply to {source}, which is not a table."
        for role in request.named
    )
    if request.need_author and pattern is None:
        request.notes.extend(_one_folder(source, names))
    keys = dict.fromkeys(MAIN)
    for group in in_groups(rows(), lambda row: len(row["text"] or "") + limits.CELL_BYTES):
        keys.update(dict.fromkeys(key for row in group for key in row))
        frame = pl.DataFrame(group, schema=dict.fromkeys(keys, pl.String))
        origin = " or ".join(origins) or None
        columns = Columns(origin, "the file's text", "the file's path", in_table=False)
        yield batch_of(source, frame, columns)
    if request.need_author and not origins:
        raise _no_author(source, names[0], pattern)


def _rows_of(file: InputFile, name: str) -> Iterator[Row]:
    if blog := blogs.FILE_NAME.fullmatch(name.rpartition("/")[2]):
        for number, post in enumerate(blogs.read_posts(file), 1):
            yield {"doc_id": f"{blog['author']}-{number}"} | blog.groupdict() | post
    else:
        works = DOCUMENT_FORMATS[format_of(file.path)](file)
        for number, work in enumerate(works, 1):
            yield {"doc_id": name if len(works) == 1 else f"{name}-{number}"} | work


def _author(name: str, row: Row, pattern: str | None, in_folders: bool) -> tuple[str, Row]:
    """Where the author was found, and the columns found there."""
    folder, slash, _ = name.partition("/")
    if pattern is not None:
        return "--author-pattern", captured(pattern, name)
    if blogs.FILE_NAME.fullmatch(name.rpartition("/")[2]):
        return "the blog's number", {"author": row["author"]}
    if slash:
        return "the folder's name", {"author": folder}
    if "sender" in row:  # before the file's name, which is a subject like `Re_ lunch.eml`
        return "the sender", {"author": row["sender"]}
    if row.get("author"):
        return "the TEI header", {"author": row["author"]}
    # A loose file beside the authors' folders, such as to_do.txt, is nobody's.
    author, underscore, _ = name.partition("_")
    is_named = underscore and not in_folders and not is_about_the_corpus(name)
    return BY_FILE_NAME, {"author": author if is_named else None}


def _one_folder(source: str, names: Sequence[str]) -> Iterator[str]:
    """An archive unpacks into one more folder, which would pass for the only author."""
    folders = {name.partition("/")[0] for name in names if "/" in name}
    if len(folders) == 1 and not blogs.FILE_NAME.search(names[-1]):
        (folder,) = folders
        yield (
            f"{source} has one folder of texts, so {folder} is their author.\n"
            f"If the authors are inside it, give {source}/{folder}."
        )


def _no_author(source: str, example: str, pattern: str | None) -> BlackgramError:
    if pattern is not None:
        return BlackgramError(
            f"--author-pattern {pattern} finds no author in {source}, with names like {example}.\n"
            + _PATTERN_CURE
        )
    return BlackgramError(
        f"No author can be told from names like {example} in {source}.\n"
        "Give the folder that holds a folder for each author, name the files Author_Title.txt, "
        "or use --author-pattern. A table must end in .csv or .tsv."
    )
