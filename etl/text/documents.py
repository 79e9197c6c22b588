"""Source rows into documents, or passages, and their sentences."""

import polars as pl

from ...settings.etl import TextSettings
from .sentences import leading_space, spaced_sentences


def tokenize(rows: pl.DataFrame, settings: TextSettings) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The documents and sentences of rows with doc_id, author and a text that is not blank.

    Both frames have `doc`, the document's index. Under `chunk_tokens` the documents are passages.
    """
    sentences = spaced_sentences(rows["text"], settings)
    documents = rows.with_columns(work="doc_id", space_before=leading_space(pl.col("text")))
    if settings["chunk_tokens"] is not None:
        documents, sentences = _cut_passages(documents, sentences, settings["chunk_tokens"])
    length = pl.col("length")
    index = pl.int_range(pl.len(), dtype=pl.Int32)
    span = length + pl.col("space_after").str.len_chars()
    owners = documents.select("doc_id", "author", "space_before")[sentences["doc"]]
    sentences = (
        sentences.hstack(owners)
        .with_columns(length=pl.col("text").str.len_chars())
        .with_columns(
            position=_since_start(index),
            start_char=_since_start(span.cum_sum() - span) + pl.col("space_before").str.len_chars(),
        )
        .with_columns(end_char=pl.col("start_char") + length)
        .drop("space_before", "length")
    )
    sizes = sentences.group_by("doc", maintain_order=True).agg(
        pl.sum("n_tokens"), n_sentences=pl.len()
    )
    return documents.hstack(sizes), sentences


def _since_start(running_total: pl.Expr) -> pl.Expr:
    """A total that runs over all documents, restarted at each."""
    first = pl.col("doc").ne_missing(pl.col("doc").shift(1))
    return running_total - pl.when(first).then(running_total).forward_fill()


def _cut_passages(
    works: pl.DataFrame, sentences: pl.DataFrame, size: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Cut each work at the sentence ends nearest to equal parts of about `size` tokens."""
    tokens = pl.col("n_tokens").cast(pl.Int64)
    total = tokens.sum().over("doc")
    n_parts = (total / size).round().clip(lower_bound=1).cast(pl.Int64)
    twice_the_middle = 2 * tokens.cum_sum().over("doc") - tokens
    sentences = sentences.with_columns(
        work="doc", part=twice_the_middle * n_parts // (2 * total)
    ).with_columns(doc=pl.struct("work", "part").rle_id())
    passages = sentences.group_by("doc", maintain_order=True).agg(
        pl.first("work"),
        text=(pl.col("text") + pl.col("space_after")).str.join(""),
        last_space=pl.last("space_after"),
    )
    number = pl.int_range(1, pl.len() + 1).over("work").cast(pl.String).str.zfill(4)
    documents = (
        works.drop("text", "work")[passages["work"]]
        .hstack(passages.drop("doc"))
        .with_columns(
            doc_id=pl.col("doc_id") + "#" + number,
            work="doc_id",
            text=pl.col("text").str.strip_suffix(pl.col("last_space")),
            space_before=pl.lit(""),
        )
    )
    inside = pl.col("doc") == pl.col("doc").shift(-1)
    sentences = sentences.with_columns(
        space_after=pl.when(inside).then("space_after").otherwise(pl.lit(""))
    )
    return documents.drop("last_space"), sentences.drop("work", "part")
