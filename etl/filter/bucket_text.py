"""The text of a few buckets, gathered from their authors' batches into one stream of numbers."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pyarrow as pa

from ..tasks.task import Task
from .coded_text import CodedText, spread


@dataclass(frozen=True)
class BucketText:
    shares: pl.DataFrame  # bucket, author_id; a share's number is its row
    sentences: pl.DataFrame  # share, n_tokens, length, and `start`, its place in its own batch
    terms: np.ndarray  # two buckets have no number in common

    @classmethod
    def gathered(cls, task: Task, placements: pl.DataFrame) -> "BucketText":
        """`placements` are in the order of their batch, their author and their bucket."""
        placed = placements.with_columns(share=pl.struct("author_id", "bucket").rle_id())
        shares = placed.unique("share", maintain_order=True).select("bucket", "author_id")
        parts = [
            _of_batch(CodedText.read(replace(task, number=rows["batch"][0])), rows)
            for rows in placed.partition_by("batch")
        ]
        sentences = pl.concat(pl.DataFrame(columns) for columns, _ in parts)
        words = pa.chunked_array([coded for _, coded in parts]).unify_dictionaries()
        terms = np.concatenate([chunk.indices.to_numpy() for chunk in words.chunks], dtype=np.int64)
        offsets = shares["bucket"] - shares["bucket"].min()
        if offsets.max():
            of_sentences = offsets.to_numpy().astype(np.int64)[sentences["share"].to_numpy()]
            terms += (of_sentences * len(words.chunk(0).dictionary)).repeat(sentences["length"])
        return cls(shares, sentences, terms)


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
