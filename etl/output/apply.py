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
from ...notices import Notice
from ...progress import Progress
from ...settings import digest, resolved
from ...settings.etl import WHOSE_WORDS, ApplySettings, label_of
from ...sql import Connection
from ...wording import some
from ..clean.copies import new_copies
from ..ingest.staging import Staged, deal_batches, stage_rows, tallied
from ..readers import Source, source_files
from ..readers.columns import key_of
from ..store.runs import Run, find_run
from ..store.warehouse import Warehouse, explained_exhaustion
from ..tasks.exchange import files_of, write_frame
from ..tasks.task import Task
from ..tasks.workers import staging_folder, workers_for
from .documents import Layout, Written, write_documents
from .judging import judge
from .rulebook import Rulebook
from .table_files import write_table
from .targets import check_target, protected_paths

MOST_NAMED = 50
_COLUMNS = ("author_column", "text_column", "id_column")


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
    n_files: int = 1
    n_skipped: int = 0  # of the files, which an earlier command had finished


def apply_run(
    warehouse: Warehouse,
    sources: Sequence[Source],
    out: Path | None,
    reasons: Path | None,
    run: str | Rulebook | None,
    reading: ApplySettings,
    progress: Progress,
) -> ApplyResult:
    """With a `Rulebook` for the run, the database may be a blank one."""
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
        book = run
        if not isinstance(book, Rulebook):
            book = Rulebook.write(connection, find_run(connection, book), staged)
        # The paper's rule has n-grams for each author, and the cleaner cuts the same from all.
        need_author, known = book.run.settings["selector"] == "tfidf", book.authors
        stage = partial(stage_rows, connection, staged, sources, text=book.text, corpus=None)
        stage = partial(stage, progress=progress, remembered=book.run.reading)
        rows = _read_like(book.run, reading, partial(stage, need_author=need_author))
        counts = tallied(connection, rows.identify(connection, None, list(known["author"])), None)
        authors = sql.frame(connection, "output/apply/authors")["author"]
        unknown = authors.filter(~authors.is_in(known.filter("is_seen")["author"].implode()))
        if need_author and len(unknown) == len(authors) and not reading.get("author_column"):
            _check_labels(book.run, rows)
        has_label = rows.spellings.columns or (authors != "").any()
        label = _label(book.run, reading, rows) if has_label else None
        copies = pl.DataFrame(schema={"doc_id": str})
        if book.run.settings["drop_copies"]:
            progress("Finding near-copies", 0)
            copies = new_copies(connection, book.run, staged)
        write_frame(copies, staged / "copies")
        batches = deal_batches(connection, staged)
        while_open.close()

        inputs = (counts["contents"], book.digest, copies.rows(), batches, reasons is None)
        with workers_for(warehouse, job, inputs, progress) as workers:
            connection = stack.enter_context(sql.connect(**warehouse.limits(staged / "spill")))
            work = partial(judge, staged=staged, book=book, has_reasons=reasons is not None)
            tasks = workers.run("Applying", work, batches, "documents")
            progress("Writing", 0)
            if reasons is not None:
                write_table(reasons, _parts(connection, tasks, "reasons", book))
            parts = _parts(connection, tasks, "documents", book)
            layout = Layout(rows.column_types, label, rows.shape, authors.to_list())
            written = write_documents(connection, out, parts, layout)
            files = files_of(tasks, "documents")
            totals = sql.row(connection, "output/apply/totals", documents=files)
    notices, names = counts["notices"], unknown.filter(unknown != "").to_list()
    why = "Near-copies of other documents, which are written without text"
    cure = "So is a run's text under a new id. To keep them, filter with --no-drop-copies."
    notices.tally("near-copies", why, copies.height, cure)
    totals["seconds"] = time.perf_counter() - started
    totals |= vars(written) | {"notices": [*notices, *unknown_authors(book.run, names)]}
    return ApplyResult(run=book.run.name, **totals, unknown_authors=names)


def unknown_authors(run: Run, names: list[str]) -> list[Notice]:
    cause = f"The run {run.name} does not know these authors: {some(names, MOST_NAMED)}."
    cure = (
        "Their text is written unfiltered, but for overrides that hold for all authors. "
        "Check the names, or ingest their text and filter again."
    )
    matters = bool(names) and run.settings["selector"] == "tfidf"
    return [Notice("unknown-authors", cause, cure, len(names))] * matters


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


def _parts(
    connection: Connection, tasks: list[Task], kind: str, book: Rulebook
) -> Iterator[pa.Table]:
    for file in files_of(tasks, kind):
        yield sql.table(connection, f"output/apply/{kind}", file=file, **book.tables)
