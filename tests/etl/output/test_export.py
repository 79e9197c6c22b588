"""The four arms, in the three formats."""

import json
import sys
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from blackgram.etl.arms import documents
from support.corpora import generated
from support.databases import frames

SOURCE = generated().with_columns(
    text="=" + pl.col("text").str.replace_all("ka", 'k"é,'),
    day=date(2004, 5, 1),
    stars=pl.int_range(pl.len()),
    tags=["a", "b"],
)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    made = Database(tmp_path_factory.mktemp("export") / "db.duckdb")
    made.run(SOURCE, ratio=0.6)
    return made


def exported(db, path, **options):
    db.export(path, **options)
    read = {".parquet": pl.read_parquet, ".csv": pl.read_csv, ".jsonl": pl.read_ndjson}
    return read[path.suffix](path).sort("doc_id")


def without(db, view):
    """The source's texts less the spans in a view; those with nothing left are left out."""
    texts = dict(SOURCE.select("doc_id", "text").rows())
    (spans,) = frames(db, f"select doc_id, start_char, end_char from {view} order by 2 desc")
    for doc_id, start, end in spans.iter_rows():
        texts[doc_id] = texts[doc_id][:start] + texts[doc_id][end:]
    return {doc_id: text for doc_id, text in texts.items() if text.strip()}


def test_the_raw_arm_is_the_source_with_its_types_and_needs_no_run(tmp_path):
    db = Database(tmp_path / "db.duckdb")
    db.ingest(SOURCE)
    raw = exported(db, tmp_path / "raw.parquet", arm="raw")
    assert raw.equals(SOURCE.sort("doc_id")) and raw.schema == SOURCE.schema
    with pytest.raises(BlackgramError, match="no filter run"):
        db.export(tmp_path / "filtered.parquet")


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "csv"])
@pytest.mark.parametrize(
    ("arm", "cut"), [("filtered", "removed_sentences"), ("removed", "kept_sentences")]
)
def test_text_is_the_original_with_spans_cut_out(db, tmp_path, suffix, arm, cut):
    rows = exported(db, tmp_path / f"out.{suffix}", arm=arm)
    assert rows.columns == SOURCE.columns
    expected = without(db, cut)
    if suffix == "csv":
        expected = {key: " " * text.startswith("=") + text for key, text in expected.items()}
    assert dict(rows.select("doc_id", "text").rows()) == expected


def test_emptied_documents_are_counted(db, tmp_path):
    result = db.export(tmp_path / "out.csv")
    assert result.n_emptied == SOURCE.height - len(without(db, "removed_sentences")) > 0
    assert result.n_tokens == db.sql("select n_tokens - n_removed_tokens from filter_runs").item()


def test_the_random_arm_drops_as_many_sentences_of_like_lengths_from_each_author(tmp_path):
    db = Database(tmp_path / "db.duckdb")
    db.run(generated(), selector="tfidf")
    arms = {"filtered": {}, "random": {"arm": "random"}, "other": {"arm": "random", "seed": 1}}
    rows = {name: exported(db, tmp_path / f"{name}.parquet", **arm) for name, arm in arms.items()}
    assert exported(db, tmp_path / "again.parquet", arm="random").equals(rows["random"])
    assert len({tuple(one["text"]) for one in rows.values()}) == 3

    def sentences(name):
        db.ingest(rows[name], corpus=name)
        return db.sql("select author, n_tokens from sentences where corpus = $c", {"c": name})

    filtered, random = sentences("filtered"), sentences("random")
    assert Counter(filtered["author"]) == Counter(random["author"])
    assert random["n_tokens"].sum() == pytest.approx(filtered["n_tokens"].sum(), rel=0.02)


def test_columns_that_differ_between_sources_all_come_out(tmp_path):
    db = Database(tmp_path / "db.duckdb")
    one = {
        "doc_id": "1",
        "author": "ann",
        "text": "One.",
        "year": 1999,
        "empty": None,
        "Place": "x",
    }
    two = {"doc_id": "2", "author": "bob", "text": "Two.", "year": "MM", "a.b": 0.5, "place": "y"}
    db.ingest(pl.DataFrame([one]), pl.DataFrame([two]))
    rows = exported(db, tmp_path / "out.parquet", arm="raw")
    assert rows.drop("doc_id", "author", "text").to_dicts() == [
        {"year": "1999", "empty": None, "Place": "x", "a.b": None},
        {"year": "MM", "empty": None, "Place": "y", "a.b": 0.5},
    ]


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "csv"])
def test_a_file_is_the_same_in_many_batches(db, tmp_path, monkeypatch, suffix):
    whole = exported(db, tmp_path / f"whole.{suffix}")
    monkeypatch.setattr(documents, "BATCH_TOKENS", 500)
    assert exported(db, tmp_path / f"batched.{suffix}").equals(whole)


def test_rarer_types_come_out_too(tmp_path):
    typed = SOURCE.head(1).with_columns(
        at=datetime(2004, 5, 1, 12, 30, tzinfo=UTC),
        price=Decimal("1.50"),
        kind=pl.lit("x", pl.Categorical),
        place=pl.struct(city=pl.lit("Bath")),
        took=timedelta(days=2),
    )
    db = Database(tmp_path / "db.duckdb")
    db.ingest(typed)
    (row,) = exported(db, tmp_path / "out.parquet", arm="raw").to_dicts()
    assert row == typed.row(0, named=True) | {"took": "48:00:00"}


def test_types_that_differ_between_sources_widen(tmp_path):
    db = Database(tmp_path / "db.duckdb")
    for doc_id, other in enumerate([{"score": 1, "tags": []}, {"score": 1.5, "tags": ["a"]}]):
        row = {"doc_id": str(doc_id), "author": "ann", "text": "Hi."} | other
        db.ingest(pl.DataFrame([row]), corpus="only")
    rows = exported(db, tmp_path / "out.parquet", arm="raw")
    assert rows.select("score", "tags").rows() == [(1.0, []), (1.5, ["a"])]


def test_numbers_that_json_lacks_are_null_in_jsonl_and_such_words_stay(tmp_path):
    db, out = Database(tmp_path / "db.duckdb"), tmp_path / "out.jsonl"
    texts = ['To "Infinity", NaN\\', "Back."]
    scores = {"score": [float("inf"), 1.5], "more": [[float("-inf")], [2.0]]}
    db.ingest(pl.DataFrame({"author": ["a", "b"], "text": texts, **scores}))
    db.export(out, arm="raw")
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    assert [(row["text"], row["score"], row["more"]) for row in rows] == [
        (texts[0], None, [None]),
        (texts[1], 1.5, [2.0]),
    ]


@pytest.mark.parametrize("chunk_tokens", [None, 50])
def test_the_rows_come_in_one_order_however_they_were_ingested(tmp_path, monkeypatch, chunk_tokens):
    monkeypatch.setattr("blackgram.etl.arms.documents.BATCH_TOKENS", 700)
    corpus, db = generated(n_authors=3), Database(tmp_path / "db.duckdb")
    db.ingest(corpus, corpus="once", chunk_tokens=chunk_tokens)
    for offset in (1, 2, 0):
        db.ingest(corpus.gather_every(3, offset), corpus="twice", chunk_tokens=chunk_tokens)
    once, twice = (
        db.export(tmp_path / f"{name}.csv", arm="raw", corpus=name).path.read_bytes()
        for name in ("once", "twice")
    )
    assert once == twice


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse such names")
def test_a_name_that_is_not_utf8_is_written_all_the_same(tmp_path):
    db, folder = Database(tmp_path / "db.duckdb"), tmp_path / "caf\udce9"
    folder.mkdir()
    db.run(corpus := generated(n_authors=2), selector="tfidf")
    for name in ("\udce9.csv", "\udce9.jsonl", "\udce9.parquet"):
        plain = db.export(tmp_path / f"plain{name[1:]}").path
        assert db.export(folder / name).path.read_bytes() == plain.read_bytes()
    assert db.apply(corpus, out=folder / "a.csv", reasons=folder / "b.csv").path.exists()
    with pytest.raises(BlackgramError, match="not UTF-8"):
        Database(folder / "db.duckdb")
    with pytest.raises(BlackgramError, match="not UTF-8"):
        Database(db.path, work_dir=folder)
