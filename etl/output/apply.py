"""A stored run's black n-grams and overrides on new text. Nothing is learned or stored."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...files import written_whole
from ...progress import Progress
from ...settings import digest
from ...settings.etl import ReadSettings, TextSettings
from ...sql import Connection
from ..ingest.staging import deal_batches, read_staged, stage_rows
from ..readers import Source, source_files
from ..store.runs import Run, find_run, text_settings_of
from ..store.warehouse import Warehouse
from ..tasks.exchange import literal_paths
from ..tasks.workers import staging_folder, task_connection, workers_for
from ..text.documents import tokenize
from ..text.normal_forms import terms_of
from ..text.tokenizer import check_language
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


@dataclass(frozen=True)
class ApplyTask:
    """A batch of source rows in; their kept and removed text out."""

    staged: Path
    folder: Path
    batch: int
    settings: TextSettings
    memory: int

    @property
    def reasons_file(self) -> Path:
        return self.folder / f"reasons-{self.batch}.parquet"

    @property
    def output(self) -> Path:
        return self.folder / f"documents-{self.batch}.parquet"

    def __call__(self) -> None:
        documents, sentences = tokenize(read_staged(self.staged, self.batch), self.settings)
        rules, named = literal_paths(self.folder / name for name in ("rules", "named"))
        with (
            written_whole(self.output) as documents_file,
            written_whole(self.reasons_file) as reasons_file,
            task_connection(self.folder, self.memory) as connection,
        ):
            connection.register("new_documents", documents.drop("text").to_arrow())
            with_terms = sentences.with_columns(terms=terms_of(pl.col("tokens").list.join(" ")))
            connection.register("new_sentences", with_terms.drop("tokens").to_arrow())
            for step in _TASK_STEPS:
                sql.run(
                    connection,
                    step,
                    rules=rules,
                    named=named,
                    is_chunked=self.settings["chunk_tokens"] is not None,
                    documents=str(documents_file),
                    reasons=str(reasons_file),
                )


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
        check_language(text["lang"])
        counts, column_types = stage_rows(connection, staged, sources, reading, text, {}, progress)
        sql.run(connection, "ingest/identify", corpus_key=None)
        counts |= sql.row(connection, "ingest/tally", corpus_key=None)
        authors = sql.frame(connection, "output/apply/authors", level_set=run.level_set)
        keys = {"run_key": run.key, "level_set": run.level_set, "corpus_key": run.corpus_key}
        sql.run(connection, "filter/overrides/rules", **keys, authors=authors["author"].to_list())
        rules_digest = sql.row(connection, "output/apply/digest", **keys)
        batches = deal_batches(connection, staged)

        inputs = (counts["contents"], rules_digest, text, batches)
        with workers_for(warehouse, job, inputs, progress) as workers:
            _write_rules(connection, workers.folder, keys)
            tasks = [
                ApplyTask(staged, workers.folder, batch, text, workers.task_memory)
                for batch in batches
            ]
            workers.run("Applying", tasks)
            progress("Writing", 0)
            totals = _write_results(connection, tasks, out, reasons, run, column_types)
    unknown = authors.filter("is_unknown")["author"].to_list()
    return ApplyResult(
        out,
        run.name,
        **totals,
        unknown_authors=unknown,
        warnings=_warnings(counts, unknown, run),
        seconds=time.perf_counter() - started,
    )


def _check_targets(out: Path, reasons: Path | None, protected: list[Path]) -> None:
    check_target(out, protected)
    if reasons is not None:
        check_target(reasons, protected)
        if reasons.resolve() == out.resolve():
            raise BlackgramError(f"--out and --reasons both name {out}.\nName two files.")


def _write_rules(connection: Connection, folder: Path, keys: dict[str, int]) -> None:
    with written_whole(folder / "rules") as rules, written_whole(folder / "named") as named:
        sql.run(connection, "output/apply/write_rules", **keys, rules=str(rules), named=str(named))


def _write_results(
    connection: Connection,
    tasks: list[ApplyTask],
    out: Path,
    reasons: Path | None,
    run: Run,
    column_types: dict[str, str],
) -> dict[str, Any]:
    if reasons is not None:
        files = literal_paths(task.reasons_file for task in tasks)
        write_table(
            reasons,
            (
                sql.table(connection, "output/apply/reasons", file=one, run_key=run.key)
                for one in files
            ),
        )
    documents = literal_paths(task.output for task in tasks)
    parts = (sql.table(connection, "output/apply/documents", file=one) for one in documents)
    write_documents(connection, out, parts, column_types)
    return sql.row(connection, "output/apply/totals", documents=documents)


def _warnings(counts: dict[str, Any], unknown: list[str], run: Run) -> list[str]:
    odd_rows = {
        "left out for having no author": counts["n_without_author"],
        "left out for having no text": counts["n_without_text"],
        "left out for repeating another's id, author and text": counts["n_repeated_rows"],
        "with a duplicate id, written with a suffix after ~": counts["n_duplicate_ids"],
    }
    warnings = [*counts["notes"], *(f"Rows {why}: {n:,}." for why, n in odd_rows.items() if n)]
    if unknown:
        more = f" and {len(unknown) - MOST_NAMED:,} more" if len(unknown) > MOST_NAMED else ""
        warnings.append(
            f"The run {run.name} does not know these authors: "
            f"{', '.join(unknown[:MOST_NAMED])}{more}.\n"
            "Their text is written unfiltered, but for overrides that hold for all authors. "
            "Check the names, or ingest their text and filter again."
        )
    return warnings
