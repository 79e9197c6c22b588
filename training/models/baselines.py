"""Models that need no training. They take their statistics from the texts at hand, unlabelled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from ...errors import BlackgramError
from ...etl.text.normal_forms import in_lower_case, plain_text
from ...notices import Notice
from ..data.texts import Overlap, Texts, Vectors
from ..encoders import habits
from ..encoders.features import code_units
from ..encoders.habit_names import habit_names

DELTA_WORDS = 500
FEWEST_TO_STANDARDIZE = 5


class Untrained:
    name: ClassVar[str]
    joins_ngrams: ClassVar[bool] = False  # in `attribute`, as a trained model does
    standardizes: ClassVar[bool] = False

    def named(self, texts: Texts) -> Self:
        """With its `feature_names`, once it is fitted on these texts."""
        return self

    def feature_names(self) -> list[str]:
        raise NotImplementedError

    def notices(self, texts: Texts) -> list[Notice]:
        """About being fitted on these texts."""
        n_texts = len({plain_text(string) for string in texts.strings} - {""})
        if not self.standardizes or n_texts >= FEWEST_TO_STANDARDIZE:
            return []
        result = {1: "one text's vector says nothing of it", 2: "two texts come out as opposites"}
        return [
            Notice(
                "few-texts",
                f"{self.name} measures each text against the average of those it is given, so "
                f"{result.get(n_texts, f'the vectors of {n_texts} texts say little')}.",
                f"Give it at least {FEWEST_TO_STANDARDIZE} different texts at once, or use a "
                "trained model.",
                count=n_texts,
            )
        ]

    @property
    def description(self) -> str:
        return self.name

    def as_read(self, texts: Texts) -> Texts:
        return texts

    def attention(self, texts: Texts) -> None:
        return None

    def overlap(self, authors: Iterable[str], strings: Sequence[str]) -> Overlap:
        return Overlap()

    def _fit(self, vectorizer: Any, texts: Texts) -> Any:
        try:
            return vectorizer.fit(texts.strings)
        except ValueError as error:
            raise BlackgramError(
                f"{self.name} finds nothing to count in these texts.\nGive it longer texts."
            ) from error


@dataclass(frozen=True)
class CharNgrams(Untrained):
    """Sublinear TF-IDF of cased character 3-grams."""

    name: ClassVar[str] = "char-ngrams"
    vectorizer: Any = None

    def fitted(self, texts: Texts) -> "CharNgrams":
        vectorizer = TfidfVectorizer(
            analyzer="char",
            ngram_range=(3, 3),
            preprocessor=plain_text,
            sublinear_tf=True,
            dtype=np.float32,
        )
        return CharNgrams(self._fit(vectorizer, texts))

    def embed(self, texts: Texts) -> Vectors:
        return self.vectorizer.transform(texts.strings)

    def feature_names(self) -> list[str]:
        """In quotes, so that spaces show, and with escapes for what does not print."""
        return [f"characters: {str(one)!r}" for one in self.vectorizer.get_feature_names_out()]


@dataclass(frozen=True)
class CosineDelta(Untrained):
    """The z-scores of the most frequent words' shares of a text, to be compared by cosine."""

    name: ClassVar[str] = "cosine-delta"
    standardizes: ClassVar[bool] = True
    vectorizer: Any = None
    mean: Any = 0
    deviation: Any = 1

    def fitted(self, texts: Texts) -> "CosineDelta":
        vectorizer = CountVectorizer(preprocessor=in_lower_case, token_pattern=r"\w+")
        totals = self._fit(vectorizer, texts).transform(texts.strings).sum(0).A1
        # With `max_features`, the processor would decide between words that are equally frequent.
        words = vectorizer.get_feature_names_out()[np.sort(habits.commonest(totals, DELTA_WORDS))]
        vectorizer.set_params(vocabulary=words.tolist()).fit([])
        shares = CosineDelta(vectorizer).embed(texts)
        deviation = shares.std(0)
        return CosineDelta(vectorizer, shares.mean(0), np.where(deviation > 1e-7, deviation, 1))

    def embed(self, texts: Texts) -> Vectors:
        counts = self.vectorizer.transform(texts.strings).toarray()
        n_words = np.array([len(self.vectorizer.build_analyzer()(one)) for one in texts.strings])
        scores = (counts / n_words.clip(min=1)[:, None] - self.mean) / self.deviation
        return (scores * (n_words > 0)[:, None]).astype(np.float32)

    def feature_names(self) -> list[str]:
        return [f"word: {word}" for word in self.vectorizer.get_feature_names_out()]


@dataclass(frozen=True)
class MaskedNgrams(Untrained):
    """The z-scores of the commonest habits, once all but the commonest words are masked."""

    name: ClassVar[str] = "masked-ngrams"
    joins_ngrams: ClassVar[bool] = True
    standardizes: ClassVar[bool] = True
    function_words: Any = None
    columns: Any = None
    mean: Any = 0
    deviation: Any = 1
    names: tuple[str, ...] = ()

    def fitted(self, texts: Texts) -> "MaskedNgrams":
        windows = [code_units(string) for string in self.as_read(texts).strings]
        words = habits.commonest(
            habits.spread_of(habits.count_words(windows)), habits.FUNCTION_WORDS
        )
        counts = habits.count_habits(windows, words)
        columns = habits.commonest(habits.spread_of(counts), habits.COMMON_HABITS)
        rates = habits.rates(counts, columns)
        deviation = rates.std(0)
        return MaskedNgrams(words, columns, rates.mean(0), np.where(deviation > 1e-7, deviation, 1))

    def embed(self, texts: Texts) -> Vectors:
        windows = [code_units(string) for string in self.as_read(texts).strings]
        rates = habits.rates(habits.count_habits(windows, self.function_words), self.columns)
        is_written = np.array([len(window) > 0 for window in windows])
        return ((rates - self.mean) / self.deviation * is_written[:, None]).astype(np.float32)

    def named(self, texts: Texts) -> Self:
        """Apart from `fitted`, since it reads the texts once more."""
        names = habit_names(self.as_read(texts).strings, self.function_words, self.columns)
        return replace(self, names=tuple(names))

    def feature_names(self) -> list[str]:
        return list(self.names)
