"""Ways of comparing texts with the known ones: masked text, a model's vectors, plain n-grams."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ...training.data.texts import StyleModel, Texts, Vectors
from ...training.encoders.features import HASH_BITS, Reading, code_units, counted, plain_streams
from ...training.encoders.habits import commonest, spread_of
from ...training.evaluation.metrics import unit_length
from ...training.models.baselines import MaskedNgrams, Untrained
from .patterns import N_PATTERNS, TEXTS_AT_ONCE, Counts, Patterns, Standard

MASKED = "masked text"
NGRAM_VIEWS = {
    "letters": (("characters", 2), ("characters", 3), ("characters", 4)),
    "words": (("words", 1), ("words", 2)),
    "shapes": (("shapes", 4), ("shapes", 6)),
}
DENSE_SHARE = 1 / 40  # a column that more rows use is multiplied faster as a dense one
COLUMNS_AT_ONCE = 4096


class Views:
    """Learns from the known texts alone, so no answer depends on another.

    Masked text is always the first view, since strangers and reasons are found in it. `voters`
    are the places of the views that decide.
    """

    def __init__(self, model: StyleModel, known: Texts, with_ngrams: bool | None) -> None:
        self.patterns = Patterns(known.strings)
        self._others: dict[str, Callable[[Texts], Vectors]] = {}
        if not isinstance(model, MaskedNgrams):
            fitted = model.fitted(known)
            self._others[model.name] = lambda texts: unit_length(fitted.embed(texts))
        is_alone = isinstance(model, Untrained) if with_ngrams is None else not with_ngrams
        self.voters = [len(self._others)]
        if with_ngrams:
            self._others |= {name: Ngrams(name, model, known).vectors for name in NGRAM_VIEWS}
        self.names = [MASKED, *self._others]
        if not is_alone:
            self.voters = list(range(len(self.names)))
        self.known = self.vectors(known, self.patterns.known)

    def vectors(self, texts: Texts, counts: Counts) -> list[Vectors]:
        """For each view, given the texts' counts of the patterns."""
        return [self.patterns.vectors(counts), *(one(texts) for one in self._others.values())]


class Ngrams:
    """One of the NGRAM_VIEWS, of the texts as a model reads them."""

    def __init__(self, name: str, model: StyleModel, known: Texts) -> None:
        self._families, self._model = NGRAM_VIEWS[name], model
        spread = np.sum([spread_of(one) * one.shape[0] for one in self._counts(known)], 0)
        self._columns = np.sort(commonest(spread, N_PATTERNS))
        self._standard = Standard(self._roots(known))

    def vectors(self, texts: Texts) -> np.ndarray:
        return self._standard.vectors(self._roots(texts))

    def _roots(self, texts: Texts) -> np.ndarray:
        shares = (normalize(one, "l1")[:, self._columns].toarray() for one in self._counts(texts))
        return np.sqrt(np.vstack(list(shares)))

    def _counts(self, texts: Texts) -> Iterator[sparse.csr_matrix]:
        strings = self._model.as_read(texts).strings
        for start in range(0, len(strings), TEXTS_AT_ONCE):
            some = list(map(code_units, strings[start : start + TEXTS_AT_ONCE]))
            found = counted(some, self._families, lambda units: plain_streams(Reading.of(units)))
            shape = len(some), len(self._families) << HASH_BITS
            yield sparse.csr_matrix((found.counts, (found.windows, found.features)), shape, "f")


def dot_products(rows: Vectors, others: Vectors) -> np.ndarray:
    if not sparse.issparse(rows):
        return rows @ others.T
    n_users = np.bincount(others.indices, minlength=others.shape[1])
    is_common = n_users > DENSE_SHARE * others.shape[0]
    rare, common = np.flatnonzero(~is_common & (n_users > 0)), np.flatnonzero(is_common)
    products = (rows[:, rare] @ others[:, rare].T).toarray()
    left, right = rows[:, common].tocsc(), others[:, common].tocsc()
    for start in range(0, len(common), COLUMNS_AT_ONCE):
        columns = slice(start, start + COLUMNS_AT_ONCE)
        products += left[:, columns].toarray() @ right[:, columns].toarray().T
    return products
