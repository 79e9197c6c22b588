"""Where output may be written: never over the database, or over what it was made from."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ... import sql
from ...errors import BlackgramError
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
