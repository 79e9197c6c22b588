"""The paper's selector: plan buckets, weigh each, then match every author's sentences."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import polars as pl
import pyarrow as pa

from ... import sql
from ...progress import Progress
from ...settings.etl import LevelSettings
from ...sql import Connection
from ..store.corpora import Corpus
from ..store.drafts import take_to_store
from ..store.lease import Lease
from ..tasks.exchange import streaming, write_mapped, write_partitions
from ..tasks.workers import workers_for
from .buckets import plan_buckets
from .coded_text import CODES, encode
from .match import OUTPUTS, Batch, match
from .tape import Tape
from .weigh import CANDIDATES, PLACEMENTS, weigh

WEIGHED_AT_ONCE = 700_000  # tokens: small buckets share a round
# A task opens nearly every batch, so the more batches there are, the more rounds it takes on.
BATCHES_PER_ROUND, MOST_ROUNDS = 25, 16


def store_weights(
    lease: Lease,
    connection: Connection,
    corpus: Corpus,
    level_set: int,
    authors: pl.DataFrame,
    settings: LevelSettings,
    progress: Progress,
) -> None:
    progress("Planning buckets", 0)
    tape = _tape(connection, corpus, settings)
    longest = longest_sentence(connection, corpus)
    keys = tape.documents.select(
        pl.struct("doc_key").hash().dot(pl.int_range(pl.len(), dtype=pl.UInt64))
    ).item()
    inputs = (corpus, keys, settings, authors.rows())  # the keys differ between two ingests
    with workers_for(lease, "filter", inputs, progress) as workers, ThreadPoolExecutor(1) as beside:
        planning = beside.submit(plan_buckets, tape, longest, settings)
        step, folder = "filter/buckets/write_batches", workers.folder / "batches"
        write_partitions(connection, step, folder, corpus_key=corpus.key)
        workers.run("Numbering terms", encode, authors["batch"].unique().sort(), CODES)
        plan = planning.result()
        shares = _in_tasks(plan.shares, authors["batch"].n_unique()).join(authors, on="author_id")
        placements = plan.placements.join(shares.drop("author"), on=["bucket", "author_id"])
        write_mapped(
            placements.sort("task", "author_id", "bucket", maintain_order=True).to_arrow(),
            workers.folder / PLACEMENTS,
        )
        work = partial(weigh, settings=settings)
        workers.run("Weighing buckets", work, shares["task"].unique().sort(), CANDIDATES)
        batches = _batches(shares)
        work = partial(match, batches=batches)
        matched = workers.run("Matching sentences", work, sorted(batches), OUTPUTS[-1])

        take_to_store(lease, corpus, level_set)
        progress("Storing levels", 0)
        connection.register("placements", plan.placements.to_arrow())
        connection.register("shares", plan.shares.to_arrow())
        with streaming(connection, matched, OUTPUTS):
            sql.run(connection, "filter/store", level_set=level_set, pruned=plan.pruned)


def _tape(connection: Connection, corpus: Corpus, settings: LevelSettings) -> Tape:
    documents = sql.frame(connection, "filter/buckets/tape", **settings, corpus_key=corpus.key)
    sizes = sql.frame(connection, "filter/buckets/sentence_sizes", corpus_key=corpus.key)
    keys, counts = documents.select("doc_key", "n_sentences").sort("doc_key")
    offsets = np.r_[0, counts.cast(pl.Int64).cum_sum()]
    lists = pa.LargeListArray.from_arrays(offsets, sizes["n_tokens"].rechunk().to_arrow())
    return Tape(documents, pl.DataFrame({"doc_key": keys, "sizes": lists}))


def longest_sentence(connection: Connection, corpus: Corpus) -> int:
    return sql.row(connection, "filter/buckets/longest_sentence", corpus_key=corpus.key)["n_tokens"]


def _in_tasks(shares: pl.DataFrame, n_batches: int) -> pl.DataFrame:
    """bucket, author_id, and the round and the task that weigh the bucket."""
    placed = shares.select("bucket", "author_id", before=pl.col("size").cum_sum() - pl.col("size"))
    round = (pl.first("before").over("bucket") // WEIGHED_AT_ONCE).rle_id()
    n_rounds = min(1 + n_batches // BATCHES_PER_ROUND, MOST_ROUNDS)
    return placed.select("bucket", "author_id", round=round, task=round // n_rounds)


def _batches(shares: pl.DataFrame) -> dict[int, Batch]:
    batches = (
        shares.sort("author_id")
        .group_by("batch")
        .agg(
            pl.min("author_id"),
            pl.col("author").unique(maintain_order=True),
            pl.col("task").unique().sort(),
        )
    )
    return {number: Batch(*rest) for number, *rest in batches.iter_rows()}
