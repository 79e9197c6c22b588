"""Any model as a scikit-learn transformer."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..etl.store.warehouse import Warehouse
from ..training.data.texts import Texts, Vectors
from ..training.evaluation.metrics import unit_length
from ..training.models.baselines import Untrained
from ..training.models.registry import load_model
from .embedding import feature_names, with_names


class StyleVectorizer(TransformerMixin, BaseEstimator):
    """Texts to style vectors, of unit length unless `normalize` is false.

    `model` is a model's folder, its name in the database `db` or on the Hugging Face Hub, or a
    baseline. `fit` loads it, and lets a baseline or a style encoder measure the texts. It never
    trains an encoder.

    >>> make_pipeline(StyleVectorizer("my-model"), LinearSVC()).fit(texts, authors)
    """

    def __init__(
        self,
        model: str | Path = "char-ngrams",
        *,
        db: str | Path | None = None,
        normalize: bool = True,
        lang: str | None = None,
        device: str = "auto",
    ) -> None:
        self.model = model
        self.db = db
        self.normalize = normalize
        self.lang = lang
        self.device = device

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self._fit(self._texts(X))
        return self

    def _fit(self, texts: Texts) -> None:
        model = load_model(self.model, Warehouse.at(self.db), self.device)
        self.model_ = with_names(model.fitted(texts), texts)
        for notice in model.notices(texts) if isinstance(model, Untrained) else ():
            warnings.warn(str(notice), stacklevel=3)

    def transform(self, X: Iterable[str]) -> Vectors:
        """A NumPy array, or a SciPy sparse matrix for char-ngrams."""
        check_is_fitted(self)
        return self._vectors(self._texts(X))

    def _vectors(self, texts: Texts) -> Vectors:
        vectors = self.model_.embed(texts)
        return unit_length(vectors) if self.normalize else vectors

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Vectors:
        self._fit(texts := self._texts(X))
        return self._vectors(texts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        width = self.transform(["a"]).shape[1]
        return np.array(feature_names(self.model_, width), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _texts(self, X: Iterable[str]) -> Texts:
        # Iterating over a string or a table would quietly yield its characters or column names.
        if isinstance(X, str) or len(getattr(X, "shape", ())) > 1:
            raise ValueError("Expected a list or one column of texts, not a string or a table.")
        texts = Texts(X, self.lang)
        for row, string in enumerate(texts.strings):
            if not isinstance(string, str):
                raise ValueError(f"Expected a text in row {row}, not {type(string).__name__}.")
        return texts
