"""What a database holds, and each author's black n-grams."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ... import sql
from ...errors import BlackgramError
from ...etl.store.names import check_unicode, nearest_names
from ...etl.store.warehouse import Warehouse
from ...etl.text.normal_forms import composed
from ...settings import check_range
from ...sql import Connection, Relation
from .open_run import OpenRun, as_frame

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Status:
    corpora: pl.DataFrame
    runs: pl.DataFrame
    models: pl.DataFrame
    cases: pl.DataFrame

    def as_rows(self) -> pl.DataFrame:
        """Everything in one table, a row for each thing, with its `kind` and `name` first."""
        import polars as pl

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
        return Status(
            *(as_frame(listed(connection, kind)) for kind in ("corpora", "runs", "models", "cases"))
        )


def listed(connection: Connection, kind: str) -> Relation:
    return sql.relation(connection, f"reports/show/{kind}")


def black_ngrams(opened: OpenRun, author: str | None, top: int | None) -> Relation:
    if top is not None:
        check_range("--top", top, 1)
    if author is not None:
        author = known_author(opened, author)
    return opened.relation("reports/show/black_ngrams", author=author, top=top)


def known_author(opened: OpenRun, typed: str) -> str:
    """The name as ingest stores it."""
    check_unicode("The author's name", typed)
    author = composed(typed.strip())
    if not opened.relation("reports/find_author", author=author).fetchall():
        authors = opened.frame("reports/show/authors")["author"].to_list()
        raise BlackgramError(
            f"The run {opened.run.name} has no author named {typed}.\n"
            + nearest_names(author, authors)
        )
    return author
