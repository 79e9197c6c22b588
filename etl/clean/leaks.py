"""`leaks`: the raw corpus, its runs and any cleaned files, measured side by side and stored."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from ... import sql
from ...notices import Notices
from ...progress import Progress
from ...settings import resolved, several
from ...settings.etl import LeakSettings, ReadSettings, label_of
from ...settings.resources import memory_bytes, n_threads
from ...sql import Connection
from ..readers import Source
from ..store.corpora import Corpus, changed_meanwhile, check_unchanged, find_corpus, stored_corpora
from ..store.lease import leased
from ..store.runs import Run, find_run, stored_runs
from ..store.warehouse import Warehouse
from ..text.words import function_words
from .findings import Leaks
from .measures import measure
from .sample import SAMPLE
from .telling_columns import telling_columns
from .versions import file_versions, load, stored_versions

PHRASES = {"author": str, "rank": int, "phrase": str, "coverage": float, "other_coverage": float}
MEMORY_PER_PANEL = 10**9
LEAST_COVERED = 0.5  # of the documents, for a gate to pass
STALE = "Its run is stale, and lacks the corpus's new documents.\nRun `blackgram filter` again."
MOSTLY_RARE = (
    f"Most of its documents are by authors of fewer than {SAMPLE['least_documents']}, whose "
    "phrases cannot be learned.\nLeave those out, or ingest them with a --fallback-column."
)


def find_leaks(
    warehouse: Warehouse, files: Sequence[Source], settings: LeakSettings, progress: Progress
) -> Leaks:
    if files and not warehouse.path.exists():  # the measure takes a database's macros
        with TemporaryDirectory() as folder:
            scratch = replace(warehouse, path=Path(folder, "blank.duckdb"))
            with scratch.created():
                return find_leaks(scratch, files, settings, progress)
    notices, rows, gaps = Notices(), list[dict[str, Any]](), {}
    phrases = [pl.DataFrame(schema={"version": str, **PHRASES, "doc_id": str, "example": str})]
    resources = warehouse.resources
    n_at_once = max(1, min(n_threads(resources), memory_bytes(resources) // MEMORY_PER_PANEL))
    with leased(warehouse, "leaks", progress) as lease:
        connection = lease.connection
        corpus = _corpus_of(connection, files, settings)
        foreign = list(file_versions(connection, files, corpus, settings, notices))
        is_asked = not files or settings["run"] or settings["corpus"] is not None
        if not is_asked and not any(one.is_of_corpus for one in foreign):
            corpus = None
        stored = stored_versions(connection, corpus, settings, bool(files)) if corpus else []
        runs = [find_run(connection, one.run) for one in stored if one.run]
        notices += [notice for run in runs for notice in run.notices]
        label = label_of(resolved(ReadSettings, settings, corpus.reading if corpus else {}))
        stale = [run.name for run in runs if run.stale]
        lang = settings["lang"] or (corpus.settings["lang"] if corpus else "en")
        if corpus:
            notices += telling_columns(connection, corpus.key, corpus.last_doc_key, label)
        lease.let_go()
        for version in {one.name: one for one in stored + foreign}.values():
            progress(f"Reading {version.name}", 0)
            lease.share()
            _check_basis(connection, corpus, runs)
            load(connection, version, corpus, is_first := not rows or corpus is None)
            if is_first:
                ordinary = sql.frame(connection, "clean/leaks/ordinary_words")["word"].to_list()
            lease.let_go()
            if version.run in stale:
                gaps[version.name] = STALE
            elif sql.row(connection, "clean/leaks/coverage")["share"] < LEAST_COVERED:
                gaps[version.name] = MOSTLY_RARE
            row, found = measure(
                connection,
                version.name,
                function_words(lang),
                ordinary,
                settings["top"],
                n_at_once,
                progress,
            )
            row["is_held_out"] = bool(version.held_out_by) if version.run else None
            is_of_corpus = version.is_of_corpus and version.run not in stale
            rows.append(
                row | {"version": version.name, "run": version.run, "is_of_corpus": is_of_corpus}
            )
            phrases += [one.with_columns(version=pl.lit(version.name)) for one in found]
    is_comparable = (pl.first("n_words") > 0) & pl.col("is_of_corpus")
    kept = pl.when(is_comparable).then(pl.col("n_words") / pl.first("n_words"))
    versions = (
        pl.DataFrame(rows)
        .with_columns(tokens_kept=kept)
        .select(
            "version",
            pl.col("run").cast(pl.String),
            pl.col("one_phrase", "ten_phrases", "chance", "name_left", "style", "tokens_kept").cast(
                float
            ),
            "n_authors",
            "n_tested",
            pl.col("classifier").cast(float),
            pl.col("is_held_out").cast(bool),
        )
    )
    listed = pl.concat(phrases, how="diagonal_relaxed")
    if corpus is not None:
        with warehouse.waiting(progress).write() as connection:
            _check_basis(connection, corpus, runs)
            connection.register("versions", versions.with_row_index("place").to_arrow())
            connection.register("phrases", listed.to_arrow())
            sql.run(connection, "clean/leaks/store", **vars(corpus), created_at=sql.utc_now())
    names = versions["version"].to_list()
    judged = names[bool(corpus) :] if files or settings["run"] else names[-1:]
    name = corpus.name if corpus else None
    return Leaks(name, versions, listed, judged or names, gaps, label, notices=notices)


def _check_basis(connection: Connection, corpus: Corpus | None, runs: list[Run]) -> None:
    if corpus is not None:
        check_unchanged(connection, corpus)
    stored = stored_runs(connection)
    if changed := [run.name for run in runs if stored.get(run.name) != run]:
        raise changed_meanwhile(f"The run {changed[0]}")


def _corpus_of(
    connection: Connection, files: Sequence[Source], settings: LeakSettings
) -> Corpus | None:
    runs = [find_run(connection, name, settings["corpus"]) for name in several(settings["run"])]
    if files and not runs and settings["corpus"] is None and not stored_corpora(connection):
        return None
    latest = [run.corpus for run in [*stored_runs(connection).values(), *runs]]
    return find_corpus(connection, settings["corpus"] or (latest[-1] if latest else None))
