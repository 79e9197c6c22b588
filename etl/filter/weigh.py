"""The task for one bucket: its sentences in, its candidates' weights and levels out."""

import math
from fractions import Fraction

from ... import sql
from ...settings.etl import LevelSettings, orders
from ..tasks.exchange import read_partition, write_frame
from ..tasks.task import Task
from .ngram_index import ID_SPAN, NgramIndex

ROW_GROUP = 16_384  # small, since a matching task reads only a few authors of each bucket


def weigh(task: Task, settings: LevelSettings) -> None:
    sentences = read_partition(task.folder / "buckets", "bucket", task.number).sort("author_id")
    index = NgramIndex(sentences, orders(settings), keep_singles=settings["min_count"] == 1)
    n_authors = sentences["author_id"].n_unique()
    with task.connect() as connection:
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
    spelled = levels.with_columns(bucket=task.number, ngram=index.spelling(levels["ngram_id"]))
    write_frame(spelled.drop("ngram_id"), task.file("weights"), ROW_GROUP)
