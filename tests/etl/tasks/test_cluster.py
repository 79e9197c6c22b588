"""The same tasks on a real Dask scheduler and worker processes on loopback, and resuming."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import distributed
import pytest

from blackgram import BlackgramError, Database
from blackgram.etl.ingest import staging
from blackgram.etl.tasks import cluster
from support.corpora import generated

SETTINGS = {"bucket_tokens": 1500, "bucket_authors": 3}
VIEWS = ("sentences", "ngram_weights", "black_ngrams", "removed_sentences")


@contextmanager
def dask(*args):
    command = [
        sys.executable,
        "-m",
        "dask",
        *map(str, args),
        "--host",
        "127.0.0.1",
        "--no-dashboard",
    ]
    with subprocess.Popen(
        [*command, "--dashboard-address", "127.0.0.1:0"], stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """The scheduler's address, and the two workers' processes."""
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(dask("scheduler", "--port", 0, "--scheduler-file", file))
        worker = ("worker", "--scheduler-file", file, "--nthreads", 1, "--no-nanny")
        workers = [stack.enter_context(dask(*worker)) for _ in range(2)]
        with distributed.Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(file.read_text())["address"], workers


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("local") / "db.duckdb")
    db.run(generated(), **SETTINGS)
    return contents(db)


def contents(db):
    return [db.sql(f"from {view} order by all").rows() for view in VIEWS]


def test_a_work_folder_that_workers_cannot_see_is_refused(running, tmp_path):
    # /proc/self/cwd is one path that names another folder in each process.
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        db = Database(tmp_path / "db.duckdb", scheduler=running[0], work_dir="/proc/self/cwd/work")
        with pytest.raises(BlackgramError, match=r"(?s)cannot see the work folder.*--work-dir"):
            db.ingest(generated())


def test_apply_gives_the_local_result(running, tmp_path):
    local = Database(tmp_path / "db.duckdb")
    local.run(generated(), **SETTINGS)
    local.apply(generated(), out=tmp_path / "local.jsonl")
    remote = Database(local.path, scheduler=running[0], work_dir=tmp_path / "work")
    assert remote.apply(generated(), out=tmp_path / "remote.jsonl").n_removed > 0
    assert (tmp_path / "remote.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()


def test_the_result_equals_the_local_one_even_if_a_worker_is_killed(running, undisturbed, tmp_path):
    address, workers = running
    weighed = []

    def kill_a_worker_midway(stage, done, total=None, note=""):
        if stage == "Weighing buckets":
            weighed.append(done)
            if done == 1:
                workers[0].kill()

    for name, progress in {"whole": lambda *_: None, "killed": kill_a_worker_midway}.items():
        options = {"scheduler": address, "work_dir": tmp_path / "work", "progress": progress}
        db = Database(tmp_path / f"{name}.duckdb", **options)
        db.run(generated(), **SETTINGS)
        assert contents(db) == undisturbed
    assert workers[0].poll() is not None and max(weighed) > 3
    assert list((tmp_path / "work").iterdir()) == []


def test_a_scheduler_that_has_stopped_is_a_clear_error(tmp_path, monkeypatch):
    file = tmp_path / "scheduler.json"
    with dask("scheduler", "--port", 0, "--scheduler-file", file):
        while not file.exists() or not file.read_text().endswith("}"):
            time.sleep(0.05)
        db = Database(tmp_path / "db.duckdb", scheduler=json.loads(file.read_text())["address"])
        monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.2)
        with pytest.raises(BlackgramError, match="has no workers"):
            db.ingest(generated())
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with pytest.raises(BlackgramError, match="No Dask scheduler answers"):
        db.ingest(generated())
    assert not db.path.exists()


@pytest.mark.parametrize("stage", ["Tokenizing", "Weighing buckets"])
def test_an_interrupted_job_resumes_from_its_finished_tasks(
    undisturbed, tmp_path, monkeypatch, stage
):
    monkeypatch.setattr(staging, "BATCH_BYTES", 5000)

    def interrupt(now, done, total=None, note=""):
        if (now, done) == (stage, 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Database(tmp_path / "db.duckdb", threads=1, progress=interrupt).run(generated(), **SETTINGS)
    reports = []
    db = Database(tmp_path / "db.duckdb", progress=lambda *report: reports.append(report))
    db.run(generated(), **SETTINGS)
    assert next(report[1] for report in reports if report[0] == stage) >= 2
    assert contents(db) == undisturbed
