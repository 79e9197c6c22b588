"""What a stored run has learned, and its overrides, on new text. Nothing is learned or stored."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import polars as pl
import pyarrow as pa

from ... import sql
from ...errors import BlackgramError
from ...files import written_whole
from ...progress import Progress
from ...settings import digest, resolved
from ...settings.etl import WHOSE_WORDS, ApplySettings, TextSettings, label_of
from ...sql import Connection, schema
from ...wording import some
from ..clean.copies import new_copies
from ..clean.masks import masked
from ..clean.new_text import spans_in, stored_vocabulary
from ..clean.spans import RARE_RANK
from ..clean.vocabulary import Vocabulary
from ..ingest.staging import Staged, deal_batches, stage_rows, tallied, tokenize_staged
from ..readers import Source, source_files
from ..readers.columns import key_of
from ..store.runs import Run, find_run, text_settings_of
from ..store.warehouse import Warehouse, explained_exhaustion
from ..tasks.exchange import files_of, literal_paths
from ..tasks.task import Task
from ..tasks.workers import staging_folder, workers_for
from ..text.normal_forms import ngram_terms
from .documents import Layout, Written, write_documents
from .table_files import write_table
from .targets import check_target, protected_paths

MOST_NAMED = 50
_MACROS = ("ngrams_of", "rebuilt_text", "template_of", "labels_of", "without_copies")
_COLUMNS = ("author_column", "text_column", "id_column")
_RULE_FILES = ("rules", "named", "clues", "furniture", "copies")


@dataclass(frozen=True)
class ApplyResult(Written):
    run: str
    n_documents: int
    n_sentences: int
    n_tokens: int
    n_removed: int
    n_removed_tokens: int
    n_emptied: int
    unknown_authors: list[str]  # whose text the run did not learn from
    seconds: float
    n_masked: int = 0  # sentences that lost only some spans
    n_masked_tokens: int = 0


def _judge(
    task: Task, staged: Path, settings: TextSettings, cut: str, vocabulary: Vocabulary
) -> None:
    """A batch of source rows in; their kept text and the reasons out."""
    documents, sentences = tokenize_staged(staged, task.number, settings)
    rules = dict(
        zip(_RULE_FILES, literal_paths(task.folder / name for name in _RULE_FILES), strict=True)
    )
    with task.writing("reasons", "documents") as files, task.connect() as connection:
        connection.register("new_documents", documents.to_arrow())
        terms = ngram_terms(pl.col("spaced_tokens"), settings["keep_apostrophes"])
        with_terms = sentences.with_columns(terms=terms)
        connection.register("new_sentences", with_terms.to_arrow())
        schema.install(connection, (f"views/{name}" for name in _MACROS))
        sql.run(connection, "output/apply/load", **rules)
        suspects, clues = (
            sql.frame(connection, f"output/apply/{one}") for one in ("suspects", "clues")
        )
        connection.register("found", spans_in(suspects, clues, vocabulary).to_arrow())
        for step in ("output/apply/spotted", "runs/overrides/hits", "runs/overrides/verdicts"):
            sql.run(connection, step)
        connection.register(
            "masked", masked(sql.frame(connection, "output/apply/struck", cut=cut)).to_arrow()
        )
        sql.run(connection, "output/apply/cut", **settings, **files)


def apply_run(
    warehouse: Warehouse,
    sources: Sequence[Source],
    out: Path | None,
    reasons: Path | None,
    run_name: str | None,
    reading: ApplySettings,
    progress: Progress,
) -> ApplyResult:
    started = time.perf_counter()
    # Readers can share a database, so each output has a work folder of its own.
    job = f"apply-{digest(out.absolute() if out else uuid4())}"
    with ExitStack() as stack, ExitStack() as while_open:
        stack.enter_context(explained_exhaustion())
        connection = while_open.enter_context(warehouse.read())
        staged = stack.enter_context(staging_folder(warehouse, job))
        _check_targets(
            out, reasons, [*protected_paths(warehouse, connection), *source_files(sources)]
        )
        run = find_run(connection, run_name)
        text = text_settings_of(connection, run)
        # The paper's rule has n-grams for each author, and the cleaner cuts the same from all.
        need_author = run.settings["selector"] == "tfidf"
        stage = partial(stage_rows, connection, staged, sources, text=text, corpus=None)
        stage = partial(stage, progress=progress, remembered=run.reading, need_author=need_author)
        rows = _read_like(run, reading, stage)
        counts = tallied(connection, rows.identify(connection, None, run.corpus_key), None)
        authors = sql.frame(connection, "output/apply/authors", **vars(run))
        if need_author and authors["is_unknown"].all() and not reading.get("author_column"):
            _check_labels(run, rows)
        label = _label(run, reading, rows) if (authors["author"] != "").any() else None
        copies = pl.DataFrame(schema={"doc_id": str, "copy_of": str})
        if run.settings["drop_copies"]:
            progress("Finding near-copies", 0)
            copies = new_copies(connection, run, staged)
        connection.register("new_copies", copies.to_arrow())
        keys = {"run_key": run.key, "level_set": run.level_set, "corpus_key": run.corpus_key}
        sql.run(connection, "runs/overrides/rules", **keys, authors=authors["author"].to_list())
        rules_digest = sql.row(connection, "output/apply/digest", **keys)
        vocabulary = stored_vocabulary(connection, run, text["lang"])
        batches = deal_batches(connection, staged)

        inputs = (counts["contents"], rules_digest, copies.rows(), text, run.settings, batches)
        with workers_for(warehouse, job, inputs, progress) as workers:
            _write_rules(connection, workers.folder, keys)
            notes = sql.table(connection, "output/apply/notes", **keys)
            while_open.close()
            connection = stack.enter_context(sql.connect(**warehouse.limits(staged / "spill")))
            connection.register("notes", notes)
            work = partial(
                _judge, staged=staged, settings=text, cut=run.settings["cut"], vocabulary=vocabulary
            )
            tasks = workers.run("Applying", work, batches, "documents")
            progress("Writing", 0)
            if reasons is not None:
                write_table(reasons, _parts(connection, tasks, "reasons"))
            parts = _parts(connection, tasks, "documents")
            layout = Layout(rows.column_types, label, rows.shape, authors["author"].to_list())
            written = write_documents(connection, out, parts, layout)
            files = files_of(tasks, "documents")
            totals = sql.row(connection, "output/apply/totals", documents=files)
    notices = counts["notices"]
    why = "Near-copies of other documents, which are written without text"
    notices.tally("near-copies", why, copies.height, "To keep them, filter with --no-drop-copies.")
    unknown = authors.filter("is_unknown", pl.col("author") != "")["author"].to_list()
    if unknown and need_author:
        notices.add(
            "unknown-authors",
            f"The run {run.name} does not know these authors: {some(unknown, MOST_NAMED)}.",
            "Their text is written unfiltered, but for overrides that hold for all authors. "
            "Check the names, or ingest their text and filter again.",
            count=len(unknown),
        )
    totals["seconds"] = time.perf_counter() - started
    totals |= vars(written) | {"notices": notices}
    return ApplyResult(run=run.name, **totals, unknown_authors=unknown)


def _read_like(run: Run, given: ApplySettings, stage: Callable[[Any], Staged]) -> Staged:
    """With the run's reading flags, as far as the source can be read with them.

    Its encoding comes second, since cp1252 would read UTF-8 too, and garble it.
    """
    whole = {name: one for name, one in run.reading.items() if name not in _COLUMNS}
    in_unicode = {name: one for name, one in whole.items() if name != "encoding"}
    least = {name: one for name, one in whole.items() if name in WHOSE_WORDS}
    errors = []
    for flags in {digest(one): one for one in (in_unicode, whole, least)}.values():
        try:
            return stage(resolved(ApplySettings, given, flags))
        except BlackgramError as error:
            errors.append(error)
    raise errors[0]


def _label(run: Run, reading: ApplySettings, rows: Staged) -> str:
    """The column that the user named, now or for the run, unless the source lacks it."""
    label = label_of(resolved(ApplySettings, reading, run.reading))
    return label if key_of(label) in map(key_of, rows.spellings.columns) else "author"


def _check_labels(run: Run, rows: Staged) -> None:
    """For a source of which the run knows no author."""
    if (column := run.label) != _label(run, {}, rows):
        raise BlackgramError(
            f"The run {run.name} took its authors from the column {column}, which this source "
            "lacks, and it knows none of the authors here.\nName their column with --author-column."
        )


def _check_targets(out: Path | None, reasons: Path | None, protected: list[Path]) -> None:
    for path in filter(None, (out, reasons)):
        check_target(path, protected)
    if out and reasons and reasons.resolve() == out.resolve():
        raise BlackgramError(f"--out and --reasons both name {out}.\nName two files.")


def _write_rules(connection: Connection, folder: Path, keys: dict[str, int]) -> None:
    with ExitStack() as stack:
        files = {one: str(stack.enter_context(written_whole(folder / one))) for one in _RULE_FILES}
        sql.run(connection, "output/apply/write_rules", **keys, **files, rare_rank=RARE_RANK)


def _parts(connection: Connection, tasks: list[Task], kind: str) -> Iterator[pa.Table]:
    for file in files_of(tasks, kind):
        yield sql.table(connection, f"output/apply/{kind}", file=file)
