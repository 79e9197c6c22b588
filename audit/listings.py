"""What a database holds, and each author's black n-grams."""

import unicodedata
from dataclasses import dataclass

import polars as pl

from .. import sql
from ..errors import BlackgramError
from ..etl.names import nearest_names
from ..etl.runs import Run, find_run
from ..etl.warehouse import Warehouse
from ..settings import check_range
from ..sql import Connection


@dataclass(frozen=True)
class Status:
    corpora: pl.DataFrame
    runs: pl.DataFrame
    models: pl.DataFrame

    def as_rows(self) -> pl.DataFrame:
        """Everything in one table, a row for each thing, with its `kind` and `name` first."""
        kinds = {
            "corpus": self.corpora.with_columns(name="corpus"),
            "run": self.runs,
            "model": self.models,
        }
        tables = [rows.with_columns(kind=pl.lit(kind)) for kind, rows in kinds.items()]
        return pl.concat(tables, how="diagonal").select("kind", "name", pl.exclude("kind", "name"))


def status(warehouse: Warehouse) -> Status:
    with warehouse.read() as connection:
        return Status(
            *(sql.frame(connection, f"show/{kind}") for kind in ("corpora", "runs", "models"))
        )


def black_ngrams(
    warehouse: Warehouse, author: str | None, top: int | None, run_name: str | None
) -> pl.DataFrame:
    if top is not None:
        check_range("--top", top, 1)
    with warehouse.read() as connection:
        run = find_run(connection, run_name)
        if author is not None:
            author = known_author(connection, run, author)
        return sql.frame(connection, "show/black_ngrams", run_key=run.key, author=author, top=top)


def known_author(connection: Connection, run: Run, typed: str) -> str:
    """The name as ingest stores it."""
    author = unicodedata.normalize("NFC", typed.strip())
    authors = sql.frame(connection, "show/authors", level_set=run.level_set)["author"].to_list()
    if author not in authors:
        raise BlackgramError(
            f"The run {run.name} has no author named {typed}.\n{nearest_names(author, authors)}"
        )
    return author
