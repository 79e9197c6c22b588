"""Who may have the database when. DuckDB allows one writer, or else any number of readers."""

import glob
import os
import re
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...errors import DatabaseLockedError

# Unix's wording, which lacks the holder if that has just left, and then Windows's.
_LOCKED = re.compile(
    "Could not set lock on file|File is already open in|being used by another process"
)
_HOLDER = re.compile(r"(?:lock is held|already open) in\s+(.*?\(PID \d+\))")

_readers: Counter[tuple[Path, object]] = Counter()
_turns: set[Path] = set()
_counting = threading.Lock()


def lock_error(database: Path, message: str) -> DatabaseLockedError | None:
    """If that is what DuckDB's message says."""
    if not _LOCKED.search(message):
        return None
    holder = _HOLDER.search(message)
    return DatabaseLockedError(
        f"{database} is locked by {holder[1] if holder else 'another program'}.\n"
        "Wait for that program or close it: a writer needs the file to itself."
    )


@contextmanager
def reading(database: Path, handle: object) -> Iterator[None]:
    """One handle at a time in this process: on Unix, closing one would unlock the others."""
    path = database.resolve()
    with _counting:
        if any(one == path and other != handle for one, other in +_readers):
            raise DatabaseLockedError(
                f"{database} is in use by another call in this program.\nLet that finish first."
            )
        _readers[path, handle] += 1
    try:
        yield
    finally:
        with _counting:
            _readers[path, handle] -= 1
            if not _readers[path, handle]:
                del _readers[path, handle]


def is_job_at_work(database: Path) -> bool:
    """In another process."""
    path = database.resolve()
    return bool(set(path.parent.glob(f"{glob.escape(path.name)}.*-lock")) - _turns)


@contextmanager
def turn(database: Path, job: str) -> Iterator[None]:
    """Two jobs of a kind would share work folders and keys. A killed one's turn ends with it.

    The package filelock would do, but importing it takes longer than filtering a small corpus.
    """
    path = Path(f"{database.resolve()}.{job}-lock")
    with path.open("ab") as file:
        try:
            _lock(file.fileno())
            is_ours = os.path.samestat(os.fstat(file.fileno()), path.stat())  # else just deleted
        except (BlockingIOError, PermissionError, FileNotFoundError):
            is_ours = False
        if not is_ours:
            raise DatabaseLockedError(
                f"Another {job} is at work on {database}.\nRun this again when it has finished."
            )
        _turns.add(path)
        try:
            yield
        finally:
            _turns.discard(path)
            if sys.platform == "win32":  # which deletes no file that anyone has open
                file.close()
            with suppress(OSError):
                path.unlink()


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
