from datetime import date
from decimal import Decimal
from uuid import UUID

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from blackgram.etl.readers import limits
from support.sources import HEADER, ROWS, batches, other_columns, read, records, refusal, save

FRAME = pl.DataFrame(records())
FRAMES = {
    "polars": lambda: FRAME,
    "lazy": FRAME.lazy,
    "categorical": lambda: FRAME.cast({"author": pl.Categorical}),
    "binary": lambda: FRAME.cast({"text": pl.Binary}),
    "arrow table": lambda: pa.Table.from_pylist(records()),
    "arrow batch": lambda: pa.RecordBatch.from_pylist(records()),
    "arrow reader": lambda: pa.Table.from_pylist(records()).to_reader(1),
    "pandas": lambda: pd.DataFrame(records()),
    "pandas objects": lambda: pd.DataFrame(records(), dtype=object),
    "pandas categories": lambda: pd.DataFrame(records(), dtype="category"),
    "pandas index": lambda: pd.DataFrame(records()).set_index("doc_id"),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_every_kind_of_frame(kind):
    assert read(FRAMES[kind]()) == ROWS


def test_pandas_numbers_gaps_and_mixed_types_become_text():
    frame = pd.DataFrame(
        {"id": [1, None, 3], "author": [7, "007", float("nan")], "text": "t", 0: 1}
    )
    assert read(frame) == [("1", "7", "t"), (None, "007", "t"), ("3", None, "t")]
    assert other_columns(frame) == {"0": [1, 1, 1]}


def test_parquet_keeps_the_types_of_other_columns(tmp_path):
    others = {"day": [date(2004, 5, 6)], "tags": [["a"]], "user": [{"name": "ann"}]}
    pl.DataFrame({"id": [1], "text": ["Hi."]} | others).write_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet", author_column="user.name") == [("1", "ann", "Hi.")]
    assert other_columns(tmp_path / "a.parquet", author_column="user.name") == others


@pytest.mark.parametrize("as_file", [True, False])
def test_batches_are_bounded_even_where_the_long_texts_lie_together(tmp_path, monkeypatch, as_file):
    monkeypatch.setattr(limits, "BATCH_BYTES", 5_000)
    rows = [(str(n), "ann", "x" * (1_000 if n < 100 else 1)) for n in range(1_000)]
    frame = pl.DataFrame(rows, schema=HEADER, orient="row")
    frame.write_parquet(tmp_path / "a.parquet", row_group_size=300)
    found = [batch.documents for batch in batches(tmp_path / "a.parquet" if as_file else frame)]
    assert max(part["text"].str.len_bytes().sum() for part in found) <= 11_000
    assert pl.concat(found).rows() == rows


def test_types_that_polars_or_duckdb_lack_take_the_nearest():
    key = UUID(int=7)
    main = {"author": ["ann"], "text": ["Hi."]}
    arrow = {"id": pa.array([key.bytes], pa.uuid()), "x": pa.array([Decimal(1)], pa.decimal256(50))}
    assert read(pa.table(main | arrow)) == [(str(key), "ann", "Hi.")]
    assert other_columns(pa.table(main | arrow)) == {"x": ["1"]}
    month = pd.period_range("2004-05", periods=1, freq="M")
    assert other_columns(pd.DataFrame(main | {"x": month})) == {"x": ["2004-05"]}
    polars = pl.DataFrame(main).with_columns(
        vector=pl.Series([[0.5]], dtype=pl.List(pl.Float16)),
        huge=pl.Series([2**100], dtype=pl.Int128),
        cased=pl.Series([{"a": 1, "A": 2}]),
        thing=pl.Series([1j], dtype=pl.Object),
    )
    assert other_columns(polars, where="vector[1] = 0.5") == {
        "vector": [[0.5]],
        "huge": [str(2**100)],
        "cased": ['{"a":1,"A":2}'],
        "thing": ["1j"],
    }


def test_a_damaged_parquet_file_is_refused(tmp_path):
    FRAME.write_parquet(tmp_path / "whole.parquet")
    whole = (tmp_path / "whole.parquet").read_bytes()
    for content in (b"", b"author,text\n", whole[:-9], whole[:4] + bytes(90) + whole[94:]):
        path = save(tmp_path / "a.parquet", content)
        assert str(path) in refusal(path)


def test_parquet_text_that_is_not_utf8_is_refused(tmp_path):
    text = pa.array([b"caf\xe9"])
    for column in (text, text.view(pa.string())):
        pq.write_table(pa.table({"author": ["ann"], "text": column}), tmp_path / "a.parquet")
        assert "UTF" in refusal(tmp_path / "a.parquet")


def test_what_is_no_frame_is_refused():
    assert "int is not a source" in refusal(7)
    assert "is not a source" in refusal(pl.Series(["Hi."]))
    assert "lists or objects" in refusal(pl.DataFrame({"author": ["a"], "text": [["t"]]}))
    assert "lists or objects" in refusal(pd.DataFrame({"author": "a", "text": [["t"], "u"]}))
