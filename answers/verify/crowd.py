"""How alike two passages are, for passages of their kind and length.

A score means little alone: it grows with length, with whatever a genre shares, and with how plain
each text is. So it is set against the two passages' scores with their *peers*, the passages of a
crowd that are as long as they are.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from scipy import sparse

from ...training.data.texts import StyleModel, Texts, Vectors
from ...training.encoders.features import code_units
from ...training.encoders.habits import count_words
from ...training.evaluation.metrics import unit_length
from ..abstention import UsualWords
from ..style.grammar import Grammars, log_ratios
from ..style.masks import tokens_of
from ..style.views import Views, dot_products
from .lengths import cut, rung_of

# Chosen on the tuning halves of benchmarks/suspects.py, where none was critical.
GRAMMAR_SHARES = (
    1 / 3,
    2 / 3,
)  # against a view's 1: for each text's own usual score, and for all's
TYPICAL_LIKENESS = 3  # beyond which more counts for less
N_NEAREST = 3
LEAST_SPREAD = 1e-6


@dataclass(frozen=True)
class Compared:
    """Each passage with each other."""

    likeness: np.ndarray  # in standard deviations of the pairs by different authors
    overlap: np.ndarray  # of their subjects, as a cosine of TF-IDF
    oddness: np.ndarray  # how far each passage is from its nearest peers, as a z-score among them


class Peers:
    def __init__(
        self, model: StyleModel, rows: pl.DataFrame, lang: str | None, with_ngrams: bool | None
    ) -> None:
        """`rows` have author, group, text, and as `source` the hash of the text that it is from."""
        self.rows, self._lang = rows, lang
        self.views = Views(model, Texts(rows["text"], lang), with_ngrams)
        self._tokens = self.read(rows["text"]).drop("piece")
        self._words = count_words(list(map(code_units, rows["text"])))

    def read(self, texts: pl.Series) -> pl.DataFrame:
        return self.views.patterns.masks.read(tokens_of(texts))

    def grammars(self, tokens: pl.DataFrame) -> tuple[Grammars, pl.DataFrame]:
        """Of the peers' tokens, followed by these."""
        own = self._tokens
        later = tokens.select(own.columns).with_columns(
            pl.col("row") + self.rows.height, pl.col("sentence") + own["sentence"].max()
        )
        both = pl.concat([own, later], how="vertical_relaxed")
        symbols, sentences = (both[one].to_numpy() for one in ("masked", "sentence"))
        return Grammars(symbols, sentences, len(self.views.patterns.masks.symbols)), both

    def compared(self, passages: pl.DataFrame | None = None) -> Compared:
        """The peers come first, and then any `passages`, which have text and source."""
        n, views, words, tokens = self.rows.height, self.views, self._words, self._tokens[:0]
        vectors, roots = views.known, views.patterns.known.roots
        authors = self.rows["author"].rank("dense").cast(pl.Int64)
        if passages is not None:
            texts, tokens = Texts(passages["text"], self._lang), self.read(passages["text"])
            counts = views.patterns.counts(texts.strings)
            vectors = list(map(_stacked, vectors, views.vectors(texts, counts)))
            roots = _stacked(roots, counts.roots)
            words = _stacked(words, count_words(list(map(code_units, texts.strings))))
            # A text that is in the crowd is not measured against itself.
            same = passages["source"].replace_strict(self.rows["source"], authors, default=0)
            authors = pl.concat([authors, same])
        # At unit length, new texts would be less alike than the peers, which set the scores.
        vectors = [views.patterns.standard.scores(roots), *vectors[1:]]
        is_other = authors.to_numpy()[:, None] != authors[:n].to_numpy()
        found = [_unusualness(dot_products(vectors[v], vectors[v]), is_other) for v in views.voters]
        shares: list[float] = [1] * len(found)
        if 0 in views.voters:
            ratios = log_ratios(*self.grammars(tokens), authors.to_numpy(), n)
            both_ways = ratios + ratios.T
            found += [
                _unusualness(ratios, is_other),
                _z(both_ways, both_ways[:n, :n][is_other[:n]]),
            ]
            shares = [*shares, *GRAMMAR_SHARES]
        likeness = np.average(found, 0, shares) / TYPICAL_LIKENESS
        nearest = np.sort(roots @ roots[:n].T * is_other)[:, -N_NEAREST:].mean(1)
        return Compared(
            TYPICAL_LIKENESS * np.arcsinh(likeness), _overlap(words, n), -_z(nearest, nearest[:n])
        )


class Crowd:
    """Has peers on every rung up to `top`, since a long text can stand in for a shorter one."""

    def __init__(
        self, model: StyleModel, rows: pl.DataFrame, top: int, lang: str | None, ngrams: bool | None
    ) -> None:
        self.rows, self.top = rows.with_columns(source=rows["text"].hash()), top
        self.words = UsualWords(cut(rows, top)["text"])

        @cache
        def peers(rung: int) -> Peers:
            """One passage of each text that reaches the rung."""
            reaching = self.rows.filter(rung_of(rows["text"].str.len_chars()) >= rung)
            return Peers(model, cut(reaching, rung), lang, ngrams)

        self.peers = peers


def _stacked(upper: Vectors, lower: Vectors) -> Vectors:
    return sparse.vstack([upper, lower], "csr") if sparse.issparse(upper) else np.r_[upper, lower]


def _z(values: np.ndarray, usual: np.ndarray) -> np.ndarray:
    return (values - usual.mean()) / max(usual.std(), LEAST_SPREAD)


def _unusualness(scores: np.ndarray, is_other: np.ndarray) -> np.ndarray:
    """Less what each side scores with other authors' peers, and over the spread of those scores.

    A peer's own author is left out, so that pairs of peers are measured as new pairs are.
    """
    n, shares = is_other.shape[1], is_other / is_other.sum(1, keepdims=True).clip(min=1)

    def means(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (values[:, :n] * shares).sum(1)[:, None], (values[:n].T * shares).sum(1)

    of_row, of_column = means(scores)
    rest = scores - of_row - of_column + of_row[:n].mean()
    found = rest / (np.multiply(*means(rest**2)) ** (1 / 4)).clip(min=LEAST_SPREAD)
    return (found + found.T) / 2


def _overlap(words: sparse.csr_matrix, n_peers: int) -> np.ndarray:
    """A word that the peers lack weighs most, and one that they all have weighs nothing."""
    n_users = np.bincount(words[:n_peers].indices, minlength=words.shape[1])[words.indices]
    n_users[words.indptr[n_peers] :] += 1
    weighted = words.copy()
    weighted.data = (1 + np.log(words.data)) * np.log((n_peers + 2) / n_users.clip(min=2))
    vectors = unit_length(weighted)
    return (vectors @ vectors.T).toarray()
