from math import log, log2

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import davies_bouldin_score, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from blackgram.training.evaluation import metrics


def at_angles(*degrees):
    radians = np.radians(degrees)
    return np.c_[np.cos(radians), np.sin(radians)]


def clusters(seed, n_authors=5, width=8, noise=1.5):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(n_authors), random.integers(5, 15, n_authors))
    centres = random.normal(size=(n_authors, width))
    return centres[labels] + noise * random.normal(size=(len(labels), width)), labels


def test_davies_bouldin_by_hand():
    # Scatters of 1 and 2, around centres that are 10 apart.
    vectors = np.array([[-1.0, 0], [1, 0], [10, 2], [10, -2]])
    assert metrics.davies_bouldin(vectors, np.array([0, 0, 1, 1])) == pytest.approx(0.3)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("seed", range(3))
def test_davies_bouldin_is_scikit_learns(seed, form):
    vectors, labels = clusters(seed)
    expected = davies_bouldin_score(vectors, labels)
    assert metrics.davies_bouldin(form(vectors), labels) == pytest.approx(expected)


def test_simrank_by_hand():
    # The other document by the same author comes 3rd, 4th, 4th and 3rd.
    third, fourth = 1 / log2(3), 1 / log2(4)
    worst = third + fourth
    expected = np.mean([(1 + gain - worst) / (2 - worst) for gain in (third, fourth)])
    score = metrics.simrank(at_angles(0, 10, 25, 45), np.array([0, 1, 0, 1]))
    assert score == pytest.approx(expected)


def test_simrank_is_one_when_authors_are_apart_whatever_the_lengths():
    vectors = at_angles(0, 5, 80, 85) * np.array([[1], [100], [100], [1]])
    assert metrics.simrank(vectors, np.array([0, 0, 1, 1])) == pytest.approx(1)


def test_chance_is_what_random_vectors_score():
    assert metrics.chance_simrank(np.arange(50).repeat(50)) == pytest.approx(0.185, abs=5e-4)
    labels = np.arange(30).repeat(20)
    vectors = np.random.default_rng(0).normal(size=(600, 16))
    assert metrics.simrank(vectors, labels) == pytest.approx(
        metrics.chance_simrank(labels), abs=0.01
    )


def test_ties_do_not_favour_the_author_who_comes_first():
    labels = np.repeat([0, 1], [180, 20])
    found = metrics.retrieval(np.ones((200, 2)), labels, np.arange(200))
    assert found.verification_auc == 0.5
    # In the documents' own order, none of the second author's would find another in time.
    halves = np.repeat([0, 1], 100)
    assert metrics.retrieval(np.ones((200, 2)), halves, np.arange(200)).recall_at_8 > 0.9


def test_retrieval_by_hand():
    # Without the document itself, the first hits come 2nd, 3rd, 3rd and 2nd. The same-author pairs
    # are 25 and 35 degrees apart, and the others 10, 15, 20 and 45.
    found = metrics.retrieval(at_angles(0, 10, 25, 45), np.array([0, 1, 0, 1]), np.arange(4))
    assert found == metrics.Retrieval(pytest.approx((1 / 2 + 1 / 3) / 2), 1, 0.25)


@pytest.mark.parametrize(("n_between", "recall"), [(7, 1), (8, 8 / 10)])
def test_recall_counts_the_nearest_eight(n_between, recall):
    labels = np.array([0, *[1] * n_between, 0])
    vectors = at_angles(0, *np.linspace(40, 50, n_between), 90)
    assert metrics.retrieval(vectors, labels, np.arange(len(labels))).recall_at_8 == recall


@pytest.mark.parametrize("seed", range(3))
def test_auc_is_over_the_pairs_from_different_groups(seed, monkeypatch):
    monkeypatch.setattr(metrics, "ROWS_AT_ONCE", 7)
    vectors, labels = clusters(seed)
    groups = np.arange(len(labels)) // 2
    counted = groups[:, None] != groups
    cosines = normalize(vectors) @ normalize(vectors).T
    expected = roc_auc_score((labels[:, None] == labels)[counted], cosines[counted])
    found = metrics.retrieval(vectors, labels, groups)
    assert found.verification_auc == pytest.approx(expected, abs=1e-4)


def test_accuracy_by_hand():
    # One of twenty documents lies among the other author's: one fold of four gets three right.
    vectors = at_angles(*range(9), 85, *range(80, 90))
    labels = np.repeat([0, 1], 10)
    folds = metrics.folds(labels)
    predicted = metrics.svm_predictions(vectors, labels, folds)
    assert metrics.accuracy(labels, predicted, folds) == pytest.approx((4 + 3 / 4) / 5)


@pytest.mark.parametrize(("width", "noise"), [(8, 1.5), (300, 6)])
def test_predictions_are_those_of_a_plain_svm_on_unit_vectors(width, noise):
    vectors, labels = clusters(0, 8, width, noise)
    folds = metrics.folds(labels)
    expected = cross_val_predict(LinearSVC(), normalize(vectors), labels, cv=folds)
    assert 0.2 < np.mean(expected == labels) < 0.95
    assert metrics.svm_predictions(vectors, labels, folds).tolist() == expected.tolist()


def test_a_group_stays_within_one_fold():
    labels, groups = np.arange(4).repeat(15), np.arange(20).repeat(3)
    folds = metrics.folds(labels, groups)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(60))
    assert all(not set(groups[training]) & set(groups[test]) for training, test in folds)


def test_tfidf_focus_by_hand():
    # "the" is in both documents, so its IDF is 1. "cat" is twice in one.
    rare = log(3 / 2) + 1
    cat = (1 + log(2)) * rare
    first = (0.2 * 1 + 0.8 * cat) / (1 + 2 * cat)
    second = 1 / (1 + rare)
    tokens = pa.array([["the", "Cat", "cat"], ["The", "dog"]])
    focus, uniform = metrics.tfidf_focus([np.array([0.2, 0.5, 0.3]), np.array([1.0, 0])], tokens)
    assert focus == pytest.approx(100 * (first + second) / 2)
    assert uniform == pytest.approx(100 * (1 / 3 + 1 / 2) / 2)


def test_tfidf_focus_counts_whole_documents_but_weighs_only_their_start():
    random = np.random.default_rng(0)
    tokens = [random.choice(list("abcdefghij"), size).tolist() for size in (4, 9, 30)]
    attention = [random.dirichlet(np.ones(min(len(text), 6))) for text in tokens]
    vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    expected = []
    for text, row, looked in zip(
        tokens, vectorizer.fit_transform(tokens).toarray(), attention, strict=True
    ):
        weights = row[[vectorizer.vocabulary_[token] for token in text[:6]]]
        expected.append(100 * looked @ weights / weights.sum())
    assert metrics.tfidf_focus(attention, pa.array(tokens))[0] == pytest.approx(np.mean(expected))
