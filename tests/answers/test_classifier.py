import numpy as np
import pytest
from scipy import sparse, special
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import normalize

from blackgram.answers.attribute.strangers import StrangerDetector
from blackgram.answers.classifier import RIDGE, Classifier
from blackgram.answers.similarities import dot_products
from blackgram.settings.answers import STRANGER_PRIOR


def cloud(rng, centres, labels, noise=2.5):
    return normalize(centres[labels] + noise * rng.normal(size=(len(labels), centres.shape[1])))


def learned(points, labels, groups=None):
    groups = np.arange(len(labels)) if groups is None else groups
    return Classifier([points @ points.T], labels, groups)


def test_held_out_scores_are_those_of_a_regression_fitted_without_the_rows():
    rng = np.random.default_rng(0)
    labels, groups = np.repeat(range(3), 8), np.arange(24) // 2
    points = cloud(rng, rng.normal(size=(3, 30)), labels, noise=1)
    classifier, kernel = learned(points, labels, groups), points @ points.T + 1

    def refitted(left_out):
        ridge = KernelRidge(alpha=RIDGE, kernel="precomputed")
        ridge.fit(kernel[~left_out][:, ~left_out], np.eye(3)[labels[~left_out]])
        return ridge.predict(kernel[left_out][:, ~left_out])

    block, author = groups % 4 == 1, labels == 0
    weight = classifier.held_out[block][0, 0] / refitted(block)[0, 0]
    assert weight > 1
    assert classifier.held_out[block] == pytest.approx(weight * refitted(block))
    assert classifier.as_strangers[author][:, 1:] == pytest.approx(weight * refitted(author)[:, 1:])


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_come_true_as_often_as_they_say(seed):
    rng = np.random.default_rng(seed)
    centres, labels, truth = rng.normal(size=(10, 300)), np.arange(400) % 10, np.arange(4000) % 10
    known, unknown = cloud(rng, centres, labels, 5), cloud(rng, centres, truth, 5)
    chances = special.softmax(learned(known, labels).scores([unknown @ known.T]), 1)
    right, confidence = chances.argmax(1) == truth, chances.max(1)
    assert 0.3 < right.mean() < 0.9
    for half in (confidence < np.median(confidence), confidence >= np.median(confidence)):
        assert confidence[half].mean() == pytest.approx(right[half].mean(), abs=0.08)


def test_worthless_evidence_gives_even_odds_and_a_worthless_view_no_say():
    rng = np.random.default_rng(0)
    labels, centres = np.arange(300) % 5, rng.normal(size=(5, 60))
    good, noise = cloud(rng, centres, labels), normalize(rng.normal(size=(300, 60)))
    assert special.softmax(learned(noise, labels).held_out, 1).max(1).mean() < 0.25
    joined = Classifier([good @ good.T, noise @ noise.T], labels, np.arange(300))
    silent = np.zeros((300, 300))
    of_good = joined.scores([good @ good.T, silent]).std(1).mean()
    assert joined.scores([silent, noise @ noise.T]).std(1).mean() < of_good / 4


def test_an_author_with_more_texts_is_not_favoured():
    rng = np.random.default_rng(0)
    centres, labels = rng.normal(size=(2, 100)), np.repeat([0, 1], [200, 20])
    known, unknown = cloud(rng, centres, labels, 4), cloud(rng, centres, np.arange(2000) % 2, 4)
    assert 0.4 < learned(known, labels).scores([unknown @ known.T]).argmax(1).mean() < 0.6


def test_strangers_are_told_from_insiders_and_the_prior_moves_the_odds():
    rng = np.random.default_rng(0)
    centres, labels, truth = rng.normal(size=(20, 300)), np.arange(200) % 10, np.arange(600) % 20
    known, unknown = cloud(rng, centres, labels), cloud(rng, centres, truth)
    classifier = learned(known, labels)
    scores = classifier.scores([unknown @ known.T])
    even, rare = (
        one.chances(special.softmax(scores, 1), one.nearness([unknown @ known.T]))
        for one in (
            StrangerDetector([known @ known.T], labels, np.arange(200), p) for p in (0.5, 0.2)
        )
    )
    assert np.mean(np.where(even > 0.5, 10, scores.argmax(1)) == truth.clip(max=10)) > 0.9
    assert special.logit(even) - special.logit(rare) == pytest.approx(np.log(4))


def test_a_change_of_topic_does_not_make_everyone_a_stranger():
    rng = np.random.default_rng(0)
    centres, labels, truth = rng.normal(size=(9, 300)), np.arange(60) % 6, np.arange(600) % 9
    known = cloud(rng, centres, labels, 4)
    unknown = cloud(rng, centres + 2 * rng.normal(size=300), truth, 4)
    among = special.softmax(learned(known, labels).scores([unknown @ known.T]), 1)
    detector = StrangerDetector([known @ known.T], labels, np.arange(60), STRANGER_PRIOR)
    none = detector.chances(among, detector.nearness([unknown @ known.T]))
    is_rejected = none > (1 - none) * among.max(1)
    assert is_rejected[truth < 6].mean() < 0.2
    answers = np.where(is_rejected, 6, among.argmax(1))
    assert np.mean(answers == truth.clip(max=6)) > np.mean(among.argmax(1) == truth) + 0.05


def test_sparse_dot_products_are_the_dense_ones():
    rng = np.random.default_rng(0)
    dense = rng.random((130, 9000)) * (rng.random((130, 9000)) < rng.random(9000) ** 2 / 2)
    rows = sparse.csr_matrix(dense)
    assert dot_products(rows[:10], rows[10:]) == pytest.approx(dense[:10] @ dense[10:].T)
