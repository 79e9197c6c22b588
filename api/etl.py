"""Ingest, filter and export."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..files import user_path
from ..settings.etl import (
    DEFAULT_CORPUS,
    Arm,
    DistortionKeywords,
    DistortionSettings,
    FilterKeywords,
    FilterSettings,
    IngestKeywords,
    ReadSettings,
    RunKeywords,
    TextSettings,
    with_given,
)
from .base import Base

if TYPE_CHECKING:
    from ..etl.filter.overrides import Overrides, OverrideSource
    from ..etl.filter.summary import FilterResult
    from ..etl.ingest.fill import IngestResult
    from ..etl.ingest.preview import Preview
    from ..etl.output.export import ExportResult
    from ..etl.readers import Source
    from ..etl.store.corpora import Corpus
    from ..sql import Connection


@dataclass(frozen=True)
class RunResult:
    ingest: IngestResult
    filter: FilterResult
    export: ExportResult | None


class EtlMethods(Base):
    def ingest(
        self,
        *sources: Source,
        corpus: str = DEFAULT_CORPUS,
        replace: bool = False,
        **settings: Unpack[IngestKeywords],
    ) -> IngestResult:
        """Add the documents of files, folders or frames to a corpus, skipping those it has."""
        return self._ingest(sources, corpus, replace, dict(settings))

    def preview(
        self,
        *sources: Source,
        out: str | Path | None = None,
        corpus: str = DEFAULT_CORPUS,
        replace: bool = False,
        overrides: OverrideSource | None = None,
        **settings: Unpack[RunKeywords],
    ) -> Preview:
        """What `ingest` or `run` would read, given the same arguments. Nothing is stored."""
        from ..etl.ingest.preview import preview
        from ..etl.store.corpora import stored_corpora

        filtering, _, _ = self._checked(sources, out, overrides, settings)
        reading, text = _reading_and_text({k: v for k, v in settings.items() if k not in filtering})
        stored = None
        if self.path.exists() and not replace:
            with self._warehouse.read() as connection:
                stored = stored_corpora(connection).get(corpus)
        inherited = stored.settings if stored else TextSettings()
        return preview(flat_sources(sources), reading, with_given(inherited, **text))

    def filter(
        self,
        corpus: str | None = None,
        *,
        name: str | None = None,
        replace: bool = False,
        overrides: OverrideSource | Overrides | None = None,
        **settings: Unpack[FilterKeywords],
    ) -> FilterResult:
        """Find a corpus's black n-grams and the sentences that hold them, as a named run.

        `overrides` is a CSV file, a Polars frame or a list of dicts.
        """
        from ..etl.filter.cut import filter_corpus
        from ..etl.filter.overrides import read_overrides

        chosen = FilterSettings.of(**settings)
        return filter_corpus(
            self._warehouse,
            corpus,
            chosen,
            name,
            replace=replace,
            progress=self._progress,
            overrides=read_overrides(overrides),
        )

    def export(
        self,
        path: str | Path,
        *,
        arm: Arm = "filtered",
        run: str | None = None,
        corpus: str | None = None,
        seed: int = 0,
        **distortion: Unpack[DistortionKeywords],
    ) -> ExportResult:
        """Write an arm of a run, by default the latest, to a .parquet, .jsonl or .csv file."""
        from ..etl.output.export import export

        target = user_path(path)
        masking = with_given(DistortionSettings(), **distortion)
        return export(self._warehouse, target, arm, run, corpus, seed, masking, self._progress)

    def run(
        self,
        *sources: Source,
        out: str | Path | None = None,
        corpus: str = DEFAULT_CORPUS,
        name: str | None = None,
        replace: bool = False,
        overrides: OverrideSource | None = None,
        **settings: Unpack[RunKeywords],
    ) -> RunResult:
        """Ingest, filter and, given `out`, export. `replace` holds for the corpus and the run."""
        from ..etl.filter.cut import prepare_run

        filtering, chosen, rules = self._checked(sources, out, overrides, settings)
        reading = {key: value for key, value in settings.items() if key not in filtering}

        def check(connection: Connection, filled: Corpus) -> None:
            prepare_run(connection, filled, chosen, name, replace, rules)

        return RunResult(
            self._ingest(sources, corpus, replace, reading, check),
            filtered := self.filter(
                corpus, name=name, replace=replace, overrides=rules, **filtering
            ),
            None if out is None else self.export(out, run=filtered.name),
        )

    def _checked(
        self,
        sources: tuple[Source, ...],
        out: str | Path | None,
        overrides: OverrideSource | None,
        settings: Mapping[str, Any],
    ) -> tuple[dict[str, Any], FilterSettings, Overrides]:
        """A run's filter keywords, settings and overrides; mistakes are refused before any work."""
        from ..etl.filter.overrides import read_overrides
        from ..etl.output.targets import check_run_target

        filtering = {key: settings[key] for key in FilterKeywords.__optional_keys__ & set(settings)}
        chosen, rules = FilterSettings.of(**filtering), read_overrides(overrides)
        if out is not None:
            read = flat_sources(sources) + ([rules.path] if rules.path else [])
            check_run_target(self._warehouse, user_path(out), read)
        return filtering, chosen, rules

    def _ingest(
        self,
        sources: tuple[Source, ...],
        corpus: str,
        replace: bool,
        given: dict[str, Any],
        check: Callable[[Connection, Corpus], None] | None = None,
    ) -> IngestResult:
        from ..etl.ingest.fill import ingest

        return ingest(
            self._warehouse,
            flat_sources(sources),
            corpus,
            *_reading_and_text(given),
            replace=replace,
            progress=self._progress,
            check=check,
        )


def flat_sources(sources: tuple[Source, ...]) -> list[Source]:
    """Sources may come one by one or as a list."""
    return [one for source in sources for one in (source if type(source) is list else [source])]


def _reading_and_text(given: dict[str, Any]) -> tuple[ReadSettings, dict[str, Any]]:
    text = {field.name: given.pop(field.name, None) for field in fields(TextSettings)}
    return ReadSettings(**given), text
