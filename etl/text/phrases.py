"""Phrases as numbers: a *key* is a hash of a phrase's words, and the same in any text."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from .arrays import spread
from .normal_forms import visible
from .words import WORD_OR_MASK

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses nothing


def phrase_keys(
    keys: np.ndarray, owners: np.ndarray, longest: int
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each length, the key of the phrase at each word, and whether it stays with one owner."""
    found, fits = keys, np.ones(len(keys), bool)
    for n in range(1, longest + 1):
        yield n, found, fits
        if n < longest:
            found, fits = found * _MIXER, np.zeros(len(keys), bool)
            found[:-n] += keys[n:]
            fits[:-n] = owners[:-n] == owners[n:]


def keys_at(keys: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Of the phrases of those lengths, none of them empty, that start at those words."""
    lengths = lengths.astype(np.intp)
    powers = np.r_[np.uint64(1), np.full(lengths.max(initial=0), _MIXER).cumprod()]
    terms = keys.take(spread(starts.astype(np.intp), lengths))
    terms *= powers.take(-spread(1 - lengths, lengths))
    return np.add.reduceat(terms, lengths.cumsum() - lengths)


def spelled(
    words: pl.Series, codes: np.ndarray, starts: pl.Series, lengths: pl.Series
) -> pl.Series:
    """The phrases at some places of a text, which has the `codes` of its `words`."""
    sizes = lengths.to_numpy().astype(np.intp)
    found = words.gather(codes.take(spread(starts.to_numpy().astype(np.intp), sizes)))
    parts = pl.DataFrame({"phrase": np.arange(len(sizes)).repeat(sizes), "word": found})
    return parts.group_by("phrase", maintain_order=True).agg(pl.col("word").str.join(" "))["word"]


def words_in(written: pl.Expr) -> pl.Expr:
    return visible(written).str.to_lowercase().str.extract_all(WORD_OR_MASK)


def keys_of(phrases: pl.Series) -> pl.DataFrame:
    """The `key` and the length `n` of each list of words. An empty one has no key."""
    n = phrases.list.len().fill_null(0).cast(pl.Int32)
    lengths = n.filter(n > 0).to_numpy()
    words = phrases.filter(n > 0).explode().drop_nulls().hash().to_numpy()
    keys = np.zeros(len(n), np.uint64)
    keys[n.to_numpy() > 0] = keys_at(words, lengths.cumsum() - lengths, lengths)
    return pl.DataFrame({"key": keys, "n": n}).with_columns(pl.when(n > 0).then("key"))
