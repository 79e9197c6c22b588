"""Where the white space is in some strings, so that a sentence's words and tokens can be matched.

A *chunk* is what stands before each space. A *place* is counted in characters without the spaces.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..text.buffers import bytes_of
from ..text.tokenizer import SPACE


@dataclass(frozen=True)
class Chunks:
    strings: pl.Series
    firsts: np.ndarray  # the number of each string's first chunk, and of all
    places: np.ndarray  # of each chunk among all the strings, and of their end

    @classmethod
    def of_text(cls, texts: pl.Series) -> "Chunks":
        """Whose white space may be of any kind."""
        return replace(cls.of(texts.str.replace_all(f"[{SPACE}--[ ]]", " ")), strings=texts)

    @classmethod
    def of(cls, strings: pl.Series) -> "Chunks":
        utf8, bounds = bytes_of((strings + " ").rechunk().to_arrow())
        spaces = np.flatnonzero(utf8 == ord(" "))
        places = np.zeros(len(spaces) + 1, np.int64)
        # As signed numbers, a character's later bytes are the lowest.
        later = spaces.searchsorted(np.flatnonzero(utf8.view(np.int8) < -64))
        n_later = np.arange(len(later) + 1).repeat(np.diff(later, prepend=0, append=len(spaces)))
        np.subtract(spaces, n_later + np.arange(len(spaces)), places[1:])
        return cls(strings, spaces.searchsorted(bounds), places)

    def holding(self, rows: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The chunk with that character of each string, or else with its last."""
        start, end = (self.places.take(self.firsts.take(rows + step)) for step in (0, 1))
        return self.places.searchsorted(np.minimum(start + places, end - 1), "right") - 1

    def place(self, rows: np.ndarray, chunks: np.ndarray) -> np.ndarray:
        """Where each chunk starts in its string."""
        return self.places.take(chunks) - self.places.take(self.firsts.take(rows))

    def offset(self, rows: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Of the character at each place, with the spaces counted."""
        return places + self.holding(rows, places) - self.firsts.take(rows)

    def joined(self, rows: np.ndarray, chunks: np.ndarray, n: np.ndarray) -> pl.Series:
        """The `n` chunks from each of those on, with their spaces."""
        start = self.place(rows, chunks) + chunks - self.firsts.take(rows)
        end = np.minimum(chunks + n, self.firsts.take(rows + 1))
        length = self.places.take(end) - self.places.take(chunks) + end - chunks - 1
        return self.sliced(rows, start, start + length)

    def sliced(self, rows: np.ndarray, start: np.ndarray, end: np.ndarray) -> pl.Series:
        cuts = pl.DataFrame({"string": self.strings.gather(rows), "start": start, "end": end})
        length = (pl.col("end") - pl.col("start")).clip(lower_bound=0)
        return cuts.select(pl.col("string").str.slice(pl.col("start"), length)).to_series()
