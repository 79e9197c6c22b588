"""Rows on their way from the sources to the tasks.

DuckDB holds 2048 values of a column at once, which is too many if they are novels. So the table
`incoming` has only hashes, and the texts wait in Arrow files, from which each task picks its own.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa

from ... import sql
from ...progress import Progress
from ...settings import resolved
from ...settings.etl import FallbackSettings, ReadSettings, TextSettings
from ...sql import Connection
from ...wording import tallies
from ..readers import Batch, Source, read_batches
from ..readers.emptiness import Emptiness
from ..store.corpora import Corpus
from ..tasks.exchange import read_partition, write_partitions
from ..text.documents import tokenize
from ..text.tokenizer import check_language, is_written
from .fallback import with_fallback
from .scripts import language_advice

BATCH_BYTES = 4_000_000


def stage_rows(
    connection: Connection,
    folder: Path,
    sources: Sequence[Source],
    settings: ReadSettings,
    text: TextSettings,
    corpus: Corpus | None,
    progress: Progress,
    known_key: int | None = None,
) -> tuple[dict[str, Any], dict[str, str]]:
    """Fill `identified` and `folder`. Returns counts of rows, and the other columns' types.

    With `known_key`, every author whom that corpus lacks is rare, and takes the fallback label.
    """
    check_language(text["lang"])
    sql.run(connection, "ingest/begin")
    counts: dict[str, Any] = {"n_rows": 0, "n_without_author": 0, "n_without_text": 0, "notes": ()}
    column_types = dict(corpus.column_types) if corpus else {}
    fallback = resolved(FallbackSettings, settings)
    progress("Reading", 0)
    corpus_key, emptiness = corpus.key if corpus else known_key, Emptiness()
    batches = read_batches(sources, settings, stored_authors=stored_authors(connection, corpus_key))
    for part, batch in enumerate(batches):
        batch = with_fallback(batch, fallback["fallback_column"])
        emptiness.see(batch)
        rows = _with_other_columns(batch, text, column_types)
        with_author = rows.filter(is_written("author"))
        complete = with_author.filter(is_written("text")).with_row_index("part_row")
        advice = language_advice(complete["text"], text["lang"]) if corpus else []
        counts["notes"] = tuple(dict.fromkeys([*counts["notes"], *batch.notes, *advice]))
        counts["n_rows"] += rows.height
        counts["n_without_author"] += rows.height - with_author.height
        counts["n_without_text"] += with_author.height - complete.height
        connection.register("batch", complete.to_arrow())
        metadata = sql.frame(connection, "ingest/stage", source=batch.source, part=part)
        bulk = complete.select("text").hstack(metadata).rechunk().to_arrow()
        with pa.ipc.new_file(str(folder / f"{part}.arrow"), bulk.schema) as writer:
            writer.write_table(bulk)
        if batch.other_columns.width:
            _merge_types(column_types, sql.run(connection, "ingest/column_types").fetchall())
        connection.unregister("batch")
        progress("Reading", counts["n_rows"])
    if counts["n_rows"] == counts["n_without_author"] + counts["n_without_text"]:
        raise emptiness.error()
    if text["chunk_tokens"]:
        column_types["work"] = "VARCHAR"
    keys = {"corpus_key": corpus_key, "all_are_rare": known_key is not None}
    relabelled = sql.run(connection, "ingest/fallback", **fallback, **keys)
    (counts["n_relabelled"],) = relabelled.fetchall()[0]
    sql.run(connection, "ingest/identify", corpus_key=corpus and corpus.key)
    tally = sql.row(connection, "ingest/tally", corpus_key=corpus and corpus.key)
    return counts | tally, column_types


def stored_authors(connection: Connection, corpus_key: int | None) -> list[str]:
    return sql.frame(connection, "ingest/stored_authors", corpus_key=corpus_key)["author"].to_list()


def left_out(counts: Mapping[str, Any]) -> list[str]:
    odd_rows = {
        "Rows left out for having no author": counts["n_without_author"],
        "Rows left out for having no text": counts["n_without_text"],
        "Rows left out for repeating another's id, author and text": counts["n_repeated_rows"],
        "Rows with a duplicate id, kept with a suffix after ~": counts["n_duplicate_ids"],
    }
    return [*counts["notes"], *tallies(odd_rows)]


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


def _merge_types(known: dict[str, str], found: list[tuple[str, str]]) -> None:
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
