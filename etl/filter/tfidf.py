"""The paper's selector: plan buckets, weigh each, then match every author's sentences."""

from functools import partial
from typing import Any

import polars as pl

from ... import sql
from ...progress import Progress
from ...settings.etl import LevelSettings
from ...sql import Connection
from ..store.corpora import Corpus
from ..store.lease import Lease
from ..tasks.exchange import files_of, write_partitions
from ..tasks.workers import workers_for
from .buckets import Plan, plan_buckets
from .drafts import take_to_store
from .match import match
from .tape import Tape
from .weigh import weigh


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
    plan = _plan(connection, corpus, settings)
    connection.register("placements", plan.placements.to_arrow())
    connection.register("shares", plan.shares.to_arrow())
    keys = plan.placements["doc_key"].hash().bitwise_xor()  # they differ between two ingests
    inputs = (corpus, keys, settings, authors.rows())
    with workers_for(lease, "filter", inputs, progress) as workers:
        for part in ("buckets", "batches"):
            step, folder = f"filter/buckets/write_{part}", workers.folder / part
            write_partitions(connection, step, folder, corpus_key=corpus.key)
        buckets = plan.shares["bucket"].unique(maintain_order=True)
        work = partial(weigh, settings=settings)
        weights = files_of(workers.run("Weighing buckets", work, buckets, "weights"), "weights")
        batches = _batches(authors.join(plan.shares, on="author_id"), weights)
        work = partial(match, batches=batches, settings=settings)
        matched = workers.run("Matching sentences", work, sorted(batches), "sentence_levels")

        take_to_store(lease, corpus, level_set)
        progress("Storing levels", 0)
        sql.run(
            connection,
            "filter/levels/store",
            level_set=level_set,
            names=authors["author"].to_list(),
            pruned=plan.pruned,
            weights=weights,
            **{kind: files_of(matched, kind) for kind in ("ngram_levels", "sentence_levels")},
        )


def _plan(connection: Connection, corpus: Corpus, settings: LevelSettings) -> Plan:
    def sentence_sizes(doc_keys: list[int]) -> pl.DataFrame:
        return sql.frame(connection, "filter/buckets/sentence_sizes", doc_keys=doc_keys)

    documents = sql.frame(connection, "filter/buckets/tape", **settings, corpus_key=corpus.key)
    tape = Tape(documents, sentence_sizes)
    return plan_buckets(tape, longest_sentence(connection, corpus), settings)


def longest_sentence(connection: Connection, corpus: Corpus) -> int:
    return sql.row(connection, "filter/buckets/longest_sentence", corpus_key=corpus.key)["n_tokens"]


def _batches(shares: pl.DataFrame, weights: list[str]) -> dict[int, dict[str, Any]]:
    file = pl.col("bucket").unique().sort().replace_strict(range(1, len(weights) + 1), weights)
    batches = shares.group_by("batch").agg(
        first_author=pl.min("author_id"), last_author=pl.max("author_id"), weights=file
    )
    return batches.rows_by_key("batch", named=True, unique=True)
