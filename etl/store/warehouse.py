"""The DuckDB file: opened for one job at a time, and changed whole or not at all."""

import glob
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, Unpack

import duckdb

from ... import sql
from ...errors import BlackgramError, DatabaseLockedError, first_line
from ...files import partial_beside, user_path, written_whole
from ...progress import Progress, silent
from ...settings import digest, resolved
from ...settings.resources import DEFAULT_DATABASE, Resources, memory_bytes, n_threads
from ...sql import Connection, connect, schema
from .locks import is_job_at_work, lock_error, reading
from .names import check_unicode

# DuckDB names a database after its file, and cannot then tell it from a schema of that name.
SCHEMA_NAMES = {"_store", "information_schema"}
# A job lets go in the end, and has work to lose. An open shell may stay for good.
WAIT_SECONDS, JOB_WAIT_SECONDS = 20, 600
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

    @property
    def address(self) -> str:
        """The prefix keeps DuckDB from opening a CSV, Parquet or SQLite file as a database."""
        return f"duckdb:{self.path.absolute()}"

    def __post_init__(self) -> None:
        check_unicode("The database's path", self.address)
        check_unicode("--work-dir", str(self.resources["work_dir"]))
        if self.path.name.lstrip(".").partition(".")[0].lower() in SCHEMA_NAMES:
            raise BlackgramError(
                f"A database cannot be called {self.path.name}: it holds a schema of that name.\n"
                "Name another file with --db."
            )

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._connect(read_only=True) as connection:
            if self.outdated_version(connection) is None:
                yield connection
                return
        self.upgrade()
        with self._connect(read_only=True) as connection:
            yield connection

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Connection]:
        """A connection in one transaction, which commits if the block succeeds."""
        with ExitStack() as stack:
            if create:
                stack.enter_context(self.created())
            connection = stack.enter_context(self._connect(read_only=False))
            if (version := self.outdated_version(connection)) is not None:
                schema.upgrade(connection, version)
            self.discard_spills()
            connection.begin()
            yield connection
            connection.commit()

    def upgrade(self) -> None:
        with self.write():
            pass

    @contextmanager
    def created(self) -> Iterator[None]:
        """A file that was not there before goes again if the block fails."""
        is_new = not self.path.exists() and self._create_empty()
        try:
            yield
        except BaseException:
            if is_new:
                self.path.unlink(missing_ok=True)
                Path(f"{self.path}.wal").unlink(missing_ok=True)
            raise

    def when_free(self, attempt: Callable[[], object]) -> None:
        """Repeat the attempt while it meets a lock, and say so once."""
        started, limit = time.monotonic(), WAIT_SECONDS
        for number in count():
            try:
                attempt()
                return
            except DatabaseLockedError as error:
                if number == 0:
                    if self.while_locked is not None or is_job_at_work(self.path):
                        limit = JOB_WAIT_SECONDS
                    self._announce(f"Waiting up to {limit:g} s", error.cause)
                if time.monotonic() > started + limit:
                    raise
                time.sleep(0.05)

    def _announce(self, stage: str, cause: str) -> None:
        if self.while_locked not in (None, silent):
            self.while_locked(stage, 0, None, cause)
        else:
            import logging

            logging.getLogger("blackgram").warning("%s... %s", stage, cause)

    def leave_room_for_frames(self, connection: Connection) -> None:
        """DuckDB fills its share with cached blocks, of little use to a job in Polars."""
        share = memory_bytes(self.resources) // 2
        smaller = max(share // 2, min(share, LEAST_CACHE))
        connection.execute("set memory_limit = ?", [f"{smaller}B"])

    def _create_empty(self) -> bool:
        """False if another writer was first. DuckDB cannot open a file that it only half made."""
        self.require_folder()
        with partial_beside(self.path) as partial, explained_exhaustion():
            try:
                with written_whole(partial) as file:
                    file.write_bytes(schema.blank_database())
            except OSError as error:
                raise BlackgramError(f"Cannot make {self.path}: {error}\n{CHECK_DISK}") from error
            try:
                os.link(partial, self.path)  # unlike a rename, it replaces nothing
            except OSError:
                if self.path.exists():
                    return False
                partial.rename(self.path)  # where there are no links
        return True

    def spill_folder(self, owner: int | str) -> Path:
        """Of a process, or of a job."""
        return Path(f"{self.path.absolute()}.spill-{owner}")

    def discard_spills(self) -> None:
        """Those of killed processes: no other has the file open while a writer does."""
        prefix = self.spill_folder("")
        for folder in prefix.parent.glob(f"{glob.escape(prefix.name)}[0-9]*"):
            if folder != self.spill_folder(os.getpid()):
                shutil.rmtree(folder, ignore_errors=True)

    def require_folder(self) -> None:
        if not self.path.absolute().parent.is_dir():
            raise BlackgramError(
                f"The folder {self.path.parent} does not exist.\n"
                "Create it, or name another file with --db."
            )

    def require_file(self) -> None:
        if not self.path.exists():
            raise BlackgramError(
                f"There is no database at {self.path}.\n"
                "Make one with `blackgram ingest SOURCE`, or name another with --db."
            )

    def limits(self, spill: Path) -> dict[str, Any]:
        return {
            "threads": n_threads(self.resources),
            # The other half is for the tasks, and for the frames that pass through Python.
            "memory_limit": f"{memory_bytes(self.resources) // 2}B",
            "temp_directory": str(spill),
        }

    @contextmanager
    def _connect(self, *, read_only: bool) -> Iterator[Connection]:
        opened: list[Connection] = []
        with explained_exhaustion(), ExitStack() as stack:
            self.when_free(lambda: opened.append(stack.enter_context(self._open(read_only))))
            yield opened[0]

    @contextmanager
    def _open(self, read_only: bool) -> Iterator[Connection]:
        self.require_file()
        limits = self.limits(self.spill_folder(os.getpid()))  # readers may be several
        with ExitStack() as stack:
            stack.enter_context(reading(self.path, "the one that DuckDB shares among connections"))
            try:
                # Writers attach the file to a database in memory, which its name lets them share.
                name = self.address if read_only else f":memory:{digest(self.path.resolve())}"
                connection = stack.enter_context(connect(name, read_only, **limits))
                if not read_only:
                    sql.run(connection, "store/lease/take", address=self.address)
            except duckdb.Error as error:
                raise self.cannot_open(error) from error
            yield connection

    def cannot_open(self, error: duckdb.Error) -> BlackgramError:
        if locked := lock_error(self.path, str(error)):
            return locked
        if isinstance(error, duckdb.ConnectionException) or "file handle conflict" in str(error):
            # Another thread may soon be done, but the caller's own connection never will be.
            kind = BlackgramError if self.while_locked is None else DatabaseLockedError
            return kind(
                f"{self.path} is already open in this program.\nClose that connection first."
            )
        return BlackgramError(
            f"{self.path} cannot be opened as a database: {error}\nName another file with --db."
        )

    def outdated_version(self, connection: Connection) -> int | None:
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
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise
    except Exception as error:
        is_from_polars = type(error).__name__ == "ComputeError"  # known without importing it
        if is_from_polars and (cause := re.search(r"[^:]*\(os error \d+\)", str(error))):
            raise BlackgramError(f"A work file failed:{cause[0]}.\n{CHECK_DISK}") from error
        raise
