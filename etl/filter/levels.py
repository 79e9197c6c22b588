"""A corpus's level set: plan buckets, weigh each, then match every author's sentences."""

import polars as pl

from ... import sql
from ...progress import Progress
from ...settings.etl import LevelSettings
from ...sql import Connection
from ..store.corpora import Corpus
from ..store.warehouse import Warehouse
from ..tasks.exchange import literal_paths, write_partitions
from ..tasks.workers import Workers, workers_for
from .buckets import Plan, plan_buckets
from .match import MatchTask
from .tape import Tape
from .weigh import WeighTask

BATCH_TOKENS = 400_000


def find_level_set(connection: Connection, corpus: Corpus, settings: LevelSettings) -> int | None:
    identity = {"corpus_key": corpus.key, "fingerprint": corpus.fingerprint}
    for found in sql.rows(connection, "filter/levels/find", **identity):
        level_set = found.pop("level_set")
        if found == settings:
            return level_set
    return None


def build_level_set(
    warehouse: Warehouse,
    connection: Connection,
    corpus: Corpus,
    settings: LevelSettings,
    progress: Progress,
) -> int:
    progress("Planning buckets", 0)
    authors = sql.frame(
        connection, "filter/buckets/authors", corpus_key=corpus.key, batch_tokens=BATCH_TOKENS
    )
    plan = _plan(connection, corpus, settings)
    connection.register("placements", plan.placements.to_arrow())
    connection.register("shares", plan.shares.to_arrow())
    keys = plan.placements["doc_key"].hash().bitwise_xor()  # they differ between two ingests
    inputs = (corpus, keys, settings, BATCH_TOKENS)
    with workers_for(warehouse, "filter", inputs, progress) as workers:
        folder = workers.folder
        write_partitions(
            connection, "filter/buckets/write_buckets", folder / "buckets", corpus_key=corpus.key
        )
        write_partitions(
            connection, "filter/buckets/write_batches", folder / "batches", corpus_key=corpus.key
        )
        weighing = {
            bucket: WeighTask(folder, bucket, settings, workers.task_memory)
            for bucket in plan.shares["bucket"].unique(maintain_order=True)
        }
        workers.run("Weighing buckets", list(weighing.values()))
        matching = _match_tasks(workers, authors.join(plan.shares, on="author_id"), weighing)
        workers.run("Matching sentences", matching)

        progress("Storing levels", 0)
        added = sql.row(connection, "filter/levels/add", corpus_key=corpus.key, settings=settings)
        sql.run(
            connection,
            "filter/levels/store",
            level_set=added["level_set"],
            names=authors["author"].to_list(),
            pruned=plan.pruned,
            weights=literal_paths(task.output for task in weighing.values()),
            ngram_levels=literal_paths(task.ngrams_file for task in matching),
            sentence_levels=literal_paths(task.output for task in matching),
        )
    return added["level_set"]


def _plan(connection: Connection, corpus: Corpus, settings: LevelSettings) -> Plan:
    def sentence_sizes(doc_keys: list[int]) -> pl.DataFrame:
        return sql.frame(connection, "filter/buckets/sentence_sizes", doc_keys=doc_keys)

    documents = sql.frame(
        connection, "filter/buckets/tape", corpus_key=corpus.key, seed=settings["seed"]
    )
    tape = Tape(documents, sentence_sizes)
    return plan_buckets(tape, longest_sentence(connection, corpus), settings)


def longest_sentence(connection: Connection, corpus: Corpus) -> int:
    return sql.row(connection, "filter/buckets/longest_sentence", corpus_key=corpus.key)["n_tokens"]


def _match_tasks(
    workers: Workers, shares: pl.DataFrame, weighing: dict[int, WeighTask]
) -> list[MatchTask]:
    batches = shares.group_by("batch").agg(
        first=pl.min("author_id"),
        last=pl.max("author_id"),
        buckets=pl.col("bucket").unique().sort(),
    )
    return [
        MatchTask(
            workers.folder,
            batch,
            first,
            last,
            tuple(weighing[bucket].output for bucket in buckets),
            weighing[1].settings,
            workers.task_memory,
        )
        for batch, first, last, buckets in batches.sort("batch").iter_rows()
    ]
