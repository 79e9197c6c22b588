"""The commands that only read."""

from typing import Annotated

from typer import Argument, Option

from .options import DatabaseOptions, Format, JobOptions, Run
from .output import print_rows, say


def ngrams(
    author: Annotated[str | None, Argument(metavar="AUTHOR", help="Leave out for all.")] = None,
    *,
    top: Annotated[int, Option(metavar="N", help="How many to show for each author.")] = 20,
    run: Run = None,
    format: Format = "table",
    database: DatabaseOptions,
) -> None:
    """Show the n-grams that give an author away, the most revealing first.

    Example: blackgram ngrams "Abraham Lincoln" --top 10
    """
    print_rows(database.open().ngrams(author, top=top, run=run), format)


def sql(query: str, *, format: Format = "table", job: JobOptions) -> None:
    """Run a read-only query.

    Example: blackgram sql "select * from author_stats"
    """
    print_rows(job.open().sql(query), format)


def status(*, format: Format = "table", database: DatabaseOptions) -> None:
    """Show the corpora and the filter runs.

    Example: blackgram status
    """
    found = database.open().status()
    if format != "table":
        return print_rows(found.as_rows(), format)
    for title, rows in {"Corpora": found.corpora, "\nFilter runs": found.runs}.items():
        say(title, "bold")
        print_rows(rows) if rows.height else say("None yet.")


COMMANDS = [ngrams, sql, status]
