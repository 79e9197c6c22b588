"""The task for a batch of authors: their candidates and sentences in, each one's level out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ... import sql
from ...files import written_whole
from ...settings.etl import LevelSettings, orders
from ..tasks.exchange import literal_paths, partition_files
from ..tasks.workers import task_connection

SENTENCES_AT_ONCE = 8192


@dataclass(frozen=True)
class MatchTask:
    folder: Path
    batch: int
    first_author: int
    last_author: int
    weights: tuple[Path, ...]  # of the buckets that these authors are in
    settings: LevelSettings
    memory: int

    @property
    def ngrams_file(self) -> Path:
        return self.folder / f"ngram-levels-{self.batch}.parquet"

    @property
    def output(self) -> Path:
        return self.folder / f"sentence-levels-{self.batch}.parquet"

    def __call__(self) -> None:
        with (
            written_whole(self.output) as sentence_levels,
            written_whole(self.ngrams_file) as ngram_levels,
            task_connection(self.folder, self.memory) as connection,
        ):
            pieces = self._occurrences()
            first = next(pieces)
            stream = pa.RecordBatchReader.from_batches(first.schema, chain([first], pieces))
            connection.register("occurrences", stream)
            sql.run_folder(
                connection,
                "filter/match",
                **self.settings,
                weights=literal_paths(self.weights),
                first_author=self.first_author,
                last_author=self.last_author,
                ngram_levels=str(ngram_levels),
                sentence_levels=str(sentence_levels),
            )

    def _occurrences(self) -> Iterator[pa.RecordBatch]:
        """A row for each n-gram in each sentence, a few sentences at a time."""
        for path in partition_files(self.folder / "batches", "batch", self.batch):
            for sentences in pq.ParquetFile(path).iter_batches(
                SENTENCES_AT_ONCE, use_threads=False
            ):
                terms = (
                    pl.DataFrame(sentences)
                    .with_columns(term=pl.col("terms").str.split(" "))
                    .drop("terms")
                    .explode("term")
                )
                for n in orders(self.settings):
                    table = _ngrams(terms, n).to_arrow(compat_level=pl.CompatLevel.newest())
                    yield from table.to_batches()


def _ngrams(terms: pl.DataFrame, n: int) -> pl.DataFrame:
    """Every row, with the n-gram that starts there; null if the sentence ends first."""
    fits = pl.all_horizontal(
        pl.col(key) == pl.col(key).shift(1 - n) for key in ("doc_key", "position")
    )
    spelled = pl.concat_str([pl.col("term").shift(-step) for step in range(n)], separator=" ")
    return terms.with_columns(ngram=pl.when(fits).then(spelled) if n > 1 else "term").drop("term")
