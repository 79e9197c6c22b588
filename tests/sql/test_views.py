import re

import duckdb
import pytest

from blackgram import Database, sql
from support.corpora import generated


def test_no_view_calls_if_which_duckdb_1_cannot_read_back():
    views = sql.names_in("views")
    assert views
    assert [name for name in views if re.search(r"\bif\(", sql.text(name))] == []


@pytest.mark.parametrize("has_run", [False, True])
def test_every_macro_refuses_an_unknown_run_even_if_its_table_is_empty(tmp_path, has_run):
    db = Database(tmp_path / "db.duckdb")
    (db.run if has_run else db.ingest)(generated(n_authors=3))
    listed = "select function_name from duckdb_functions() where parameters = ['run_name']"
    with duckdb.connect(db.path, read_only=True) as connection:
        macros = [name for (name,) in connection.sql(listed).fetchall() if name.endswith("_of")]
        assert "pruned_documents_of" in macros
        for macro in macros:
            for columns in ("*", "count(*)"):
                with pytest.raises(duckdb.Error, match="no run named typo"):
                    connection.sql(f"select {columns} from {macro}('typo')").fetchall()
