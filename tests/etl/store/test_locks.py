"""Long jobs let go of the file, others wait for it, and two writers never mix their results."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

import pytest

from blackgram import BlackgramError, Database
from blackgram.etl.store import warehouse
from blackgram.etl.store.locks import lock_error
from support.cli import blackgram
from support.corpora import generated
from support.databases import contents, copied

CORPUS = generated(n_authors=3)
MORE = CORPUS.head(3).with_columns(doc_id="more/" + CORPUS["doc_id"].head(3))
HOLD = """
import duckdb, sys
for line in sys.stdin:
    with duckdb.connect(line.strip()):
        print(flush=True)
        input()
    print(flush=True)
"""


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("locks") / "db.duckdb")
    db.run(CORPUS, name="first", selector="tfidf")
    return db


@pytest.fixture
def db(filled, tmp_path):
    return copied(filled, tmp_path)


class OtherProgram:
    def __init__(self, process):
        self.process = process

    def _tell(self, line):
        print(line, file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "\n"

    def open(self, path):
        self._tell(path)

    def close(self):
        self._tell("")


@pytest.fixture(scope="module")
def other():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLD], **pipes) as process:
        yield OtherProgram(process)


@contextmanager
def interrupted(db, stage, interruption):
    """The database, which calls `interruption` once when a job reaches the stage."""
    pending = [interruption]

    def progress(name, *_):
        if name.startswith(stage) and pending:
            pending.pop()()

    yield Database(db.path, progress=progress)
    assert not pending


@pytest.mark.parametrize(
    ("stage", "job"),
    [
        ("Tokenizing", lambda db: db.ingest(MORE)),
        ("Weighing", lambda db: db.filter(seed=1)),
        ("Finding give-aways", lambda db: db.filter(preset="clean")),
        ("Applying", lambda db: db.apply(MORE, out=db.path.with_name("out.csv"))),
        ("Reading first", lambda db: db.leaks()),
    ],
)
def test_another_program_can_write_while_a_job_works(db, other, stage, job):
    def look():
        assert db.sql("select count(*) from filter_runs").item() == 1
        other.open(db.path)
        other.close()

    with interrupted(db, stage, look) as watched:
        job(watched)


@pytest.mark.parametrize(
    ("stage", "job", "change"),
    [
        ("Weighing", lambda db: db.filter(seed=1), lambda db: db.ingest(MORE)),
        (
            "Weighing",
            lambda db: db.filter(seed=1),
            lambda db: db.drop("corpus", "reference", force=True),
        ),
        (
            "Tokenizing",
            lambda db: db.ingest(MORE),
            lambda db: db.drop("corpus", "reference", force=True),
        ),
        ("Reading first", lambda db: db.leaks(), lambda db: db.drop("run", "first")),
    ],
)
def test_a_job_stores_nothing_if_its_input_changed(db, stage, job, change):
    tables, left = ("_store.level_sets", "_store.documents", "_store.runs", "_store.leaks"), {}

    def interfere():
        change(db)
        left.update(contents(db, tables))

    with (
        interrupted(db, stage, interfere) as watched,
        pytest.raises(BlackgramError, match="changed or dropped while this command ran"),
    ):
        job(watched)
    assert contents(db, tables) == left


def test_a_change_to_something_else_leaves_the_result_as_it_is(db):
    def interfere():
        db.drop("run", "first")
        db.ingest(MORE, corpus="other")

    db.filter(min_count=2, max_df=0.4, name="alone")
    (expected,) = contents(db, ["(select * exclude (run) from removed_sentences)"]).values()
    db.drop("run", "alone")
    with interrupted(db, "Weighing", interfere) as watched:
        watched.filter(min_count=2, max_df=0.4)
    (found,) = contents(db, ["(select * exclude (run) from removed_sentences)"]).values()
    assert expected and found == expected


def test_a_second_filter_waits_its_turn(db, caplog):
    with ThreadPoolExecutor(1) as pool:
        second = []

        def start():
            second.append(pool.submit(db.filter, seed=2))
            while not caplog.messages and not second[0].done():
                time.sleep(0.01)

        with interrupted(db, "Weighing", start) as watched:
            assert watched.filter(seed=1).name == "run-2"
        assert second[0].result().name == "run-3"
    assert "Another filter is at work" in caplog.messages[0]


def test_a_reader_waits_and_says_so_once(db, other, caplog):
    other.open(db.path)
    closing = Timer(0.5, other.close)
    closing.start()
    assert db.sql("select 1").item() == 1
    closing.join()
    (notice,) = caplog.messages
    assert notice.startswith("Waiting up to 20 s") and f"PID {other.process.pid}" in notice


def test_a_job_waits_to_commit(db, other):
    def progress(stage, done, *_):
        if stage == "Tokenizing" and done:
            other.open(db.path)
        elif stage == "Waiting up to 600 s":
            other.close()

    assert Database(db.path, progress=progress).ingest(MORE).n_new == MORE.height


@pytest.mark.parametrize("command", [["status"], ["filter", "--seed", "1"]])
def test_after_the_limit_the_holder_is_named(db, other, monkeypatch, command):
    monkeypatch.setattr(warehouse, "WAIT_SECONDS", 0.1)
    other.open(db.path)
    outcome = blackgram(*command, "--db", db.path)
    other.close()
    assert outcome.code == 2 and f"PID {other.process.pid}" in outcome.stderr


@pytest.mark.parametrize(
    ("message", "holder"),
    [
        (
            'IO Error: Cannot open file "a": Der Prozess kann nicht auf die Datei zugreifen.\r\n\n'
            "File is already open in \nC:\\Python\\python.exe (PID 42)",
            "C:\\Python\\python.exe (PID 42)",
        ),
        ('Cannot open file "a": it is being used by another process.', "another program"),
        ('Could not set lock on file "a": Resource temporarily unavailable', "another program"),
    ],
)
def test_every_wording_of_a_lock_is_known(message, holder):
    assert lock_error(Path("a"), message).cause == f"a is locked by {holder}."
    assert lock_error(Path("a"), 'Cannot open file "a": Permission denied') is None
