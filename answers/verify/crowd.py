"""How alike two texts are, for texts of their kind and length.

A cosine means little alone: it grows with length, and with whatever the texts' genre shares. So
each text is seen from the centre of its peers, the passages of a crowd that are as long as it is.
Its cosine with the other text is then set against its cosines with that text's peers.
"""

import numpy as np
import polars as pl
from scipy import sparse

from ...training.data.texts import StyleModel, Texts, Vectors
from ..abstention import UsualWords
from ..similarities import Views, dot_products
from .lengths import RUNGS, cut, rung_of

NORMAL_IQR = 1.349
LEAST_SPREAD = 1e-3


class Placed:
    """Passages as a crowd sees them, in one view. The first `n_asked` are not the crowd's."""

    def __init__(self, units: Vectors, passages: pl.DataFrame, n_asked: int) -> None:
        self.units, self.sources = units, passages["source"].to_numpy()
        self.rungs = rungs = passages["rung"].to_numpy()
        every = np.arange(len(rungs))
        self.is_peer = (rungs == np.arange(len(RUNGS))[:, None]) & (every >= n_asked)
        shares = sparse.csr_matrix(self.is_peer / self.is_peer.sum(1, keepdims=True).clip(min=1))
        towards = units @ (shares @ units).T
        self._towards = towards.toarray() if sparse.issparse(towards) else towards
        self._among_centres = shares @ self._towards
        squares = 1 - 2 * self._towards[every, rungs] + self._among_centres[rungs, rungs]
        self._norms = np.sqrt(squares.clip(min=1e-12))

    def with_peers(self, rows: np.ndarray, rung: int) -> np.ndarray:
        """The cosines of those rows with each of the crowd's passages on that rung."""
        peers = np.flatnonzero(self.is_peer[rung])
        dots = dot_products(self.units[rows], self.units[peers])
        return self._centred(dots, rows[:, None], peers)

    def pair_cosines(self, first: np.ndarray, second: np.ndarray, *, are_new: bool) -> np.ndarray:
        cosines = self._centred(paired_dots(self.units[first], self.units[second]), first, second)
        # Texts from outside the crowd share its centre's error: 1 / n of a cosine, for n peers.
        sizes, totals = RUNGS[self.rungs], (RUNGS * self.is_peer.sum(1))[self.rungs]
        error = np.sqrt(sizes[first] * sizes[second]) / np.maximum(totals[first], totals[second])
        return cosines - are_new * error

    def likeness(self, first: np.ndarray, second: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        """How unusual each pair's cosine is for its two texts, with the long tail drawn in."""
        texts, partners = np.array([first, second]), self.rungs[np.array([second, first])]
        quartiles = np.zeros((3, *texts.shape))
        for rung in np.unique(partners):
            rows, places = np.unique(texts[partners == rung], return_inverse=True)
            found = np.percentile(self.with_peers(rows, rung), [25, 50, 75], axis=1)
            quartiles[:, partners == rung] = found[:, places]
        low, usual, high = quartiles
        spread = ((high - low) / NORMAL_IQR).clip(min=LEAST_SPREAD)
        return np.arcsinh(((cosines - usual) / spread).mean(0))

    def _centred(self, dots: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Cosines as seen from each side's centre, worked out so that sparse vectors stay so."""
        one, other = self.rungs[left], self.rungs[right]
        shift = self._towards[left, other] + self._towards[right, one]
        norms = self._norms[left] * self._norms[right]
        return (dots - shift + self._among_centres[one, other]) / norms


class Crowd:
    """Has peers on every rung up to `top`, since a long text can stand in for a shorter one."""

    def __init__(
        self, model: StyleModel, rows: pl.DataFrame, top: int, lang: str | None, with_ngrams: bool
    ) -> None:
        self.rows, self.top, self._lang = rows.with_columns(source=rows["text"].hash()), top, lang
        strings = cut(rows, top)["text"]
        self.words = UsualWords(strings)
        self._views = Views(model, Texts(strings, lang), with_ngrams)
        self._units: dict[int, list[Vectors]] = {}

    def peers(self, rung: int) -> pl.DataFrame:
        """One passage of each text that reaches the rung."""
        reaching = self.rows.filter(rung_of(self.rows["text"].str.len_chars()) >= rung)
        return cut(reaching, rung).with_columns(rung=pl.lit(rung, pl.Int64))

    def members(self, rung: int) -> list[Placed]:
        peers = self.peers(rung)
        return [Placed(units, peers, 0) for units in self._units_on(rung)]

    def place(self, passages: pl.DataFrame) -> list[Placed]:
        """Each passage has its `text`, and as `source` the hash of the text that it is from."""
        passages = passages.with_columns(rung=rung_of(passages["text"].str.len_chars()))
        rungs = passages["rung"].unique().sort()
        rows = pl.concat([passages, *map(self.peers, rungs)], how="diagonal")
        own = self._views.vectors(Texts(passages["text"], self._lang))
        stacks = (
            sparse.vstack(view, "csr") if sparse.issparse(view[0]) else np.vstack(view)
            for view in zip(own, *map(self._units_on, rungs), strict=True)
        )
        return [Placed(units, rows, passages.height) for units in stacks]

    def _units_on(self, rung: int) -> list[Vectors]:
        if rung not in self._units:
            self._units[rung] = self._views.vectors(Texts(self.peers(rung)["text"], self._lang))
        return self._units[rung]


def paired_dots(left: Vectors, right: Vectors) -> np.ndarray:
    products = left.multiply(right) if sparse.issparse(left) else left * right
    return np.asarray(products.sum(1)).ravel()
