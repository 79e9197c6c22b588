import re
import shutil

import duckdb
import pytest

from blackgram import Database, sql
from support.corpora import generated
from support.leaky import leaky


def test_no_view_calls_if_which_duckdb_1_cannot_read_back():
    views = sql.names_in("views") + sql.names_in("store/per_run")
    assert views
    assert [name for name in views if re.search(r"\bif\(", sql.text(name))] == []


@pytest.mark.parametrize("has_run", [False, True])
def test_every_macro_refuses_an_unknown_run_even_if_its_table_is_empty(tmp_path, has_run):
    db = Database(tmp_path / "db.duckdb")
    (db.run if has_run else db.ingest)(generated(n_authors=3))
    listed = "select distinct function_name from duckdb_functions() where parameters = ['run_name']"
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


@pytest.fixture
def own():
    """A user's database, with a table that is named like one of ours."""
    with duckdb.connect() as connection:
        yield connection.execute("create table sentences as select 1 as mine")


def attach(connection, db, alias, path):
    connection.execute(f"attach '{shutil.copy(db.path, path)}' as {alias} (read_only)")


def rows(connection, sources, prefix=""):
    queries = (f"select columns(*)::varchar from {prefix}{one} order by all" for one in sources)
    return [connection.sql(query).fetchall() for query in queries]


@pytest.mark.parametrize("run", ["clean", "paper"])
def test_every_view_and_macro_gives_the_same_rows_when_attached(two_runs, own, run, tmp_path):
    views = dict(two_runs.schema().select("table", "per_run").rows())
    per_run = [view for view in views if views[view]]
    macros = [f"{view}_of('{run}')" for view in per_run]
    with duckdb.connect(two_runs.path, read_only=True) as direct:
        of_latest = rows(direct, views)
        of_run = rows(direct.execute(f"set variable blackgram_run = '{run}'"), per_run)
    assert sum(map(bool, of_run)) >= 8
    attach(own, two_runs, "bg", tmp_path)
    assert rows(own, views, "bg.") == of_latest
    assert rows(own, macros, "bg.") == of_run
    assert rows(own, [f"{view}_by_run where run = '{run}'" for view in per_run], "bg.") == of_run
    assert rows(own.execute(f"set variable blackgram_run = '{run}'"), per_run, "bg.") == of_run
    own.execute("set variable blackgram_run = 'typo'")
    for mistaken in ("bg.black_ngrams", "bg.black_ngrams_of('typo')"):
        with pytest.raises(duckdb.Error, match="no run named typo"):
            rows(own, [mistaken])
    for step in ("set search_path = 'memory.main,bg.main,bg._store'", "use bg"):
        assert rows(own.execute(step), macros, "bg.") == of_run


@pytest.mark.parametrize("alias", ["db", "my file.v2", 'a "b", or c', "select", "Ünï's"])
def test_a_macro_works_under_any_alias_and_in_any_statement(two_runs, own, alias, tmp_path):
    expected = two_runs.sql("select count(*) from black_ngrams where run = 'paper'").rows()
    attach(own, two_runs, sql.quoted(alias), tmp_path)
    query = f"select count(*) from {sql.quoted(alias)}.black_ngrams_of"
    own.begin().execute(f"create view mine as {query}('paper')")
    assert own.execute(f"{query}($run)", {"run": "paper"}).fetchall() == expected != [(0,)]
    assert own.sql(f"{query}((select 'paper'))").fetchall() == expected
    assert own.commit().sql("from mine").fetchall() == expected


def test_among_two_attached_files_a_macro_does_not_guess(two_runs, own, tmp_path):
    other = Database(tmp_path / "other.duckdb")
    other.run(generated(n_authors=3), name="paper", selector="tfidf")
    attach(own, two_runs, "a", tmp_path / "a.duckdb")
    attach(own, other, "b", tmp_path / "b.duckdb")
    with pytest.raises(duckdb.Error, match=r"Several blackgram files .*author_stats_by_run"):
        own.sql("from b.author_stats_of('paper')")
    for alias, db in (("a", two_runs), ("b", other)):
        authors = db.sql("select author from author_stats order by all").rows()
        query = f"select author from {alias}.author_stats_by_run where run = 'paper' order by all"
        assert own.sql(query).fetchall() == authors
        query = "select author from author_stats_of('paper') order by all"
        assert own.execute(f"use {alias}").sql(query).fetchall() == authors
