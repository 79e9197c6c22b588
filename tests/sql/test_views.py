import re
import shutil

import duckdb
import pytest

from blackgram import Database, sql
from support.corpora import generated
from support.leaky import leaky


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


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("attached") / "db.duckdb")
    db.run(leaky(), name="clean", overrides=[{"action": "keep", "ngram": "quokka"}])
    db.filter(name="paper", selector="tfidf")
    return db


@pytest.mark.parametrize("run", ["clean", "paper"])
def test_every_view_and_macro_gives_the_same_rows_when_attached(two_runs, run, tmp_path):
    per_run = dict(two_runs.schema().select("table", "per_run").rows())
    macros = {f"{view}_of('{run}')": view for view in per_run if per_run[view]}

    def rows(connection, sources, prefix=""):
        queries = (f"select columns(*)::varchar from {prefix}{one} order by all" for one in sources)
        return [connection.sql(query).fetchall() for query in queries]

    with duckdb.connect(two_runs.path, read_only=True) as direct:
        of_views, of_macros = rows(direct, per_run), rows(direct, macros)
    assert sum(map(bool, of_macros)) >= 8
    with duckdb.connect() as own:
        own.execute(f"attach '{shutil.copy(two_runs.path, tmp_path)}' as bg (read_only)")
        own.execute("create table sentences as select 1 as mine")
        assert rows(own, per_run, "bg.") == of_views
        own.execute(f"set variable blackgram_run = '{run}'")
        assert rows(own, macros.values(), "bg.") == of_macros
        own.execute("set variable blackgram_run = 'typo'")
        with pytest.raises(duckdb.Error, match="no run named typo"):
            rows(own, ["bg.black_ngrams"])
        for step in ("set search_path = 'memory.main,bg.main,bg._store'", "use bg"):
            assert rows(own.execute(step), macros, "bg.") == of_macros
