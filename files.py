"""The paths that users give, and writing a file so that it appears whole or not at all."""

import glob
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


def user_path(path: str | os.PathLike[str]) -> Path:
    """With ~ expanded. As in a shell, ~name stays as it is if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises)


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A hidden path beside `path` to write to; it takes the final name once the block succeeds."""
    with partial_beside(path) as partial:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)


@contextmanager
def partial_beside(path: Path) -> Iterator[Path]:
    """A hidden path in the same folder, which is gone when the block ends."""
    partial = path.with_name(f".{_stem(path)}.{uuid4().hex[:8]}.partial")
    try:
        yield partial
    finally:
        partial.unlink(missing_ok=True)


def discard_partials(path: Path) -> None:
    """Remove what killed attempts at writing `path` left behind."""
    for partial in path.parent.glob(f".{glob.escape(_stem(path))}.{'?' * 8}.partial"):
        partial.unlink(missing_ok=True)


def _stem(path: Path) -> str:
    """Short enough for any file system, yet different for names that begin alike."""
    return f"{path.name[:40]}.{zlib.crc32(os.fsencode(path.name)):08x}"
