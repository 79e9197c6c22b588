"""How often each text uses each word, and the shares of the most frequent ones."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from .normal_forms import terms_of
from .words import WORD

CHARS_AT_ONCE = 4_000_000
N_WORDS = pl.col("text").str.count_matches(WORD).cast(pl.Int64)


def word_batches(strings: Iterable[str], pattern: str = WORD) -> Iterator[pl.DataFrame]:
    """`row` and `word`, in lower case and in the order of reading, for a few texts at a time."""
    texts = pl.DataFrame({"text": pl.Series(list(strings), dtype=pl.String)}).with_row_index("row")
    batch = pl.col("text").str.len_bytes().cast(pl.Int64).cum_sum() // CHARS_AT_ONCE
    for some in texts.with_columns(batch=batch).partition_by("batch") or [texts]:
        words = terms_of(pl.col("text")).str.extract_all(pattern)
        yield some.select("row", word=words).explode("word").drop_nulls()


def word_counts(strings: Iterable[str], pattern: str = WORD) -> pl.DataFrame:
    """`row`, `word` and `count`."""
    return pl.concat(
        words.group_by("row", "word").agg(count=pl.len().cast(pl.Int64))
        for words in word_batches(strings, pattern)
    )


def most_frequent(counts: pl.DataFrame, n_words: int, least_texts: float = 0) -> list[str]:
    """Of `word_counts`. Equally frequent words come in alphabetical order."""
    return (
        counts.group_by("word")
        .agg(pl.col("count").sum(), n_texts=pl.len())
        .filter(pl.col("n_texts") >= least_texts)
        .sort("count", "word", descending=[True, False])["word"]
        .head(n_words)
        .to_list()
    )


def word_shares(
    counts: pl.DataFrame, n_texts: int, words: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Of `word_counts`: each text's shares of these words, and a column of the texts' lengths."""
    sizes = np.bincount(counts["row"], counts["count"], n_texts)[:, None]
    cells = counts.join(
        pl.DataFrame({"word": words}, {"word": pl.String}).with_row_index("column"), "word"
    )
    table = np.zeros((n_texts, len(words)))
    table[cells["row"], cells["column"]] = cells["count"]
    return table / sizes.clip(min=1), sizes
