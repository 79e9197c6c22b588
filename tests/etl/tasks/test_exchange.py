"""What stops the reading of the tasks' files reaches the caller as itself."""

import duckdb
import pyarrow as pa
import pytest

from blackgram.etl.tasks import exchange
from blackgram.etl.tasks.task import Task

KINDS = ["rows.arrow"]


@pytest.fixture
def tasks(tmp_path):
    tasks = [Task(tmp_path, number, 10**9) for number in (1, 2, 3)]
    for task in tasks:
        exchange.write_mapped(pa.table({"n": [task.number]}), task.file(KINDS[0]))
    return tasks


def total_of(tasks):
    with duckdb.connect() as connection, exchange.streaming(connection, tasks, KINDS):
        return connection.execute("select sum(n) from new_rows").fetchall()


def test_every_file_is_read(tasks):
    assert total_of(tasks) == [(6,)]


def test_a_lost_file_is_an_os_error(tasks):
    tasks[-1].file(KINDS[0]).unlink()
    with pytest.raises(FileNotFoundError):
        total_of(tasks)


def test_ctrl_c_between_two_files_is_an_interrupt(tasks, monkeypatch):
    read = exchange.read_mapped

    def interrupted(path):
        if path == tasks[-1].file(KINDS[0]):
            raise KeyboardInterrupt
        return read(path)

    monkeypatch.setattr(exchange, "read_mapped", interrupted)
    with pytest.raises(KeyboardInterrupt):
        total_of(tasks)
