"""The text of a few buckets, gathered from their authors' batches into one stream of numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pyarrow as pa

from ..tasks.task import Task
from ..text.arrays import spread
from .coded_text import CodedText


@dataclass(frozen=True)
class BucketText:
    shares: pl.DataFrame  # bucket, author_id; a share's number is its row
    sentences: pl.DataFrame  # share, n_tokens, length, and `start`, its place in its own batch
    terms: np.ndarray  # two buckets have no number in common


def gathered(task: Task, placements: pl.DataFrame) -> Iterator[BucketText]:
    """Of each round. `placements` are in the order of their batch, author and bucket."""
    placed = placements.with_columns(share=pl.struct("author_id", "bucket").rle_id())
    shares = placed.unique("share", maintain_order=True).select("bucket", "author_id", "round")
    sentences, codes, n_terms = _of_all_batches(task, placed)
    lengths, share_of = (sentences[name].to_numpy() for name in ("length", "share"))
    starts = lengths.cumsum() - lengths
    for number in shares["round"].unique().sort():
        is_in = (shares["round"] == number).to_numpy()
        own, rows = shares.filter(is_in).drop("round"), np.flatnonzero(is_in.take(share_of))
        share = (is_in.cumsum() - 1).take(share_of.take(rows))
        sizes = lengths.take(rows)
        in_round = codes if is_in.all() else codes.take(spread(starts.take(rows), sizes))
        terms = in_round.astype(np.int64)
        offsets = (own["bucket"] - own["bucket"].min()).to_numpy().astype(np.int64) * n_terms
        if offsets.any():
            terms += offsets.take(share).repeat(sizes)
        yield BucketText(own, sentences[rows].with_columns(share=share.astype(np.uint32)), terms)


def _of_all_batches(task: Task, placed: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray, int]:
    """The sentences, their terms in one numbering, and how many distinct terms there are."""
    parts = [
        _of_batch(CodedText.read(replace(task, number=rows["batch"][0])), rows)
        for rows in placed.partition_by("batch")
    ]
    sentences = pl.concat((pl.DataFrame(columns) for columns, _ in parts), rechunk=True)
    words = pa.chunked_array([coded for _, coded in parts]).unify_dictionaries()
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in words.chunks])
    return sentences, codes, len(words.chunk(0).dictionary)


def _of_batch(
    text: CodedText, placements: pl.DataFrame
) -> tuple[dict[str, np.ndarray], pa.DictionaryArray]:
    doc_key, first, last, share = (
        placements[name].to_numpy()
        for name in ("doc_key", "first_position", "last_position", "share")
    )
    rows = spread(text.column("doc_key").searchsorted(doc_key) + first, last - first + 1)
    columns = {name: text.column(name).take(rows) for name in ("n_tokens", "start", "length")}
    columns["share"] = share.repeat(last - first + 1)
    codes = text.codes.take(spread(columns["start"], columns["length"]))
    # Only the terms in use are compared with the other batches'.
    is_used = np.zeros(len(text.vocabulary), bool)
    is_used[codes] = True
    renumbered = (is_used.cumsum(dtype=np.int32) - 1).take(codes)
    used = text.vocabulary.filter(pa.array(is_used))
    return columns, pa.DictionaryArray.from_arrays(renumbered, used, safe=False)
