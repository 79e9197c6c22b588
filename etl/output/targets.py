"""Where output may be written: never over the database, or over what it was made from."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from ... import sql
from ...errors import BlackgramError
from ...files import user_path
from ...sql import Connection
from ..readers import Source, source_files, would_be_read
from ..store.warehouse import Warehouse
from .table_files import FORMATS


def protected_paths(warehouse: Warehouse, connection: Connection) -> list[Path]:
    sources = sql.rows(connection, "output/sources")
    return [warehouse.path, *(Path(source["path"]) for source in sources)]


def protected_with(warehouse: Warehouse, sources: Sequence[Source]) -> list[Path]:
    """As `protected_paths`, with sources that are not ingested, and perhaps no database yet."""
    protected = [warehouse.path]
    if warehouse.path.exists():
        with warehouse.read() as connection:
            protected = protected_paths(warehouse, connection)
    return protected + source_files(sources)


def check_run_target(
    warehouse: Warehouse, path: Path, sources: Sequence[Source], suffixes: Collection[str] = FORMATS
) -> None:
    check_target(path, protected_with(warehouse, sources), suffixes)


def check_target(
    path: Path, protected: Collection[Path], suffixes: Collection[str] = FORMATS
) -> None:
    if path.is_file() and any(other.exists() and path.samefile(other) for other in protected):
        raise BlackgramError(
            f"{path} is the database or one of its sources, and would be overwritten.\n"
            "Write to another file."
        )
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise BlackgramError(
            f"{path} does not name a kind of file that can be written.\n"
            f"End the file's name in {', '.join(suffixes)}."
        )
    if not path.absolute().parent.is_dir():
        raise BlackgramError(f"The folder {path.parent} does not exist.\nCreate it first.")
    check_not_read(path, protected)


def check_not_read(path: Path, protected: Collection[Path]) -> None:
    for place in (path.absolute().parent.resolve() / path.name, path.resolve()):
        for folder in set(place.parents).intersection(protected):
            if would_be_read(place, folder):
                raise BlackgramError(
                    f"{path} would be read as part of the source {folder} next time.\n"
                    "Write it outside that folder."
                )


def names_folder(typed: str | Path) -> bool:
    path, has_slash = user_path(typed), str(typed).endswith(("/", os.sep))
    return path.is_dir() if path.exists() else has_slash or not path.suffix


def check_folders(
    out: Path, reasons: Path | None, names: Collection[Path], protected: Collection[Path]
) -> None:
    """For a file of each name in each folder. A source's folder may hold neither."""
    is_file = reasons and (reasons.is_file() or reasons.suffix.lower() in FORMATS)
    if reasons and is_file and not reasons.is_dir():
        raise BlackgramError(f"--out names a folder, and {reasons} does not.\nName a folder too.")
    folders = [one.resolve() for one in (out, reasons) if one]
    if reasons is not None and any(map(Path.is_relative_to, folders, reversed(folders))):
        raise BlackgramError("--out and --reasons overlap.\nName two folders side by side.")
    kept = set(protected)
    inodes = {one.stat().st_ino for one in kept if one.exists()}  # to ask of few of many files
    for folder in folders:
        if not folder.parent.is_dir():
            raise BlackgramError(f"The folder {folder.parent} does not exist.\nCreate it first.")
        for path in (folder / name for name in names):
            if inside := kept.intersection(path.resolve().parents):
                raise BlackgramError(
                    f"{folder} would be read as part of the source {min(inside)} next time.\n"
                    "Write it outside that folder."
                )
            if path.exists() and path.stat().st_ino in inodes:
                check_target(path, kept)
