"""An arm as a file: each document's text, beside the source's other columns."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from ... import sql
from ...notices import Noticed
from ...progress import Progress
from ...settings.etl import ArmSettings, label_of
from ...sql import Connection
from ..arms.documents import ArmDocuments
from ..readers.columns import storable
from ..store.warehouse import Warehouse
from .table_files import write_table
from .targets import check_target, protected_paths


@dataclass(frozen=True)
class ExportResult(Noticed):
    path: Path
    arm: str
    n_documents: int
    n_tokens: int
    n_emptied: int  # documents that the arm leaves nothing of, and that are not in the file


def export(
    warehouse: Warehouse, path: Path, settings: ArmSettings, progress: Progress
) -> ExportResult:
    totals: Counter[str] = Counter()

    def counted(batches: Iterable[tuple[pa.Table, int]]) -> Iterator[pa.Table]:
        for rows, n_emptied in batches:
            n_tokens = sum(rows["n_tokens"].to_pylist())  # NumPy would have Arrow import pandas
            totals.update(n_documents=len(rows), n_tokens=n_tokens, n_emptied=n_emptied)
            yield rows.drop_columns(["tokens", "n_tokens"])

    with warehouse.read() as connection:
        check_target(path, protected_paths(warehouse, connection))
        documents = ArmDocuments.find(connection, settings)
        if documents.run:
            documents.run.check_current()
        batches = documents.batches(
            connection, documents.learn(connection), progress, with_tokens=False
        )
        corpus = sql.row(connection, "store/corpora/row", corpus_key=documents.corpus_key)
        reading = documents.run.reading if documents.run else json.loads(corpus["reading"])
        column_types = json.loads(corpus["column_types"])
        write_documents(connection, path, counted(batches), column_types, label_of(reading))
    return ExportResult(path, settings["arm"], **totals, notices=[])


def write_documents(
    connection: Connection,
    path: Path,
    parts: Iterable[pa.Table],
    column_types: dict[str, str],
    label: str | None,
) -> None:
    """A part's `metadata` becomes columns of those types, and its `author` the column `label`."""
    structure = json.dumps({"doc_id": "VARCHAR"} | column_types)

    def typed(part: pa.Table) -> pa.Table:
        connection.register("untyped", part)
        return _labelled(sql.table(connection, "output/typed_columns", structure=structure), label)

    write_table(path, map(typed, parts), exact_by=connection)


def _labelled(rows: pa.Table, label: str | None) -> pa.Table:
    """A source's own column `author` had given way to the label, and gets its name back."""
    if label is None:
        return rows.drop_columns("author")
    if label.lower() in map(str.lower, rows.column_names):
        return rows
    names = {"author": storable(label), "source_author": "author", "source_Author": "Author"}
    return rows.rename_columns([names.get(name, name) for name in rows.column_names])
