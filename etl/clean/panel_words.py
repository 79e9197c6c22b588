"""A panel's documents as numbers, with the phrases that occur more than once."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..text.arrays import changes, runs
from ..text.ngram_index import uses_by_order
from ..text.numbered import Numbered

LONGEST_PHRASE = 3


@dataclass(frozen=True)
class Held:
    """A row for each document that holds each phrase of `n` words, by phrase and then document."""

    n: int
    phrases: np.ndarray
    docs: np.ndarray
    places: np.ndarray  # of its first use there
    tf: np.ndarray

    @property
    def df(self) -> np.ndarray:
        _, counts = runs(changes(self.phrases))
        return counts.repeat(counts)

    def where(self, is_kept: np.ndarray) -> "Held":
        rows = np.flatnonzero(is_kept)
        columns = self.phrases, self.docs, self.places, self.tf
        return Held(self.n, *(one.take(rows) for one in columns))


@dataclass(frozen=True)
class PanelWords:
    vocabulary: pl.DataFrame  # word, is_content
    codes: np.ndarray  # each word's row there
    docs: np.ndarray
    held: list[Held]  # by length

    @classmethod
    def of(cls, texts: pl.DataFrame, function_words: list[str]) -> "PanelWords":
        """`texts` has a `doc` and its `text`, in the order of `doc`."""
        words = Numbered.of(texts["text"])
        vocabulary, codes = words.vocabulary(function_words)
        codes = codes.take(words.rows)
        docs = texts["doc"].to_numpy().astype(np.int32).repeat(np.diff(words.bounds))
        del words
        held = [
            Held(
                uses.n,
                uses.is_new.cumsum(dtype=np.int32),
                uses.shares,
                uses.places.take(uses.starts).astype(np.int32),
                uses.tf.astype(np.int32),
            )
            for uses in uses_by_order(codes, docs, np.roll(changes(docs), -1), LONGEST_PHRASE)
        ]
        return cls(vocabulary, codes, docs, held)

    def has_content(self, held: Held) -> np.ndarray:
        """Whether each phrase is more than function words."""
        is_content = self.vocabulary["is_content"].to_numpy().take(self.codes)
        found = is_content.copy()
        for step in range(1, held.n):
            found[:-step] |= is_content[step:]
        return found.take(held.places)
