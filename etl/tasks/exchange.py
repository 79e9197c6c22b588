"""The Parquet and Arrow files through which the coordinator and the tasks pass their rows."""

import glob
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa

from ... import sql
from ...files import written_whole
from ...sql import Connection
from .task import Task


def write_partitions(connection: Connection, name: str, folder: Path, /, **values: Any) -> None:
    """Run a file that copies partitions to `$folder`, unless an earlier attempt finished that."""
    if folder.exists():
        return
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    # DuckDB buffers this many rows on each thread, and cannot spill them.
    connection.execute("set partitioned_write_flush_threshold = 131072")
    sql.run(connection, name, folder=str(partial), **values)
    partial.rename(folder)


def partition_files(folder: Path, column: str, value: int) -> list[Path]:
    return sorted((folder / f"{column}={value}").iterdir())


def read_partition(
    folder: Path, column: str, value: int, columns: list[str] | None = None
) -> pl.DataFrame:
    files = partition_files(folder, column, value)
    return pl.read_parquet(files, columns=columns, glob=False, hive_partitioning=False)


def write_frame(frame: pl.DataFrame, path: Path) -> None:
    with written_whole(path) as partial:
        frame.write_parquet(partial, compression="lz4", statistics=False)


def write_mapped(table: pa.Table, path: Path) -> None:
    """For a table of which each reader needs a few rows."""
    with (
        written_whole(path) as partial,
        partial.open("wb") as file,
        pa.ipc.new_file(file, table.schema) as writer,
    ):
        writer.write_table(table.combine_chunks())


def read_mapped(path: Path) -> pa.Table:
    """Only what is then used is read from the disk."""
    with pa.memory_map(str(path)) as file:
        return pa.ipc.open_file(file).read_all()


@contextmanager
def streaming(connection: Connection, tasks: list[Task], kinds: Iterable[str]) -> Iterator[None]:
    """The tasks' Arrow files of each kind as the table `new_KIND`, each opened in its turn."""
    failures: list[BaseException] = []

    def schema_and_batches(kind: str) -> Iterator[Any]:
        try:
            yield read_mapped(tasks[0].file(kind)).schema
            for task in tasks:
                yield from read_mapped(task.file(kind)).to_batches()
        except (KeyboardInterrupt, OSError) as failure:
            failures.append(failure)
            raise

    for kind in kinds:
        batches = schema_and_batches(kind)
        reader = pa.RecordBatchReader.from_batches(next(batches), batches)
        connection.register(f"new_{Path(kind).stem}", reader)
    try:
        yield
    except duckdb.Error:
        if failures:  # which DuckDB has turned into an error of its own
            raise failures[0] from None
        raise


def files_of(tasks: Iterable[Task], kind: str) -> list[str]:
    return literal_paths(task.file(kind) for task in tasks)


def literal_paths(paths: Iterable[Path]) -> list[str]:
    """The paths as DuckDB's readers, which take patterns, must be given them."""
    return [glob.escape(str(path)) for path in paths]
