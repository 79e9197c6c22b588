"""The commands that only read."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

from ..errors import BlackgramError
from ..files import user_path
from ..settings import check_range
from . import explanations
from .options import Format, Job, LocalJob, Run, argument, flag, opened, watched
from .output import print_rows, say, warn
from .summaries import print_next_steps


def ngrams(
    author: Annotated[str | None, argument("AUTHOR", "Leave out for all.")] = None,
    *,
    top: Annotated[int, flag("N", "How many to show for each author.")] = 20,
    run: Run = None,
    format: Format = "table",
    job: Job,
) -> None:
    """Show the n-grams that give an author away, the most revealing first.

    Example: blackgram ngrams "Abraham Lincoln" --top 10
    """
    database = opened(job)
    print_rows(database.ngrams(author, top=top, run=run), format)
    warn(database.run_warnings(run))


def audit(
    *,
    author: Annotated[str | None, flag("NAME", "This author's n-grams, with examples.")] = None,
    doc: Annotated[str | None, flag("ID", "This document, with each sentence's verdict.")] = None,
    ngram: Annotated[
        str | None, flag("WORDS", "Why it is black, or not. May go with --author.")
    ] = None,
    diff: Annotated[str | None, flag("RUN", "What changed since this run.")] = None,
    html: Annotated[
        Path | None, flag("FILE", "Write the audit as one page that works offline.")
    ] = None,
    top: Annotated[int, flag("N", "How many rows to show in each list.")] = 10,
    run: Run = None,
    format: Format = "table",
    job: LocalJob,
) -> object:
    """Show what a run removed, and why. With no flag, an overview.

    Example: blackgram audit --ngram "fellow citizens"
    """
    subjects = {"--doc": doc, "--ngram": ngram, "--diff": diff, "--html": html}
    subjects["--author"] = author if ngram is None else None
    if len(given := [name for name, value in subjects.items() if value is not None]) > 1:
        raise BlackgramError(f"{' and '.join(given)} do not go together.\nAsk for one at a time.")
    if html is not None:
        with watched(job) as database:
            page = database.audit_html(html, run=run)
        say(f"Wrote {page} ({page.stat().st_size / 1000:,.0f} kB). Open it in a browser.")
        return {"path": page}
    database = opened(job)
    found: Any
    if doc is not None:
        explanations.print_document(found := database.audit_document(doc, run=run), format)
    elif ngram is not None:
        found = database.audit_ngram(ngram, author=author, top=top, run=run)
        explanations.print_ngram(found, top, format)
    elif author is not None:
        explanations.print_author(found := database.audit_author(author, top=top, run=run), format)
    elif diff is not None:
        check_range("--top", top, 1)
        explanations.print_diff(found := database.audit_diff(diff, run=run), top, format)
    else:
        explanations.print_overview(found := database.audit(top=top, run=run), top, format)
        if format == "table":
            closer_looks = ("--author NAME", "--doc ID", "--ngram WORDS", "--html audit.html")
            print_next_steps(job, *(f"audit {one}" for one in closer_looks))
    return found


def sql(
    query: Annotated[
        str | None,
        argument("QUERY", "A query, a .sql file, or - (the default) for standard input."),
    ] = None,
    *,
    file: Annotated[Path | None, flag("PATH", "A file with the query.")] = None,
    param: Annotated[
        list[str] | None, flag("NAME=VALUE", "The value of $NAME. May be repeated.")
    ] = None,
    dialect: Annotated[
        str | None, flag("NAME", "Translate from postgres, mysql, sqlite, tsql, ...")
    ] = None,
    format: Format = "table",
    job: LocalJob,
) -> None:
    """Run a read-only query. `blackgram schema` lists the tables.

    Example: blackgram sql 'from black_ngrams where n = $n limit 10' --param n=3
    """
    text, values = _query_text(query, file), dict(map(_name_and_value, param or []))
    print_rows(opened(job).sql_batches(text, values, dialect=dialect, printable=True), format)


def _query_text(query: str | None, file: Path | None) -> str:
    if query is not None and file is not None:
        raise BlackgramError("There is both a query and --file.\nGive one of them.")
    if query and _names_a_file(query):
        file = Path(query)
    elif query not in (None, "-"):
        return str(query)
    try:
        if file is not None:
            return user_path(file).read_text(encoding="utf-8-sig")
        if sys.stdin is None or sys.stdin.isatty():
            raise BlackgramError('There is no query.\nGive one, such as "from author_stats".')
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeError:
        raise BlackgramError(
            f"{file or 'The query'} is not UTF-8 text.\nSave it as UTF-8."
        ) from None


def _names_a_file(query: str) -> bool:
    """A mistyped file name counts too, so that the error is about the file."""
    exists = os.path.isfile(query)  # noqa: PTH113 (Path's raises on a long query)
    return exists or (query.lower().endswith(".sql") and len(query.split()) == 1)


def _name_and_value(param: str) -> tuple[str, str]:
    name, equals, value = param.partition("=")
    if not (name and equals):
        raise BlackgramError(
            f"--param {param} is not NAME=VALUE.\nWrite it like --param author=Emma."
        )
    return name.strip().lstrip("$:"), value


def schema(
    table: Annotated[str | None, argument("TABLE", "Leave out for all.")] = None,
    *,
    format: Format = "table",
    job: Job,
) -> None:
    """Show the tables that `sql` can query: their columns, and what they are derived from.

    Example: blackgram schema removed_sentences
    """
    described = opened(job).schema(table)
    if format != "table":
        return print_rows(described, format)
    for columns in described.partition_by("table", maintain_order=True):
        about = columns.row(0, named=True)
        say(about["table"], "bold")
        say(about["table_comment"] or "")
        say(f"Derived from: {about['derived_from']}.")
        if about["per_run"]:
            say(f"It shows the latest run; {about['table']}_of('NAME') shows another.")
        print_rows(columns.select("column", "type", "comment"))
        say()


def status(*, format: Format = "table", job: Job) -> object:
    """Show the corpora, the filter runs, the models and the kept cases.

    Example: blackgram status
    """
    found = opened(job).status()
    if format != "table":
        print_rows(found.as_rows(), format)
        return found
    parts = {"Corpora": found.corpora, "\nFilter runs": found.runs, "\nModels": found.models}
    parts |= {"\nCases": found.cases} if found.cases.height else {}
    for title, rows in parts.items():
        say(title, "bold")
        print_rows(rows) if rows.height else say("None yet.")
    return found


COMMANDS = [audit, ngrams, sql, schema, status]
