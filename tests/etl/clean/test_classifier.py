"""The classifier on words, against scikit-learn's."""

import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from blackgram.etl.clean import classifier
from blackgram.etl.clean.classifier import classifier_accuracy
from blackgram.etl.clean.panel_words import PanelWords


def corpus(texts, authors):
    rows = pl.DataFrame({"text": texts, "author_id": authors}).with_row_index("doc")
    return rows.with_columns(is_learned=pl.col("doc") % 2 == 0)


def accuracy(rows):
    return classifier_accuracy(PanelWords.of(rows, []), rows.drop("text"))


def made_up(taste):
    random = np.random.default_rng(0)
    rates = np.exp(taste * random.normal(size=(8, 400))) / np.arange(1, 401)
    authors = np.repeat(range(8), 120)
    draws = [random.choice(400, 60, p=rates[one] / rates[one].sum()) for one in authors]
    return corpus([" ".join(f"w{word}" for word in draw) for draw in draws], authors)


@pytest.mark.parametrize("taste", [0, 0.4])
def test_it_scores_as_scikit_learn_does(taste):
    rows = made_up(taste)
    learned, tried = rows.filter("is_learned"), rows.filter(~pl.col("is_learned"))
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    guesses = model.fit(learned["text"], learned["author_id"]).predict(tried["text"])
    expected = balanced_accuracy_score(tried["author_id"], guesses)
    assert accuracy(rows) == accuracy(rows) == pytest.approx(expected, abs=0.03)


def test_word_order_tells_and_documents_without_words_count_for_nothing():
    assert accuracy(corpus(["a b"] * 4 + ["b a"] * 4 + ["!"] * 4, [1] * 4 + [2] * 8)) == 1


def test_the_caps_leave_every_author_in(monkeypatch):
    monkeypatch.setattr(classifier, "MOST_LEARNED", 4)
    monkeypatch.setattr(classifier, "MOST_TRIED", 3)
    # The third author has nothing to learn from, and so is never named.
    rows = corpus(["a"] * 100 + ["b"] * 4 + ["", "a"], [1] * 100 + [2] * 4 + [3] * 2)
    assert accuracy(rows) == pytest.approx(2 / 3)


def test_too_little_gives_no_figure_and_nothing_in_common_gives_chance():
    assert accuracy(corpus(["a", "a", "", "b"], [1, 1, 2, 2])) is None
    assert accuracy(corpus(["a", "", "b", ""], [1, 1, 2, 2])) is None
    assert accuracy(corpus([""] * 4, [1, 1, 2, 2])) is None
    assert accuracy(corpus(list("abcd"), [1, 1, 2, 2])) == 0.5
