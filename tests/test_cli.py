"""The commands as a user meets them: what they print, and how they refuse."""

import csv
import inspect
import io
import pickle
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import duckdb
import polars as pl
import pytest
import typer

from blackgram import Database
from blackgram.cli import app
from blackgram.commands.output import print_rows
from support.cli import blackgram
from support.corpora import generated

HEAVY = {"duckdb", "polars", "pyarrow", "numpy", "spacy", "sqlglot", "sklearn", "torch", "pandas"}


@pytest.fixture(autouse=True)
def in_a_folder_with_posts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BLACKGRAM_DB", raising=False)
    monkeypatch.setattr("blackgram.commands.tuning.FOR_THE_DEMO", {})  # or later tests inherit it
    generated().write_csv("posts.csv")


@pytest.fixture(scope="module")
def filtered(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("cli") / "blackgram.duckdb")
    db.run(generated(), selector="tfidf")
    return db.path


@pytest.fixture
def with_a_run(filtered, tmp_path):
    return Path(shutil.copy(filtered, tmp_path))


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "blackgram", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    names = [line.rpartition("| ")[2].strip() for line in done.stderr.splitlines()]
    packages = {name.partition(".")[0] for name in names}
    assert "typer" in packages and not packages & HEAVY


def test_run_says_what_it_read_removed_and_wrote_and_what_to_type_next():
    done = blackgram("run", "posts.csv", "--out", "out.jsonl", "--db", "my db.duckdb")
    (run,) = blackgram("sql", "from filter_runs", "--format", "json", "--db", "my db.duckdb").rows
    assert f"Read {generated().height} rows" in done.stdout
    assert f"Removed {run['n_removed']} sentences" in done.stdout
    assert f"{run['n_removed_tokens']:,} tokens" in done.stdout
    assert f"Wrote {pl.read_ndjson('out.jsonl').height} documents" in done.stdout
    assert "blackgram ngrams --top 5 --db 'my db.duckdb'" in done.stdout
    assert "Weighing" in done.stderr and "Weighing" not in done.stdout


def test_rows_are_the_same_in_every_format(with_a_run, monkeypatch):
    monkeypatch.setenv("BLACKGRAM_DB", "elsewhere.duckdb")
    with_a_run.rename("elsewhere.duckdb")
    asked = ("ngrams", "author-1", "--top", "3")
    ngrams = [row["ngram"] for row in blackgram(*asked, "--format", "json").rows]
    as_csv = csv.DictReader(io.StringIO(blackgram(*asked, "--format", "csv").stdout))
    assert [row["ngram"] for row in as_csv] == ngrams and len(ngrams) == 3
    assert all(ngram in blackgram(*asked).stdout for ngram in ngrams)
    status = blackgram("status", "--db", "elsewhere.duckdb", "--format", "json").rows
    assert [(row["kind"], row["name"]) for row in status] == [
        ("corpus", "reference"),
        ("run", "run-1"),
    ]


MISTAKES = {
    "run missing.csv": "missing.csv does not exist",
    "run posts.csv --author-column writer": "writer",
    "run empty.csv --corpus new": "empty",
    "run alone.csv --corpus new --ratio 0.3": "only one author",
    "run more.csv --ratio 30": "from 0 to 1",
    "run more.csv --ratio nan": "from 0 to 1",
    "run more.csv --out out.xlsx": ".parquet",
    "run more.csv --out nowhere/out.csv": "nowhere does not exist",
    "run more.csv --out more.csv": "would be overwritten",
    "run more.csv --memory-limit lots": "like 4GB",
    "run more.csv --threads 0": "--threads",
    "run more.csv --replace --bucket-tokens 4": "cannot hold two authors",
    "run posts.csv more.csv --name run-1": "already a run named run-1",
    "run more.csv --replace --overrides unknown.csv": "nobody",
    "run more.csv --out posts.csv": "would be overwritten",
    "run . --out here.csv": "would be read as part of the source",
    "run more.csv --dry-run --ratio 7": "from 0 to 1",
    "export keep.csv": "would be overwritten",
    "export out.csv --corpus other": "no corpus named other",
    "filter --min-n 3 --max-n 2": "--min-n",
    "filter --corpus other": "The corpora are: reference",
    "filter --bucket-tokens 5": "cannot hold two authors",
    "export out.csv --run other": "Its runs are: run-1",
    "ngrams autor-1": "nearest names are: author-1",
    "status --db missing.duckdb": "no database",
    "ingest more.csv --db posts.csv": "cannot be opened as a database",
    "ingest more.csv --db foreign.duckdb": "did not make",
}


def test_a_mistake_exits_2_with_cause_and_cure_and_changes_nothing(tmp_path):
    generated().head(0).write_csv("empty.csv")
    generated(n_authors=1).write_csv("alone.csv")
    generated(seed=1).drop("doc_id").write_csv("more.csv")
    with duckdb.connect("foreign.duckdb") as foreign:
        foreign.execute("create table theirs as select 1 as x")
    (tmp_path / "unknown.csv").write_text("action,author,ngram\nkeep,nobody,yours")
    (tmp_path / "keep.csv").write_text("action,ngram\nkeep,yours")
    blackgram("run", "posts.csv", "--overrides", "keep.csv")

    @cache
    def status(database):  # the same bytes have the same status
        return blackgram("status", "--format", "json").rows

    def state():
        files = {
            path.name: path.read_bytes() for path in tmp_path.iterdir() if path.stem != "blackgram"
        }
        return files, sorted(tmp_path.iterdir()), status(Path("blackgram.duckdb").read_bytes())

    before = state()
    for command, cause in MISTAKES.items():
        done = blackgram(*command.split())
        error = done.stderr[done.stderr.index("Error: ") :]
        assert (done.code, done.stdout) == (2, ""), command
        assert cause in error and len(error.splitlines()) >= 2, command
        assert state() == before, command


def test_a_first_ingest_that_fails_leaves_no_database(tmp_path):
    assert blackgram("ingest", "posts.csv", "--text-column", "body").code == 2
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]


def test_every_view_opens_in_plain_duckdb(with_a_run):
    with duckdb.connect(with_a_run, read_only=True) as connection:
        for view in ("sentence_ngrams", "thresholds", "filtered_documents", "author_stats"):
            assert connection.table(view).fetchall()
        (tags,) = connection.execute(
            "select tags from duckdb_databases() where not internal"
        ).fetchone()
    assert tags["storage_version"].startswith("v1.4")


def test_a_short_result_is_one_table_however_it_was_batched(capsys):
    print_rows([pl.DataFrame({"heading": [number]}) for number in range(3)])
    assert capsys.readouterr().out.count("heading") == 1


def test_ngrams_warns_of_a_stale_run(with_a_run):
    assert "stale" not in blackgram("ngrams").stderr
    generated(seed=9).with_columns(pl.col("doc_id") + "-new").write_csv("more.csv")
    blackgram("ingest", "more.csv")
    assert "is stale" in blackgram("ngrams").stderr


@pytest.mark.parametrize(
    "command", ["status --db", "export", "audit --html", "filter --overrides", "sql --file"]
)
def test_the_home_of_no_such_user_is_a_missing_folder(with_a_run, command):
    outcome = blackgram(*command.split(), "~no-such-user/file.csv")
    assert outcome.code == 2 and "~no-such-user" in outcome.stderr


def test_help_shows_no_python_types():
    for command in ["", *typer.main.get_command(app).commands]:
        shown = blackgram(*command.split(), "--help").stdout
        assert "Usage" in shown and not re.search("<(bool|str|int|float|list|path)", shown, re.I)


@pytest.mark.parametrize(
    "flags", ["--keep-apostrophes --fallback-below", "--keep-typography --min-docs"]
)
def test_a_renamed_flag_works_under_both_names_and_help_shows_the_new_one(flags):
    generated().with_columns(site=pl.lit("news")).write_csv("posts.csv")
    assert (
        blackgram("ingest", "posts.csv", "--fallback-column", "site", *flags.split(), 999).code == 0
    )
    assert Database().sql("select keep_typography, n_authors from corpora").rows() == [(True, 1)]
    shown = blackgram("ingest", "--help").stdout
    assert all((flag in shown) == ("below" in flags) for flag in flags.split())


def test_a_progress_function_needs_no_defaults():
    calls = []
    db = Database(progress=lambda stage, done, total, note: calls.append((stage, total, note)))
    db.ingest("posts.csv")
    assert ("Reading", None, "") in calls and ("Tokenizing", 1, "") in calls


def test_a_database_can_be_sent_to_another_process_and_takes_whole_floats():
    db = pickle.loads(pickle.dumps(Database(threads=1.0)))
    assert db.ingest("posts.csv").n_authors == 6
    stages = []
    Database(progress=lambda stage, done, total: stages.append(stage)).export("a.csv", arm="raw")
    assert stages


def test_a_mistyped_keyword_is_refused_and_help_spells_the_right_ones_out():
    with pytest.raises(TypeError, match="unexpected keyword argument 'ration'"):
        Database().filter(ration=0.2, selector="tfidf")
    assert inspect.signature(Database.filter).parameters["ratio"].default == 0.3
