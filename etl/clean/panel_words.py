"""A panel's documents as numbers, with their words and the phrases that occur more than once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..text.arrays import changes
from ..text.ngram_index import uses_from
from ..text.numbered import Numbered

LONGEST_PHRASE = 3
LEAST_DOCUMENTS = 3  # that hold a phrase, for an attack to learn it
WORDS_AT_ONCE = 150_000


@dataclass(frozen=True)
class Held:
    """A row for each document that holds some phrases of `n` words, by phrase and then document."""

    n: int
    phrases: np.ndarray  # the place of each one's first use in the panel
    docs: np.ndarray
    places: np.ndarray  # of its first use there
    tf: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Held"]) -> "Held":
        return cls(parts[0].n, *map(np.concatenate, zip(*map(cls._columns, parts), strict=True)))

    def where(self, is_kept: np.ndarray) -> "Held":
        rows = np.flatnonzero(is_kept)
        return Held(self.n, *(one.take(rows) for one in self._columns()))

    def _columns(self) -> tuple[np.ndarray, ...]:
        return self.phrases, self.docs, self.places, self.tf


@dataclass(frozen=True)
class PanelWords:
    vocabulary: pl.DataFrame  # word, is_content
    codes: np.ndarray  # each word's row there
    docs: np.ndarray
    held: list[list[Held]]  # by length, and then in parts by their first word

    @classmethod
    def of(cls, texts: pl.DataFrame, function_words: list[str]) -> "PanelWords":
        """`texts` has a `doc` and its `text`, in the order of `doc`."""
        words = Numbered.of(texts["text"])
        vocabulary, of_row = words.vocabulary(function_words)
        codes = of_row[words.rows]
        docs = texts["doc"].to_numpy().astype(np.int32).repeat(np.diff(words.bounds))
        counts = np.zeros(vocabulary.height, np.int64)
        np.add.at(counts, codes, 1)
        part_of = ((counts.cumsum() - counts) // WORDS_AT_ONCE).astype(np.uint16)
        parts, is_last = part_of[codes], np.roll(changes(docs), -1)
        held: list[list[Held]] = [[] for _ in range(LONGEST_PHRASE)]
        for part in np.union1d(part_of, part_of.dtype.type(0)):
            starts = np.flatnonzero(parts == part)
            for uses in uses_from(starts, codes, docs, is_last, (1, LEAST_DOCUMENTS)):
                places, tf = (
                    uses.places.take(uses.starts).astype(np.int32),
                    uses.tf.astype(np.int32),
                )
                firsts = np.flatnonzero(uses.is_new)
                phrases = places.take(firsts).repeat(uses.df.take(firsts))
                held[uses.n - 1].append(Held(uses.n, phrases, uses.shares, places, tf))
        return cls(vocabulary, codes, docs, held)

    def has_content(self, places: np.ndarray, n: int) -> np.ndarray:
        """Whether each phrase of `n` words is more than function words."""
        words = self.codes.take(places + np.arange(n)[:, None])
        return self._is_content.take(words).any(axis=0)

    @cached_property
    def _is_content(self) -> np.ndarray:
        return self.vocabulary["is_content"].to_numpy()
