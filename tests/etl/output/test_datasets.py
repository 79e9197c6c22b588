"""Frames and Hugging Face data sets, in and out. The library itself writes and loads them."""

import json

import polars as pl
import pytest
from datasets import (
    Array2D,
    ClassLabel,
    Dataset,
    DatasetDict,
    Features,
    List,
    Value,
    load_from_disk,
)

from blackgram import BlackgramError, Database
from support.corpora import generated
from support.sources import other_columns, read, refusal

NAMES = ["Zed", "unused", " Ann", "Bob"]  # not in the order in which an export has them
FEATURES = Features(
    id=Value("int32"),
    label=ClassLabel(names=NAMES),
    body=Value("string"),
    text=Value("string"),
    tags=List(ClassLabel(names=["x", "y"])),
    mood=ClassLabel(names=["sad", "glad"]),
)
READING = {"author_column": "label", "text_column": "body"}


def data(labels=(0, 2, 3, 0, 2, 3)):
    rows = [
        {"id": n, "label": label, "body": f"Text {n}.", "text": "t", "tags": [1], "mood": n % 2}
        for n, label in enumerate(labels)
    ]
    return Dataset.from_list(rows, features=FEATURES)


@pytest.fixture
def db(tmp_path):
    return Database(tmp_path / "db.duckdb")


def from_parquet(path):
    return Dataset.from_parquet(str(path), cache_dir=str(path.with_suffix(".cache")))


def assert_same(found, source):
    found = found.select_columns(source.column_names).sort("id")
    assert found.features == source.features and found.to_list() == source.to_list()


def test_with_no_file_export_and_apply_give_the_rows_that_the_file_would_have(db, tmp_path):
    db.run(generated(n_authors=3), selector="tfidf")
    new = generated(n_authors=3, n_documents=(2, 2))
    written = db.export(tmp_path / "a.parquet"), db.apply(new, out=tmp_path / "b.parquet")
    for kept, filed in zip((db.export(), db.apply(new)), written, strict=True):
        assert kept.rows.equals(pl.read_parquet(filed.path)) and kept.path is filed.rows is None
        assert kept.to_dataset().to_list() == kept.rows.to_dicts()
        with pytest.raises(BlackgramError, match="Name no file"):
            filed.to_dataset()


def test_a_data_set_is_read_as_it_stands_with_its_labels_names():
    shown = data((0, 2, -1, 3)).select([3, 2, 1]).with_format("numpy", columns=["id"])
    expected = [("3", "Bob", "Text 3."), ("2", None, "Text 2."), ("1", "Ann", "Text 1.")]
    assert read(shown, **READING) == expected
    assert read(shown.with_format(None).to_iterable_dataset(), **READING) == expected


@pytest.mark.parametrize("is_saved", [False, True])
def test_an_export_loads_back_as_the_data_set_that_went_in(db, tmp_path, is_saved):
    data().save_to_disk(tmp_path / "saved", num_shards=2)
    load_from_disk(tmp_path / "saved").map(lambda row: {"body": "Cached."})
    assert list(tmp_path.glob("saved/cache-*.arrow"))
    ingested = db.ingest(tmp_path / "saved" if is_saved else data(), **READING)
    assert sorted(ingested.new_authors) == ["Ann", "Bob", "Zed"] and not ingested.notices
    assert_same(db.export(arm="raw").to_dataset(), data())
    assert_same(from_parquet(db.export(tmp_path / "out.parquet", arm="raw").path), data())
    lines = pl.read_ndjson(db.export(tmp_path / "out.jsonl", arm="raw").path)
    assert lines.sort("id")["label"].to_list() == ["Zed", "Ann", "Bob"] * 2


def test_a_split_with_hidden_labels_comes_back_with_them_hidden(db):
    db.run(data(), **READING)
    for labels in ([-1, -1], [-1, 1, 3]):
        cleaned = db.apply(data(labels)).to_dataset().sort("id")
        assert cleaned.features["label"].names == NAMES and list(cleaned["label"]) == labels


def test_a_parquet_file_keeps_its_labels_and_the_usual_column_names(db, tmp_path):
    data().remove_columns("text").to_parquet(tmp_path / "in.parquet")
    db.ingest(tmp_path / "in.parquet", author_column="label")
    found = from_parquet(db.export(tmp_path / "out.parquet", arm="raw").path).sort("doc_id")
    assert found.column_names == ["doc_id", "label", "text", "tags", "mood"]
    assert found.features["label"].names == NAMES and list(found["label"]) == [0, 2, 3] * 2


def test_authors_who_were_numbers_are_numbers_again(db):
    numbered = data().cast_column("label", Value("int8"))
    db.ingest(numbered, **READING)
    assert_same(db.export(arm="raw").to_dataset(), numbered)


def test_a_fallback_label_becomes_one_more_name(db):
    sited = data((0, 0, 3)).add_column("site", ["blog"] * 3)
    db.ingest(sited, **READING, fallback_column="site", fallback_below=2)
    found = db.export(arm="raw").to_dataset().sort("id")
    assert found.features["label"].names == [*NAMES, "blog"] and list(found["label"]) == [0, 0, 4]


@pytest.mark.parametrize("at_once", [False, True])
def test_sources_that_number_their_labels_differently_give_a_plain_table(db, at_once):
    other = data([0]).cast_column("label", ClassLabel(names=["Bob"])).map(lambda _: {"id": 9})
    if not at_once:
        db.ingest(data([0]), **READING)
    added = db.ingest(*[data([0])] * at_once, other, **READING)
    assert "unlike-datasets" in [notice.code for notice in added.notices]
    assert list(db.export(arm="raw").to_dataset()["label"]) == ["Bob", "Zed"]


def test_arrays_are_read_as_lists(db):
    grid = [[1, 2], [3, 4]]
    kind = Array2D((2, 2), "int32")
    features = Features(author=Value("string"), text=Value("string"), a=kind, b=List(kind))
    source = Dataset.from_list([{"author": "a", "text": "Hi.", "a": grid, "b": [grid]}], features)
    assert other_columns(source) == {"a": [grid], "b": [[grid]]}
    db.ingest(source)
    assert db.export(arm="raw").to_dataset()[0]["a"] == grid


def test_splits_and_damage_are_refused(tmp_path):
    splits = DatasetDict(train=data(), test=data())
    splits.save_to_disk(tmp_path)
    assert "train, test.\nName one, like data['train']" in refusal(splits)
    assert f"like {tmp_path}/train" in refusal(tmp_path)
    (shard,) = tmp_path.glob("train/*.arrow")
    shard.write_bytes(shard.read_bytes()[:-200])
    assert str(shard) in refusal(tmp_path / "train", **READING)
    shard.unlink()
    assert str(shard) in refusal(tmp_path / "train", **READING)
    (tmp_path / "test/state.json").write_text("{")
    assert "state.json" in refusal(tmp_path / "test")


def test_another_programs_state_file_makes_no_data_set(tmp_path):
    (tmp_path / "state.json").write_text(json.dumps([{"author": "ann", "text": "Hi."}]))
    assert read(tmp_path) == [(None, "ann", "Hi.")]
