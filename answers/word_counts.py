"""The words that Delta, Zeta and the concordance count: runs of letters and digits."""

from collections.abc import Iterable, Iterator

import polars as pl

from ..etl.text.normal_forms import terms_of
from ..etl.text.words import LETTERS

CHARS_AT_ONCE = 4_000_000
N_WORDS = pl.col("text").str.count_matches(LETTERS).cast(pl.Int64)


def word_batches(strings: Iterable[str]) -> Iterator[pl.DataFrame]:
    """`row` and `word`, in lower case and in the order of reading, for a few texts at a time."""
    texts = pl.DataFrame({"text": pl.Series(list(strings), dtype=pl.String)}).with_row_index("row")
    batch = pl.col("text").str.len_bytes().cast(pl.Int64).cum_sum() // CHARS_AT_ONCE
    for some in texts.with_columns(batch=batch).partition_by("batch") or [texts]:
        words = terms_of(pl.col("text")).str.extract_all(LETTERS)
        yield some.select("row", word=words).explode("word").drop_nulls()


def word_counts(strings: Iterable[str]) -> pl.DataFrame:
    """`row`, `word` and `count`."""
    return pl.concat(
        words.group_by("row", "word").agg(count=pl.len().cast(pl.Int64))
        for words in word_batches(strings)
    )
