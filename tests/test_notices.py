import polars as pl

from blackgram import Database


def test_a_notice_has_a_code_a_count_and_a_cure_and_its_warning_is_a_string(tmp_path):
    rows = pl.DataFrame({"author": ["Ann", "Bob", None], "text": ["> Hi.\nHo.", "> A.\nB.", "C."]})
    result = Database(tmp_path / "db.duckdb").ingest(rows, rows.tail(1))
    found = {notice.code: notice for notice in result.notices}
    assert {code: one.count for code, one in found.items()} == {"quotations": 2, "no-author": 2}
    assert found["quotations"].cure.endswith("add --no-drop-quotes and --replace.")
    assert result.warnings[0] == f"{found['quotations'].cause}\n{found['quotations'].cure}"
