"""What holds for every filter run."""

import polars as pl
import pytest

from blackgram import Database
from blackgram.etl.ingest import staging
from blackgram.etl.runs import levels
from support.corpora import generated
from support.databases import contents, copied, frames

SETTINGS = {"bucket_tokens": 2000, "bucket_authors": 4}
SCOPES, RATIOS = ("corpus", "bucket", "author"), (0.1, 0.3, 0.6)
RESULT_VIEWS = (
    "bucket_sentences thresholds ngram_weights black_ngrams removed_sentences "
    "filtered_documents author_stats"
).split()


def corpus():
    # Characters outside ASCII and the BMP, so that offsets in bytes or UTF-16 would be wrong.
    decorated = pl.col("text").str.replace_all("ka", "ké").str.replace_all("!", " 🙂!")
    return generated(n_documents=(4, 14)).with_columns(text=" \n" + decorated)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return Database(tmp_path_factory.mktemp("filtered") / "db.duckdb", threads=1)


@pytest.fixture(scope="module", autouse=True)
def results(db):
    """Of a run for each scope and ratio, such as `corpus 0.3`."""
    db.ingest(corpus())
    cuts = {f"{scope} {ratio}": (scope, ratio) for scope in SCOPES for ratio in RATIOS}
    return {
        name: db.filter(name=name, scope=scope, ratio=ratio, **SETTINGS)
        for name, (scope, ratio) in cuts.items()
    }


@pytest.mark.parametrize("scope", SCOPES)
def test_kept_and_removed_partition_the_sentences_and_cut_the_original_text(db, scope):
    originals, run = dict(corpus().select("doc_id", "text").rows()), f"{scope} 0.3"
    views = (f"kept_sentences_of('{run}')", f"removed_sentences_of('{run}')", "sentences")
    queries = [f"select doc_id, position, start_char, end_char, text from {one}" for one in views]
    queries.append(f"select doc_id, text from filtered_documents_of('{run}')")
    kept, removed, every, filtered = (one.rows() for one in frames(db, *queries))
    assert kept and removed
    assert sorted(kept + removed) == sorted(every)
    assert all(originals[doc][start:end] == text for doc, _, start, end, text in every)

    for doc, _, start, end, _ in sorted(removed, reverse=True):
        originals[doc] = originals[doc][:start] + originals[doc][end:]
    expected = {doc: text if text.strip() else "" for doc, text in originals.items()}
    assert dict(filtered) == expected


@pytest.mark.parametrize("scope", SCOPES)
def test_a_higher_ratio_removes_a_superset(db, scope):
    queries = (f"select doc_id, position from removed_sentences_of('{scope} {r}')" for r in RATIOS)
    low, middle, high = (set(one.rows()) for one in frames(db, *queries))
    assert set() < low < middle < high


def test_the_totals_agree_with_the_rows(db, results):
    result = results[run := "corpus 0.6"]
    stats, sentences, removed, emptied = frames(
        db,
        f"from author_stats_of('{run}')",
        "from sentences",
        f"from sentences semi join removed_sentences_of('{run}') using (doc_id, position)",
        f"from filtered_documents_of('{run}') where n_kept = 0",
    )
    stats = stats.sum().row(0, named=True)
    assert stats["n_removed"] == result.n_removed == removed.height
    assert stats["n_black_ngrams"] == result.n_black_ngrams == db.ngrams(top=None, run=run).height
    assert stats["n_sentences"] == result.n_sentences == sentences.height
    assert result.n_emptied == emptied.height > 0
    assert result.n_removed_tokens == removed["tokens"].list.len().sum()


def test_thresholds_part_the_black_weights_from_the_rest(db):
    above, black, by_author = frames(
        db,
        "select author, ngram from ngram_weights_of('bucket 0.3') as w "
        "join thresholds_of('bucket 0.3') as t using (bucket, n) where w.tfidf >= t.tfidf",
        "select author, ngram from black_ngrams_of('bucket 0.3')",
        "from thresholds_of('author 0.3')",
    )
    assert set(above.rows()) == set(black.rows()) != set()
    assert by_author.is_empty()


def test_row_order_threads_and_batch_sizes_change_nothing(db, tmp_path, monkeypatch):
    monkeypatch.setattr(staging, "BATCH_BYTES", 5000)
    monkeypatch.setattr(levels, "BATCH_TOKENS", 1500)
    shuffled = corpus().sample(fraction=1, shuffle=True, seed=1)
    other = Database(tmp_path / "other.duckdb", threads=4)
    other.ingest(shuffled.head(20))
    other.run(shuffled, name="corpus 0.3", **SETTINGS)
    views = ["sentences", *(f"{view}_of('corpus 0.3')" for view in RESULT_VIEWS)]
    assert contents(other, views) == contents(db, views)


def test_another_seed_fills_the_buckets_differently(db, tmp_path):
    other = copied(db, tmp_path)
    other.filter(seed=1, **SETTINGS)
    placed = "select bucket, doc_id, position from bucket_sentences order by all"
    assert not frames(db, placed)[0].equals(*frames(other, placed))
