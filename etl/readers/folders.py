"""Files that are documents themselves, and whose place or name tells their author."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from ...errors import BlackgramError
from . import limits
from .batch import MAIN, Batch, batch_of, in_groups
from .columns import Columns, Request
from .documents import blogs
from .formats import DOCUMENT_FORMATS
from .streams import MAIL_FILE, UNREADABLE, InputFile, Row, as_text, format_of, without_compression
from .subsets import LEVEL, AuthorFolders, subsets_among, top_folders

BY_FILE_NAME = "the file's name"
_BY_FOLDER = "the folder's name"
_LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS"}
_PATTERN_CURE = "Give a regular expression with the author in brackets, like '^(.+?) - '."


def files_under(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Every file, in one order on every system. Links are followed, except in a circle."""
    real = folder.resolve()
    if real in above:
        return
    try:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            is_hidden = entry.name.startswith((".", "~$")) or entry.name in _LITTER
            if is_hidden and not Path(entry.path, "cur").is_dir():  # a Maildir's .Sent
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
    subsets = subsets_among(top_folders(names))
    places = [_place(name, subsets) for name in names]
    nested = {subset for subset, inner in places if "/" in inner} | ({None} if subsets else set())
    pattern = request.settings["author_pattern"]
    origins: dict[str, None] = {}
    folders = AuthorFolders()
    unreadable: list[str] = []

    def rows() -> Iterator[Row]:
        for path, name, (subset, inner) in zip(paths, names, places, strict=True):
            file = InputFile(path, request.settings["encoding"], notices=request.notices)
            read = _rows_of(file, name)
            unreadable.extend(str(row[UNREADABLE]) for row in read if UNREADABLE in row)
            # A mailbox's folder names its owner, who did not write what came in.
            senders = {row.get("sender") for row in read} - {None}
            is_shared = len(senders) > 1 and not re.search(r"(?i)\bsent\b", path.name)
            is_shared |= bool(MAIL_FILE.search(path.as_posix()))
            for row in (row for row in read if UNREADABLE not in row):
                origin, found = _author(name, inner, row, pattern, subset in nested, is_shared)
                if found["author"]:
                    origins[origin] = None
                if origin == _BY_FOLDER:
                    folders.see(
                        name.removesuffix(inner), inner, row.get("author") or row.get("sender")
                    )
                found.pop("text", None)
                yield row | ({"subset": subset} if subsets - {subset} else {}) | found

    request.note_idle_columns(source, request.given)
    if len(levels := sorted(filter(LEVEL.fullmatch, subsets))) > 1:
        request.notices.add(
            "several-levels",
            f"{source} has {' and '.join(levels)}, which may hold the same works.",
            f"To read each work once, give {source}/{levels[-1]} or another of them.",
        )
    keys, is_any_read = dict.fromkeys(MAIN), False
    for group in in_groups(rows(), lambda row: len(row["text"] or "") + limits.CELL_BYTES):
        keys.update(dict.fromkeys(key for row in group for key in row))
        frame = pl.DataFrame(group, schema=dict.fromkeys(keys, pl.String))
        origin = " or ".join(origins) or None
        columns = Columns(origin, "the file's text", "the file's path", in_table=False)
        is_any_read = True
        yield batch_of(source, frame, columns)
    if unreadable and not is_any_read:
        raise BlackgramError(unreadable[0])
    if unreadable:
        cause = f"Messages and pages left out as unreadable: {len(unreadable):,}."
        request.notices.add(
            "unreadable-messages", f"{cause} The first: {unreadable[0]}", count=len(unreadable)
        )
    if request.need_author:
        folders.note_doubts(source, request.notices)
        if is_any_read and not origins:
            raise _no_author(source, names[0], pattern)


def _place(name: str, subsets: set[str]) -> tuple[str | None, str]:
    """The subset that a file is in, and its path inside that."""
    folder, slash, rest = name.partition("/")
    return (folder, rest) if slash and folder in subsets else (None, name)


def _rows_of(file: InputFile, name: str) -> list[Row]:
    if blog := blogs.FILE_NAME.fullmatch(name.rpartition("/")[2]):
        posts = enumerate(blogs.read_posts(file), 1)
        return [{"doc_id": f"{blog['author']}-{n}"} | blog.groupdict() | post for n, post in posts]
    works = DOCUMENT_FORMATS[format_of(file.path)](file)
    return [
        {"doc_id": f"{name}-{n}" if len(works) > 1 else name} | one
        for n, one in enumerate(works, 1)
    ]


def _author(
    path: str, name: str, row: Row, pattern: str | None, in_folders: bool, is_shared: bool
) -> tuple[str, Row]:
    """Where the author was found, and the columns found there. `name` is inside any subset."""
    folder, slash, _ = name.partition("/")
    if pattern is not None:
        return "--author-pattern", captured(pattern, path)
    if blogs.FILE_NAME.fullmatch(name.rpartition("/")[2]):
        return "the blog's number", {"author": row["author"]}
    is_eltecs = row.get("author") and any(map(LEVEL.fullmatch, path.split("/")))
    if slash and not (is_shared or is_eltecs or "chat" in row):
        return _BY_FOLDER, {"author": folder}
    if "sender" in row:  # before the file's name, which is a subject like `Re_ lunch.eml`
        return "the sender", {"author": row["sender"]}
    if row.get("author"):
        return "the file's header", {"author": row["author"]}
    # A loose file beside the authors' folders, such as to_do.txt, is nobody's.
    author, underscore, _ = name.partition("_")
    is_named = underscore and not in_folders and not is_about_the_corpus(name)
    return BY_FILE_NAME, {"author": author if is_named else None}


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
