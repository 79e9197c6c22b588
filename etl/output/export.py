"""An arm as a file or a frame."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from ... import sql
from ...progress import Progress
from ...settings.etl import ArmSettings, label_of
from ..arms.documents import ArmDocuments
from ..ingest.staging import stored_authors
from ..store.corpora import origin_of
from ..store.warehouse import Warehouse
from .documents import Layout, Written, write_documents
from .targets import check_target, protected_paths


@dataclass(frozen=True)
class ExportResult(Written):
    arm: str
    n_documents: int
    n_tokens: int
    n_emptied: int  # documents that the arm leaves nothing of, and that are not in the file


def export(
    warehouse: Warehouse, path: Path | None, settings: ArmSettings, progress: Progress
) -> ExportResult:
    totals: Counter[str] = Counter()

    def counted(batches: Iterable[tuple[pa.Table, int]]) -> Iterator[pa.Table]:
        for rows, n_emptied in batches:
            n_tokens = sum(rows["n_tokens"].to_pylist())  # NumPy would have Arrow import pandas
            totals.update(n_documents=len(rows), n_tokens=n_tokens, n_emptied=n_emptied)
            yield rows.drop_columns(["tokens", "n_tokens"])

    with warehouse.read() as connection:
        if path is not None:
            check_target(path, protected_paths(warehouse, connection))
        documents = ArmDocuments.find(connection, settings)
        if documents.run:
            documents.run.check_current()
        batches = documents.batches(
            connection, documents.learn(connection), progress, with_tokens=False
        )
        corpus = sql.row(connection, "store/corpora/row", corpus_key=documents.corpus_key)
        reading = documents.run.reading if documents.run else json.loads(corpus["reading"])
        layout = Layout(
            json.loads(corpus["column_types"]),
            label_of(reading),
            origin_of(connection, documents.corpus_key).get("shape"),
            stored_authors(connection, documents.corpus_key),
        )
        written = write_documents(connection, path, counted(batches), layout)
    return sql.as_record(ExportResult, {"arm": settings["arm"], **vars(written), **totals})
