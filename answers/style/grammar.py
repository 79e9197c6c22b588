"""Kneser-Ney models of masked text, as in LambdaG (Nini, Halvani, Graner, Gherardi and Ishihara).

Each order of an interpolated model multiplies a token's probability from the order below: by one
factor for its context, and by another for its n-gram. Both are 1 where the model has not seen
them. So a model is a sparse row of log factors, and a text's log probability under every model is
one product of matrices.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from ...etl.text.arrays import grouped
from .masks import START, SYMBOL_BITS
from .views import dot_products

ORDER = 4  # higher orders did no better on the tuning sets
DISCOUNT = 0.75
N_REFERENCES = 8
REFERENCE_SIZES = np.array([0.8, 1.25])  # of the usual one


class Grammars:
    """Numbers the n-grams of some tokens, so that models of any of them can score any others."""

    def __init__(self, symbols: np.ndarray, sentences: np.ndarray, n_symbols: int) -> None:
        self._sentences, self._n_symbols = sentences, n_symbols
        # For each order: each token's n-gram, and each n-gram's context and shorter n-gram.
        self._grams, self._contexts, self._suffixes = [], [], []
        gram = keys = np.zeros(len(symbols), np.int64)
        for back in range(ORDER):
            is_within = sentences == np.roll(sentences, back)
            is_within[:back] = False
            earlier = np.where(is_within, np.roll(symbols, back), START).astype(np.int64)
            keys = keys | earlier << SYMBOL_BITS * back
            distinct, longer = _numbered(keys)
            suffixes = np.empty(len(distinct), np.int64)
            suffixes[longer] = gram
            self._grams.append(gram := longer)
            self._contexts.append(_numbered(distinct >> SYMBOL_BITS)[1])
            self._suffixes.append(suffixes)

    def counts(self, rows: np.ndarray, weights: np.ndarray, n_rows: int) -> sparse.csr_matrix:
        """Given each token's row and weight. A row times a model is a log probability.

        It lacks the term for an even draw from the symbols, which is the same under every model.
        """
        blocks = (
            sparse.csr_matrix((weights, (rows, columns)), (n_rows, columns.max() + 1), np.float32)
            for grams, contexts in zip(self._grams, self._contexts, strict=True)
            for columns in (grams, contexts[grams])
        )
        return sparse.hstack(list(blocks), "csr")

    def models(self, samples: Sequence[np.ndarray]) -> sparse.csr_matrix:
        """One for each sample of the tokens' places."""
        model = np.repeat(np.arange(len(samples)), list(map(len, samples)))
        gram, levels = self._grams[-1][np.concatenate(samples)], []
        # The top order counts uses. Each lower one counts the kinds of longer n-gram that it ends.
        for suffixes in reversed(self._suffixes):
            cells, of_longer = _numbered(model * len(suffixes) + gram)
            model, gram = np.divmod(cells, len(suffixes))
            levels.append((model, gram, of_longer))
            gram = suffixes[gram]
        blocks, lower = [], np.float64(1 / self._n_symbols)
        for (model, gram, of_longer), contexts in zip(levels[::-1], self._contexts, strict=True):
            n_contexts, counts = contexts.max() + 1, np.bincount(of_longer)
            cells, context = _numbered(model * n_contexts + contexts[gram])
            totals, freed = np.bincount(context, counts), DISCOUNT * np.bincount(context)
            shared = freed[context] * lower
            for logs, places, width in (
                (np.log1p((counts - DISCOUNT) / shared), (model, gram), len(contexts)),
                (np.log(freed / totals), np.divmod(cells, n_contexts), n_contexts),
            ):
                blocks.append(sparse.csr_matrix((logs, places), (len(samples), width), np.float32))
            lower = ((counts - DISCOUNT + shared) / totals[context])[of_longer]
        return sparse.hstack(blocks, "csr")

    def drawn(self, places: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
        """Samples of so many tokens, in whole sentences but for the last."""
        random = np.random.default_rng(0)
        _, starts, lengths = np.unique(self._sentences[places], True, return_counts=True)
        samples = []
        for size in sizes:
            order = random.permutation(len(starts))[:size]
            ends = lengths[order].cumsum()
            taken = np.arange(min(size, ends[-1]))
            nth = ends.searchsorted(taken, "right")
            samples.append(places[starts[order][nth] + taken - (ends - lengths[order])[nth]])
        return samples


def log_ratios(
    grammars: Grammars, tokens: pl.DataFrame, authors: np.ndarray, n_crowd: int
) -> np.ndarray:
    """LambdaG of each row's tokens, under the model of each row. The first rows are the crowd's.

    `authors` numbers the crowd's from 1, and has 0 for a row by none of them.

    That is their log probability, less its mean under models of as much of the crowd's text, over
    the root of their number. The rows are of like length, so references of two sizes serve all.
    """
    rows, say, n_rows = tokens["row"].to_numpy(), tokens["say"].to_numpy(), len(authors)
    sizes = np.bincount(rows, minlength=n_rows)
    own = np.split(np.arange(len(rows)), sizes.cumsum()[:-1])
    small, large = np.ceil(REFERENCE_SIZES * sizes[:n_crowd].mean()).astype(int)
    # Each half of the crowd's authors has its references, so that nobody is his or her own.
    halves = np.arange(2)[:, None] == authors % 2
    drawn = [
        sample
        for half in halves
        for sample in grammars.drawn(
            np.flatnonzero(half[rows] & (rows < n_crowd)), [small, large] * N_REFERENCES
        )
    ]
    logs = dot_products(grammars.counts(rows, say, n_rows), grammars.models(own + drawn))
    by_half = logs[:, n_rows:].reshape(n_rows, 2, -1, 2).mean(2)
    shares = np.where(authors > 0, ~halves, 0.5).T
    of_small, of_large = np.einsum("rh,rhs->sr", shares, by_half)[..., None]
    largeness = np.log(sizes.clip(min=1) / small) / np.log(max(large, small + 1) / small)
    references = of_small + (of_large - of_small) * largeness
    n_tokens = np.bincount(rows, say, n_rows).clip(min=1)
    return (logs[:, :n_rows] - references) / np.sqrt(n_tokens)[:, None]


def _numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `np.unique` with its inverse, but several times as quick."""
    places, is_new = grouped(keys, np.arange(len(keys)))
    numbers = np.empty(len(keys), np.int64)
    numbers[places] = is_new.cumsum() - 1
    return keys[places[is_new]], numbers
