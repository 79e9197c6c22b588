"""Deleting runs, models and corpora."""

from datetime import datetime

import pytest

from blackgram import BlackgramError, Database
from support.cli import blackgram
from support.databases import contents, copied
from support.senators import releases


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("drop") / "db.duckdb")
    db.run(releases(), name="first", selector="tfidf")
    db.filter(ratio=0.1, name="second", overrides=[{"action": "remove", "ngram": "contact"}])
    return db


@pytest.fixture
def db(filled, tmp_path):
    return copied(filled, tmp_path)


def test_dropping_the_latest_run_leaves_the_one_before_whole(db):
    first = db.sql("from removed_sentences_of('first') order by all")
    assert blackgram("drop", "run", "second", "--db", db.path).stdout == "Dropped run second.\n"
    assert db.sql("from removed_sentences order by all").equals(first)
    assert db.filter(ratio=0.2).n_overrides == 0  # it takes the dropped run's key


def test_a_corpus_with_runs_goes_only_by_force_and_leaves_no_row(db):
    refused = blackgram("drop", "corpus", "reference", "--db", db.path)
    assert refused.code == 2 and "run first, run second" in refused.stderr
    assert db.status().runs.height == 2
    db.drop("corpus", "reference", force=True)
    tables = db.sql("select '_store.' || table_name from duckdb_tables()").to_series().to_list()
    assert [name for name, rows in contents(db, tables).items() if rows] == ["_store.format"]


def test_a_run_is_needed_by_its_model(db):
    db.train(name="m", run="first", encoder="bag", steps=2)
    (folder,) = db.path.parent.glob("*.models/m")
    with pytest.raises(BlackgramError, match="depend on the run first: model m"):
        db.drop("run", "first")
    assert db.status().models["name"].to_list() == ["m"]
    db.drop("model", "m")
    assert not folder.exists()
    assert db.drop("run", "first").dropped == ["run first"]


@pytest.mark.parametrize("kind", ["run", "corpus", "model"])
def test_an_unknown_name_is_refused(filled, kind):
    with pytest.raises(BlackgramError, match=f"no {kind} named frist"):
        filled.drop(kind, "frist")
    with pytest.raises(BlackgramError, match="not UTF-8"):
        filled.drop(kind, "caf\udce9")


def test_a_model_does_not_depend_on_a_later_run_of_the_same_name(db, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("blackgram.etl.runs.cut.utc_now", lambda: datetime(2100, 1, 1))
        db.train(name="m", run="first", encoder="bag", steps=2)
        db.filter(ratio=0.2, name="first", replace=True)
    assert db.drop("run", "first").dropped == ["run first"]
