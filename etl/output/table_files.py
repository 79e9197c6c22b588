"""Writing a .parquet, .jsonl or .csv file, whole or not at all, a batch of rows at a time.

One COPY would buffer a hundred thousand rows however long they are, and cannot spill them.
"""

import shutil
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ... import sql
from ...files import discard_partials, partial_beside, written_whole
from ...sql import Connection
from .spreadsheets import guarded_csv

FORMATS = (".parquet", ".jsonl", ".csv")


def write_table(
    path: Path,
    parts: Iterable[pa.Table],
    exact_by: Connection | None = None,
    compression: str = "snappy",
) -> None:
    """At least one part. A CSV file is made safe for a spreadsheet, unless it must be exact.

    `exact_by` is a connection that writes a corpus's text as it is, and columns of any type.
    """
    kind, remaining = path.suffix.lower()[1:], iter(parts)
    discard_partials(path)
    with written_whole(path) as partial, partial.open("wb") as file:
        first = next(remaining)
        if kind == "parquet":
            with pq.ParquetWriter(file, first.schema, compression=compression) as writer:
                for part in chain([first], remaining):
                    writer.write_table(part)
            return
        for part in chain([first], remaining):
            if exact_by is not None:
                with partial_beside(path) as piece:
                    exact_by.register("piece", part)
                    target = str(piece.absolute())
                    sql.run(exact_by, f"output/write_{kind}", path=target, header=part is first)
                    with piece.open("rb") as written:
                        shutil.copyfileobj(written, file)
            elif kind == "jsonl":
                pl.DataFrame(part).write_ndjson(file)
            else:
                file.write(guarded_csv(pl.DataFrame(part), header=part is first).encode())
