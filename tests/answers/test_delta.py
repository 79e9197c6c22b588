import math
from statistics import mean, stdev

import numpy as np
import pytest

from blackgram import BlackgramError
from blackgram.answers.delta import Delta
from blackgram.etl.text import word_counts
from blackgram.settings import resolved
from blackgram.settings.exploration import DeltaSettings

KNOWN = ["The the the of of and cat", "the of, and AND and dog dog dog dog", "the the of of of to"]
UNKNOWN = ["the and and to bird", ""]


def fitted(texts=KNOWN, **settings):
    return Delta.fitted(texts, resolved(DeltaSettings, settings))


def by_hand(first, second, words, distance):
    def share(text, word):
        tokens = text.lower().replace(",", "").split()
        return tokens.count(word) / max(len(tokens), 1)

    def z(text, word):
        known = [share(one, word) for one in KNOWN]
        return (share(text, word) - mean(known)) / stdev(known)

    a, b = ([z(text, word) for word in words] for text in (first, second))
    n = len(words)
    if distance == "cosine":
        return 1 - sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)
    weights = [(n - rank + 2) / n if distance == "eder" else 1 / n for rank in range(1, n + 1)]
    return sum(abs(x - y) * weight for x, y, weight in zip(a, b, weights, strict=True))


@pytest.mark.parametrize("distance", ["burrows", "eder", "cosine"])
def test_the_distances_follow_their_formulas(distance, monkeypatch):
    monkeypatch.setattr(word_counts, "CHARS_AT_ONCE", 40)
    delta, words = fitted(mfw=4, distance=distance), ["of", "the", "and", "dog"]
    assert delta.words == words
    for found, texts in (delta.among, KNOWN), (delta.distances(UNKNOWN), UNKNOWN):
        expected = [[by_hand(one, other, words, distance) for other in KNOWN] for one in texts]
        np.testing.assert_allclose(found, expected, atol=1e-12)
    np.testing.assert_allclose(fitted(distance=distance).of_first(4).among, delta.among)


def test_culling_comes_before_the_most_frequent_are_taken():
    assert fitted(culling=100).words == ["of", "the"]
    assert fitted(culling=66, mfw=4).words == ["of", "the", "and"]


def test_a_word_that_never_varies_counts_for_nothing():
    delta = fitted(["a b", "a c"], distance="burrows")
    assert delta.distances(["a b", "x b"])[:, 0].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("texts", "culling", "message"),
    [(["a b", "..."], 0, "two texts"), ([], 0, "two texts"), (["a b", "c d"], 60, "--culling")],
)
def test_too_little_to_count_is_refused(texts, culling, message):
    with pytest.raises(BlackgramError, match=message):
        fitted(texts, culling=culling)
