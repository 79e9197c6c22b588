"""A killed, interrupted or starved command loses nothing, and can simply be run again."""

import shutil

import polars as pl
import pytest

from blackgram import Database
from blackgram.etl.store.warehouse import Warehouse
from support import databases
from support.cli import blackgram
from support.corpora import generated
from support.processes import command_server
from support.sources import save

VIEWS = ("documents", "sentences", "black_ngrams", "removed_sentences", "ngram_weights")
VIEWS += ("(select name from filter_runs)",)
FIRST_RUN = ["removed_sentences_of('first')"]


@pytest.fixture(scope="module")
def process():
    with command_server() as run:
        yield run


def contents(folder, views=VIEWS):
    return databases.contents(Database(folder / "db.duckdb"), views)


class Job:
    """A database with one run, and a command that adds documents, filters and exports."""

    def __init__(self, root):
        corpus = generated(n_authors=4)
        self.before, self.after, self.source = (
            root / "before",
            root / "after",
            root / "more.parquet",
        )
        self.before.mkdir()
        Database(self.before / "db.duckdb").run(
            corpus.gather_every(2), name="first", selector="tfidf"
        )
        save(self.before / "out.jsonl", "an earlier export")
        corpus.write_parquet(self.source)
        shutil.copytree(self.before, self.after)
        assert blackgram(*self.command(self.after)).code == 0
        self.first_run, self.finished = contents(self.before, FIRST_RUN), contents(self.after)
        assert all(self.first_run.values())

    def command(self, folder):
        places = "--db", folder / "db.duckdb", "--out", folder / "out.jsonl"
        return "run", self.source, "--selector", "tfidf", *places

    def check_recovery(self, folder):
        assert contents(folder, FIRST_RUN) == self.first_run
        assert (folder / "out.jsonl").read_text() == "an earlier export"
        assert blackgram(*self.command(folder)).code == 0
        assert contents(folder) == self.finished
        assert (folder / "out.jsonl").read_bytes() == (self.after / "out.jsonl").read_bytes()
        assert sorted(path.name for path in folder.iterdir()) == ["db.duckdb", "out.jsonl"]


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    return Job(tmp_path_factory.mktemp("job"))


@pytest.fixture
def folder(job, tmp_path):
    return shutil.copytree(job.before, tmp_path / "work")


@pytest.mark.parametrize(
    ("name", "step", "code"),
    [
        ("SIGKILL", "ingest/write_batches", -9),
        ("SIGKILL", "ingest/store", -9),
        ("SIGKILL", "filter/store", -9),
        ("SIGKILL", "output/typed_columns", -9),
        ("SIGINT", "store/runs/add", 130),
    ],
)
def test_a_signal_at_any_stage(process, job, folder, name, step, code):
    found, stderr = process(*job.command(folder), signal_at=(name, step))
    assert (found, "Traceback" in stderr) == (code, False)
    job.check_recovery(folder)


def test_ctrl_c_inside_a_query_is_an_interrupt(folder):
    with pytest.raises(KeyboardInterrupt), Warehouse.at(folder / "db.duckdb").write():
        raise RuntimeError("Query interrupted")  # all that DuckDB lets out


# A cap on the size of files fails a write as a full disk does.
@pytest.mark.parametrize("room", [1_000, 16_000, 100_000])
def test_a_full_disk_at_any_stage(process, job, folder, room):
    code, stderr = process(*job.command(folder), limits={"RLIMIT_FSIZE": room})
    assert (code, "free space" in stderr) == (2, True), stderr
    job.check_recovery(folder)


def test_a_full_disk_under_an_export(process, job, tmp_path):
    export = ("export", tmp_path / "out.csv", "--db", job.after / "db.duckdb")
    code, stderr = process(*export, limits={"RLIMIT_FSIZE": 1_000})
    assert (code, "free space" in stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ({"limits": {"RLIMIT_FSIZE": 5_000}}, 2),
        ({"signal_at": ("SIGKILL", "store/warehouse/create")}, -9),
    ],
)
def test_a_fault_while_the_database_is_made(process, job, tmp_path, fault, code):
    ingest = ("ingest", job.source, "--db", tmp_path / "db.duckdb")
    assert process(*ingest, **fault)[0] == code
    assert blackgram(*ingest).code == 0
    assert contents(tmp_path)["sentences"] == job.finished["sentences"]


def test_a_bad_source_after_a_good_one_stores_nothing(job, folder):
    bad = save(folder / "bad.csv", b"author,text\nann,caf\xe9\n")
    assert blackgram("ingest", job.source, bad, "--db", folder / "db.duckdb").code == 2
    assert contents(folder) == contents(job.before)


def test_an_export_overwrites_neither_a_source_nor_the_database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = generated(n_authors=2)
    (tmp_path / "parts").mkdir()
    corpus.head(5).write_csv("posts.csv")
    corpus.slice(5).write_parquet("parts/0.parquet")
    (tmp_path / "link.csv").symlink_to("posts.csv")
    sources, database = ("posts.csv", "parts"), ("--db", "db.parquet")
    for target in ("posts.csv", "parts/0.parquet"):
        assert "overwritten" in blackgram("run", *sources, "--out", target, *database).stderr
    assert blackgram("run", *sources, *database).code == 0
    for target in ("posts.csv", "link.csv", "parts/../parts/0.parquet", "db.parquet"):
        outcome = blackgram("export", target, *database)
        assert (outcome.code, "overwritten" in outcome.stderr) == (2, True)
    assert pl.concat([pl.read_csv("posts.csv"), pl.read_parquet("parts/0.parquet")]).equals(corpus)
