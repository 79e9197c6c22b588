"""The n-grams of masked text, and how far a text departs from others in its use of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from .masks import SYMBOL_BITS, Masks, tokens_of

# These three did best on the tuning half of benchmarks/halves.py's corpora.
FAMILIES = (
    *(("masked", n) for n in (1, 2, 3)),
    *(("endings", n) for n in (1, 2)),
    *(("shapes", n) for n in (3, 5)),
    ("marks", 3),
    ("lengths", 1),
)
N_PATTERNS = 12_000
LEAST_DEVIATION = 0.5  # of the mean one. It is added to each, so that rare patterns do not swamp.
FAMILY_SHIFT = 5 * SYMBOL_BITS  # a key is its family's number, followed by its symbols
MOST_LEARNED = 600  # texts that the patterns are chosen from
TEXTS_AT_ONCE = 200


@dataclass(frozen=True)
class Counts:
    """A row for each text, and a column for each pattern."""

    uses: sparse.csr_matrix
    weighed: sparse.csr_matrix  # by the tokens' say
    totals: np.ndarray  # weighed, and of every n-gram, whether it has a column or not
    n_words: np.ndarray

    def of_rows(self, rows: np.ndarray) -> "Counts":
        return Counts(self.uses[rows], self.weighed[rows], self.totals[rows], self.n_words[rows])

    @cached_property
    def roots(self) -> np.ndarray:
        """Of the patterns' shares. Under the root, common and rare patterns vary alike."""
        return np.sqrt(self.weighed.toarray() / self.totals[:, None].clip(min=1))


class Standard:
    """Measures the roots of n-grams' shares against those in the known texts."""

    def __init__(self, roots: np.ndarray) -> None:
        self._mean, deviation = roots.mean(0), roots.std(0)
        self._deviation = (
            deviation + LEAST_DEVIATION * deviation.sum() / max(len(deviation), 1) + 1e-6
        )

    def scores(self, roots: np.ndarray) -> np.ndarray:
        return (roots - self._mean) / self._deviation

    def vectors(self, roots: np.ndarray) -> np.ndarray:
        """Of unit length. N-grams with no column add to it, as a held-out text's rare ones do."""
        scores = self.scores(roots)
        rest = (1 - np.einsum("ij,ij->i", roots, roots)).clip(min=0)
        squares = np.einsum("ij,ij->i", scores, scores) + rest / self._deviation.min(initial=1) ** 2
        return scores / np.sqrt(squares.clip(min=1e-12))[:, None]


class Patterns:
    """Learned from the known texts alone, so that no answer depends on another."""

    def __init__(self, strings: Sequence[str]) -> None:
        tokens = tokens_of(strings[:: -(-len(strings) // MOST_LEARNED)])
        self.masks = Masks.of(tokens)
        grams = ngrams_in(self.masks.read(tokens)).select("row", "key").unique()
        spread = grams.group_by("key").len().top_k(N_PATTERNS, by=["len", "key"])
        self.keys = spread["key"].sort()
        self.known = self.counts(strings)
        self.standard = Standard(self.known.roots)

    def counts(self, strings: Sequence[str]) -> Counts:
        parts = [
            self._counted(strings[start : start + TEXTS_AT_ONCE])
            for start in range(0, len(strings), TEXTS_AT_ONCE)
        ]
        uses, weighed, totals, n_words = zip(*parts, strict=True)
        return Counts(
            *(sparse.vstack(one, "csr") for one in (uses, weighed)),
            *(np.concatenate(one, dtype=np.float32) for one in (totals, n_words)),
        )

    def _counted(self, strings: Sequence[str]) -> tuple[np.ndarray, ...]:
        tokens, shape = self.masks.read(tokens_of(strings)), (len(strings), len(self.keys))
        grams = ngrams_in(tokens)
        found = grams.join(self.keys.to_frame().with_row_index("column"), "key")
        cells = (found["row"].cast(pl.Int64) * shape[1] + found["column"]).to_numpy()
        return (
            *(
                sparse.csr_matrix(np.bincount(cells, say, np.prod(shape)).reshape(shape), dtype="f")
                for say in (None, found["say"])
            ),
            np.bincount(grams["row"], grams["say"], len(strings)),
            np.bincount(tokens["row"], tokens["is_word"], len(strings)),
        )

    def vectors(self, counts: Counts) -> np.ndarray:
        return self.standard.vectors(counts.roots)

    def names(self) -> pl.Series:
        """A pattern with no ending in it has one name as masked text and with endings."""
        keys, parts = self.keys.to_numpy(), []
        readings, lengths = (
            np.array(one)[keys >> FAMILY_SHIFT] for one in zip(*FAMILIES, strict=True)
        )
        for place in reversed(range(lengths.max())):
            symbols = self.masks.symbols.gather(keys >> SYMBOL_BITS * place & 2**SYMBOL_BITS - 1)
            parts.append(pl.when(pl.Series(place < lengths)).then(symbols))
        label = pl.Series(np.where(np.isin(readings, ["marks", "shapes"]), readings + ": ", ""))
        return pl.select(label + pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()


def ngrams_in(tokens: pl.DataFrame) -> pl.DataFrame:
    """row, key and say of every n-gram, and the places of its `first` and `last` token."""
    row, is_word, shape = pl.col("row"), pl.col("is_word"), pl.col("shapes")
    is_new = ~is_word | shape.ne_missing(shape.shift()) | row.ne_missing(row.shift())
    streams = {"shapes": is_new, "marks": ~is_word, "lengths": is_word}
    placed, found = tokens.with_row_index("last").lazy(), []
    for number, (reading, n) in enumerate(FAMILIES):
        symbol = pl.col(reading.replace("marks", "shapes")).cast(pl.Int64)
        key = sum(symbol.shift(back) * 2 ** (SYMBOL_BITS * back) for back in range(n))
        found.append(
            placed.filter(streams.get(reading, True))
            .with_columns(key=key + (number << FAMILY_SHIFT), first=pl.col("last").shift(n - 1))
            .filter(row == row.shift(n - 1))
            .select("row", "key", "say", "first", "last")
        )
    return pl.concat(found).collect()
