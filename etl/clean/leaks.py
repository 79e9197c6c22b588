"""`leaks`: the raw corpus, its runs and any cleaned files, measured side by side and stored."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...notices import Noticed, Notices
from ...progress import Progress, silent
from ...settings import resolved, several
from ...settings.arms import ARMS
from ...settings.etl import ArmSettings, DistortionSettings, LeakSettings, ReadSettings
from ...sql import Connection
from ..arms.documents import ArmDocuments
from ..readers import Request, Source, read_batches
from ..readers.streams import as_text
from ..store.corpora import Corpus, changed_meanwhile, check_unchanged, find_corpus, stored_corpora
from ..store.lease import leased
from ..store.runs import Run, find_run, stored_runs
from ..store.warehouse import Warehouse
from ..text.words import Lexicon, function_words
from .measures import measure
from .sample import SAMPLE, TOO_SMALL

FIGURES = ("one_phrase", "ten_phrases", "chance", "name_left", "style", "tokens_kept")
PHRASES = {"author": str, "rank": int, "phrase": str, "coverage": float, "other_coverage": float}
SLIGHT_LEAK, PLAIN_LEAK, TOLERATED_NAMES = 0.05, 0.25, 0.01
LEAST_COVERED = 0.5  # of the documents, for a gate to pass
STALE = "Its run is stale, and lacks the corpus's new documents.\nRun `blackgram filter` again."
MOSTLY_RARE = (
    f"Most of its documents are by authors of fewer than {SAMPLE['least_documents']}, whose "
    "phrases cannot be learned.\nLeave those out, or ingest them with a --fallback-column."
)


@dataclass(frozen=True)
class Leaks(Noticed):
    corpus: str | None  # none if files were measured on their own
    versions: pl.DataFrame  # as in the view `leaks`
    phrases: pl.DataFrame  # as in the view `leak_phrases`
    judged: list[str]  # the versions that were asked about, or else the last
    gaps: dict[str, str] = field(default_factory=dict)  # why a version was not measured whole

    @property
    def worst(self) -> float | None:
        """The highest share that ten phrases name in a judged version, if all were measured."""
        shares = self._judged["ten_phrases"]
        return None if shares.has_nulls() else max(shares)

    @property
    def _judged(self) -> pl.DataFrame:
        return self.versions.filter(pl.col("version").is_in(self.judged))

    def above(self, most: float) -> list[str]:
        """How the judged versions exceed a share. One that was not measured whole is an error."""
        found = []
        for version, leak, names in self._judged["version", "ten_phrases", "name_left"].rows():
            if leak is None or version in self.gaps:
                why = TOO_SMALL if leak is None else self.gaps[version]
                raise BlackgramError(f"{version} was not measured. {why}")
            if leak > most:
                found.append(f"Ten phrases name {leak:.1%} of {version}")
            elif names > most:
                found.append(f"The author's name or address is in {names:.1%} of {version}")
        return found

    @property
    def verdict(self) -> str:
        """A sentence about the last version, beside the raw text."""
        raw, last = (self.versions.row(index, named=True) for index in (0, -1))
        subject = {"raw": "The raw text", last["run"]: f"The run {last['run']}"}.get(
            last["version"], last["version"]
        )
        if (leak := last["ten_phrases"]) is None:
            is_emptied = raw["ten_phrases"] is not None
            return f"{subject} has too little text left to measure." if is_emptied else TOO_SMALL
        excess, names = leak - last["chance"], last["name_left"]
        finding = "gives its authors away" if excess > PLAIN_LEAK else "leaks a little"
        if excess <= SLIGHT_LEAK and names <= TOLERATED_NAMES:
            finding = "hardly leaks"
        is_compared = raw["version"] == "raw" != last["version"] and raw["ten_phrases"] is not None
        is_compared = is_compared and last["tokens_kept"] is not None
        before = f" ({raw['ten_phrases']:.0%} in the raw text)" if is_compared else ""
        kept = f" It keeps {last['tokens_kept']:.0%} of the words." if is_compared else ""
        return (
            f"{subject} {finding}: ten phrases of each author name {leak:.0%} of the documents"
            f"{before}, and {names:.0%} hold their author's name or address.{kept}"
        )


@dataclass(frozen=True)
class Version:
    name: str
    run: str | None
    parts: Iterable[pl.DataFrame]  # doc_id, author, text, metadata, read on first use
    is_stored: bool = True  # and so has the raw text's ids
    is_of_corpus: bool = True  # it is a cleaning of the same documents as the raw text


def find_leaks(
    warehouse: Warehouse, files: Sequence[Source], settings: LeakSettings, progress: Progress
) -> Leaks:
    has_database = not files or warehouse.path.exists()
    with ExitStack() as stack:
        lease = stack.enter_context(leased(warehouse, "leaks", progress)) if has_database else None
        connection = lease.connection if lease else stack.enter_context(sql.connect())
        corpus = _corpus_of(connection, files, settings) if has_database else None
        notices = Notices()
        gaps: dict[str, str] = {}
        foreign = list(_of_files(connection, files, corpus, settings, notices))
        is_asked = not files or settings["run"] or settings["corpus"] is not None
        if not is_asked and not any(one.is_of_corpus for one in foreign):
            corpus = None
        stored = _stored_versions(connection, corpus, settings, bool(files)) if corpus else []
        runs = [find_run(connection, one.run) for one in stored if one.run]
        notices += [notice for run in runs for notice in run.notices]
        stale = [run.name for run in runs if run.stale]
        if not has_database:
            for macro in ("copies_in", "addresses_in", "labels_of", "ordinary_words_in"):
                sql.run(connection, f"views/{macro}")
        stop_words = function_words(
            settings["lang"] or (corpus.settings["lang"] if corpus else "en")
        )
        rows: list[dict[str, Any]] = []
        phrases = [pl.DataFrame(schema={"version": str, **PHRASES, "doc_id": str, "example": str})]
        if lease:
            lease.let_go()
        for version in {one.name: one for one in stored + foreign}.values():
            progress(f"Reading {version.name}", 0)
            if lease:
                lease.share()
                _check_basis(connection, corpus, runs)
            _load(connection, version, corpus, is_first=not rows or corpus is None)
            if not rows or corpus is None:
                ordinary = sql.frame(connection, "clean/leaks/ordinary_words")["word"].to_list()
            if lease:
                lease.let_go()
            if version.run in stale:
                gaps[version.name] = STALE
            elif sql.row(connection, "clean/leaks/coverage")["share"] < LEAST_COVERED:
                gaps[version.name] = MOSTLY_RARE
            lexicon = Lexicon(stop_words, ordinary)
            row, found = measure(connection, version.name, lexicon, settings["top"], progress)
            rows.append(
                {
                    "version": version.name,
                    "run": version.run,
                    "is_of_corpus": version.is_of_corpus and version.run not in stale,
                    **row,
                }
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
            pl.col(FIGURES).cast(float),
            "n_authors",
            "n_tested",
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
    return Leaks(name, versions, listed, judged or names, gaps, notices=notices)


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


def _stored_versions(
    connection: Connection, corpus: Corpus, settings: LeakSettings, has_files: bool
) -> list[Version]:
    runs = [find_run(connection, name, corpus.name) for name in several(settings["run"])]
    if not runs and not has_files:
        runs = [one for one in stored_runs(connection).values() if one.corpus == corpus.name]
        runs = [one for one in runs if not one.stale] or runs[-1:]
    arms = dict.fromkeys(["raw", *several(settings["arm"])])
    cut = [(arm, run.name) for run in runs for arm in arms if ARMS[arm].cuts]
    asked = [("raw", None), *cut, *((arm, None) for arm in arms if ARMS[arm].rewriter)]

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
        )
        for arm, run in asked
    ]


def _of_files(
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


def _load(connection: Connection, version: Version, corpus: Corpus | None, is_first: bool) -> None:
    """The first version settles whose addresses are whose, and the sample of the stored ones."""
    sql.run(connection, "clean/leaks/begin")
    for part in version.parts:
        connection.register("part", part.to_arrow())
        sql.run(connection, "clean/leaks/add")
    if not sql.row(connection, "clean/leaks/end")["n_documents"] and not version.is_stored:
        raise BlackgramError(
            f"{version.name} has no row with both an author and a text.\n"
            "Check --author-column and --text-column."
        )
    if is_first:
        sql.run(connection, "clean/leaks/addresses")
    sql.run(connection, "clean/leaks/addressed")
    if is_first or not version.is_stored:
        copies = "stored_copies" if version.is_stored else "copies"
        sql.run(connection, f"clean/leaks/{copies}", corpus_key=corpus and corpus.key)
        sql.run(connection, "clean/auto/sample", **SAMPLE)
