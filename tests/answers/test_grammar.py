"""Masked text, and its Kneser-Ney models."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

from blackgram.answers.style.grammar import DISCOUNT, ORDER, Grammars, log_ratios
from blackgram.answers.style.masks import START, Masks, tokens_of
from blackgram.data.demo import addresses

N_SYMBOLS = 7


def grams_of(sentences):
    padded = ([START] * (ORDER - 1) + list(one) for one in sentences)
    return [tuple(one[at : at + ORDER]) for one in padded for at in range(len(one) - ORDER + 1)]


def textbook(training):
    """Interpolated Kneser-Ney, in dictionaries."""
    counts = {ORDER: Counter(grams_of(training))}
    for n in range(ORDER - 1, 0, -1):
        counts[n] = Counter(gram[1:] for gram in counts[n + 1])

    def probability(gram):
        if not gram:
            return 1 / N_SYMBOLS
        seen = [count for one, count in counts[len(gram)].items() if one[:-1] == gram[:-1]]
        own, lower = max(counts[len(gram)][gram] - DISCOUNT, 0), probability(gram[1:])
        return (own + DISCOUNT * len(seen) * lower) / sum(seen) if seen else lower

    return probability


@pytest.mark.parametrize("seed", range(4))
def test_each_tokens_probability_is_the_textbooks(seed):
    rng = np.random.default_rng(seed)
    sentences = [rng.integers(1, N_SYMBOLS, rng.integers(1, 9)) for _ in range(60)]
    numbers = np.repeat(range(60), list(map(len, sentences)))
    grammars, n = Grammars(np.concatenate(sentences), numbers, N_SYMBOLS), len(numbers)
    models = grammars.models([np.flatnonzero(numbers < 25), np.flatnonzero(numbers >= 40)])
    found = (grammars.counts(np.arange(n), np.ones(n), n) @ models.T).toarray()
    for column, training in enumerate([sentences[:25], sentences[40:]]):
        wanted = list(map(textbook(training), grams_of(sentences)))
        assert np.exp(found[:, column]) / N_SYMBOLS == pytest.approx(wanted, rel=1e-4)


def test_the_crowds_own_texts_score_as_new_ones_do():
    """Or the calibration would not hold for a case. All these texts are from one source."""
    rng, n_tokens = np.random.default_rng(0), 40 * 200
    symbols, places = rng.zipf(1.3, n_tokens) % 200 + 1, np.arange(n_tokens)
    tokens = pl.DataFrame({"row": places // 200, "say": np.ones(n_tokens)})
    authors = np.r_[np.arange(10) + 1, np.zeros(30, int)]
    ratios = log_ratios(Grammars(symbols, places // 10, 201), tokens, authors, 10)
    np.fill_diagonal(ratios, np.nan)
    assert np.nanmean(ratios[:10]) == pytest.approx(np.nanmean(ratios[10:]), abs=0.25)


def test_only_function_words_and_marks_stay():
    masks = Masks.of(tokens_of(addresses().tail(20)["text"].str.head(3000)))
    tokens = masks.read(tokens_of(['She walked to May\'s in 1920, and said "it is not so".']))
    assert " ".join(masks.symbols.gather(tokens["masked"])) == (
        'She _ to X\'s in 0 , and said " it is not so " .'
    )
    assert "".join(tokens.filter(pl.col("say") < 1)["piece"]) == "it is not so"
