"""Runs independent tasks, here or on a Dask cluster. Tasks exchange files in a work folder.

A task's output appears whole or not at all, so a job that is run again skips what is finished.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ...progress import Progress
from ...settings import digest
from ...settings.resources import memory_bytes, n_threads
from ..store.lease import Lease
from ..store.warehouse import Warehouse
from .cluster import cluster_executor
from .task import Task

MEMORY_PER_TASK = 400 * 10**6  # the least that a task of the usual size is quick in


@dataclass(frozen=True)
class Workers:
    executor: Executor
    folder: Path
    task_memory: int
    progress: Progress
    let_go: Callable[[], None]

    def run(
        self, stage: str, work: Callable[[Task], None], numbers: Iterable[int], last: str
    ) -> list[Task]:
        """`last` is the kind of file that `work` writes last: a task that has it is finished."""
        tasks = [Task(self.folder, number, self.task_memory) for number in numbers]
        self.each(stage, work, [one for one in tasks if not one.file(last).exists()], len(tasks))
        return tasks

    def each(
        self, stage: str, work: Callable[[Any], Any], left: Sequence[Any], total: int
    ) -> list[Any]:
        """Work on the parts that are `left` of so many."""
        self.let_go()
        futures = [self.executor.submit(work, one) for one in left]
        n_resumed = total - len(futures)
        note = f"{n_resumed:,} resumed" if n_resumed else ""
        try:
            self.progress(stage, n_resumed, total, note)
            for done, future in enumerate(as_completed(futures), n_resumed + 1):
                future.result()
                self.progress(stage, done, total, note)
        finally:
            for future in futures:
                future.cancel()
        return [future.result() for future in futures]


@contextmanager
def workers_for(
    holder: Lease | Warehouse, job: str, inputs: object, progress: Progress
) -> Iterator[Workers]:
    """Workers with a folder named after `inputs`, whose repr must say all that the job reads.

    A lease lets go of the database when they start. Its temporary tables can still be used.
    """
    warehouse, let_go = (
        (holder.warehouse, holder.let_go) if isinstance(holder, Lease) else (holder, lambda: None)
    )
    resources = warehouse.resources
    jobs = _job_folder(warehouse, job)
    folder = jobs / digest(version("blackgram"), repr(inputs))
    for abandoned in set(jobs.glob("*")) - {folder}:
        shutil.rmtree(abandoned)
    folder.mkdir(parents=True, exist_ok=True)
    memory = memory_bytes(resources) // 2
    n_workers = max(1, min(n_threads(resources), memory // MEMORY_PER_TASK))
    address = resources["scheduler"]
    # Threads suffice here: DuckDB, Polars, Arrow and NumPy do the work, and release the GIL.
    pool = ThreadPoolExecutor(n_workers) if address is None else cluster_executor(address, folder)
    with pool as executor:
        yield Workers(executor, folder, memory // n_workers, progress, let_go)
    _clear(warehouse, jobs)


@contextmanager
def staging_folder(warehouse: Warehouse, job: str) -> Iterator[Path]:
    """A folder that workers can see, for files that no later attempt can use."""
    folder = _job_folder(warehouse, f"{job}-staged")
    _clear(warehouse, folder)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        _clear(warehouse, folder)


def _job_folder(warehouse: Warehouse, job: str) -> Path:
    database = warehouse.path.absolute()
    root = Path(warehouse.resources["work_dir"] or f"{database}.work").absolute()
    return root / f"{job}-{digest(database)}"


def _clear(warehouse: Warehouse, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if warehouse.resources["work_dir"] is None:
        with suppress(OSError):  # it holds other work
            folder.parent.rmdir()
