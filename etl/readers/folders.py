"""Files that are documents themselves, and whose place or name tells their author."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from ...errors import BlackgramError
from ...notices import Notice
from ...wording import some
from . import limits
from .batch import MAIN, Batch, batch_of, in_groups
from .columns import Columns, Request
from .documents import blogs
from .formats import DOCUMENT_FORMATS, Row
from .messages import mail
from .streams import InputFile, as_text, format_of, without_compression
from .subsets import LEVEL, subsets_among, top_folders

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
    subsets = subsets_among(top_folders(names))
    places = [_place(name, subsets) for name in names]
    nested = {subset for subset, inner in places if "/" in inner} | ({None} if subsets else set())
    pattern = request.settings["author_pattern"]
    origins: dict[str, None] = {}
    headers: dict[str, set[str | None]] = {}  # the authors that they name, in each author's folder

    def rows() -> Iterator[Row]:
        unreadable = []
        for path, name, (subset, inner) in zip(paths, names, places, strict=True):
            file = InputFile(path, request.settings["encoding"], notices=request.notices)
            try:
                read = list(_rows_of(file, name))
            except mail.UnreadableMessageError as error:
                unreadable.append(error)
                continue
            for row in read:
                origin, found = _author(name, inner, row, pattern, subset in nested)
                if found["author"]:
                    origins[origin] = None
                if origin == _BY_FOLDER and row.get("author"):
                    headers.setdefault(name.removesuffix(inner) + str(found["author"]), set()).add(
                        row["author"]
                    )
                found.pop("text", None)
                yield row | ({"subset": subset} if subsets - {subset} else {}) | found
        if len(unreadable) == len(paths):
            raise unreadable[0]
        if unreadable:
            request.notices.append(mail.left_out(unreadable))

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
    if request.need_author and _BY_FOLDER in origins:
        request.notices.extend(_doubtful_folders(source, places, headers))
    if request.need_author and not origins and is_any_read:
        raise _no_author(source, names[0], pattern)


def _place(name: str, subsets: set[str]) -> tuple[str | None, str]:
    """The subset that a file is in, and its path inside that."""
    folder, slash, rest = name.partition("/")
    return (folder, rest) if slash and folder in subsets else (None, name)


def _rows_of(file: InputFile, name: str) -> Iterator[Row]:
    if blog := blogs.FILE_NAME.fullmatch(name.rpartition("/")[2]):
        for number, post in enumerate(blogs.read_posts(file), 1):
            yield {"doc_id": f"{blog['author']}-{number}"} | blog.groupdict() | post
    else:
        works = DOCUMENT_FORMATS[format_of(file.path)](file)
        for number, work in enumerate(works, 1):
            if work:
                yield {"doc_id": name if len(works) == 1 else f"{name}-{number}"} | work


def _author(
    path: str, name: str, row: Row, pattern: str | None, in_folders: bool
) -> tuple[str, Row]:
    """Where the author was found, and the columns found there. `name` is inside any subset."""
    folder, slash, _ = name.partition("/")
    if pattern is not None:
        return "--author-pattern", captured(pattern, path)
    if blogs.FILE_NAME.fullmatch(name.rpartition("/")[2]):
        return "the blog's number", {"author": row["author"]}
    is_eltecs = row.get("author") and any(map(LEVEL.fullmatch, path.split("/")))
    if slash and "chat" not in row and not is_eltecs:
        return _BY_FOLDER, {"author": folder}
    if "sender" in row:  # before the file's name, which is a subject like `Re_ lunch.eml`
        return "the sender", {"author": row["sender"]}
    if row.get("author"):
        return "the TEI header", {"author": row["author"]}
    # A loose file beside the authors' folders, such as to_do.txt, is nobody's.
    author, underscore, _ = name.partition("_")
    is_named = underscore and not in_folders and not is_about_the_corpus(name)
    return BY_FILE_NAME, {"author": author if is_named else None}


def _doubtful_folders(
    source: str, places: Sequence[tuple[str | None, str]], headers: dict[str, set[str | None]]
) -> Iterator[Notice]:
    """An archive unpacks into one more folder, which would pass for the only author."""
    folders = {(subset, name.partition("/")[0]) for subset, name in places if "/" in name}
    mixed = [folder for folder, authors in headers.items() if len(authors) > 1]
    if len(folders) == 1:
        ((subset, folder),) = folders
        path = "/".join(filter(None, (source, subset, folder)))
        yield Notice(
            "one-author-folder",
            f"{source} has one folder of texts, so {folder} is their author.",
            f"If the authors are inside it, give {path}.",
        )
    elif mixed:
        yield Notice(
            "mixed-folders",
            f"These folders are taken for authors, but the TEI headers in each name several: "
            f"{some(mixed)}.",
            f"To go by the headers, give the folders themselves, like {source}/{mixed[0]}.",
            count=len(mixed),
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
