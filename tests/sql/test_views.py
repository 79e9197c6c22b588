import re

from blackgram import sql


def test_no_view_calls_if_which_duckdb_1_cannot_read_back():
    views = sql.names_in("views")
    assert views
    assert [name for name in views if re.search(r"\bif\(", sql.text(name))] == []
