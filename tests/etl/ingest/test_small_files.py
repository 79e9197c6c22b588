"""Small files are staged together, and each row still knows its file and its columns."""

import polars as pl
import pytest

from blackgram import Database
from blackgram.errors import BlackgramError


def saved(folder, name, text, **other):
    path = folder / f"{name}.parquet"
    pl.DataFrame({"id": [name], "author": [name], "text": [text], **other}).write_parquet(path)
    return path


def test_rows_keep_their_own_columns_and_a_conflict_names_its_own_file(tmp_path):
    db = Database(tmp_path / "a.duckdb")
    others = [{}, {}, {"year": [1]}, {"year": [2]}, {"year": ["x"]}]
    files = [saved(tmp_path, name, "So.", **one) for name, one in zip("abcde", others, strict=True)]
    db.ingest(*files)
    years = db.sql("select metadata ->> 'year' as year from documents order by doc_id")["year"]
    assert years.to_list() == [None, None, "1", "2", "x"]
    saved(tmp_path, "a", "Edited.")
    with pytest.raises(BlackgramError, match=r"The id a in \S*a\.parquet"):
        db.ingest(files[1], files[0], saved(tmp_path, "f", "New."))
