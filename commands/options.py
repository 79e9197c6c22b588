"""The flags that several commands share, and the database that they name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict

from typer import Argument, Option

from ..progress import Progress, silent
from ..settings import Setting
from ..settings.resources import DEFAULT_DATABASE, LocalResources, Resources
from .output import progress_bar
from .parsing import with_default
from .tuning import tune_for_database

if TYPE_CHECKING:
    from ..api import Database


def flag(metavar: str, help: str, unset: str | None = None, panel: str | None = None) -> Any:
    """For what only a command takes. What a method takes too is declared in `settings`."""
    return Option(metavar=metavar, help=with_default(help, unset), rich_help_panel=panel)


def argument(metavar: str, help: str) -> Any:
    return Argument(metavar=metavar, help=help)


Format = Annotated[
    Literal["table", "csv", "json"], Option(metavar="NAME", help="table, csv or json.")
]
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
        Path,
        Setting(
            "The database.",
            DEFAULT_DATABASE,
            metavar="PATH",
            envvar="BLACKGRAM_DB",
            unset=f"$BLACKGRAM_DB or {DEFAULT_DATABASE}",
        ),
    ]


class LocalJob(Job, LocalResources):
    pass


class ClusterJob(Job, Resources):
    pass


def opened(job: Job, progress: Progress = silent) -> "Database":
    resources: dict[str, Any] = dict(job)
    tune_for_database(resources.get("threads", 0))
    from ..api import Database

    return Database(resources.pop("db", None), **resources, progress=progress)


@contextmanager
def watched(job: Job) -> Iterator["Database"]:
    """The database, with a progress bar for as long as the block lasts."""
    with progress_bar() as progress:
        yield opened(job, progress)
