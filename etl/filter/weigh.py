"""The task for one bucket: its sentences in, its candidates' weights and levels out."""

import math
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import polars as pl

from ... import sql
from ...settings.etl import LevelSettings, orders
from ..tasks.exchange import read_partition, write_frame
from ..tasks.workers import task_connection
from .ngram_index import ID_SPAN, NgramIndex

ROW_GROUP = 16_384  # small, since a matching task reads only a few authors of each bucket


@dataclass(frozen=True)
class WeighTask:
    folder: Path
    bucket: int
    settings: LevelSettings
    memory: int

    @property
    def output(self) -> Path:
        return self.folder / f"weights-{self.bucket}.parquet"

    def __call__(self) -> None:
        settings = self.settings
        sentences = read_partition(self.folder / "buckets", "bucket", self.bucket).sort("author_id")
        index = NgramIndex(sentences, orders(settings), keep_singles=settings["min_count"] == 1)
        n_authors = sentences["author_id"].n_unique()
        with task_connection(self.folder, self.memory) as connection:
            connection.register("ngram_index", index.table)
            connection.register("sentences", sentences.drop("terms").to_arrow())
            sql.run_folder(
                connection,
                "filter/weigh",
                **settings,
                orders=orders(settings),
                id_span=ID_SPAN,
                most_authors=max(1, math.floor(Fraction(str(settings["max_df"])) * n_authors)),
                n_authors=n_authors,
                n_sentences=sentences.height,
            )
            # In this order equal weights are neighbours, and take half the space when stored.
            levels = connection.table("levels").pl().sort("author_id", "n", "level")
        spelled = levels.with_columns(
            bucket=pl.lit(self.bucket), ngram=index.spelling(levels["ngram_id"])
        )
        write_frame(spelled.drop("ngram_id"), self.output, ROW_GROUP)
