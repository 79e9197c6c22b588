"""The flags that several commands share, and the database that they name."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict

from typer import Argument, Option

from ..progress import Progress, silent
from ..settings import Setting
from ..settings.resources import DEFAULT_DATABASE, LocalResources, Resources
from .output import progress_bar
from .tuning import avoid_slow_sorting, keep_freed_pages

if TYPE_CHECKING:
    from ..api import Database
    from ..etl.store.warehouse import Warehouse


def flag(metavar: str, help: str, unset: str | None = None) -> Any:
    """For what only a command takes. What a method takes too is declared in `settings`."""
    return Option(metavar=metavar, help=help, show_default=unset or True)


def argument(metavar: str, help: str) -> Any:
    return Argument(metavar=metavar, help=help)


Format = Annotated[Literal["table", "csv", "json"], Option(help="How to print the rows.")]
Run = Annotated[str | None, flag("NAME", "The filter run.", "the latest")]
Sources = Annotated[
    list[str],
    argument(
        "SOURCE",
        "Tables (Parquet, JSON, CSV, xlsx), texts (txt, TEI, docx, odt, PDF, HTML, EPUB, mail), "
        "exported chats, folders of them, or - for standard input.",
    ),
]
Html = Annotated[Path | None, flag("FILE", "Write a page with the pictures.")]
Figures = Annotated[Path | None, flag("DIR", "Save each picture there as SVG, PDF and CSV.")]
OutFile = Annotated[Path, flag("FILE", "A .parquet, .jsonl or .csv file.")]


class Job(TypedDict, total=False):
    db: Annotated[
        Path, Setting("The database file.", DEFAULT_DATABASE, metavar="PATH", envvar="BLACKGRAM_DB")
    ]


class LocalJob(Job, LocalResources):
    pass


class ClusterJob(Job, Resources):
    pass


def opened(job: Job, progress: Progress = silent) -> "Database":
    resources: dict[str, Any] = dict(job)
    if (threads := resources.get("threads", 0)) > 0:
        os.environ["POLARS_MAX_THREADS"] = str(threads)  # read once, when Polars is imported
    keep_freed_pages()
    avoid_slow_sorting()
    from ..api import Database

    return Database(resources.pop("db", None), **resources, progress=progress)


def warehouse_of(job: Job) -> "Warehouse":
    """For a lookup that prints plain rows. `Database` returns frames, and so imports Polars."""
    from ..etl.store.warehouse import Warehouse

    resources: dict[str, Any] = dict(job)
    return Warehouse.at(resources.pop("db", None), **resources)


@contextmanager
def watched(job: Job) -> Iterator["Database"]:
    """The database, with a progress bar for as long as the block lasts."""
    with progress_bar() as progress:
        yield opened(job, progress)
