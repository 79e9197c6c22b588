"""Texts on their way into a model, and what every model can do with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from ...etl.text.typography import uniform
from ...settings import resolved
from ...settings.etl import TextSettings
from .origin import Origin

ATTENDED_TOKENS = 1200
TOKEN_LISTS = pa.large_list(pa.large_string())
TOKENIZED_AT_ONCE = 2000

Vectors = Any  # a row per text: a NumPy array, or a SciPy sparse matrix


class Texts:
    """Strings, with their tokens made on first use. Only that needs spaCy and Polars."""

    def __init__(
        self, strings: Iterable[str], lang: str | None = None, tokens: pa.Array | None = None
    ) -> None:
        self.strings = list(strings)
        self.lang = lang
        self._tokens = tokens
        self._forms: dict[str, Texts] = {}
        self.embedded: dict[int, np.ndarray] = {}  # by a model as it was fitted, for its next call

    def __len__(self) -> int:
        return len(self.strings)

    @property
    def tokens(self) -> pa.LargeListArray:
        if self._tokens is None:
            parts = [
                _tokenize(self.strings[start : start + TOKENIZED_AT_ONCE], self.lang)
                for start in range(0, len(self), TOKENIZED_AT_ONCE)
            ]
            self._tokens = pa.chunked_array(parts, TOKEN_LISTS).combine_chunks()
        return self._tokens

    @cached_property
    def uniform(self) -> "Texts":
        """In one typography."""
        return Texts(uniform(self.strings), self.lang)

    @property
    def with_uniform_tokens(self) -> "Texts":
        """Tokens are respelled one by one, since a bare node cannot make them anew."""
        distinct = self.tokens.flatten().dictionary_encode()
        spellings = pa.array(uniform(distinct.dictionary.to_pylist()), pa.large_string())
        offsets = self.tokens.offsets.to_numpy()
        tokens = pa.LargeListArray.from_arrays(
            offsets - offsets[0], spellings.take(distinct.indices)
        )
        return Texts(self.strings, self.lang, tokens)

    def as_read_by(self, origin: Origin) -> "Texts":
        """These texts in a model's language, and rewritten as its training texts were."""
        if self.lang is not None and origin.distortion is None:
            return self
        key = repr((origin.lang, origin.arm, origin.distortion))
        if key not in self._forms:
            strings = self.strings
            if origin.distortion is not None:
                from ...etl.arms.documents import rewritten

                strings = rewritten(strings, str(origin.arm), origin.distortion).to_list()
            self._forms[key] = Texts(strings, self.lang or origin.lang)
        return self._forms[key]


def _tokenize(strings: list[str], lang: str | None) -> pa.Array:
    import polars as pl

    from ...etl.text.sentences import split_sentences

    rows = [row for row, string in enumerate(strings) if string.strip()]
    if not rows:
        return pa.array([[]] * len(strings), TOKEN_LISTS)
    # Saved models know spaCy's own tokens, and later rules cut some of them.
    settings = resolved(TextSettings, {"lang": lang or None, "sentence_rules": 1})
    sentences = split_sentences(pl.Series([strings[row] for row in rows]), settings)
    lengths = np.bincount(
        np.array(rows)[sentences["doc"]], sentences["n_tokens"], minlength=len(strings)
    )
    tokens = sentences["tokens"].explode().to_arrow().cast(pa.large_string())
    return pa.LargeListArray.from_arrays(np.r_[0, lengths.cumsum()].astype(np.int64), tokens)


@dataclass(frozen=True)
class Sample:
    """Unfiltered training documents from every author: the source of a vocabulary."""

    texts: Texts
    authors: np.ndarray
    n_documents: np.ndarray  # of each author, in the whole corpus
    # What an encoder has counted in it, for the next model that starts from the same sample.
    counted: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def n_authors(self) -> int:
        return len(self.n_documents)


@dataclass(frozen=True)
class Drawn:
    """Windows of the training documents, in an encoder's units."""

    windows: list[np.ndarray]
    authors: np.ndarray
    sources: np.ndarray


@dataclass(frozen=True)
class Attention:
    """Where a model looks in a text's first tokens. The weights sum to 1."""

    tokens: list[str]
    weights: np.ndarray


@dataclass(frozen=True)
class Overlap:
    """The authors, and the indexes of the texts, that a model was trained on."""

    authors: list[str] = field(default_factory=list)
    texts: list[int] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.authors or self.texts)


class StyleModel(Protocol):
    """A trained encoder or a baseline."""

    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str:
        """Enough to know the model again."""

    def fitted(self, texts: Texts) -> "StyleModel":
        """Ready to embed: a baseline takes its statistics from `texts`, without their authors."""

    def embed(self, texts: Texts) -> Vectors: ...

    def as_read(self, texts: Texts) -> Texts:
        """The texts as the model sees them: distorted, if it was trained on distorted text."""

    def attention(self, texts: Texts) -> list[Attention] | None: ...

    def overlap(self, authors: Iterable[str], strings: Sequence[str]) -> Overlap: ...


class NotTrainedHere:
    """A model that reads texts as they are, shows no attention, and has no known training texts."""

    def as_read(self, texts: Texts) -> Texts:
        return texts

    def attention(self, texts: Texts) -> None:
        return None

    def overlap(self, authors: Iterable[str], strings: Sequence[str]) -> Overlap:
        return Overlap()
