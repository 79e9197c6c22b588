"""An arm of a run as a file: each document's text with spans cut out, beside its other columns."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ... import sql
from ...progress import Progress
from ...settings.etl import Arm, DistortionSettings, check_choice, check_range
from ...sql import Connection
from ..arms.distortion import Distortion
from ..store.corpora import find_corpus
from ..store.runs import find_run, stored_runs
from ..store.warehouse import Warehouse
from .table_files import table_file
from .targets import check_target, protected_paths

BATCH_TOKENS = 1_000_000


@dataclass(frozen=True)
class ExportResult:
    path: Path
    arm: Arm
    n_documents: int
    n_tokens: int
    n_emptied: int  # documents that the arm leaves nothing of, and that are not in the file
    warnings: list[str]


@dataclass(frozen=True)
class ArmRange:
    """The documents of an arm: those of a corpus, up to the last that its run saw."""

    corpus_key: int
    last_doc_key: int
    warnings: list[str]


def export(
    warehouse: Warehouse,
    path: Path,
    arm: Arm,
    run: str | None,
    corpus: str | None,
    seed: int,
    masking: DistortionSettings,
    progress: Progress,
) -> ExportResult:
    masking.check_used_by((arm,))
    with warehouse.read() as connection:
        check_target(path, protected_paths(warehouse, connection))
        documents = stage_cuts(connection, arm, run, corpus, seed)
        keys = {"corpus_key": documents.corpus_key, "last_doc_key": documents.last_doc_key}
        batches = sql.rows(connection, "arms/batches", **keys, batch_tokens=BATCH_TOKENS)
        distortion = None
        if arm == "distorted":
            distortion = Distortion.of_corpus(connection, documents.corpus_key, masking)
        column_types = json.loads(
            sql.row(connection, "output/export/column_types", **keys)["types"]
        )
        structure = json.dumps({"doc_id": "VARCHAR"} | column_types)
        written: Counter[str] = Counter()
        with table_file(connection, path) as append:
            for done, batch in enumerate(batches):
                progress("Exporting", done, len(batches))
                _stage_documents(connection, keys | batch, distortion)
                append(sql.relation(connection, "output/export/columns", structure=structure))
                written.update(sql.row(connection, "output/export/totals"))
        progress("Exporting", len(batches), len(batches))
    n_emptied = sum(batch["n_documents"] for batch in batches) - written["n_documents"]
    return ExportResult(path, arm, **written, n_emptied=n_emptied, warnings=documents.warnings)


def _stage_documents(
    connection: Connection, bounds: dict[str, int], distortion: Distortion | None
) -> None:
    """Fill the temporary table `exported` with a range of documents."""
    if distortion is None:
        sql.run(connection, "arms/documents", **bounds)
    else:
        whole = sql.frame(connection, "output/export/whole_documents", **bounds)
        masked = whole.with_columns(distortion.apply(pl.col("text")))
        connection.register("distorted", masked.to_arrow())
        sql.run(connection, "output/export/add_distorted")


def stage_cuts(
    connection: Connection, arm: Arm, run: str | None, corpus: str | None, seed: int
) -> ArmRange:
    """Fill the temporary table `cuts(doc_key, position)` with the sentences that an arm lacks.

    The raw and distorted arms need no run: they are the whole of `corpus`, or of the latest run's.
    """
    check_choice("--arm", arm, Arm)
    check_range("--seed", seed, 0)
    if arm in ("raw", "distorted") and run is None:
        runs = [one for one in stored_runs(connection).values() if corpus in (None, one.corpus)]
        whole = find_corpus(connection, runs[-1].corpus if runs else corpus)
        warnings = [
            f"This is the corpus as it is now, and the run {one.name} saw an earlier one.\n"
            f"For that run's documents, add --run {one.name}."
            for one in runs[-1:]
            if one.stale
        ]
        run_key, documents = None, ArmRange(whole.key, whole.last_doc_key, warnings)
    else:
        found = find_run(connection, run, corpus)
        run_key = found.key
        documents = ArmRange(found.corpus_key, found.last_doc_key, found.warnings)
    sql.run(connection, "arms/cuts", **vars(documents), run_key=run_key, arm=arm, seed=seed)
    return documents
