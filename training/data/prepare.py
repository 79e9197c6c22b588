"""An arm of a stored corpus, as the Parquet files that the trainer reads."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ... import sql
from ...errors import BlackgramError
from ...etl.arms.documents import ArmDocuments
from ...etl.output.table_files import write_table
from ...etl.output.targets import check_target, protected_paths
from ...etl.store.corpora import find_corpus
from ...etl.store.warehouse import Warehouse
from ...progress import Progress
from ...settings import digest
from ...settings.etl import ArmSettings
from ...sql import Connection
from .dataset import OTHER_COLUMNS
from .origin import Origin
from .texts import TOKEN_LISTS, Texts

SCHEMA = pa.schema(
    dict.fromkeys(("doc_id", "author", "text"), pa.large_string())
    | {"tokens": TOKEN_LISTS, OTHER_COLUMNS: pa.large_string()}
)


def training_documents(connection: Connection, settings: ArmSettings) -> ArmDocuments:
    """Every arm that is trained on is of the corpus as it is now, so that they can be compared."""
    found = ArmDocuments.find(connection, settings)
    if not found.arm.cuts:
        return ArmDocuments.find(connection, {**settings, "run": None, "corpus": found.corpus})
    if found.run:
        found.run.check_current()
    return found


def origin_of(connection: Connection, settings: ArmSettings) -> Origin:
    documents = training_documents(connection, settings)
    arm, run, corpus = documents.arm, documents.run, find_corpus(connection, documents.corpus)
    fingerprint = corpus.fingerprint
    if run is not None:
        removed = sql.row(connection, "arms/run_fingerprint", run_key=run.key)
        fingerprint = digest(fingerprint, removed, settings["seed"] if arm.is_drawn else None)
    if (learned := documents.learn(connection)) is not None:
        fingerprint = digest(fingerprint, learned)
    of_corpus = corpus.settings["lang"], corpus.name, corpus.fingerprint
    run_name, ratio = (run.name, run.ratio) if run else (None, None)
    others = sql.row(connection, "training/models/other_columns", corpus_key=corpus.key)["digest"]
    return Origin(arm.name, fingerprint, *of_corpus, run_name, ratio, learned, others)


def prepare(
    warehouse: Warehouse, folder: Path, settings: ArmSettings, progress: Progress
) -> list[Path]:
    """Write the arm and the raw arm into a folder, unless they are already there."""
    paths = []
    with warehouse.read() as connection:
        corpus = training_documents(connection, settings).corpus
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BlackgramError(
                f"The folder {folder} cannot be made: {error.strerror}.\nName another."
            ) from error
        for arm in dict.fromkeys(["raw", settings["arm"]]):
            one: ArmSettings = {**settings, "arm": arm, "corpus": corpus}
            path, origin = folder / f"{arm}.parquet", origin_of(connection, one)
            check_target(path, protected_paths(warehouse, connection))
            if origin != Origin.beside(path) or not path.exists():
                path.with_suffix(".json").unlink(missing_ok=True)
                documents = training_documents(connection, one)
                parts = documents.batches(connection, origin.distortion, progress, with_tokens=True)
                tables = (_tokenized(rows, origin) for rows, _ in parts)
                write_table(
                    path, _with_copies(connection, documents, tables) if arm == "raw" else tables
                )
                origin.write_beside(path)
            paths.append(path)
    return paths


def _tokenized(rows: pa.Table, origin: Origin) -> pa.Table:
    """The stored tokens are not those of a rewritten text."""
    if origin.distortion is not None:
        tokens = Texts(rows["text"].to_pylist(), origin.lang).tokens
        rows = rows.drop_columns("tokens").append_column("tokens", tokens)
    return rows.rename_columns({"metadata": OTHER_COLUMNS}).select(SCHEMA.names).cast(SCHEMA)


def _with_copies(
    connection: Connection, documents: ArmDocuments, tables: Iterable[pa.Table]
) -> Iterator[pa.Table]:
    """The trainer validates on documents that have no near-copy to learn them from."""
    copied = sql.table(connection, "training/evaluation/copied_documents", **vars(documents))[
        "doc_id"
    ]
    for rows in tables:
        has_copy = pc.is_in(rows["doc_id"], copied.cast(pa.large_string()))
        yield rows.append_column("has_copy", has_copy) if len(copied) else rows
