import errno
import os

import pytest

from blackgram import BlackgramError, Database
from blackgram.etl.store.warehouse import Warehouse
from support.corpora import generated


def test_work_beyond_the_memory_limit_spills_beside_the_database_and_is_cleared(tmp_path):
    warehouse = Warehouse.at(tmp_path / "db.duckdb", threads=1, memory_limit="256MB")
    (tmp_path / "db.duckdb.spill-1").mkdir()  # as a killed process leaves it
    with warehouse.write(create=True) as connection:
        connection.execute(
            "create temp table big as select repeat('x', 2000) || range from range(90000)"
        )
        assert list(tmp_path.glob("db.duckdb.spill-*/*"))
    assert [path.name for path in tmp_path.iterdir()] == ["db.duckdb"]


def test_a_new_database_that_does_not_fit_on_the_disk_leaves_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    # A cap on file sizes would stop the blank database first, in the temporary folder.
    monkeypatch.setattr(os, "fsync", full)
    warehouse = Warehouse.at(tmp_path / "db.duckdb")
    with pytest.raises(BlackgramError, match="free space"), warehouse.write(create=True):
        pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["_store.duckdb", "Information_Schema.v2.db", "._store"])
def test_a_file_named_after_a_schema_is_refused(name, tmp_path):
    with pytest.raises(BlackgramError, match="holds a schema of that name"):
        Warehouse.at(tmp_path / name)


@pytest.mark.parametrize("name", ["pg_catalog", "memory", "stored"])
def test_a_file_may_have_another_of_duckdbs_names(name, tmp_path):
    db = Database(tmp_path / f"{name}.duckdb")
    n_removed = db.run(generated(n_authors=2), selector="tfidf").filter.n_removed
    assert db.sql("from removed_sentences").height == n_removed > 0
