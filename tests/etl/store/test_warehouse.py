import pytest

from blackgram import BlackgramError
from blackgram.etl.store.warehouse import Warehouse


def test_work_beyond_the_memory_limit_spills_beside_the_database_and_is_cleared(tmp_path):
    warehouse = Warehouse.at(tmp_path / "db.duckdb", threads=1, memory_limit="256MB")
    (tmp_path / "db.duckdb.spill-1").mkdir()  # as a killed process leaves it
    with warehouse.write(create=True) as connection:
        connection.execute(
            "create temp table big as select repeat('x', 2000) || range from range(90000)"
        )
        assert list(tmp_path.glob("db.duckdb.spill-*/*"))
    assert [path.name for path in tmp_path.iterdir()] == ["db.duckdb"]


@pytest.mark.parametrize("name", ["_store.duckdb", "Information_Schema.v2.db", ".pg_catalog"])
def test_a_file_named_after_a_schema_is_refused(name, tmp_path):
    with pytest.raises(BlackgramError, match="holds a schema of that name"):
        Warehouse.at(tmp_path / name)
