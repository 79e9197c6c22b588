"""Models that need no training. They take their statistics from the texts at hand, unlabelled."""

import re
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

from ...errors import BlackgramError
from ...etl.text.normal_forms import plain_text
from ...etl.text.word_counts import most_frequent, word_counts, word_shares
from ...notices import Notice
from ..data.texts import NotTrainedHere, Texts, Vectors
from ..encoders import habits
from ..encoders.features import code_units
from ..encoders.habit_names import habit_names

DELTA_WORDS = 500
FEWEST_TO_STANDARDIZE = 5


class Untrained(NotTrainedHere):
    name: ClassVar[str]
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

    def _nothing_to_count(self) -> BlackgramError:
        return BlackgramError(
            f"{self.name} finds nothing to count in these texts.\nGive it longer texts."
        )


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
        try:
            return CharNgrams(vectorizer.fit(texts.strings))
        except ValueError as error:
            raise self._nothing_to_count() from error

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
    words: Any = None
    mean: Any = 0
    deviation: Any = 1

    def fitted(self, texts: Texts) -> "CosineDelta":
        counts = self._counts(texts)
        if not (words := sorted(most_frequent(counts, DELTA_WORDS))):
            raise self._nothing_to_count()
        shares = word_shares(counts, len(texts), words)[0].astype(np.float32)
        return CosineDelta(words, *_mean_and_deviation(shares))

    def embed(self, texts: Texts) -> Vectors:
        shares, sizes = word_shares(self._counts(texts), len(texts), self.words)
        return ((shares - self.mean) / self.deviation * (sizes > 0)).astype(np.float32)

    def feature_names(self) -> list[str]:
        return [f"word: {word}" for word in self.words]

    @staticmethod
    def _counts(texts: Texts) -> pl.DataFrame:
        """Released vectors depend on Python's own idea of a word, in which `re_run` is one."""
        spaced = (" ".join(re.findall(r"\w+", plain_text(one).lower())) for one in texts.strings)
        return word_counts(spaced, "[^ ]+")


@dataclass(frozen=True)
class MaskedNgrams(Untrained):
    """The z-scores of the commonest habits, once all but the commonest words are masked."""

    name: ClassVar[str] = "masked-ngrams"
    standardizes: ClassVar[bool] = True
    function_words: Any = None
    columns: Any = None
    mean: Any = 0
    deviation: Any = 1
    names: tuple[str, ...] = ()

    def fitted(self, texts: Texts) -> "MaskedNgrams":
        windows = [code_units(string) for string in texts.strings]
        words = habits.commonest(
            habits.spread_of(habits.count_words(windows)), habits.FUNCTION_WORDS
        )
        counts = habits.count_habits(windows, words)
        columns = habits.commonest(habits.spread_of(counts), habits.COMMON_HABITS)
        rates = habits.rates(counts, columns)
        return MaskedNgrams(words, columns, *_mean_and_deviation(rates))

    def embed(self, texts: Texts) -> Vectors:
        windows = [code_units(string) for string in texts.strings]
        rates = habits.rates(habits.count_habits(windows, self.function_words), self.columns)
        is_written = np.array([len(window) > 0 for window in windows])
        return ((rates - self.mean) / self.deviation * is_written[:, None]).astype(np.float32)

    def named(self, texts: Texts) -> Self:
        """Apart from `fitted`, since it reads the texts once more."""
        names = habit_names(texts.strings, self.function_words, self.columns)
        return replace(self, names=tuple(names))

    def feature_names(self) -> list[str]:
        return list(self.names)


def _mean_and_deviation(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Released vectors depend on dividing by n, where the answers' Delta divides by n - 1."""
    deviation = shares.std(0)
    return shares.mean(0), np.where(deviation > 1e-7, deviation, 1)
