import numpy as np
import pytest
from scipy import sparse, special
from sklearn import linear_model
from sklearn.preprocessing import normalize

from blackgram.answers.attribute.changes import ChangeTest, Windows, best_path
from blackgram.answers.attribute.classifier import RIDGE, Ridge, softmax_weights
from blackgram.answers.style.views import dot_products


def cloud(rng, centres, labels, noise=2.5):
    return normalize(centres[labels] + noise * rng.normal(size=(len(labels), centres.shape[1])))


def scores(known, labels, unknown):
    ridge = Ridge.fitted(known @ known.T, known.shape[1], labels, np.arange(len(labels)))
    return ridge.scores(unknown @ known.T)


def test_with_equal_authors_it_is_scikit_learns_ridge():
    rng = np.random.default_rng(0)
    labels, centres = np.arange(24) % 3, rng.normal(size=(3, 300))
    known, unknown = cloud(rng, centres, labels), cloud(rng, centres, labels)
    theirs = linear_model.Ridge(RIDGE * known.var(0).sum()).fit(known, np.eye(3)[labels] - 1 / 3)
    assert scores(known, labels, unknown) == pytest.approx(theirs.predict(unknown), abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_come_true_as_often_as_they_say(seed):
    rng = np.random.default_rng(seed)
    centres, labels, truth = rng.normal(size=(10, 300)), np.arange(400) % 10, np.arange(4000) % 10
    known, held_out, unknown = (cloud(rng, centres, one, 6) for one in (labels, labels, truth))
    (weight,) = softmax_weights(scores(known, labels, held_out)[..., None], labels)
    chances = special.softmax(weight * scores(known, labels, unknown), 1)
    right, confidence = chances.argmax(1) == truth, chances.max(1)
    assert 0.3 < right.mean() < 0.9
    for half in (confidence < np.median(confidence), confidence >= np.median(confidence)):
        assert confidence[half].mean() == pytest.approx(right[half].mean(), abs=0.08)


def test_a_worthless_view_has_no_say():
    rng, labels = np.random.default_rng(0), np.arange(300) % 5
    terms = rng.normal(size=(300, 5, 2))
    terms[np.arange(300), labels, 0] += 2
    assert softmax_weights(terms, labels) == pytest.approx([2, 0], abs=0.3)


def test_an_author_with_more_texts_is_not_favoured():
    rng, shares = np.random.default_rng(0), []
    for _ in range(20):
        centres, labels = rng.normal(size=(3, 500)), np.repeat([0, 1, 2], [30, 3, 3])
        strangers = cloud(rng, rng.normal(size=(200, 500)), np.arange(200), 6)
        shares.append(
            np.mean(scores(cloud(rng, centres, labels, 6), labels, strangers).argmax(1) == 0)
        )
    assert np.mean(shares) < 0.4


def test_sparse_dot_products_are_the_dense_ones():
    rng = np.random.default_rng(0)
    dense = rng.random((130, 9000)) * (rng.random((130, 9000)) < rng.random(9000) ** 2 / 2)
    rows = sparse.csr_matrix(dense)
    assert dot_products(rows[:10], rows[10:]) == pytest.approx(dense[:10] @ dense[10:].T)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_path_is_the_best_of_every_path(seed):
    logs = np.random.default_rng(seed).normal(size=(6, 3))

    def gain(path):
        return logs[range(6), path].sum() - 0.7 * np.count_nonzero(np.diff(path))

    assert tuple(best_path(logs, 0.7)) == max(np.ndindex(*[3] * 6), key=gain)


def windows(leads, texts=None):
    logits = np.c_[leads, np.zeros(len(leads))]
    texts = np.zeros(len(leads)) if texts is None else texts
    return Windows(logits, special.softmax(logits, 1), texts, steps=1)


def test_wavering_between_two_authors_is_no_change_at_any_length():
    test = ChangeTest.on_known(
        windows(np.repeat([4, -4], 10), np.arange(20) // 2), np.arange(20) // 10
    )
    assert (test.lead, test.n_texts, test.n_false) == (4, 10, 0)
    assert np.ptp(test.hands(windows(np.repeat([1.5, -1], 200)))) == 0
    assert test.hands(windows(np.repeat([4, -4], 3))).tolist() == [0, 0, 0, 1, 1, 1]


def test_known_texts_that_waver_widely_make_the_test_stricter():
    leads = np.r_[np.tile(np.repeat([7, -3], 4), 10), np.tile(np.repeat([-7, 3], 4), 10)]
    test = ChangeTest.on_known(windows(leads, np.arange(160) // 8), np.arange(160) // 80)
    assert test.least_contrast > 10 / 4 and (test.n_texts, test.n_false) == (20, 0)
