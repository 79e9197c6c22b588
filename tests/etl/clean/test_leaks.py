"""`leaks`, on corpora whose leaks are known because they were planted."""

import random

import polars as pl
import pytest

from blackgram import Database
from support.cli import blackgram
from support.databases import copied
from support.leaky import AUTHORS, PETS, leaky, nearly, plain
from support.models import styled_corpus


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("leaks") / "db.duckdb", threads=1)
    db.ingest(leaky())
    return db


@pytest.fixture
def db(ingested, tmp_path):
    return copied(ingested, tmp_path, threads=1)


def alone(source, tmp_path):
    return Database(tmp_path / "none.duckdb").leaks(source).versions.row(0, named=True)


def test_straight_after_ingest_it_names_a_planted_sign_off_and_stores_all(db):
    outcome = blackgram("leaks", "--db", db.path)
    assert outcome.code == 0 and "The raw text gives its authors away" in outcome.stdout
    worst = db.sql("from leak_phrases where author = $a and rank = 1", {"a": AUTHORS[1]}).row(
        0, named=True
    )
    assert worst["phrase"].startswith("warm regards from the lighthouse")
    assert (worst["coverage"], worst["other_coverage"]) == (1, 0)
    assert "Warm regards from the lighthouse!" in worst["example"]
    raw = db.sql("from leaks").row(0, named=True)
    assert (raw["name_left"], raw["tokens_kept"], raw["n_tested"]) == (0.5, 1, 24)
    assert raw["ten_phrases"] >= raw["one_phrase"] > 0.6


def test_runs_arms_and_files_stand_side_by_side_and_fail_above_judges_the_cleaned(db, tmp_path):
    assert blackgram("leaks", "--fail-above", 0.2, "--db", db.path).code == 1
    clean = db.filter(preset="clean", name="clean")
    assert blackgram("leaks", "--fail-above", 0.2, "--db", db.path).code == 0
    db.export(tmp_path / "clean.csv")
    found = db.leaks(tmp_path / "clean.csv", run="clean", arm=["filtered", "random", "distorted"])
    rows = found.versions.rows_by_key("version", named=True, unique=True)
    file = str(tmp_path / "clean.csv")
    assert list(rows) == ["raw", "clean", "clean random", "distorted", file]
    assert rows[file] == rows["clean"] | {"run": None, "is_held_out": None}
    assert (rows["raw"]["ten_phrases"], rows["clean"]["ten_phrases"]) == (
        clean.leak_before,
        clean.leak_after,
    )
    assert rows["clean random"]["ten_phrases"] > 0.5 and rows["clean"]["name_left"] == 0
    db.drop("run", "clean")
    assert set(
        db.sql("select version from leaks union select version from leak_phrases")["version"]
    ) == {"raw", "distorted", file}


def test_one_phrase_in_a_known_share_names_that_share(tmp_path):
    has_pet = pl.col("author").is_in(AUTHORS[:3])
    pet = pl.col("author").replace_strict(AUTHORS, PETS)
    source = plain().with_columns(
        text=pl.when(has_pet).then(pet + " " + pl.col("text")).otherwise("text")
    )
    assert alone(source, tmp_path)["one_phrase"] == pytest.approx(0.5, abs=0.03)


def test_shuffled_labels_are_at_chance_even_with_near_copies(tmp_path):
    authors = leaky()["author"].to_list()
    random.Random(0).shuffle(authors)
    source = leaky().with_columns(author=pl.Series(authors))
    twins = [
        source.with_columns(
            pl.col("doc_id") + f"-{n}", text=pl.Series([nearly(one, n) for one in source["text"]])
        )
        for n in range(5)
    ]
    found = alone(pl.concat([source, *twins]), tmp_path)
    assert found["ten_phrases"] < 1 / len(AUTHORS) and found["style"] < 2 / len(AUTHORS)


def test_marks_that_stand_for_a_give_away_are_caught(tmp_path):
    marks = pl.col("author").replace_strict(AUTHORS, ["█" * n for n in range(1, 7)])
    found = alone(plain().with_columns(text=marks + " " + pl.col("text")), tmp_path)
    assert found["one_phrase"] == 1


def test_an_own_site_counts_as_a_name_and_style_is_seen(tmp_path):
    site = (
        pl.when(pl.col("author") == "author-0")
        .then(pl.lit(" See https://tidewatcher.blog/a."))
        .otherwise(pl.lit(" See news.com."))
    )
    source = styled_corpus().with_columns(
        pl.col("text").str.replace(r"Signed \w+", "") + site,
        pl.col("author").replace("author-0", "Tide Watcher"),
    )
    found = alone(source, tmp_path)
    assert found["name_left"] == 1 / 6 and found["style"] > 0.8


def test_too_small_a_corpus_gets_an_explanation_and_cannot_pass_a_check(tmp_path):
    plain(3).write_csv(tmp_path / "small.csv")
    command = ["leaks", tmp_path / "small.csv", "--db", tmp_path / "none.duckdb"]
    outcome = blackgram(*command)
    assert outcome.code == 0 and "too small to measure" in outcome.stdout
    assert blackgram(*command, "--fail-above", 0.5).code == 2
    assert not (tmp_path / "none.duckdb").exists()


def test_a_gate_that_did_not_measure_does_not_pass(db, tmp_path):
    db.filter(name="clean")
    leaky().gather_every(20).write_csv(tmp_path / "batch.csv")
    gate = "--run", "clean", "--fail-above", 0.2, "--db", db.path
    assert blackgram("leaks", *gate).code == 0
    done = blackgram("leaks", tmp_path / "batch.csv", *gate)
    assert done.code == 2 and "batch.csv was not measured" in done.stderr
    db.ingest(plain(1, seed=5).drop("doc_id"))
    done = blackgram("leaks", *gate)
    assert done.code == 2 and "not measured" in done.stderr


def test_the_gate_fails_on_names_that_no_phrase_learned(tmp_path):
    handle = pl.format("{}x{} ", pl.col("author").str.replace(" ", ""), pl.int_range(pl.len()))
    plain().with_columns(text=handle + pl.col("text")).write_csv(tmp_path / "a.csv")
    done = blackgram("leaks", tmp_path / "a.csv", "--fail-above", 0.2, "--db", tmp_path / "no")
    assert done.code == 1 and "name or address is in 100.0%" in done.stderr


def test_a_file_is_compared_with_the_corpus_only_if_it_holds_the_same_documents(db):
    shortened = (
        leaky().drop("doc_id").with_columns(pl.col("text").str.replace(r"(?s)\n\nThis.*", ""))
    )
    assert 0.8 < db.leaks(shortened).versions["tokens_kept"][-1] < 0.95
    for other in (plain(seed=1), leaky().gather_every(2)):
        found = db.leaks(other)
        assert found.versions["version", "tokens_kept"].rows() == [("table 1", None)]
        beside = db.leaks(other, corpus="reference")
        assert beside.versions["tokens_kept"].to_list() == [1, None]
        assert "keeps" not in beside.verdict


def test_authors_too_rare_to_measure_fail_the_gate_and_count_for_names(tmp_path):
    rare = plain(1, [f"Zed Quimb{letter}" for letter in "abcdefghijklmnopqrst"], seed=1)
    signed = rare.with_columns(
        doc_id="x" + pl.col("doc_id"), text=pl.col("text") + " " + pl.col("author")
    )
    db = Database(tmp_path / "db.duckdb")
    run = db.run(pl.concat([plain(6, AUTHORS[:2]), signed]), ratio=0)
    assert run.filter.name_left == db.leaks().versions["name_left"][-1] == 20 / 32
    done = blackgram("leaks", "--fail-above", 0.9, "--db", db.path)
    assert done.code == 2 and "Most of its documents" in done.stderr
