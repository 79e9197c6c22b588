"""The task for a few buckets: their placements in, their candidates' weights and levels out.

A weight depends only on the share, tf and df. So the SQL is given one row for each *kind* of use:
all those of one order that agree in the three.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import polars as pl
import pyarrow as pa

from ... import sql
from ...settings.etl import LevelSettings, orders
from ..tasks.exchange import read_mapped, write_mapped
from ..tasks.task import Task
from ..text.arrays import spread
from ..text.ngram_index import Uses, uses_by_order
from .bucket_text import BucketText, gathered

PLACEMENTS, CANDIDATES = "placements.arrow", "candidates.arrow"


@dataclass(frozen=True)
class Counted:
    """The kinds of one order, and those of its uses that are frequent enough for a candidate."""

    kinds: pl.DataFrame  # kind, share, n, tf, df, n_ngrams
    kind: np.ndarray  # these two are of each such use
    tf: np.ndarray
    places: np.ndarray  # of their occurrences, use after use


def weigh(task: Task, settings: LevelSettings) -> None:
    placements = pl.DataFrame(read_mapped(task.folder / PLACEMENTS)).filter(task=task.number)
    rounds = [_weighed(text, task, settings) for text in gathered(task, placements)]
    candidates = pl.concat(rounds).sort("author_id", maintain_order=True)
    write_mapped(candidates.to_arrow(), task.file(CANDIDATES))


def _weighed(text: BucketText, task: Task, settings: LevelSettings) -> pl.DataFrame:
    lengths = text.sentences["length"].to_numpy()
    sentence_of = np.arange(len(lengths), dtype=np.int32).repeat(lengths)
    counted = _counted(text, settings)
    kinds = pl.concat(one.kinds for one in counted)
    with task.borrowing() as connection:
        tables = {
            "buckets": _buckets(text, settings),
            "shares": text.shares.with_row_index("share"),
            "sentences": text.sentences.select("share", "n_tokens"),
            "kinds": kinds,
        }
        for name, frame in tables.items():
            connection.register(name, frame.to_arrow())
        sql.run_folder(connection, "filter/weigh", **settings, orders=orders(settings))
        strengths = np.zeros(kinds.height, np.int32)
        chosen = connection.sql("select kind, strength from candidates").pl()
        strengths[chosen["kind"]] = chosen["strength"]
        strongest = pl.concat(_strongest(one, strengths, sentence_of) for one in counted)
        connection.register("strongest", strongest.to_arrow())
        sql.run_folder(connection, "filter/rank")
        levels = connection.table("levels").pl().sort("author_id", "bucket", "n", "level", "kind")
    candidates, places = _candidates(levels, counted, kinds.height)
    in_batch = text.sentences["start"].to_numpy() - lengths.cumsum() + lengths
    places += in_batch.take(sentence_of.take(places))
    return candidates.with_columns(place=places)


def _buckets(text: BucketText, settings: LevelSettings) -> pl.DataFrame:
    shares = text.shares.with_columns(n_sentences=np.bincount(text.sentences["share"]))
    buckets = shares.group_by("bucket").agg(pl.sum("n_sentences"), n_authors=pl.len())
    max_df = Fraction(str(settings["max_df"]))
    most = [max(1, math.floor(max_df * n_authors)) for n_authors in buckets["n_authors"]]
    return buckets.with_columns(most_authors=pl.Series(most))


def _counted(text: BucketText, settings: LevelSettings) -> list[Counted]:
    lengths, least = text.sentences["length"].to_numpy(), settings["min_count"]
    is_last = np.zeros(len(text.terms), bool)
    is_last[lengths.cumsum() - 1] = True
    shares = text.sentences["share"].to_numpy().repeat(lengths)
    counted: list[Counted] = []
    for uses in uses_by_order(
        text.terms, shares, is_last, settings["max_n"], keep_singles=least == 1
    ):
        if uses.n >= settings["min_n"]:
            first_kind = sum(one.kinds.height for one in counted)
            counted.append(_in_kinds(uses, first_kind, least))
    return counted


def _in_kinds(uses: Uses, first_kind: int, least_tf: int) -> Counted:
    columns = {"share": uses.shares, "tf": uses.tf, "df": uses.df}
    shape = [int(one.max(initial=0)) + 1 for one in columns.values()]
    keys = (uses.shares.astype(np.int64) * shape[1] + uses.tf) * shape[2] + uses.df
    coded = pa.array(keys).dictionary_encode()
    kind, distinct = coded.indices.to_numpy(), coded.dictionary.to_numpy()
    kinds = pl.DataFrame(dict(zip(columns, np.unravel_index(distinct, shape), strict=True)))
    kinds = kinds.with_columns(n=uses.n, n_ngrams=pl.Series(np.bincount(kind)))
    frequent = np.flatnonzero(uses.tf >= least_tf)
    tf = uses.tf.take(frequent)
    return Counted(
        kinds.cast(pl.Int32).with_row_index("kind", first_kind),
        kind.take(frequent) + first_kind,
        tf,
        uses.places.take(spread(uses.starts.take(frequent), tf)),
    )


def _strongest(counted: Counted, strengths: np.ndarray, sentence_of: np.ndarray) -> pl.DataFrame:
    """The sentences that hold a candidate of this order, each with its strongest's strength."""
    best = np.zeros(sentence_of[-1] + 1, np.int32)
    of_places = strengths.take(counted.kind).repeat(counted.tf)
    np.maximum.at(best, sentence_of.take(counted.places), of_places)
    return (
        pl.DataFrame({"strength": best}).with_row_index("sentence").filter(pl.col("strength") > 0)
    )


def _candidates(
    levels: pl.DataFrame, counted: list[Counted], n_kinds: int
) -> tuple[pl.DataFrame, np.ndarray]:
    """The row of `levels` for each use that has one, in that order, and where the use first is."""
    row_of = np.full(n_kinds, -1)
    row_of[levels["kind"]] = np.arange(levels.height)
    uses = pl.concat(
        pl.DataFrame(
            {"row": row_of.take(one.kind), "place": one.places.take(one.tf.cumsum() - one.tf)}
        )
        for one in counted
    )
    uses = uses.filter(pl.col("row") >= 0).sort("row", maintain_order=True)
    return levels.drop("kind")[uses["row"]], uses["place"].to_numpy(writable=True)
