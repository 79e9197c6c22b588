"""Sources into a stored corpus: read, give ids, skip what is stored, tokenize the rest."""

import json
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...notices import Notice, Noticed, Notices
from ...progress import Progress
from ...settings import check_name, declared, flag_of, resolved
from ...settings.etl import (
    WHOSE_WORDS,
    ApplySettings,
    FallbackSettings,
    IngestSettings,
    ReadSettings,
    TextSettings,
    label_of,
)
from ...sql import Connection
from ...wording import counted
from ..readers import Source, source_files
from ..readers.features import shared_shape
from ..store.corpora import (
    Corpus,
    Origin,
    add_corpus,
    add_sources,
    changed_meanwhile,
    find_corpus,
    origin_of,
    set_reading,
    stored_corpora,
)
from ..store.lease import Lease, leased
from ..store.runs import stale_runs, staleness
from ..store.warehouse import Warehouse
from ..tasks.exchange import streaming, write_mapped
from ..tasks.task import Task
from ..tasks.workers import staging_folder, workers_for
from ..text.normal_forms import beyond_ascii, ngram_terms
from .staging import Staged, deal_batches, merge_types, stage_rows, tallied, tokenize_staged

OUTPUTS = ("sentences.arrow", "documents.arrow")
# Their cures read the same rows in another way, which cannot change those that are stored.
_TAKE_REPLACE = {"language", "quotations", "joined-authors", "alike-authors"}


@dataclass(frozen=True)
class IngestResult(Noticed):
    """What became of the rows that were read, and the corpus's totals after that."""

    corpus: str
    n_rows: int
    n_new: int  # rows that were added; each is a document, or the passages cut from it
    n_already_stored: int
    n_not_updated: int  # of those: their other columns differ from the stored ones
    n_without_author: int
    n_without_text: int
    n_repeated_rows: int  # the same id, author and text as another row: stored once
    n_duplicate_ids: int  # another row's id: stored with a suffix
    n_duplicate_texts: int  # another document's text: stored all the same
    n_authors: int
    n_documents: int
    n_sentences: int
    n_tokens: int
    new_authors: tuple[str, ...]
    stale_runs: tuple[str, ...]
    seconds: float
    n_relabelled: int = 0  # rows of rare authors that took the fallback column's value
    label: str = "author"  # the column of authors, if the user named one


def ingest(
    warehouse: Warehouse,
    sources: Sequence[Source],
    given: IngestSettings,
    progress: Progress,
    check: Callable[[Connection, Corpus], object] | None = None,
) -> IngestResult:
    """Text settings that are not given are the corpus's own, or the defaults for a new one.

    With a `check`, the corpus is to be a run's, and must hold just what the sources do. The check
    sees it before it is committed, and may refuse it.
    """
    started = time.perf_counter()
    settings = resolved(IngestSettings, given)
    name = settings["corpus"]
    check_name("--corpus", name)
    with (
        leased(warehouse, "ingest", progress, create=True) as lease,
        staging_folder(warehouse, "ingest") as staged,
    ):
        connection = lease.connection
        before = stored_corpora(connection).get(name)
        corpus = _corpus_to_fill(None if settings["replace"] else before, name, given)
        reading = corpus.reading_for(given)
        rows = stage_rows(
            connection, staged, sources, settings | reading, corpus.settings, corpus, progress
        )
        remembered = corpus.reading | _to_remember(given, is_first=not corpus.key)
        inherited = _inherited(corpus, given, is_run=check is not None)
        if check is None:
            counts = rows.identify(connection, corpus.key)
            rows.recognise(connection, corpus.key)
        else:
            corpus, counts = _as_the_sources(connection, rows, corpus)
        counts = tallied(connection, counts, corpus.key)
        origin: Origin = {"shape": rows.shape, "given": _as_given(sources, settings | reading)}
        if corpus.key and not check:
            origin = _with_earlier(origin, origin_of(connection, corpus.key), counts)
        column_types = {} if check else dict(corpus.column_types)
        merge_types(column_types, rows.column_types.items())
        _refuse_conflicts(counts["n_conflicts"], counts["first_conflict"], name)
        counts["new_authors"] = tuple(counts["new_authors"] or ())
        if counts["n_new"]:
            batches = deal_batches(connection, staged)
            inputs = counts["contents"], corpus.settings, batches
            with workers_for(lease, "ingest", inputs, progress) as workers:
                work = partial(_tokenize, staged=staged, settings=corpus.settings)
                tasks = workers.run("Tokenizing", work, batches, OUTPUTS[-1])
                corpus = _taken_to_fill(lease, corpus, before)
                progress("Storing", 0)
                keys = {"corpus_key": corpus.key, "n_batches": len(tasks)}
                with streaming(connection, tasks, OUTPUTS):
                    sql.run(connection, "ingest/store", **corpus.settings, **keys)
        else:
            corpus = _taken_to_fill(lease, corpus, before)
        if counts["n_new"] or (check and column_types != corpus.column_types):
            types = json.dumps(column_types)
            sql.run(connection, "store/corpora/refresh", corpus_key=corpus.key, column_types=types)
        if before and corpus.key != before.key:
            sql.run(connection, "store/corpora/restore_if_same", corpus_key=corpus.key)
            sql.run(connection, "store/corpora/sweep")
        corpus = find_corpus(connection, name)
        set_reading(connection, corpus.key, remembered, origin)
        add_sources(connection, corpus, source_files(sources))
        if check is not None:
            try:
                check(connection, corpus)
            except BlackgramError as error:  # nothing is stored, so no warning would be shown
                advice = [one for one in counts["notices"] if one.code == "language"]
                raise BlackgramError(f"{error.cause} {advice[0]}") if advice else error from None
        stale = stale_runs(connection, name) if counts["n_new"] else []
    counts |= {"corpus": name, "stale_runs": tuple(stale), **corpus.totals}
    counts["label"] = label_of(remembered)
    counts["notices"] = [*_notices(counts), *inherited, *staleness(name, stale)]
    return sql.as_record(IngestResult, counts | {"seconds": time.perf_counter() - started})


def _notices(counts: dict[str, Any]) -> Notices:
    notices = Notices(
        replace(one, cure=f"{one.cure[:-1]} and --replace.") if one.code in _TAKE_REPLACE else one
        for one in dict.fromkeys(counts["notices"])
    )
    why = "Rows with a duplicate text, all kept"
    notices.tally("duplicate-texts", why, counts["n_duplicate_texts"])
    notices.tally(
        "not-updated",
        "Rows already stored, but with other values in their other columns",
        counts["n_not_updated"],
        "They were left as they are. To update them, ingest every source again with --replace; if "
        "they are different documents, give them ids.",
    )
    return notices


def _as_the_sources(
    connection: Connection, rows: Staged, corpus: Corpus
) -> tuple[Corpus, dict[str, Any]]:
    """The corpus to fill so that it equals a new one of these rows, and loses no text."""
    counts = rows.identify(connection, None)
    if not (n_unlike := sql.row(connection, "ingest/match", corpus_key=corpus.key)["n_unlike"]):
        return corpus, counts
    rows.identify(connection, corpus.key)
    found = sql.row(connection, "ingest/lacking", corpus_key=corpus.key)
    if found["n_lacking"]:
        doc_id, author = found["first_lacking"]
        raise BlackgramError(
            f"The corpus {corpus.name} holds {counted(found['n_lacking'], 'document')} that these "
            f"sources lack or have changed, such as {doc_id} by {author}. The run would cover "
            "them too, so nothing was stored.\n"
            "To start the corpus anew from these sources, add --replace. To leave it as it is, "
            "name another --corpus or --db. To add to it, name all its sources, or use "
            "`blackgram ingest` and `blackgram filter`."
        )
    counts = rows.identify(connection, None)
    why = "Documents whose id, label or other columns have changed"
    cure = "The corpus was stored anew, with all its text."
    counts["notices"].tally("stored-anew", why, n_unlike, cure)
    return Corpus.unstored(corpus.name, corpus.settings), counts


def _to_remember(given: Mapping[str, Any], is_first: bool) -> Any:
    """The reading flags that would suit another source. The first settles whose words count."""
    names = declared(ApplySettings).keys() - {"where", *WHOSE_WORDS * (not is_first)}
    return {name: one for name, one in given.items() if name in names and one is not None}


def _as_given(sources: Sequence[Source], settings: Mapping[str, Any]) -> dict[str, Any] | None:
    """What reads these rows again, unless some came from memory."""
    if not all(isinstance(one, str | os.PathLike) for one in sources):
        return None
    reading = declared(ReadSettings) | declared(FallbackSettings)
    flags = {name: settings[name] for name, one in reading.items() if settings[name] != one.default}
    return {"sources": [os.fspath(one) for one in sources], **flags}


def _with_earlier(origin: Origin, earlier: Origin, counts: dict[str, Any]) -> Origin:
    """What holds for both the stored rows and the new ones."""
    if not counts["n_new"]:
        return earlier
    return {
        "shape": shared_shape([earlier.get("shape"), origin["shape"]], counts["notices"]),
        "given": origin["given"] if origin["given"] == earlier.get("given") else None,
    }


def _inherited(corpus: Corpus, given: Mapping[str, Any], is_run: bool) -> list[Notice]:
    flags = [
        f"--no-{flag_of(name)[2:]}"
        for name in WHOSE_WORDS
        if corpus.reading.get(name) is False and given.get(name) is None
    ]
    if is_run and (size := corpus.settings["chunk_tokens"]) and given.get("chunk_tokens") is None:
        flags.append(f"--chunk-tokens {size}")
    note = Notice(
        "inherited-reading",
        f"The corpus {corpus.name} was read as with {' '.join(flags)}, and so are these rows.",
        "To read all of it in the default way, give all its sources and --replace.",
    )
    return [note] * bool(flags)


def _corpus_to_fill(stored: Corpus | None, name: str, given: TextSettings) -> Corpus:
    settings = resolved(TextSettings, given, stored.settings if stored else {})
    if stored is None:
        return Corpus.unstored(name, settings)
    for setting, value in stored.settings.items():
        if value != settings.get(setting):
            flag = flag_of(setting)
            how = f"without {flag}" if not value else f"with {flag} {value}"
            raise BlackgramError(
                f"The corpus {name} was ingested {how}, and all its documents must be alike.\n"
                f"Leave {flag} out, name another --corpus, or start it anew with --replace."
            )
    return stored


def _taken_to_fill(lease: Lease, corpus: Corpus, before: Corpus | None) -> Corpus:
    """Take the file for writing. A new corpus gets its key only now."""
    lease.take()
    if stored_corpora(lease.connection).get(corpus.name) != before:
        raise changed_meanwhile(f"The corpus {corpus.name}")
    if corpus != before:
        add_corpus(lease.connection, corpus.name, corpus.settings)
    return find_corpus(lease.connection, corpus.name)


def _refuse_conflicts(count: int, first: list[str], corpus: str) -> None:
    if count:
        doc_id, source = first
        raise BlackgramError(
            f"The id {doc_id} in {source} is already in the corpus {corpus}, with another text or "
            f"author ({count:,} such in all).\n"
            "If the documents were edited, ingest every source again, with the same flags and "
            "--replace. If they are different documents, name both sources in one command, and "
            "the ids get a suffix."
        )


def _tokenize(task: Task, staged: Path, settings: TextSettings) -> None:
    documents, sentences = tokenize_staged(staged, task.number, settings)
    terms = pl.col("non_ascii_terms")
    sentences = sentences.with_columns(
        non_ascii_terms=beyond_ascii(pl.col("spaced_tokens"))
    ).with_columns(ngram_terms(terms, settings["keep_apostrophes"]).alias("non_ascii_terms"))
    for kind, frame in zip(OUTPUTS, (sentences, documents), strict=True):
        write_mapped(frame.with_columns(batch=task.number).to_arrow(), task.file(kind))
