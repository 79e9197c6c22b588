"""Ways of comparing texts with the known ones: the model's vectors, and kinds of n-grams."""

import numpy as np
from scipy import sparse

from ..training.data.texts import StyleModel, Texts, Vectors
from ..training.encoders.features import FAMILIES, HASH_BITS, code_units, count_features
from ..training.evaluation.metrics import unit_length
from .classifier import RIDGE

NGRAM_VIEWS = {
    "letters": (("characters", 3), ("characters", 4)),
    "words": (("words", 1), ("words", 2)),
    "shapes": (("shapes", 4), ("shapes", 6)),
}
TEXTS_AT_ONCE = 256
DENSE_SHARE = 1 / 40  # a column that more rows use is multiplied faster as a dense one
COLUMNS_AT_ONCE = 4096


class Views:
    """Learns its word counts from the known texts alone, so no answer depends on another."""

    def __init__(self, model: StyleModel, known: Texts, with_ngrams: bool) -> None:
        self._model = model.fitted(known)
        self._families = (
            [family for view in NGRAM_VIEWS.values() for family in view] if with_ngrams else []
        )
        self.names = [model.name, *(NGRAM_VIEWS if with_ngrams else ())]
        counts = self._counts(known)
        self._n_known = len(known)
        self._n_with = [np.bincount(one.indices, minlength=one.shape[1]) for one in counts]
        self.known = self._vectors(known, counts, is_known=True)
        products = [dot_products(vectors, vectors) for vectors in self.known]
        self._scales = list(map(_scale, self.known, products))
        self.among_known = [one * scale for one, scale in zip(products, self._scales, strict=True)]

    def to_known(self, texts: Texts) -> list[np.ndarray]:
        """For each view, a row for each text and a column for each known text."""
        vectors = self.vectors(texts)
        return [
            dot_products(own, known) * scale
            for own, known, scale in zip(vectors, self.known, self._scales, strict=True)
        ]

    def vectors(self, texts: Texts) -> list[Vectors]:
        """For each view, of unit length."""
        return self._vectors(texts, self._counts(texts), is_known=False)

    def _counts(self, texts: Texts) -> list[sparse.csr_matrix]:
        if not self._families:
            return []
        strings = self._model.as_read(texts).strings
        parts = []
        for start in range(0, len(strings), TEXTS_AT_ONCE):
            some = strings[start : start + TEXTS_AT_ONCE]
            found = count_features([code_units(string) for string in some])
            counts = sparse.csr_matrix(
                (found.counts, (found.windows, found.features)),
                (len(some), len(FAMILIES) << HASH_BITS),
                np.float32,
            )
            numbers = map(FAMILIES.index, self._families)
            parts.append([counts[:, n << HASH_BITS : (n + 1) << HASH_BITS] for n in numbers])
        return [sparse.vstack(family, "csr") for family in zip(*parts, strict=True)]

    def _vectors(
        self, texts: Texts, counts: list[sparse.csr_matrix], *, is_known: bool
    ) -> list[Vectors]:
        """Turns `counts` into TF-IDF in place."""
        for family, n_with in zip(counts, self._n_with, strict=True):
            # An unknown text counts itself too, as each held-out known text does.
            idf = 1 + np.log(self._n_known / (n_with[family.indices] + (not is_known)))
            family.data[:] = (1 + np.log(family.data)) * idf
        by_family = dict(zip(self._families, map(unit_length, counts), strict=True))
        joined = [
            sparse.hstack([by_family[family] for family in view], "csr")
            for view in (NGRAM_VIEWS.values() if counts else ())
        ]
        return [unit_length(vectors) for vectors in (self._model.embed(texts), *joined)]


def _scale(vectors: Vectors, products: np.ndarray) -> float:
    """Lets one ridge suit every view.

    Some encoders put all texts in a narrow cone, and narrow vectors fit many texts only by noise.
    """
    n_texts, width = vectors.shape
    spread = max(products.diagonal().mean() - products.mean(), 1e-4)
    return min(1, RIDGE * width / n_texts) / spread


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
