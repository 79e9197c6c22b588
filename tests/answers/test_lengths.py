"""Length never passes for style."""

import numpy as np
import polars as pl
import pytest

SHORT, LONG = 700, 4000
_random = np.random.default_rng(0)
WORDS = np.array(
    ["".join(_random.choice(list("etaoinshrdlu"), 2 + n // 40 % 6)) for n in range(1500)]
)
WORDS[[2, 5]] = "it,", "so."


def written(author, work, length):
    """All authors draw on one Zipfian vocabulary, each with slightly other odds."""
    odds = np.random.default_rng(author).lognormal(0, 0.6, len(WORDS)) / (np.arange(len(WORDS)) + 3)
    words = np.random.default_rng([author, work]).choice(WORDS, length // 2, p=odds / odds.sum())
    return " ".join(words)[:length]


def others(*lengths):
    return pl.DataFrame(
        {"author": f"other-{author}", "text": written(author, work + 1, length)}
        for author in range(100, 114)
        for work, length in enumerate(lengths * (4 // len(lengths)))
    )


def judged(db, shapes, **settings):
    """The evidence on pairs by two authors, and on pairs by one, with those lengths in turn."""
    pairs = [
        (written(n, 1, first), written(n if n % 2 else n + 50, 2, second))
        for n, (first, second) in enumerate(np.repeat(shapes, 48 // len(shapes), 0))
    ]
    evidence = db.verify(pairs=pairs, **settings).evidence
    return evidence[::2], evidence[1::2]


def assert_told_apart(two, one):
    assert two["why_not"].count() == 0
    # A true ratio of 10 misleads in one pair of ten at most. The rest is room for chance.
    assert (two["likelihood_ratio"] >= 10).mean() < 0.2 and two["likelihood_ratio"].median() < 1
    # An author's own rare words pass for a subject, which shrinks these ratios.
    assert (one["likelihood_ratio"] <= 0.1).mean() < 0.2
    assert (one["likelihood_ratio"] > 1).mean() > 0.6


@pytest.mark.parametrize(
    ("calibration", "shapes"),
    [
        ([LONG], [(SHORT, SHORT)]),
        ([SHORT], [(LONG, LONG)]),
        ([LONG], [(SHORT, SHORT), (LONG, LONG), (SHORT, LONG)]),
        ([LONG], [(SHORT, 3 * SHORT)]),
        ([SHORT // 4, 2 * SHORT], [(LONG, LONG)]),
    ],
)
def test_pairs_of_other_lengths_than_the_calibrations(db, calibration, shapes):
    two, one = judged(db, shapes, calibrate_on=others(*calibration))
    assert_told_apart(two, one)


@pytest.mark.parametrize(("few", "many"), [(SHORT, LONG), (LONG, SHORT)])
def test_a_few_pairs_of_another_length_than_their_own_crowd(db, few, many):
    db.ingest(others(LONG))
    two, one = judged(db, [(few, few)] + [(many, many)] * 5)
    assert two["likelihood_ratio"][:4].median() < 2
    assert_told_apart(two, one)


@pytest.mark.parametrize("is_stored", [False, True])
def test_one_long_text_in_a_suspects_folder(db, is_stored):
    known = pl.DataFrame({"text": [written(1, n, SHORT if n > 1 else LONG) for n in range(1, 6)]})
    if is_stored:
        db.ingest(others(LONG))
    stranger, suspect = (
        db.verify(
            known=known,
            unknown=pl.DataFrame({"text": [written(author, 9, SHORT)]}),
            calibrate_on=None if is_stored else others(LONG),
        ).evidence.row(0, named=True)
        for author in (2, 1)
    )
    assert stranger["likelihood_ratio"] < 1 < suspect["likelihood_ratio"]


@pytest.mark.parametrize("length", [3, 100])
def test_scraps_to_calibrate_on_give_no_sure_ratio(db, length):
    ratios = pl.concat(judged(db, [(2 * SHORT, 2 * SHORT)], calibrate_on=others(length)))
    assert ratios["likelihood_ratio"].is_between(1 / 3, 3).all()


def test_a_value_does_not_depend_on_the_other_pairs_lengths(db):
    pairs = [(written(1, 1, size), written(1, 2, 2 * size)) for size in (SHORT, 200, LONG)]
    alone, among = (db.verify(pairs=one, calibrate_on=others(LONG)) for one in (pairs[:1], pairs))
    assert alone.rows["value"][0] == pytest.approx(among.rows["value"][0], abs=1e-4)
    assert alone.calibration.length == 724  # nearest to the shorter text
