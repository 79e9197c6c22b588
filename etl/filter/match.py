"""The task for a batch of authors: their candidates and sentences in, each one's level out."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pyarrow as pa

from ..tasks.exchange import read_mapped, write_mapped
from ..tasks.task import Task
from ..text.arrays import changes, spread
from .coded_text import SENTENCES_AT_ONCE, CodedText
from .ngram_trie import NgramTrie
from .weigh import CANDIDATES

OUTPUTS = ("weights.arrow", "ngram_levels.arrow", "sentence_levels.arrow")


@dataclass(frozen=True)
class Batch:
    first_author: int
    authors: list[str]  # their ids follow on
    weighings: list[int]  # the tasks that weighed their buckets


def match(task: Task, batches: dict[int, Batch]) -> None:
    batch, text = batches[task.number], CodedText.read(task)
    weights = pl.DataFrame(_weights(task, batch))
    trie = NgramTrie(text, *(weights[name].to_numpy() for name in ("author_id", "place", "n")))
    weights = weights.with_columns(node=trie.nodes)
    candidates = _least_levels(weights, trie.size)
    spelled = text.spelling(candidates["place"].to_numpy(), candidates["n"].to_numpy())
    candidates = candidates.with_columns(ngram=pl.Series(spelled))
    n_sentences, levels = np.zeros(candidates.height, np.int32), []
    for sentences in pl.DataFrame(text.sentences).iter_slices(SENTENCES_AT_ONCE):
        holders, held = _hits(trie, candidates, sentences)
        n_sentences += np.bincount(held, minlength=candidates.height)
        levels.append(_sentence_levels(sentences, candidates, holders, held))
    author = pl.lit(pl.Series("author", batch.authors)).gather(
        pl.col("author_id") - batch.first_author
    )
    candidate = (pl.col("node") + (task.number << 32)).alias("candidate")
    outputs = (
        weights.select("bucket", candidate, "tf", "df", "tfidf", "level"),
        candidates.select(
            author, "n", "ngram", "tfidf", "level", candidate, n_sentences=n_sentences
        ),
        pl.concat(levels).select(author, "doc_key", "position", "n_tokens", "ngram", "level"),
    )
    for kind, frame in zip(OUTPUTS, outputs, strict=True):
        write_mapped(frame.to_arrow(), task.file(kind))


def _weights(task: Task, batch: Batch) -> pa.Table:
    parts, bounds = [], [batch.first_author, batch.first_author + len(batch.authors)]
    for number in batch.weighings:
        rows = read_mapped(replace(task, number=number).file(CANDIDATES))
        ids = rows["author_id"].chunk(0).to_numpy() if len(rows) else np.zeros(0, np.int32)
        start, stop = ids.searchsorted(np.array(bounds, ids.dtype))
        parts.append(rows[start:stop])
    return pa.concat_tables(parts)


def _least_levels(weights: pl.DataFrame, n_nodes: int) -> pl.DataFrame:
    """Across buckets, an author's n-gram keeps its least level, with the weight that gave it.

    An author's rows are in the order of the buckets, so on a tie the earliest wins.
    """
    nodes, levels = weights["node"].to_numpy(), weights["level"].to_numpy()
    ties = _least_of_each(nodes, levels, n_nodes)
    return weights[ties[_least_of_each(nodes[ties], ties, n_nodes)]]


def _least_of_each(groups: np.ndarray, values: np.ndarray, n_groups: int) -> np.ndarray:
    """The indexes of the values that are least in their group."""
    least = np.full(n_groups, values.max(initial=0))
    np.minimum.at(least, groups, values)
    return np.flatnonzero(values == least.take(groups))


def _hits(
    trie: NgramTrie, candidates: pl.DataFrame, sentences: pl.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence with each candidate of its author that it holds, as rows of the two tables."""
    starts, lengths, authors = (
        sentences[name].to_numpy() for name in ("start", "length", "author_id")
    )
    places, sentence_of = spread(starts, lengths), np.arange(len(lengths)).repeat(lengths)
    row_of = np.full(trie.size, -1)
    row_of[candidates["node"]] = np.arange(candidates.height)
    packed = [np.zeros(0, np.int64)]
    room = (starts + lengths).repeat(lengths) - places
    for at, nodes in trie.found(authors.repeat(lengths), places, room):
        rows = row_of.take(nodes)
        packed.append((sentence_of.take(at) << 32 | rows)[rows >= 0])
    pairs = np.sort(np.concatenate(packed))
    pairs = pairs[changes(pairs)]
    return pairs >> 32, pairs & 0xFFFF_FFFF


def _sentence_levels(
    sentences: pl.DataFrame, candidates: pl.DataFrame, holders: np.ndarray, held: np.ndarray
) -> pl.DataFrame:
    """A sentence's level is the least among its candidates'. That candidate is the reason.

    On a tie it is the shortest, and then the first in the alphabet.
    """
    for name in ("level", "n"):
        least = _least_of_each(holders, candidates[name].to_numpy().take(held), sentences.height)
        holders, held = holders.take(least), held.take(least)
    ties = candidates.select("ngram", "level")[held].with_columns(sentence=holders)
    reasons = ties.group_by(pl.col("sentence").set_sorted(), maintain_order=True).min()
    return sentences[reasons["sentence"]].hstack(reasons)
