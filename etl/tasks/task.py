"""One of a job's independent parts. Tasks pass their rows on in files."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import local
from uuid import uuid4

from ...files import written_whole
from ...sql import Connection, connect

_THREAD = local()


@dataclass(frozen=True)
class Task:
    folder: Path
    number: int
    memory: int

    def file(self, kind: str) -> Path:
        """A kind with no suffix of its own is Parquet."""
        stem, _, suffix = kind.partition(".")
        return self.folder / f"{stem}-{self.number}.{suffix or 'parquet'}"

    @contextmanager
    def writing(self, *kinds: str) -> Iterator[dict[str, str]]:
        """Paths to write to, by kind. The files appear in that order, if the block succeeds."""
        with ExitStack() as stack:
            yield {
                one: str(stack.enter_context(written_whole(self.file(one)))) for one in kinds[::-1]
            }

    def connect(self) -> Connection:
        """Its own database: in memory, on one thread, and spilling to the work folder."""
        spill = self.folder / f"spill-{uuid4().hex}"
        return connect(threads=1, memory_limit=f"{self.memory}B", temp_directory=str(spill))

    @contextmanager
    def borrowing(self) -> Iterator[Connection]:
        """As `connect`, for tasks so short that starting a database would be a tenth of them.

        The thread keeps one for the job, and what a task makes in it is undone.
        """
        if getattr(_THREAD, "job", None) != (job := (self.folder, self.memory)):
            _THREAD.job, _THREAD.database = job, self.connect()
        with _THREAD.database.cursor() as connection:
            yield connection.begin()
