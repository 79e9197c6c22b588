"""Writing a .parquet, .jsonl or .csv file, whole or not at all, a batch of rows at a time.

One COPY would buffer a hundred thousand rows however long they are, and cannot spill them.
"""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ... import sql
from ...files import discard_partials, written_whole
from ...sql import Connection
from .spreadsheets import guarded_csv

FORMATS = (".parquet", ".jsonl", ".csv")
_TEXT_OR_NOT_FINITE = re.compile(rb'("[^"\\]*(?:\\.[^"\\]*)*")|-?Infinity|NaN')


def write_table(
    path: Path,
    parts: Iterable[pa.Table],
    exact_by: Connection | None = None,
    compression: str = "snappy",
) -> None:
    """At least one part. A CSV file is made safe for a spreadsheet; the others are exact.

    `exact_by` is a connection that spells out columns of any type, which Polars cannot.
    """
    kind, remaining = path.suffix.lower()[1:], iter(parts)
    discard_partials(path)
    with written_whole(path) as partial, partial.open("wb") as file:
        first = next(remaining)
        if kind == "parquet":
            with (
                pq.ParquetWriter(file, first.schema, compression=compression) as writer,
                ThreadPoolExecutor(1) as beside,
            ):
                written = beside.submit(writer.write_table, first)
                for part in remaining:  # made while the one before it is written
                    written.result()
                    written = beside.submit(writer.write_table, part)
                written.result()
            return
        for part in chain([first], remaining):
            if kind == "csv":
                cells = pl.DataFrame(part) if exact_by is None else _as_text(exact_by, part)
                file.write(guarded_csv(cells, header=part is first).encode())
            elif exact_by is None:
                pl.DataFrame(part).write_ndjson(file)
            else:
                file.write(_as_jsonl(exact_by, part))


def _as_text(connection: Connection, part: pa.Table) -> pl.DataFrame:
    connection.register("piece", part)
    return sql.frame(connection, "output/as_text")


def _as_jsonl(connection: Connection, part: pa.Table) -> bytes:
    # Not beside the target, whose path may not be the UTF-8 that DuckDB needs.
    with TemporaryDirectory() as folder:
        connection.register("piece", part)
        sql.run(connection, "output/write_jsonl", path=f"{folder}/piece")
        written = Path(folder, "piece").read_bytes()
    if b"Infinity" in written or b"NaN" in written:  # JSON has neither
        return _TEXT_OR_NOT_FINITE.sub(lambda found: found[1] or b"null", written)
    return written
