"""The texts that `leaks` measures side by side: the raw corpus, its arms, and files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...notices import Notices
from ...progress import silent
from ...settings import resolved, several
from ...settings.arms import ARMS
from ...settings.etl import ArmSettings, DistortionSettings, LeakSettings, ReadSettings
from ...sql import Connection
from ..arms.documents import ArmDocuments
from ..readers import Request, Source, read_batches
from ..readers.streams import as_text
from ..store.corpora import Corpus
from ..store.runs import Run, find_run, stored_runs
from .run_leak import panels_as_new
from .sample import SAMPLE


@dataclass(frozen=True)
class Version:
    name: str
    run: str | None
    parts: Iterable[pl.DataFrame]  # doc_id, author, text, metadata, read on first use
    is_stored: bool = True  # and so has the raw text's ids
    is_of_corpus: bool = True  # it is a cleaning of the same documents as the raw text
    held_out_by: Run | None = None  # the run whose text it is, if that can be tried as new


def stored_versions(
    connection: Connection, corpus: Corpus, settings: LeakSettings, has_files: bool
) -> list[Version]:
    runs = [find_run(connection, name, corpus.name) for name in several(settings["run"])]
    if not runs and not has_files:
        runs = [one for one in stored_runs(connection).values() if one.corpus == corpus.name]
        runs = [one for one in runs if not one.stale] or runs[-1:]
    arms = dict.fromkeys(["raw", *several(settings["arm"])])
    cut = [(arm, run.name) for run in runs for arm in arms if ARMS[arm].cuts]
    asked = [("raw", None), *cut, *((arm, None) for arm in arms if ARMS[arm].rewriter)]

    holding_out: dict[str | None, Run] = {
        one.name: one for one in runs if one.holds_out and not one.stale
    }
    masking = resolved(DistortionSettings, settings)

    def parts(arm: str, run: str | None) -> Iterator[pl.DataFrame]:
        own = {"arm": arm, "run": run, "corpus": corpus.name, "seed": settings["seed"]}
        documents = ArmDocuments.find(
            connection, resolved(ArmSettings, own, masking if ARMS[arm].rewriter else {})
        )
        for rows, _ in documents.batches(
            connection, documents.learn(connection), silent, with_tokens=False
        ):
            yield pl.DataFrame(rows.select(["doc_id", "author", "text", "metadata"]))

    return [
        Version(
            arm if run is None else run if arm == "filtered" else f"{run} {arm}",
            run,
            parts(arm, run),
            held_out_by=holding_out.get(run) if arm == "filtered" else None,
        )
        for arm, run in asked
    ]


def file_versions(
    connection: Connection,
    files: Sequence[Source],
    corpus: Corpus | None,
    settings: LeakSettings,
    notices: Notices,
) -> Iterator[Version]:
    """Each is read into the table `filed`, as it stands: a name within a quotation leaks too."""
    as_written = {"drop_quotes": False, "drop_placeholders": False}
    reading = resolved(ReadSettings, settings, as_written)
    request = Request(reading, remembered=corpus.reading if corpus else {}, notices=notices)
    sql.run(connection, "clean/leaks/files/begin")
    for number, source in enumerate(files, 1):
        name = as_text(Path(source)) if isinstance(source, str | PathLike) else f"table {number}"
        for batch in read_batches([source], request):
            connection.register("part", batch.documents.to_arrow())
            sql.run(connection, "clean/leaks/files/add", file=number)
        is_of_corpus = (
            corpus is not None
            and sql.row(
                connection, "clean/leaks/files/is_of_corpus", file=number, corpus_key=corpus.key
            )["is_of_corpus"]
        )
        yield Version(name, None, _filed(connection, number), False, is_of_corpus)


def _filed(connection: Connection, file: int) -> Iterator[pl.DataFrame]:
    for bounds in sql.rows(connection, "clean/leaks/files/parts", file=file):
        yield sql.frame(connection, "clean/leaks/files/part", **bounds)


def load(connection: Connection, version: Version, corpus: Corpus | None, is_first: bool) -> None:
    """The first version settles the sample of the stored ones."""
    sql.run(connection, "clean/leaks/begin")
    for part in version.parts:
        connection.register("part", part.to_arrow())
        sql.run(connection, "clean/leaks/add")
    if not sql.row(connection, "clean/leaks/end")["n_documents"] and not version.is_stored:
        raise BlackgramError(
            f"{version.name} has no row with both an author and a text.\n"
            "Check --author-column and --text-column."
        )
    if is_first or not version.is_stored:
        copies = "stored_copies" if version.is_stored else "copies"
        sql.run(connection, f"clean/leaks/{copies}", corpus_key=corpus and corpus.key)
        sql.run(connection, "clean/sample/draw", **SAMPLE)
    if version.held_out_by:
        for panel in panels_as_new(connection, version.held_out_by):
            connection.register("part", panel.to_arrow())
            sql.run(connection, "clean/leaks/add_as_new")
