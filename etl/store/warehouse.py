"""The DuckDB file: opened for one job at a time, and changed whole or not at all."""

import glob
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

import duckdb
import polars as pl

from ... import sql
from ...errors import BlackgramError, DatabaseLockedError, first_line
from ...files import partial_beside, user_path, written_whole
from ...progress import Progress
from ...settings import resolved
from ...settings.resources import DEFAULT_DATABASE, Resources, memory_bytes, n_threads
from ...sql import Connection, connect, schema

# DuckDB names a database after its file, and cannot then tell it from a schema of that name.
SCHEMA_NAMES = {"_store", "information_schema", "pg_catalog"}
LOCK_WAIT_SECONDS = 300
LEAST_CACHE = 500 * 10**6
CHECK_DISK = "Check the disk's free space and permissions, then run the command again."


@dataclass(frozen=True)
class Warehouse:
    """Holds no connection, since any open one locks other processes out of writing."""

    path: Path
    resources: Resources
    while_locked: Progress | None = None

    @classmethod
    def at(cls, path: str | Path | None, **resources: Unpack[Resources]) -> "Warehouse":
        chosen = path or os.environ.get("BLACKGRAM_DB") or DEFAULT_DATABASE
        return cls(user_path(chosen), resolved(Resources, resources))

    def waiting(self, progress: Progress) -> "Warehouse":
        """For a long job whose first checks have passed: a user's query should not end it."""
        return replace(self, while_locked=progress)

    def __post_init__(self) -> None:
        if self.path.name.lstrip(".").partition(".")[0].lower() in SCHEMA_NAMES:
            raise BlackgramError(
                f"A database cannot be called {self.path.name}: it holds a schema of that name.\n"
                "Name another file with --db."
            )

    @contextmanager
    def read(self) -> Iterator[Connection]:
        self._require_file()
        with self._connect(read_only=True) as connection:
            if self._outdated_version(connection) is None:
                yield connection
                return
        with self.write():
            pass  # upgrades the format
        with self._connect(read_only=True) as connection:
            yield connection

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Connection]:
        """A connection in one transaction, which commits if the block succeeds."""
        if not create:
            self._require_file()
        is_new = not self.path.exists() and self._create_empty()
        with self._connect(read_only=False) as connection:
            try:
                if (version := self._outdated_version(connection)) is not None:
                    schema.upgrade(connection, version)
                self._discard_spills()
                connection.begin()
                yield connection
                connection.commit()
            except BaseException:
                if is_new:
                    connection.close()
                    self.path.unlink(missing_ok=True)
                    Path(f"{self.path}.wal").unlink(missing_ok=True)
                raise

    def leave_room_for_frames(self, connection: Connection) -> None:
        """DuckDB fills its share with cached blocks, of little use to a job in Polars."""
        share = memory_bytes(self.resources) // 2
        smaller = max(share // 2, min(share, LEAST_CACHE))
        connection.execute("set memory_limit = ?", [f"{smaller}B"])

    def _create_empty(self) -> bool:
        """False if another writer was first. DuckDB cannot open a file that it only half made."""
        if not self.path.absolute().parent.is_dir():
            raise BlackgramError(
                f"The folder {self.path.parent} does not exist.\n"
                "Create it, or name another file with --db."
            )
        with partial_beside(self.path) as partial, explained_exhaustion():
            try:
                with written_whole(partial) as file:
                    file.write_bytes(schema.blank_database())
            except OSError as error:
                raise BlackgramError(f"Cannot make {self.path}: {error}\n{CHECK_DISK}") from error
            try:
                os.link(partial, self.path)  # unlike a rename, it replaces nothing
            except OSError:  # where there are no links, opening the database creates it
                return not self.path.exists()
        return True

    def _spill_folder(self, process: int | str) -> Path:
        return Path(f"{self.path.absolute()}.spill-{process}")

    def _discard_spills(self) -> None:
        """Those of killed processes: no other is alive while a writer holds the lock."""
        prefix = self._spill_folder("")
        for folder in prefix.parent.glob(f"{glob.escape(prefix.name)}[0-9]*"):
            if folder != self._spill_folder(os.getpid()):
                shutil.rmtree(folder, ignore_errors=True)

    def _require_file(self) -> None:
        if not self.path.exists():
            raise BlackgramError(
                f"There is no database at {self.path}.\n"
                "Make one with `blackgram ingest SOURCE`, or name another with --db."
            )

    @contextmanager
    def _connect(self, *, read_only: bool) -> Iterator[Connection]:
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                connection = self._open(read_only)
                break
            except DatabaseLockedError as error:
                if self.while_locked is None or time.monotonic() > deadline:
                    raise
                self.while_locked("Waiting for the database", 0, None, error.cause)
                time.sleep(0.5)
        with explained_exhaustion(), connection:
            yield connection

    def _open(self, read_only: bool) -> Connection:
        try:
            return connect(
                # The prefix keeps DuckDB from opening a CSV, Parquet or SQLite file as a database.
                f"duckdb:{self.path.absolute()}",
                read_only,
                threads=n_threads(self.resources),
                # The other half is for the tasks, and for the frames that pass through Python.
                memory_limit=f"{memory_bytes(self.resources) // 2}B",
                temp_directory=str(self._spill_folder(os.getpid())),  # readers may be several
            )
        except duckdb.Error as error:
            raise self._cannot_open(error) from error

    def _cannot_open(self, error: duckdb.Error) -> BlackgramError:
        if holder := re.search(r"lock is held in (.*?\(PID \d+\))", str(error)):
            return DatabaseLockedError(
                f"{self.path} is locked by {holder[1]}.\n"
                "Wait for that program or close it: a writer needs the file to itself."
            )
        if isinstance(error, duckdb.ConnectionException):
            return BlackgramError(
                f"{self.path} is already open in this program.\nClose that connection first."
            )
        return BlackgramError(
            f"{self.path} cannot be opened as a database: {error}\nName another file with --db."
        )

    def _outdated_version(self, connection: Connection) -> int | None:
        """The format version to upgrade from, or None if the database is up to date."""
        contents = sql.row(connection, "store/warehouse/contents")
        if contents["n_tables"] == 0:
            return 0
        if not contents["is_ours"]:
            raise BlackgramError(
                f"{self.path} is a DuckDB database that blackgram did not make.\n"
                "Name a new file with --db."
            )
        found = sql.row(connection, "store/warehouse/format")
        if found["version"] > schema.format_version():
            raise BlackgramError(
                f"{self.path} was written by a newer release (format {found['version']}; this one "
                f"reads up to {schema.format_version()}).\nUpgrade blackgram to open it."
            )
        return None if found == schema.current_format() else found["version"]


@contextmanager
def explained_exhaustion() -> Iterator[None]:
    """Turn running out of memory or disk into an error with its cure, and Ctrl-C into itself."""
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise BlackgramError(
            f"{first_line(error)}\nRaise --memory-limit, or lower --threads."
        ) from error
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        raise BlackgramError(f"{error}\n{CHECK_DISK}") from error
    except pl.exceptions.ComputeError as error:
        if cause := re.search(r"[^:]*\(os error \d+\)", str(error)):
            raise BlackgramError(f"A work file failed:{cause[0]}.\n{CHECK_DISK}") from error
        raise
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise
