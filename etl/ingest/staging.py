"""Rows on their way from the sources to the tasks.

DuckDB holds 2048 values of a column at once, which is too many if they are novels. So the table
`incoming` has only hashes, and the texts wait in Arrow files, from which each task picks its own.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa

from ... import sql
from ...notices import Notices
from ...progress import Progress
from ...settings import resolved
from ...settings.etl import FallbackSettings, ReadSettings, TextSettings
from ...sql import Connection
from ..readers import Batch, Request, Source, read_batches
from ..readers.batch import in_groups
from ..readers.features import Shape, shared_shape
from ..readers.spellings import Spellings
from ..store.corpora import Corpus
from ..tasks.exchange import read_partition, write_partitions
from ..text.documents import tokenize
from ..text.tokenizer import is_written, loading_language
from .fallback import with_fallback
from .intake import Intake
from .scripts import language_advice

BATCH_BYTES = 4_000_000


@dataclass(frozen=True)
class Staged:
    """What is known of the rows in the table `incoming`."""

    intake: Intake
    column_types: dict[str, str]  # of the other columns
    spellings: Spellings
    settings: ReadSettings
    shape: Shape | None  # that all the sources share

    def identify(
        self, connection: Connection, corpus_key: int | None, known: list[str] | None = None
    ) -> dict[str, Any]:
        """Fill `identified`, as rows to add to that corpus. Returns the counts so far.

        With `known` authors, every other is rare, and takes the fallback label.
        """
        stored = stored_authors(connection, corpus_key) if known is None else known
        keys = {"stored": stored, "all_are_rare": known is not None}
        join = self.settings.get("join_authors")
        connection.register("spellings", self.spellings.chosen(stored, join).to_arrow())
        fallback = resolved(FallbackSettings, self.settings)
        relabelled = sql.row(connection, "ingest/label", **fallback, **keys)
        sql.run(connection, "ingest/identify", corpus_key=corpus_key)
        notices = Notices(self.intake.notices)
        self.spellings.note(stored, join, notices)
        return self.intake.counts | relabelled | {"notices": notices}

    def recognise(self, connection: Connection, corpus_key: int) -> None:
        """Mark the rows that the corpus has under another reading of whose words they are."""
        chosen = self.spellings.chosen(stored_authors(connection, corpus_key), None)
        connection.register("spellings", chosen.to_arrow())
        sql.run(connection, "ingest/recognise", corpus_key=corpus_key)


def stage_rows(
    connection: Connection,
    folder: Path,
    sources: Sequence[Source],
    settings: ReadSettings,
    text: TextSettings,
    corpus: Corpus | None,
    progress: Progress,
    remembered: ReadSettings | None = None,
    need_author: bool = True,
) -> Staged:
    """Fill `incoming` and `folder`. Where no author is needed, a missing one is empty."""
    sql.run(connection, "ingest/begin")
    request = Request(resolved(ReadSettings, settings), need_author, remembered=remembered or {})
    column_types: dict[str, str] = {}
    known_columns = corpus.column_types if corpus else {}
    fallback_column = resolved(FallbackSettings, settings)["fallback_column"]
    progress("Reading", 0)
    intake, spellings = Intake(request.notices, need_author), Spellings()
    shapes: list[Shape | None] = []

    def labelled() -> Iterator[Batch]:
        for batch in read_batches(sources, request, joins=False):
            spellings.see(batch)
            shapes.extend([batch.shape] * (batch.shape not in shapes))
            other = pl.lit(None, pl.String) if batch.other_texts is None else batch.other_texts
            documents = batch.documents.with_columns(other_text=other)
            yield with_fallback(replace(batch, documents=documents), fallback_column)

    with loading_language(text["lang"]) as check_language, ThreadPoolExecutor(1) as beside:
        # A part is hashed and written while the next is read.
        staged: Future[list[tuple[str, str]]] = beside.submit(list)
        for part, batch in enumerate(intake.complete(_joined(labelled()))):
            check_language()
            merge_types(column_types, staged.result())
            rows = _with_other_columns(batch, text, [*column_types, *known_columns])
            if corpus:
                intake.notices += language_advice(rows["text"], text["lang"])
            staged = beside.submit(_stage_part, connection, rows, folder, part)
            progress("Reading", intake.n_rows)
        merge_types(column_types, staged.result())
    if text["chunk_tokens"]:
        column_types["work"] = "VARCHAR"
    return Staged(intake, column_types, spellings, settings, shared_shape(shapes, intake.notices))


def _joined(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Small files as one batch, since each has a fixed cost. Its documents gain their `source`."""
    for _, alike in groupby(batches, lambda batch: batch.other_columns.schema):
        for group in in_groups(alike, _size, BATCH_BYTES):
            owners = np.repeat(np.arange(len(group)), [one.documents.height for one in group])
            source = pl.Series("source", [one.source for one in group]).gather(owners)
            yield replace(
                group[-1],
                documents=pl.concat(one.documents for one in group).with_columns(source),
                other_columns=pl.concat(one.other_columns for one in group),
            )


def _size(batch: Batch) -> int:
    return int(batch.documents.estimated_size() + batch.other_columns.estimated_size())


def _stage_part(
    connection: Connection, rows: pl.DataFrame, folder: Path, part: int
) -> list[tuple[str, str]]:
    """Returns the names and types of the other columns."""
    table = rows.with_row_index("part_row").rechunk().to_arrow()
    connection.register("batch", table)
    metadata = sql.table(connection, "ingest/stage", part=part)["metadata"]
    bulk = table.select(["text"]).append_column("metadata", metadata).combine_chunks()
    with pa.ipc.new_file(str(folder / f"{part}.arrow"), bulk.schema) as writer:
        writer.write_table(bulk)
    has_others = rows["other"].dtype == pl.Struct
    types = sql.run(connection, "ingest/column_types").fetchall() if has_others else []
    connection.unregister("batch")
    return types


def stored_authors(connection: Connection, corpus_key: int | None) -> list[str]:
    return sql.frame(connection, "ingest/stored_authors", corpus_key=corpus_key)["author"].to_list()


def tallied(
    connection: Connection, counts: dict[str, Any], corpus_key: int | None
) -> dict[str, Any]:
    """The counts, with what becomes of the rows in `identified`."""
    tally, notices = sql.row(connection, "ingest/tally", corpus_key=corpus_key), counts["notices"]
    why = "Rows left out for repeating another's id, author and text"
    notices.tally("repeated-rows", why, tally["n_repeated_rows"])
    why = "Rows with a duplicate id, kept with a suffix after ~"
    notices.tally("duplicate-ids", why, tally["n_duplicate_ids"])
    return counts | tally


def deal_batches(connection: Connection, folder: Path) -> range:
    """Divide the new rows of the table `identified` among batches, and return their numbers."""
    n_batches = sql.row(connection, "ingest/batches", batch_bytes=BATCH_BYTES)["n_batches"]
    write_partitions(connection, "ingest/write_batches", folder / "batches")
    sql.run(connection, "ingest/end")
    return range(1, n_batches + 1)


def tokenize_staged(
    folder: Path, batch: int, settings: TextSettings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A batch's documents and sentences, by author and id."""
    picked = []
    for rows in read_partition(folder / "batches", "batch", batch).partition_by("part"):
        with pa.memory_map(str(folder / f"{rows['part'][0]}.arrow")) as file:
            bulk = pa.ipc.open_file(file).read_all().take(rows["part_row"].to_arrow())
        picked.append(rows.drop("part", "part_row").hstack(pl.DataFrame(bulk)))
    return tokenize(pl.concat(picked).sort("author", "doc_id"), settings)


def _with_other_columns(batch: Batch, settings: TextSettings, known: Iterable[str]) -> pl.DataFrame:
    names = {name.lower(): name for name in known}  # SQL does not tell names apart by their case
    if settings["chunk_tokens"]:  # passages get a `work` column of their own
        names["work"] = "source_work"
    other = batch.other_columns.rename(lambda name: names.get(name.lower(), name))
    other = other.fill_nan(None)  # JSON has no NaN
    return batch.documents.with_columns(
        doc_id=pl.when(is_written("doc_id")).then("doc_id"),
        other=other.to_struct() if other.width else pl.lit(None, pl.String),
    )


def merge_types(known: dict[str, str], found: Iterable[tuple[str, str]]) -> None:
    for column, found_kind in found:
        kind = found_kind.replace("INTERVAL", "VARCHAR")  # which Parquet writers lack
        if known.setdefault(column, kind) != kind:
            known[column] = _common_type(known[column], kind)


def _common_type(first: str, second: str) -> str:
    """The type that holds the values of both, or else text."""
    with sql.connect() as apart:  # an error would end the ingest's own transaction
        try:
            types = {"first": json.dumps(first), "second": json.dumps(second)}
            return sql.row(apart, "ingest/common_type", **types)["kind"]
        except duckdb.Error:
            return "VARCHAR"
