import shutil

import duckdb
import pytest

from blackgram import Database, sql
from blackgram.etl.store.warehouse import Warehouse
from blackgram.sql import lineage, schema
from support.cli import blackgram
from support.corpora import generated


@pytest.fixture(scope="module")
def todays(tmp_path_factory):
    path = tmp_path_factory.mktemp("format") / "db.duckdb"
    Database(path).run(generated(n_authors=3), selector="tfidf")
    return path


@pytest.fixture
def path(todays, tmp_path):
    return shutil.copy(todays, tmp_path / "db.duckdb")


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Installs a copy of the SQL files with one more migration for each statement given."""

    def forget():
        for module in (sql, schema, lineage):
            for value in vars(module).values():
                getattr(value, "cache_clear", lambda: None)()

    def install(*statements):
        root = shutil.copytree(sql.ROOT, tmp_path / "sql")
        for number, statement in enumerate(statements, schema.format_version() + 1):
            folder = root / "migrations" / f"{number:03}"
            folder.mkdir()
            (folder / "change.sql").write_text(statement)
        monkeypatch.setattr(sql, "ROOT", root)
        monkeypatch.setattr(schema, "ROOT", root)
        forget()

    yield install
    forget()


def query(path, statement):
    with duckdb.connect(path) as connection:
        return connection.execute(statement).fetchall()


def removed(path):
    return query(path, "from removed_sentences order by all")


def test_migrations_are_numbered_without_a_gap(path):
    names = sorted(folder.name for folder in (sql.ROOT / "migrations").glob("[!.]*"))
    assert names == [f"{number:03}" for number in range(1, len(names) + 1)]
    assert query(path, "select version from _store.format") == [(len(names),)]


def test_migrations_run_once_in_order_and_keep_the_runs(path, next_release):
    version, before = schema.format_version(), removed(path)
    next_release(
        "create table _store.later as select 1 as n;", "update _store.later set n = n + 1;"
    )
    for _ in range(2):
        with Warehouse.at(path).read() as connection:
            assert connection.execute("from _store.later").fetchall() == [(2,)]
    assert query(path, "select version from _store.format") == [(version + 2,)]
    assert removed(path) == before != []


def test_a_failed_migration_undoes_those_before_it(path, next_release):
    version, before = schema.format_version(), removed(path)
    next_release("delete from _store.removals;", "select error('halfway');")
    with pytest.raises(duckdb.Error, match="halfway"), Warehouse.at(path).write():
        pass
    assert query(path, "select version from _store.format") == [(version,)]
    assert removed(path) == before != []


def test_an_empty_database_is_given_the_format(tmp_path):
    duckdb.connect(path := tmp_path / "db.duckdb").close()
    assert Database(path).status().runs.is_empty()


def test_an_older_releases_views_are_replaced(path):
    before = removed(path)
    query(path, "drop view removed_sentences; update _store.format set views_digest = 'older'")
    assert blackgram("status", "--db", path).code == 0
    assert removed(path) == before


@pytest.mark.parametrize("command", ["status", "filter"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("update _store.format set version = version + 1", "newer release"),
        ("drop table _store.format", "did not make"),
    ],
)
def test_a_newer_or_foreign_database_is_refused_untouched(path, command, change, cause):
    query(path, change)
    before = path.read_bytes()
    outcome = blackgram(command, "--db", path)
    assert (outcome.code, cause in outcome.stderr) == (2, True)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_what_macos_leaves_among_the_files_is_no_migration(path, next_release):
    next_release()
    version = schema.format_version()
    for name in (".DS_Store", "004/._reading.sql", "../views/._x.sql", "../comments/._x.toml"):
        (sql.ROOT / "migrations" / name).write_bytes(b"\0\5\26\7\xff")
    assert schema.format_version() == version
    query(path, "update _store.format set views_digest = ''")
    Database(path).status()
    assert query(path, "select version from _store.format") == [(version,)]
