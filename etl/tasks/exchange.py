"""The Parquet files through which the coordinator and the tasks pass their rows."""

import glob
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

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


def read_partition(folder: Path, column: str, value: int) -> pl.DataFrame:
    files = partition_files(folder, column, value)
    return pl.read_parquet(files, glob=False, hive_partitioning=False)


def write_frame(frame: pl.DataFrame, path: Path, row_group_size: int | None = None) -> None:
    """With a `row_group_size`, a reader can skip the groups outside a range that it asks for."""
    with written_whole(path) as partial:
        frame.write_parquet(
            partial,
            compression="lz4",
            statistics=row_group_size is not None,
            row_group_size=row_group_size,
        )


def files_of(tasks: Iterable[Task], kind: str) -> list[str]:
    return literal_paths(task.file(kind) for task in tasks)


def literal_paths(paths: Iterable[Path]) -> list[str]:
    """The paths as DuckDB's readers, which take patterns, must be given them."""
    return [glob.escape(str(path)) for path in paths]
