"""The flags that several commands share. A dataclass of them stands for all its flags."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from ..progress import Progress, silent
from ..settings.etl import DEFAULT_DATABASE, FilterSettings, Lines, Preset, Scope, TextSettings

if TYPE_CHECKING:
    from ..api import Database

Format = Annotated[Literal["table", "csv", "json"], Option(help="How to print the rows.")]
Run = Annotated[
    str | None, Option(metavar="NAME", help="The filter run.", show_default="the latest")
]
Corpus = Annotated[str, Option(metavar="NAME", help="The corpus.")]
Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE",
        help="Tables (Parquet, JSON, CSV, xlsx), folders of texts, or - for standard input.",
    ),
]


def _flag(panel: str, help: str, metavar: str | None = None, default: object = False) -> Any:
    """A flag left out is None, so that a preset or a corpus can supply it; `default` is shown."""
    shown = default if default is False else str(default)
    return Option(metavar=metavar, help=help, show_default=shown, rich_help_panel=panel)


@dataclass(frozen=True, kw_only=True)
class DatabaseOptions:
    db: Annotated[
        Path, Option(metavar="PATH", envvar="BLACKGRAM_DB", help="The database file.")
    ] = Path(DEFAULT_DATABASE)

    def open(self, progress: Progress = silent) -> "Database":
        resources = dict(vars(self))
        if (threads := resources.get("threads") or 0) > 0:
            os.environ["POLARS_MAX_THREADS"] = str(threads)  # read once, when Polars is imported
        # Polars' allocator: tasks then reuse each other's pages, which halves the kernel's time.
        arenas = 1 + (os.cpu_count() or 1) // 4
        tuning = f"narenas:{arenas},dirty_decay_ms:5000,oversize_threshold:0"
        os.environ.setdefault("_RJEM_MALLOC_CONF", tuning)
        from ..api import Database

        return Database(resources.pop("db"), **resources, progress=progress)


@dataclass(frozen=True, kw_only=True)
class JobOptions(DatabaseOptions):
    threads: Annotated[int | None, _flag("Resources", "Cores to use.", "N", "all")] = None
    memory_limit: Annotated[
        str | None,
        _flag("Resources", "Spill to disk beyond this, such as 4GB.", "SIZE", "1GB a thread"),
    ] = None


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(JobOptions):
    scheduler: Annotated[
        str | None, _flag("Resources", "Run the tasks on this Dask scheduler.", "ADDRESS")
    ] = None
    work_dir: Annotated[
        Path | None,
        _flag("Resources", "Folder for the tasks' files.", "DIR", "beside the database"),
    ] = None


@dataclass(frozen=True)
class ReadOptions:
    author_column: Annotated[str | None, _flag("Reading", "Column of authors.", "NAME")] = None
    text_column: Annotated[str | None, _flag("Reading", "Column of texts.", "NAME")] = None
    id_column: Annotated[str | None, _flag("Reading", "Column of documents' ids.", "NAME")] = None
    author_pattern: Annotated[
        str | None, _flag("Reading", "Finds the author in a file's path.", "REGEX")
    ] = None
    where: Annotated[str | None, _flag("Reading", "Read only the rows that meet it.", "SQL")] = None
    encoding: Annotated[str | None, _flag("Reading", "Of text files.", "NAME", "utf-8")] = None
    quoting: Annotated[
        bool, _flag("Reading", "Whether double quotes in CSV and TSV enclose cells, or are text.")
    ] = True


@dataclass(frozen=True)
class TextOptions:
    lang: Annotated[str | None, _flag("Text", "Language code.", "CODE", TextSettings.lang)] = None
    lines: Annotated[
        Lines | None,
        _flag("Text", "Whether a line break ends a sentence.", default=TextSettings.lines),
    ] = None
    max_sentence_tokens: Annotated[
        int | None, _flag("Text", "Cut longer sentences.", "N", TextSettings.max_sentence_tokens)
    ] = None
    chunk_tokens: Annotated[
        int | None, _flag("Text", "Cut documents into passages of about N tokens.", "N")
    ] = None


def _filter_flag(setting: str, help: str, metavar: str | None = "N") -> Any:
    return _flag("Filter", help, metavar, getattr(FilterSettings, setting))


@dataclass(frozen=True)
class FilterOptions:
    ratio: Annotated[
        float | None, _filter_flag("ratio", "Share of the sentences to remove.", "0..1")
    ] = None
    scope: Annotated[Scope | None, _filter_flag("scope", "What the ratio holds for.", None)] = None
    preset: Annotated[
        Preset | None, _flag("Filter", "paper: --scope bucket --min-count 1 --max-df 1.0.")
    ] = None
    overrides: Annotated[
        Path | None, _flag("Filter", "A CSV of n-grams and sentences to keep or remove.", "FILE")
    ] = None
    bucket_tokens: Annotated[
        int | None, _filter_flag("bucket_tokens", "Most tokens in a bucket.")
    ] = None
    bucket_authors: Annotated[
        int | None, _filter_flag("bucket_authors", "Most authors in a bucket.")
    ] = None
    variation: Annotated[
        float | None,
        _filter_flag("variation", "How far a share may be from its bucket's mean.", "0..1"),
    ] = None
    min_n: Annotated[int | None, _filter_flag("min_n", "Fewest tokens in an n-gram.")] = None
    max_n: Annotated[int | None, _filter_flag("max_n", "Most tokens in an n-gram.")] = None
    min_count: Annotated[
        int | None, _filter_flag("min_count", "Fewest uses of a black n-gram in a bucket.")
    ] = None
    max_df: Annotated[
        float | None,
        _filter_flag("max_df", "Largest share of a bucket's authors who use one.", "0..1"),
    ] = None
    seed: Annotated[int | None, _filter_flag("seed", "Of the order that fills buckets.")] = None
