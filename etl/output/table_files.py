"""Writing a .parquet, .jsonl or .csv file a batch of rows at a time.

One COPY would buffer a hundred thousand rows however long they are, and cannot spill them.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyarrow.parquet as pq

from ... import sql
from ...files import discard_partials, partial_beside, written_whole
from ...sql import Connection, Relation
from .spreadsheets import guarded_csv

FORMATS = {".parquet": "parquet", ".jsonl": "json", ".csv": "csv"}


@contextmanager
def table_file(
    connection: Connection, path: Path, *, exact: bool = True
) -> Iterator[Callable[[Relation], None]]:
    """A function that appends rows; call it at least once. The file appears when the block ends.

    A CSV file that need not be `exact` is made safe for a spreadsheet.
    """
    kind = FORMATS[path.suffix.lower()]
    discard_partials(path)
    with written_whole(path) as partial, partial.open("wb") as file, ExitStack() as stack:
        parquet: pq.ParquetWriter | None = None

        def append_parquet(rows: Relation) -> None:
            nonlocal parquet
            table = rows.to_arrow_table()
            parquet = parquet or stack.enter_context(pq.ParquetWriter(file, table.schema))
            parquet.write_table(table)

        def append_text(rows: Relation) -> None:
            with partial_beside(path) as piece:
                connection.register("piece", rows.to_arrow_table())
                target = str(piece.absolute())
                sql.run(connection, f"output/write_{kind}", path=target, header=file.tell() == 0)
                with piece.open("rb") as written:
                    shutil.copyfileobj(written, file)

        def append_guarded(rows: Relation) -> None:
            file.write(guarded_csv(rows.pl(), header=file.tell() == 0).encode())

        append_csv = append_text if exact else append_guarded
        yield {"parquet": append_parquet, "json": append_text, "csv": append_csv}[kind]
