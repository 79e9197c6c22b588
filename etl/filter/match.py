"""The task for a batch of authors: their candidates and sentences in, each one's level out."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ... import sql
from ...settings.etl import LevelSettings, orders
from ..tasks.exchange import partition_files
from ..tasks.task import Task

SENTENCES_AT_ONCE = 8192


def match(task: Task, batches: dict[int, dict[str, Any]], settings: LevelSettings) -> None:
    """Each batch has a first_author, a last_author, and the files of their buckets' weights."""
    with task.writing("ngram_levels", "sentence_levels") as files, task.connect() as connection:
        pieces = _occurrences(task, settings)
        first = next(pieces)
        stream = pa.RecordBatchReader.from_batches(first.schema, chain([first], pieces))
        connection.register("occurrences", stream)
        sql.run_folder(connection, "filter/match", **settings, **batches[task.number], **files)


def _occurrences(task: Task, settings: LevelSettings) -> Iterator[pa.RecordBatch]:
    """A row for each n-gram in each sentence, a few sentences at a time."""
    for path in partition_files(task.folder / "batches", "batch", task.number):
        for sentences in pq.ParquetFile(path).iter_batches(SENTENCES_AT_ONCE, use_threads=False):
            split = pl.DataFrame(sentences).with_columns(term=pl.col("terms").str.split(" "))
            terms = split.drop("terms").explode("term")
            for n in orders(settings):
                table = _ngrams(terms, n).to_arrow(compat_level=pl.CompatLevel.newest())
                yield from table.to_batches()


def _ngrams(terms: pl.DataFrame, n: int) -> pl.DataFrame:
    """Every row, with the n-gram that starts there; null if the sentence ends first."""
    fits = pl.all_horizontal(
        pl.col(key) == pl.col(key).shift(1 - n) for key in ("doc_key", "position")
    )
    spelled = pl.concat_str([pl.col("term").shift(-step) for step in range(n)], separator=" ")
    return terms.with_columns(ngram=pl.when(fits).then(spelled) if n > 1 else "term").drop("term")
