"""What a database holds, and each author's black n-grams."""

from dataclasses import dataclass

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...etl.store.names import check_unicode, nearest_names
from ...etl.store.warehouse import Warehouse
from ...etl.text.normal_forms import composed
from ...notices import Noticed
from ...settings import check_range
from .open_run import OpenRun


@dataclass(frozen=True)
class Status(Noticed):
    corpora: pl.DataFrame
    runs: pl.DataFrame
    models: pl.DataFrame
    cases: pl.DataFrame

    def as_rows(self) -> pl.DataFrame:
        """Everything in one table, a row for each thing, with its `kind` and `name` first."""
        kinds = {
            "corpus": self.corpora.with_columns(name="corpus"),
            "run": self.runs,
            "model": self.models,
            "case": self.cases.drop("kind"),
        }
        tables = [rows.with_columns(kind=pl.lit(kind)) for kind, rows in kinds.items()]
        return pl.concat(tables, how="diagonal").select("kind", "name", pl.exclude("kind", "name"))


def status(warehouse: Warehouse) -> Status:
    with warehouse.read() as connection:
        kinds = ("corpora", "runs", "models", "cases")
        return Status(*(sql.frame(connection, f"reports/show/{kind}") for kind in kinds))


def black_ngrams(opened: OpenRun, author: str | None, top: int | None) -> pl.DataFrame:
    if top is not None:
        check_range("--top", top, 1)
    if author is not None:
        author = known_author(opened, author)
    return opened.frame("reports/show/black_ngrams", author=author, top=top)


def known_author(opened: OpenRun, typed: str) -> str:
    """The name as ingest stores it."""
    check_unicode("The author's name", typed)
    author = composed(typed.strip())
    if opened.frame("reports/find_author", author=author).is_empty():
        authors = opened.frame("reports/show/authors")["author"].to_list()
        raise BlackgramError(
            f"The run {opened.run.name} has no author named {typed}.\n"
            + nearest_names(author, authors)
        )
    return author
