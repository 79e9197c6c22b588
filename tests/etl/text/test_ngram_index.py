"""The index against plain counting, and results that do not depend on how the work is cut up."""

from collections import Counter

import numpy as np
import pytest

from blackgram import Database
from blackgram.etl.filter import coded_text, match, tfidf
from blackgram.etl.runs import levels
from blackgram.etl.text.ngram_index import uses_by_order, uses_from
from support.corpora import SMALL_BUCKETS, generated
from support.databases import contents


@pytest.mark.parametrize("keep_singles", [False, True])
@pytest.mark.parametrize("term_step", [1, 2**58])  # then a key and a place do not fit one integer
def test_uses_are_those_that_a_counter_finds(keep_singles, term_step):
    rng = np.random.default_rng(0)
    terms, shares = rng.integers(6, size=400) * term_step, np.arange(400) // 100
    is_last = (rng.random(400) < 0.15) | (np.arange(400) % 100 == 99)
    for uses in uses_by_order(terms, shares, is_last, 5, keep_singles=keep_singles):
        n = uses.n
        fitting = [at for at in range(401 - n) if not is_last[at : at + n - 1].any()]
        tf = Counter((tuple(terms[at : at + n]), shares[at]) for at in fitting)
        df = Counter(ngram for ngram, _ in tf)
        due = {
            key: (count, df[key[0]])
            for key, count in tf.items()
            if keep_singles or count * df[key[0]] > 1
        }
        ngrams = (tuple(terms[at : at + n]) for at in uses.places[uses.starts])
        keys, counts = zip(ngrams, uses.shares, strict=True), zip(uses.tf, uses.df, strict=True)
        assert dict(zip(keys, counts, strict=True)) == due != {}


def test_the_sizes_of_batches_and_tasks_change_nothing(tmp_path, monkeypatch):
    def filtered(name):
        db = Database(tmp_path / name)
        db.run(generated(n_documents=(6, 12)), **SMALL_BUCKETS)
        return contents(db, ["ngram_weights", "sentence_levels", "black_ngrams"])

    at_once = filtered("whole.duckdb")
    monkeypatch.setattr(levels, "BATCH_TOKENS", 1500)
    monkeypatch.setattr(tfidf, "WEIGHED_AT_ONCE", 1)
    for module in (coded_text, match):
        monkeypatch.setattr(module, "SENTENCES_AT_ONCE", 7)
    assert filtered("pieces.duckdb") == at_once and all(at_once.values())
    monkeypatch.setattr(tfidf, "BATCHES_PER_ROUND", 1)
    monkeypatch.setattr(tfidf, "MOST_ROUNDS", 3)
    assert filtered("rounds.duckdb") == at_once


def test_uses_from_some_places_are_those_that_a_counter_finds():
    rng = np.random.default_rng(0)
    terms, shares = rng.zipf(1.6, 600).clip(max=40), np.arange(600) // 30
    starts, due_orders = np.flatnonzero(terms % 2), []
    for n in (1, 2, 3):
        fitting = [at for at in starts if at % 30 + n <= 30]
        tf = Counter((tuple(terms[at : at + n]), shares[at]) for at in fitting)
        df = Counter(ngram for ngram, _ in tf)
        if n == 2:
            pairs = df
        due_orders.append(
            {
                key: (count, df[key[0]])
                for key, count in tf.items()
                if (n == 1 or count * df[key[0]] > 1) and (n < 3 or pairs[key[0][:2]] >= 3)
            }
        )
    found = uses_from(starts, terms, shares, np.arange(600) % 30 == 29, (1, 3))
    for uses, due in zip(found, due_orders, strict=True):
        ngrams = (tuple(terms[at : at + uses.n]) for at in uses.places[uses.starts])
        keys, counts = zip(ngrams, uses.shares, strict=True), zip(uses.tf, uses.df, strict=True)
        assert dict(zip(keys, counts, strict=True)) == due != {}
