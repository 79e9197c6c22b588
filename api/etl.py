"""Ingest, filter and export; using a stored run on new text; and deleting."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack, get_args

from ..etl.store.corpora import stored_corpora
from ..etl.store.names import check_unicode
from ..files import user_path
from ..notices import Noticed
from ..settings import check_choice, resolved
from ..settings.etl import (
    ApplySettings,
    ArmSettings,
    FilterSettings,
    IngestSettings,
    RunSettings,
    TextSettings,
    filter_settings,
)
from .base import Base, flat, with_settings

if TYPE_CHECKING:
    from ..etl.ingest.fill import IngestResult
    from ..etl.ingest.preview import Preview
    from ..etl.output.apply import ApplyResult
    from ..etl.output.export import ExportResult
    from ..etl.readers import Source
    from ..etl.runs.given_overrides import Overrides, OverrideSource
    from ..etl.runs.recipe import Recipe
    from ..etl.runs.summary import FilterResult
    from ..etl.store.drop import DropResult

Kind = Literal["run", "model", "corpus", "case"]


@dataclass(frozen=True)
class RunResult(Noticed):
    ingest: "IngestResult"
    filter: "FilterResult"
    export: "ExportResult | None"


class EtlMethods(Base):
    @with_settings
    def ingest(self, *sources: "Source", **settings: Unpack[IngestSettings]) -> "IngestResult":
        """Add the documents of files, folders or frames to a corpus, skipping those it has."""
        from ..etl.ingest.fill import ingest

        return ingest(self._warehouse, flat(sources), settings, self._progress)

    @with_settings
    def preview(
        self,
        *sources: "Source",
        out: str | Path | None = None,
        overrides: "OverrideSource | None" = None,
        **settings: Unpack[RunSettings],
    ) -> "Preview":
        """What `ingest` or `run` would read, given the same arguments. Nothing is stored."""
        from ..etl.ingest.preview import preview
        from ..etl.ingest.staging import stored_authors

        self._checked(flat(sources), out, overrides, settings)
        chosen, stored, authors = resolved(IngestSettings, settings), None, []
        if self.path.exists() and not chosen["replace"]:
            with self._warehouse.read() as connection:
                stored = stored_corpora(connection).get(chosen["corpus"])
                authors = stored_authors(connection, stored.key if stored else None)
        text = resolved(TextSettings, settings, stored.settings if stored else {})
        chosen |= stored.reading_for(settings) if stored else {}
        return preview(flat(sources), chosen, text, authors)

    @with_settings
    def filter(
        self,
        corpus: str | None = None,
        *,
        replace: bool = False,
        overrides: "OverrideSource | Overrides | None" = None,
        **settings: Unpack[FilterSettings],
    ) -> "FilterResult":
        """Find a corpus's black n-grams and the sentences that hold them, as a named run.

        `overrides` is a CSV file, a Polars frame or a list of dicts.
        """
        from ..etl.runs.cut import filter_corpus

        chosen, rules = self._checked([], None, overrides, settings)
        return filter_corpus(self._warehouse, corpus, chosen, rules, replace, self._progress)

    @with_settings
    def export(
        self, path: str | Path | None = None, **settings: Unpack[ArmSettings]
    ) -> "ExportResult":
        """An arm of a run, by default the latest: in a .parquet, .jsonl or .csv file, or `rows`."""
        from ..etl.output.export import export

        target = None if path is None else user_path(path)
        return export(self._warehouse, target, resolved(ArmSettings, settings), self._progress)

    @with_settings
    def run(
        self,
        *sources: "Source",
        out: str | Path | None = None,
        overrides: "OverrideSource | None" = None,
        **settings: Unpack[RunSettings],
    ) -> RunResult:
        """Ingest, filter and, given `out`, export these sources and nothing else.

        `replace` holds for the corpus and the run.
        """
        from ..etl.ingest.fill import ingest
        from ..etl.runs.cut import prepare_run

        chosen, rules = self._checked(flat(sources), out, overrides, settings)
        replace = settings.get("replace", False)
        check = partial(prepare_run, settings=chosen, overrides=rules, replace=replace)
        ingested = ingest(self._warehouse, flat(sources), settings, self._progress, check)
        filtered = self.filter(ingested.corpus, replace=replace, overrides=rules, **chosen)
        exported = None if out is None else self.export(out, run=filtered.name)
        notices = ingested.notices + filtered.notices + (exported.notices if exported else [])
        return RunResult(ingested, filtered, exported, notices=notices)

    @with_settings
    def apply(
        self,
        *sources: "Source",
        out: str | Path | None = None,
        reasons: str | Path | None = None,
        run: str | None = None,
        replace: bool = False,
        **reading: Unpack[ApplySettings],
    ) -> "ApplyResult":
        """What a run keeps of new documents, read as its own source was: in `out`, or `rows`.

        The cleaner needs no authors. `reasons` gets a row for each sentence that is changed.
        If `out` is a folder, it gets a file for each of the sources', and only with `replace` do
        they overwrite others. The database does not change.
        """
        from ..etl.output.apply import apply_run
        from ..etl.output.apply_files import apply_to_files
        from ..etl.output.targets import names_folder

        path, why = (None if one is None else user_path(one) for one in (out, reasons))
        rest = why, run, reading, self._progress
        if out is not None and names_folder(out):
            return apply_to_files(self._warehouse, flat(sources), user_path(out), *rest, replace)
        return apply_run(self._warehouse, flat(sources), path, *rest)

    def config(self, run: str | None = None) -> "Recipe":
        """The settings that repeat a run, by default the latest."""
        from ..etl.runs.recipe import recipe_of

        with self._warehouse.read() as connection:
            return recipe_of(connection, run)

    def drop(self, kind: Kind, name: str, *, force: bool = False) -> "DropResult":
        """Delete a run, a model, a corpus or a case. If others depend on it, that takes `force`."""
        from ..answers.cases import drop_case
        from ..etl.store.drop import drop_corpus, drop_run
        from ..training.models.registry import drop_model

        check_choice("The kind", kind, get_args(Kind))
        check_unicode("The name", name)
        drop = {"run": drop_run, "model": drop_model, "corpus": drop_corpus, "case": drop_case}[
            kind
        ]
        return drop(self._warehouse, name, force)

    def _checked(
        self,
        sources: list["Source"],
        out: str | Path | None,
        overrides: "OverrideSource | Overrides | None",
        settings: FilterSettings,
    ) -> tuple[FilterSettings, "Overrides"]:
        """A run's settings and overrides. Mistakes are refused before any work."""
        from ..etl.output.targets import check_run_target
        from ..etl.runs.given_overrides import read_overrides

        chosen, rules = filter_settings(settings), read_overrides(overrides)
        if out is not None:
            read = sources + ([rules.path] if rules.path else [])
            check_run_target(self._warehouse, user_path(out), read)
        return chosen, rules
