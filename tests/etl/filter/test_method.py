"""The filter against scikit-learn's weights, and against the method in plain Python."""

from collections import Counter

import polars as pl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from blackgram import Database
from blackgram.data.demo import addresses
from support.corpora import generated
from support.databases import frames
from support.reference import Reference, ngrams, stored_sentences

SMALL_BUCKETS = {"bucket_tokens": 1500, "bucket_authors": 4}
# Each case's settings, and its ratio for each scope. Levels do not depend on the cut.
CASES = {
    "one bucket or two": ({}, {"corpus": 0.3, "bucket": 0.1}),
    "many buckets": (SMALL_BUCKETS, {"corpus": 0.3, "bucket": 0.45, "author": 0.25}),
    "no guards": (SMALL_BUCKETS | {"min_count": 1, "max_df": 1.0}, {"corpus": 1, "bucket": 0.1}),
    "long n-grams": (
        SMALL_BUCKETS | {"min_n": 2, "max_n": 5, "max_df": 0.75},
        {"author": 0.25, "bucket": 0.1},
    ),
    "words alone": (SMALL_BUCKETS | {"max_n": 1, "min_count": 3}, {"corpus": 0, "author": 0.25}),
}


def assert_weights_equal_scikit_learns(weights, sentences, buckets, min_n=1, max_n=3, **_):
    assert weights.height > 0
    for bucket, keys in buckets.items():
        texts = {}
        for author, tokens in map(sentences.get, keys):
            held = ngrams(tokens, range(min_n, max_n + 1))
            texts.setdefault(author, []).extend(" ".join(gram) for gram in held)
        vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True)
        matrix = vectorizer.fit_transform(texts.values())
        ours = weights.filter(bucket=bucket)
        rows = [list(texts).index(author) for author in ours["author"]]
        columns = [vectorizer.vocabulary_[ngram] for ngram in ours["ngram"]]
        if rows:
            assert ours["tfidf"].to_list() == pytest.approx(matrix[rows, columns].A1, abs=1e-12)


def assert_the_filter_agrees_with_both(db, settings, ratios):
    results = [
        db.filter(name=scope, scope=scope, ratio=ratios[scope], **settings) for scope in ratios
    ]
    sentences, buckets = stored_sentences(db)
    (weights,) = frames(db, "from ngram_weights")
    assert_weights_equal_scikit_learns(weights, sentences, buckets, **settings)
    assert len(buckets) > 2 or not settings

    guards = {name: value for name, value in settings.items() if not name.startswith("bucket")}
    reference = Reference(sentences, list(buckets.values()), **guards)
    assert sorted(weights["bucket", "author", "ngram", "level"].iter_rows()) == sorted(
        (bucket, author, " ".join(gram), float(level))
        for bucket, levels in zip(buckets, reference.by_bucket, strict=True)
        for (author, gram), level in levels.items()
    )
    n_holders = Counter(one for held in reference.holdings.values() for one in held)
    for (scope, ratio), result in zip(ratios.items(), results, strict=True):
        found, removed = frames(
            db,
            f"select author, ngram, n, level, n_sentences from black_ngrams_of('{scope}')",
            f"select doc_id, position, ngram, level from removed_sentences_of('{scope}')",
        )
        black = reference.black(ratio, scope)
        assert sorted(found.iter_rows()) == sorted(
            (author, " ".join(gram), len(gram), float(level), n_holders[author, gram])
            for (author, gram), level in reference.level.items()
            if (author, gram) in black
        )
        expected = reference.removed(black)
        assert sorted(removed.iter_rows()) == sorted(key + why for key, why in expected.items())
        assert result.achieved_ratio == len(expected) / len(sentences)


@pytest.mark.parametrize(("seed", "case"), list(enumerate(CASES)))
def test_generated_corpora(tmp_path, seed, case):
    db = Database(tmp_path / "db.duckdb")
    db.ingest(generated(seed, n_authors=6, n_documents=(4, 14), n_words=150))
    assert_the_filter_agrees_with_both(db, *CASES[case])


def test_the_demos_addresses(tmp_path):
    db = Database(tmp_path / "db.duckdb")
    recent = addresses().filter(pl.col("year") >= 1975, pl.col("year") % 3 == 1)
    db.ingest(recent.with_columns(pl.col("text").str.head(6_000)), chunk_tokens=250)
    settings = {"bucket_tokens": 12_000, "bucket_authors": 6}
    assert_the_filter_agrees_with_both(db, settings, {"corpus": 0.3, "bucket": 0.3, "author": 0.3})


def test_a_tie_between_two_levels_goes_to_the_lower(tmp_path):
    # Ann's pet word is in two sentences of ten, so 0.1 lies midway between nothing and those two.
    texts = {
        "ann": "zed a\nzed b\nc d\ne f\ng h",
        "bob": "i j\nk l\nm n\no p\nq r",
    }
    db = Database(tmp_path / "db.duckdb")
    db.ingest(pl.DataFrame({"author": list(texts), "text": list(texts.values())}), lines="breaks")
    assert db.filter(ratio=0.1).n_removed == 0
    assert db.filter(ratio=0.1001).n_removed == 2
    assert db.ngrams().select("author", "ngram", "level").rows() == [("ann", "zed", 0.2)]


def test_terms_are_lower_cased_as_python_does_it(tmp_path):
    words = "İstanbul ΟΔΟΣ Straße"
    db = Database(tmp_path / "db.duckdb")
    db.ingest(pl.DataFrame({"author": ["ann"], "text": [words]}))
    found = db.sql("select ngram from sentence_ngrams where n = 1")["ngram"]
    assert sorted(found) == sorted(words.lower().split())


def test_the_paper_preset_is_its_three_settings_and_yields_to_a_flag(tmp_path):
    db = Database(tmp_path / "db.duckdb")
    db.run(generated(n_authors=2, n_documents=(4, 4)), preset="paper")
    db.filter(preset="paper", min_count=3)
    runs = db.sql("select scope, min_count, max_df from filter_runs order by name")
    assert runs.rows() == [("bucket", 1, 1.0), ("bucket", 3, 1.0)]
