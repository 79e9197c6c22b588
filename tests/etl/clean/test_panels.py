"""A panel's figures and examples, against independent answers."""

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from blackgram import Database
from blackgram.etl.clean import measures, panel_words
from blackgram.etl.clean.style import STYLE_RIDGE, ridge_guesses
from blackgram.etl.text import numbered
from support.leaky import plain


@pytest.mark.parametrize("n_authors", [2, 5])
def test_the_ridge_guesses_as_scikit_learns_does(n_authors):
    rng = np.random.default_rng(0)
    authors = rng.zipf(2, 900).clip(max=n_authors) * 3
    shares = rng.normal(size=(900, 12)) * rng.random(12) + rng.random((20, 12))[authors] / 3
    shares[:600, 0] = 0
    theirs = make_pipeline(StandardScaler(), RidgeClassifier(STYLE_RIDGE, class_weight="balanced"))
    due = theirs.fit(shares[:600], authors[:600]).predict(shares[600:])
    assert ridge_guesses(shares[:600], authors[:600], shares[600:]).tolist() == due.tolist()
    assert len(set(due)) == n_authors


@pytest.fixture
def rows():
    is_first = pl.col("doc_id").str.starts_with("0/")
    ending = pl.when(is_first).then(pl.lit(" An Indian, in INDIA.")).otherwise(pl.lit(" Indian."))
    return plain(12).with_columns(pl.col("text") + ending)


def test_an_example_shows_the_phrase_itself_and_not_a_longer_word(rows, tmp_path):
    phrases = Database(tmp_path / "none.duckdb").leaks(rows).phrases
    (example,) = phrases.filter(pl.col("phrase").str.ends_with("india"))["example"]
    assert example.endswith("An Indian, in INDIA.")


def test_the_sizes_of_the_parts_change_nothing(rows, tmp_path, monkeypatch):
    db = Database(tmp_path / "none.duckdb")
    monkeypatch.setattr(measures, "CHARACTERS_AT_ONCE", 5000)
    whole = db.leaks(rows)
    monkeypatch.setattr(measures, "BATCHES_AT_ONCE", 2)
    monkeypatch.setattr(panel_words, "WORDS_AT_ONCE", 300)
    monkeypatch.setattr(numbered, "BYTES_AT_ONCE", 700)
    parted = db.leaks(rows)
    assert parted.versions.equals(whole.versions) and parted.phrases.equals(whole.phrases)
    assert whole.phrases.height
