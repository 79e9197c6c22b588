"""A stored run's black n-grams and overrides on new text. Nothing is learned or stored."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl
import pyarrow as pa

from ... import sql
from ...errors import BlackgramError
from ...files import written_whole
from ...progress import Progress
from ...settings import digest
from ...settings.etl import ReadSettings, TextSettings
from ...sql import Connection
from ...wording import some
from ..ingest.staging import deal_batches, left_out, stage_rows, tokenize_staged
from ..readers import Source, source_files
from ..store.runs import Run, find_run, text_settings_of
from ..store.warehouse import Warehouse
from ..tasks.exchange import files_of, literal_paths
from ..tasks.task import Task
from ..tasks.workers import staging_folder, workers_for
from ..text.normal_forms import terms_of
from .export import write_documents
from .table_files import write_table
from .targets import check_target, protected_paths

MOST_NAMED = 50
_TASK_STEPS = (
    "views/ngrams_of",
    "views/rebuilt_text",
    "output/apply/load",
    "filter/overrides/hits",
    "filter/overrides/verdicts",
    "output/apply/cut",
)


@dataclass(frozen=True)
class ApplyResult:
    path: Path
    run: str
    n_documents: int
    n_sentences: int
    n_tokens: int
    n_removed: int
    n_removed_tokens: int
    n_emptied: int
    unknown_authors: list[str]  # the run has no black n-grams of theirs
    warnings: list[str]
    seconds: float


def _judge(task: Task, staged: Path, settings: TextSettings) -> None:
    """A batch of source rows in; their kept and removed text out."""
    documents, sentences = tokenize_staged(staged, task.number, settings)
    with_terms = sentences.with_columns(terms=terms_of(pl.col("tokens").list.join(" ")))
    rules, named = literal_paths(task.folder / name for name in ("rules", "named"))
    with task.writing("reasons", "documents") as files, task.connect() as connection:
        connection.register("new_documents", documents.drop("text").to_arrow())
        connection.register("new_sentences", with_terms.drop("tokens").to_arrow())
        for step in _TASK_STEPS:
            sql.run(connection, step, **settings, **files, rules=rules, named=named)


def apply_run(
    warehouse: Warehouse,
    sources: Sequence[Source],
    out: Path,
    reasons: Path | None,
    run_name: str | None,
    reading: ReadSettings,
    progress: Progress,
) -> ApplyResult:
    started = time.perf_counter()
    # Readers can share a database, so each output has a work folder of its own.
    job = f"apply-{digest(out.absolute())}"
    with warehouse.read() as connection, staging_folder(warehouse, job) as staged:
        _check_targets(
            out, reasons, [*protected_paths(warehouse, connection), *source_files(sources)]
        )
        run = find_run(connection, run_name)
        text = text_settings_of(connection, run)
        counts, types = stage_rows(connection, staged, sources, reading, text, None, progress)
        authors = sql.frame(connection, "output/apply/authors", level_set=run.level_set)
        keys = {"run_key": run.key, "level_set": run.level_set, "corpus_key": run.corpus_key}
        sql.run(connection, "filter/overrides/rules", **keys, authors=authors["author"].to_list())
        rules_digest = sql.row(connection, "output/apply/digest", **keys)
        batches = deal_batches(connection, staged)

        inputs = (counts["contents"], rules_digest, text, batches)
        with workers_for(warehouse, job, inputs, progress) as workers:
            _write_rules(connection, workers.folder, keys)
            work = partial(_judge, staged=staged, settings=text)
            tasks = workers.run("Applying", work, batches, "documents")
            progress("Writing", 0)
            if reasons is not None:
                write_table(reasons, _parts(connection, tasks, "reasons", run))
            write_documents(connection, out, _parts(connection, tasks, "documents", run), types)
            files = files_of(tasks, "documents")
            totals = sql.row(connection, "output/apply/totals", documents=files)
    warnings = left_out(counts)
    if unknown := authors.filter("is_unknown")["author"].to_list():
        warnings.append(
            f"The run {run.name} does not know these authors: {some(unknown, MOST_NAMED)}.\n"
            "Their text is written unfiltered, but for overrides that hold for all authors. "
            "Check the names, or ingest their text and filter again."
        )
    totals["seconds"] = time.perf_counter() - started
    return ApplyResult(out, run.name, **totals, unknown_authors=unknown, warnings=warnings)


def _check_targets(out: Path, reasons: Path | None, protected: list[Path]) -> None:
    check_target(out, protected)
    if reasons is not None:
        check_target(reasons, protected)
        if reasons.resolve() == out.resolve():
            raise BlackgramError(f"--out and --reasons both name {out}.\nName two files.")


def _write_rules(connection: Connection, folder: Path, keys: dict[str, int]) -> None:
    with written_whole(folder / "rules") as rules, written_whole(folder / "named") as named:
        sql.run(connection, "output/apply/write_rules", **keys, rules=str(rules), named=str(named))


def _parts(connection: Connection, tasks: list[Task], kind: str, run: Run) -> Iterator[pa.Table]:
    for file in files_of(tasks, kind):
        yield sql.table(connection, f"output/apply/{kind}", file=file, run_key=run.key)
