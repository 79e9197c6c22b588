"""What holds for every filter run."""

import polars as pl
import pytest

from blackgram import Database
from blackgram.etl.filter import levels
from blackgram.etl.ingest import staging
from support.corpora import generated

SETTINGS = {"bucket_tokens": 3000, "bucket_authors": 4}
RESULT_VIEWS = (
    "sentences bucket_sentences thresholds ngram_weights black_ngrams removed_sentences "
    "filtered_documents author_stats"
).split()


def corpus(seed=0):
    # Characters outside ASCII and the BMP, so that offsets in bytes or UTF-16 would be wrong.
    decorated = pl.col("text").str.replace_all("ka", "ké").str.replace_all("!", " 🙂!")
    return generated(seed, n_documents=(5, 25)).with_columns(text=" \n" + decorated)


def contents(db):
    return {view: db.sql(f"from {view} order by all").rows() for view in RESULT_VIEWS}


def removed_keys(db):
    return set(db.sql("select doc_id, position from removed_sentences").rows())


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    made = Database(tmp_path_factory.mktemp("filtered") / "db.duckdb")
    made.run(corpus(), **SETTINGS)
    return made


@pytest.mark.parametrize("scope", ["corpus", "bucket", "author"])
def test_kept_and_removed_partition_the_sentences_and_cut_the_original_text(db, scope):
    db.filter(scope=scope, **SETTINGS)
    originals = dict(corpus().select("doc_id", "text").rows())
    columns = "doc_id, position, start_char, end_char, text"
    kept, removed, every = (
        db.sql(f"select {columns} from {view}").rows()
        for view in ("kept_sentences", "removed_sentences", "sentences")
    )
    assert kept and removed
    assert sorted(kept + removed) == sorted(every)
    assert all(originals[doc][start:end] == text for doc, _, start, end, text in every)

    for doc, _, start, end, _ in sorted(removed, reverse=True):
        originals[doc] = originals[doc][:start] + originals[doc][end:]
    expected = {doc: text if text.strip() else "" for doc, text in originals.items()}
    assert dict(db.sql("select doc_id, text from filtered_documents").rows()) == expected


@pytest.mark.parametrize("scope", ["corpus", "bucket", "author"])
def test_a_higher_ratio_removes_a_superset(db, scope):
    before = set()
    for ratio in (0.1, 0.3, 0.6):
        db.filter(ratio=ratio, scope=scope, **SETTINGS)
        now = removed_keys(db)
        assert now > before
        before = now


def test_the_totals_agree_with_the_rows(db):
    result = db.filter(ratio=0.5, **SETTINGS)
    stats = db.sql("from author_stats").sum().row(0, named=True)
    assert stats["n_removed"] == result.n_removed == len(removed_keys(db))
    assert stats["n_black_ngrams"] == result.n_black_ngrams == db.ngrams(top=None).height
    assert stats["n_sentences"] == result.n_sentences == db.sql("from sentences").height
    assert result.n_emptied == db.sql("from filtered_documents where n_kept = 0").height > 0
    removed = db.sql("from sentences semi join removed_sentences using (doc_id, position)")
    assert result.n_removed_tokens == removed["tokens"].list.len().sum()


def test_thresholds_part_the_black_weights_from_the_rest(db):
    db.filter(scope="bucket", **SETTINGS)
    above = db.sql(
        "select distinct author, ngram from ngram_weights as w join thresholds as t "
        "using (bucket, n) where w.tfidf >= t.tfidf"
    )
    assert set(above.rows()) == set(db.sql("select author, ngram from black_ngrams").rows())
    db.filter(scope="author", **SETTINGS)
    assert db.sql("from thresholds").is_empty()


@pytest.mark.parametrize("seed", [1, 2])
def test_row_order_threads_and_batch_sizes_change_nothing(tmp_path, monkeypatch, seed):
    first = Database(tmp_path / "first.duckdb", threads=1)
    first.run(corpus(seed), **SETTINGS)

    monkeypatch.setattr(staging, "BATCH_BYTES", 5000)
    monkeypatch.setattr(levels, "BATCH_TOKENS", 1500)
    shuffled = corpus(seed).sample(fraction=1, shuffle=True, seed=seed)
    second = Database(tmp_path / "second.duckdb", threads=4)
    second.ingest(shuffled.head(30))
    second.run(shuffled.slice(30), **SETTINGS)
    assert contents(first) == contents(second)


def test_another_seed_fills_the_buckets_differently(db):
    def placed(seed):
        db.filter(seed=seed, **SETTINGS)
        return db.sql("select bucket, doc_id, position from bucket_sentences order by all")

    assert not placed(0).equals(placed(1))
