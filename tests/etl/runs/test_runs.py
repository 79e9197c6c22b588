"""Naming, reusing and outdating runs, and the warnings that they give."""

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from support.corpora import generated
from support.databases import copied


@pytest.fixture
def stages():
    return []


@pytest.fixture(scope="module")
def filtered(tmp_path_factory):
    """With run-1, at the defaults."""
    made = Database(tmp_path_factory.mktemp("runs") / "db.duckdb")
    made.run(generated(), selector="tfidf")
    return made


@pytest.fixture
def db(filtered, tmp_path, stages):
    return copied(filtered, tmp_path, progress=lambda stage, *_: stages.append(stage))


def test_another_ratio_or_scope_counts_nothing_again(db, stages):
    db.filter(ratio=0.1, scope="bucket")
    assert set(stages) == {"Cutting", "Measuring the leak"}
    db.filter(max_n=2)
    assert "Weighing buckets" in stages


def test_the_views_show_the_latest_run_and_the_macros_any(db):
    first = db.filter(name="it's 10%", ratio=0.1)
    second = db.filter(ratio=0.2)
    assert db.sql("select distinct run, corpus from black_ngrams").rows() == [
        ("run-3", "reference")
    ]
    assert db.sql("from removed_sentences").height == second.n_removed
    assert db.sql("from removed_sentences_of($run)", {"run": first.name}).height == first.n_removed
    assert db.ngrams(run=first.name, top=None).height == first.n_black_ngrams


def test_the_same_settings_again_bring_their_run_back(db):
    db.filter(ratio=0.2)
    assert db.filter(selector="tfidf").name == "run-1"
    assert db.status().runs.select("name", "latest").rows() == [("run-2", False), ("run-1", True)]


def test_a_name_is_overwritten_only_on_request(db):
    with pytest.raises(BlackgramError, match="--replace"):
        db.filter(name="run-1", max_n=2)
    result = db.filter(name="run-1", max_n=2, replace=True)
    assert db.sql("select name, max_n from filter_runs").rows() == [("run-1", 2)]
    assert db.sql("from removed_sentences").height == result.n_removed
    assert db.sql("select count(distinct level_set) from _store.weights").item() == 1


def test_new_documents_make_a_run_stale_and_leave_it_whole(db, tmp_path):
    kept = db.sql("from kept_sentences order by all")
    assert db.ingest(generated()).stale_runs == ()
    more = generated(seed=9).with_columns(pl.col("doc_id") + "-new")
    assert db.ingest(more).stale_runs == ("run-1",)
    assert db.sql("from kept_sentences order by all").equals(kept)
    with pytest.raises(BlackgramError, match="stale"):
        db.export(tmp_path / "old.csv")
    assert not (tmp_path / "old.csv").exists()
    assert db.filter(selector="tfidf").n_documents == generated().height + more.height
    assert db.status().runs["stale"].to_list() == [True, False]


def test_a_replaced_corpus_leaves_its_runs_whole(db):
    removed = db.sql("from removed_sentences order by all")
    assert db.ingest(generated(seed=5), replace=True).stale_runs == ("run-1",)
    assert db.sql("from documents").height == generated(seed=5).height
    assert db.sql("from removed_sentences order by all").equals(removed)


def test_without_a_reference_corpus_the_one_in_use_is_filtered(tmp_path):
    db = Database(tmp_path / "db.duckdb")
    db.ingest(generated(n_authors=2), corpus="novels")
    assert db.sql("from black_ngrams").is_empty()  # with no run yet, it is no error
    assert db.filter(selector="tfidf").corpus == "novels"
    db.ingest(generated(seed=1, n_authors=2), corpus="letters")
    assert db.filter(ratio=0.1).corpus == "novels"


def test_warnings_give_the_cause_and_the_cure(db):
    assert db.filter(ratio=0).warnings == []
    too_few = db.filter(min_count=50).warnings[0]
    assert "not 30.0%" in too_few and "--min-count" in too_few
    overshoot = db.filter(scope="bucket", bucket_tokens=2500, bucket_authors=3).warnings[0]
    assert "--scope corpus" in overshoot

    parrot = pl.DataFrame({"author": "parrot", "text": ["Pretty Polly wants it. " * 130]})
    db.ingest(parrot)
    assert any(
        "parrot (100%)" in one and "--scope author" in one
        for one in db.filter(selector="tfidf").warnings
    )


def test_replacing_a_corpus_with_itself_keeps_its_run(db):
    assert db.run(generated(), replace=True, selector="tfidf").filter.name == "run-1"
    assert db.sql("from _store.documents").height == generated().height
    db.ingest(generated().with_columns(topic=pl.lit("new")), replace=True)
    assert db.sql("select distinct metadata->>'topic' from documents").item() == "new"


def test_counts_must_be_whole_numbers(db):
    with pytest.raises(BlackgramError, match="whole number"):
        db.filter(min_count=2.5)


def test_a_mistyped_run_is_an_error_in_sql_too(db):
    with pytest.raises(BlackgramError, match="no run named typo"):
        db.sql("from black_ngrams_of('typo')")
