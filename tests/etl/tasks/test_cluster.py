"""The same tasks on a real Dask scheduler and worker processes on loopback, and resuming."""

import json
import os
import signal
import time
from contextlib import ExitStack

import distributed
import pytest

from blackgram import BlackgramError, Database
from blackgram.etl.filter import tfidf
from blackgram.etl.ingest import staging
from blackgram.etl.tasks import cluster
from support.cluster import dask_server
from support.corpora import SMALL_BUCKETS, generated
from support.databases import contents
from support.leaky import leaky

CORPUS = generated(n_documents=(6, 12))
VIEWS = ("sentences", "ngram_weights", "black_ngrams", "removed_sentences")


@pytest.fixture(scope="module")
def dask():
    with dask_server() as start:
        yield start


@pytest.fixture(scope="module")
def running(dask, tmp_path_factory):
    """The scheduler's address, and the two workers' process ids."""
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(dask("scheduler", "--port", 0, "--scheduler-file", file))
        worker = ("worker", "--scheduler-file", file, "--nthreads", 1, "--no-nanny")
        workers = [stack.enter_context(dask(*worker)) for _ in range(2)]
        with distributed.Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(file.read_text())["address"], workers


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("local") / "db.duckdb")
    db.run(CORPUS, **SMALL_BUCKETS)
    return db


@pytest.fixture(scope="module")
def undisturbed(local):
    return contents(local, VIEWS)


def test_a_work_folder_that_workers_cannot_see_is_refused(running, tmp_path):
    # /proc/self/cwd is one path that names another folder in each process.
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        db = Database(tmp_path / "db.duckdb", scheduler=running[0], work_dir="/proc/self/cwd/work")
        with pytest.raises(BlackgramError, match=r"(?s)cannot see the work folder.*--work-dir"):
            db.ingest(CORPUS)


def test_apply_gives_the_local_result(running, local, tmp_path):
    local.apply(CORPUS, out=tmp_path / "local.jsonl")
    remote = Database(local.path, scheduler=running[0], work_dir=tmp_path / "work")
    assert remote.apply(CORPUS, out=tmp_path / "remote.jsonl").n_removed > 0
    assert (tmp_path / "remote.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()


def test_workers_apply_a_run_to_files_as_threads_do(running, local, tmp_path):
    (source := tmp_path / "in").mkdir()
    for number, rows in enumerate(CORPUS.iter_slices(len(CORPUS) // 2)):
        rows.write_parquet(source / f"{number}.parquet")
    remote = Database(local.path, scheduler=running[0], work_dir=tmp_path / "work")
    found = []
    for name, db in {"local": local, "remote": remote}.items():
        assert db.apply(source, out=tmp_path / name).n_removed > 0
        found.append({one.name: one.read_bytes() for one in (tmp_path / name).iterdir()})
    assert found[0] == found[1] and len(found[0]) > 1


def test_the_clean_preset_gives_the_local_result(running, tmp_path):
    remote = {"scheduler": running[0], "work_dir": tmp_path / "work"}
    for name, options in (("local", {}), ("remote", remote)):
        db = Database(tmp_path / f"{name}.duckdb", **options)
        assert db.run(leaky(), preset="clean", out=tmp_path / f"{name}.jsonl").filter.n_masked
    assert (tmp_path / "remote.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()


def test_the_result_equals_the_local_one_even_if_a_worker_is_killed(
    running, undisturbed, tmp_path, monkeypatch
):
    monkeypatch.setattr(tfidf, "WEIGHED_AT_ONCE", 1)
    address, workers = running
    weighed = []

    def kill_a_worker_midway(stage, done, total=None, note=""):
        if stage == "Weighing buckets":
            weighed.append(done)
            if done == 1:
                os.kill(workers[0], signal.SIGKILL)

    options = {"scheduler": address, "work_dir": tmp_path / "work"}
    db = Database(tmp_path / "db.duckdb", progress=kill_a_worker_midway, **options)
    db.run(CORPUS, **SMALL_BUCKETS)
    assert contents(db, VIEWS) == undisturbed
    assert 1 in weighed and max(weighed) > 3
    assert list((tmp_path / "work").iterdir()) == []


def test_a_scheduler_that_has_stopped_is_a_clear_error(dask, tmp_path, monkeypatch):
    file = tmp_path / "scheduler.json"
    with dask("scheduler", "--port", 0, "--scheduler-file", file):
        while not file.exists() or not file.read_text().endswith("}"):
            time.sleep(0.05)
        db = Database(tmp_path / "db.duckdb", scheduler=json.loads(file.read_text())["address"])
        monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.2)
        with pytest.raises(BlackgramError, match="has no workers"):
            db.ingest(CORPUS)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with pytest.raises(BlackgramError, match="No Dask scheduler answers"):
        db.ingest(CORPUS)
    assert not db.path.exists()


@pytest.mark.parametrize("stage", ["Tokenizing", "Weighing buckets"])
def test_an_interrupted_job_resumes_from_its_finished_tasks(
    undisturbed, tmp_path, monkeypatch, stage
):
    monkeypatch.setattr(staging, "BATCH_BYTES", 6000)
    monkeypatch.setattr(tfidf, "WEIGHED_AT_ONCE", 1)

    def interrupt(now, done, total=None, note=""):
        if (now, done) == (stage, 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Database(tmp_path / "db.duckdb", threads=1, progress=interrupt).run(CORPUS, **SMALL_BUCKETS)
    reports = []
    db = Database(tmp_path / "db.duckdb", progress=lambda *report: reports.append(report))
    db.run(CORPUS, **SMALL_BUCKETS)
    assert next(report[1] for report in reports if report[0] == stage) >= 2
    assert contents(db, VIEWS) == undisturbed
