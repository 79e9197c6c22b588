"""The read-only side: queries, and what the filter found."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from ..files import user_path
from ..reports.audit import document, listings, overview
from ..reports.audit.open_run import open_run
from ..settings import resolved
from ..settings.etl import LeakSettings
from .base import Base, flat, with_settings

if TYPE_CHECKING:
    from ..etl.clean.findings import Leaks
    from ..etl.readers import Source
    from ..reports.audit.ngram import NgramAudit


class AuditMethods(Base):
    def sql(
        self, query: str, params: Mapping[str, Any] | None = None, *, dialect: str | None = None
    ) -> pl.DataFrame:
        """The rows of a read-only query. `params` fill its `$name` placeholders."""
        return pl.concat(self.sql_batches(query, params, dialect=dialect), how="vertical_relaxed")

    def sql_batches(
        self,
        query: str,
        params: Mapping[str, Any] | None = None,
        *,
        dialect: str | None = None,
        printable: bool = False,
    ) -> Iterator[pl.DataFrame]:
        """The same rows, a frame at a time. With `printable`, dates and bytes come as text."""
        from ..reports.audit import console

        return console.query(self._warehouse, query, params, dialect, printable=printable)

    def schema(self, table: str | None = None) -> pl.DataFrame:
        """A row for each column of the public tables, with its comment and the table's inputs."""
        from ..reports.audit.catalogue import describe

        return describe(self._warehouse, table)

    def ngrams(
        self, author: str | None = None, *, top: int | None = 20, run: str | None = None
    ) -> pl.DataFrame:
        """The `top` most revealing black n-grams of one author, or of each; all if it is None."""
        with open_run(self._warehouse, run) as opened:
            return listings.black_ngrams(opened, author, top)

    def run_warnings(self, run: str | None = None) -> list[str]:
        """What to know before relying on a run, such as that its corpus has changed since."""
        with open_run(self._warehouse, run) as opened:
            return opened.run.warnings

    def status(self) -> listings.Status:
        """The corpora, the filter runs and the models."""
        return listings.status(self._warehouse)

    def audit(self, *, top: int = 10, run: str | None = None) -> overview.Overview:
        """How much a run removed, from whom, and for which n-grams."""
        with open_run(self._warehouse, run) as opened:
            return overview.overview(opened, top)

    def audit_author(
        self, author: str, *, top: int = 10, run: str | None = None
    ) -> overview.AuthorAudit:
        """An author's most revealing n-grams, each with an example."""
        with open_run(self._warehouse, run) as opened:
            return overview.audit_author(opened, author, top)

    def audit_document(self, doc_id: str, *, run: str | None = None) -> document.DocumentAudit:
        """Each sentence of a document, with its verdict and the reason."""
        with open_run(self._warehouse, run) as opened:
            return document.audit_document(opened, str(doc_id))

    def audit_ngram(
        self, ngram: str, *, author: str | None = None, top: int = 10, run: str | None = None
    ) -> "NgramAudit":
        """Who uses an n-gram, and why it is black for them or not."""
        from ..reports.audit.ngram import audit_ngram

        with open_run(self._warehouse, run) as opened:
            return audit_ngram(opened, ngram, author, top)

    def audit_diff(self, before: str, *, run: str | None = None) -> overview.RunDiff:
        """What changed from the run `before` to `run`."""
        with open_run(self._warehouse, run) as opened:
            return overview.diff(opened, before)

    @with_settings
    def leaks(self, *files: "Source", **settings: Unpack[LeakSettings]) -> "Leaks":
        """How far the raw corpus, its runs and any cleaned `files` give their authors away."""
        from ..etl.clean.leaks import find_leaks

        chosen = resolved(LeakSettings, settings)
        return find_leaks(self._warehouse, flat(files), chosen, self._progress)

    def audit_html(self, path: str | Path, *, run: str | None = None) -> Path:
        """Write a run's audit as one page that needs no network."""
        from ..reports.audit.run_page import write_run_page

        return write_run_page(self._warehouse, user_path(path), run, self._progress)

    def experiment_html(self, path: str | Path, *, experiment: str | None = None) -> Path:
        """Write an experiment, by default the latest, and its run's audit as one page."""
        from ..reports.audit.experiment_page import write_experiment_page
        from ..training.fit.threads import within_threads

        target = user_path(path)
        with within_threads(self._warehouse.resources["threads"]):
            return write_experiment_page(self._warehouse, target, experiment, self._progress)
