"""Ingest, filter and export."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..settings import (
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
    check_name,
    with_given,
)
from .base import Base

if TYPE_CHECKING:
    from ..etl.export import ExportResult
    from ..etl.filter_result import FilterResult
    from ..etl.ingest import IngestResult
    from ..etl.overrides import Overrides, OverrideSource
    from ..etl.preview import Preview
    from ..etl.readers import Source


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
        return self._ingest(sources, corpus, replace, dict(settings), to_filter=False)

    def preview(self, *sources: Source, **settings: Unpack[IngestKeywords]) -> Preview:
        """What `ingest` would read. The database is not opened."""
        from ..etl.preview import preview

        reading, text = _reading_and_text(dict(settings))
        return preview(flat_sources(sources), reading, with_given(TextSettings(), **text))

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
        from ..etl.filter_run import filter_corpus
        from ..etl.overrides import read_overrides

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
        from ..etl.export import export

        target = Path(path).expanduser()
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
        from ..etl.export import check_target
        from ..etl.overrides import read_overrides
        from ..etl.readers import source_files

        given: dict[str, Any] = dict(settings)
        filtering = {key: given.pop(key) for key in FilterKeywords.__optional_keys__ & set(given)}
        # Mistakes are refused before the database changes.
        FilterSettings.of(**filtering)
        filtering["overrides"] = read_overrides(overrides)
        if name is not None:
            check_name("--name", name)
        if out is not None:
            read = flat_sources(sources) + (
                [overrides] if isinstance(overrides, str | Path) else []
            )
            check_target(Path(out).expanduser(), [self.path, *source_files(read)])
        return RunResult(
            self._ingest(sources, corpus, replace, given, to_filter=True),
            filtered := self.filter(corpus, name=name, replace=replace, **filtering),
            None if out is None else self.export(out, run=filtered.name),
        )

    def _ingest(
        self,
        sources: tuple[Source, ...],
        corpus: str,
        replace: bool,
        given: dict[str, Any],
        *,
        to_filter: bool,
    ) -> IngestResult:
        from ..etl.ingest import ingest

        return ingest(
            self._warehouse,
            flat_sources(sources),
            corpus,
            *_reading_and_text(given),
            replace=replace,
            progress=self._progress,
            to_filter=to_filter,
        )


def flat_sources(sources: tuple[Source, ...]) -> list[Source]:
    """Sources may come one by one or as a list."""
    return [one for source in sources for one in (source if type(source) is list else [source])]


def _reading_and_text(given: dict[str, Any]) -> tuple[ReadSettings, dict[str, Any]]:
    text = {field.name: given.pop(field.name, None) for field in fields(TextSettings)}
    return ReadSettings(**given), text
