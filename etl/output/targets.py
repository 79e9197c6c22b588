"""Where output may be written: never over the database, or over what it was made from."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from ... import sql
from ...errors import BlackgramError
from ...sql import Connection
from ..readers import TABLE_FORMATS, Source, source_files
from ..readers.streams import format_of
from ..store.warehouse import Warehouse
from .table_files import FORMATS


def protected_paths(warehouse: Warehouse, connection: Connection) -> list[Path]:
    sources = sql.rows(connection, "output/sources")
    return [warehouse.path, *(Path(source["path"]) for source in sources)]


def check_run_target(warehouse: Warehouse, path: Path, sources: Sequence[Source]) -> None:
    """As `check_target`, before the sources are ingested."""
    protected = [warehouse.path]
    if warehouse.path.exists():
        with warehouse.read() as connection:
            protected = protected_paths(warehouse, connection)
    check_target(path, protected + source_files(sources))
    for folder in (one for one in sources if isinstance(one, str | Path) and Path(one).is_dir()):
        has_tables = any(format_of(file) in TABLE_FORMATS for file in source_files([folder]))
        if has_tables and path.resolve().is_relative_to(Path(folder).resolve()):
            raise BlackgramError(
                f"{path} would be read as part of the source {folder} next time.\n"
                "Write it outside that folder."
            )


def check_target(
    path: Path, protected: Iterable[Path], suffixes: Collection[str] = FORMATS
) -> None:
    if path.exists() and any(other.exists() and path.samefile(other) for other in protected):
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
