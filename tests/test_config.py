"""Settings from a TOML file, and the file that repeats a run."""

import tomllib
from pathlib import Path

import polars as pl
import pytest

from blackgram import Database
from support.cli import blackgram
from support.corpora import generated
from support.leaky import leaky


@pytest.fixture(autouse=True)
def _in_a_folder_with_posts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BLACKGRAM_DB", raising=False)
    generated(n_authors=3).write_csv("posts.csv")


def with_file(text, *args):
    Path("c.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return blackgram(*args, "--config", "c.toml")


def test_a_flag_goes_before_the_commands_table_and_that_before_the_top():
    generated(n_authors=2).write_csv("two.csv")
    text = """\ufeffdb = "own.duckdb"\r
        corpus = "top"
        format = "json"
        [ingest]
        sources = "posts.csv"
        corpus = "table"
        dry-run = true
        keep_apostrophes = true
        max_sentence_tokens = 50
        [filter]
        ratio = 1
        """
    assert with_file(text, "ingest").rows["n_rows"] == generated(n_authors=3).height
    assert not Path("own.duckdb").exists()
    flags = "two.csv --no-dry-run --no-keep-apostrophes".split()
    assert with_file(text, "ingest", *flags).rows["n_authors"] == 2
    stored = "select corpus, keep_typography, max_sentence_tokens from corpora"
    assert Database("own.duckdb").sql(stored).rows() == [("table", False, 50)]
    assert with_file(text, "filter", "--corpus", "table").rows["ratio"] == 1


def test_a_file_can_give_a_required_flag_and_lists():
    Database().ingest("posts.csv")
    text = 'sources = ["reference"]\nprimary = ["author-0", "author-1"]\nsegment_words = 20'
    found = with_file(text, "zeta", "--format", "result").rows
    assert list(found["authors"].values()) == [["author-0", "author-1"], ["author-2"]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ration = 0.2", "sets ration, which run does not have.\nDid you mean ratio?"),
        ("fail_above = 0.2", "in a table of its name"),
        ("[run.filter]\nratio = 0.2", "sets filter"),
        ("[rnu]\nratio = 0.2", "[rnu], which is no command"),
        ("[filter]\nratio = 0.2", "nothing for run"),
        ("seed = 1.5", "seed = 1.5.\nGive a whole number."),
        ("seed = true", "Give a whole number."),
        ("seed = [1]", "Give a whole number."),
        ('seed = "1"', "Give a whole number."),
        ('replace = "no"', "Give true or false."),
        ("name = 2004-05-06", "name = 2004-05-06.\nGive text in quotes."),
        ('cut = "word"', 'Give "sentence" or "span".'),
        ("sources = [1]", "or a list of such"),
        ("overrides = 1", "a list of tables"),
        ('overrides = ["keep"]', "list of dicts"),
        ("ratio = 30", "from 0 to 1"),
        ('ratio = "lots"', "not a number"),
        ("ratio: 0.2", "not TOML"),
        ('name = "é"'.encode("cp1252"), "UTF-8"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_any_work(text, words):
    done = with_file(text, "run", "posts.csv")
    assert (done.code, done.stdout) == (2, "") and words in done.stderr
    assert not Path("blackgram.duckdb").exists()


@pytest.mark.parametrize(
    "flags", ["--leak-target 0.3 --no-drop-furniture", "--preset paper --ratio 0.2 --seed 3"]
)
def test_the_printed_file_repeats_a_run_in_a_new_database(flags):
    leaky().rename({"author": "who"}).write_csv("posts.csv")
    Path("keep.csv").write_text('action,ngram,note\nkeep,quokka,"a ""pet""\x85\n\u202e."\n')
    reading = ["--author-column", "who", "--where", "doc_id < '5'", "--chunk-tokens", 60]
    own = ["--overrides", "keep.csv", "--name", "first", "--out", "first.parquet"]
    assert blackgram("run", "posts.csv", *reading, *flags.split(), *own).code == 0
    Database().filter(ratio=0.5)
    Path("keep.csv").unlink()
    printed = blackgram("config", "--run", "first").stdout
    again = with_file(printed, "run", "--db", "again.duckdb", "--out", "again.parquet")
    assert again.code == 0, again.stderr
    first = pl.read_parquet("first.parquet")
    assert first["who"].n_unique() == 5 and first.equals(pl.read_parquet("again.parquet"))
    (override,) = tomllib.loads(printed)["run"]["overrides"]
    assert override["note"] == 'a "pet"\x85\n\u202e.'


def test_sources_are_named_only_while_one_command_reads_the_whole_corpus():
    db = Database()
    db.run("posts.csv", ratio=0.2)
    db.ingest(pl.read_csv("posts.csv"))  # which adds nothing
    assert db.config().settings["sources"] == ["posts.csv"]
    generated(seed=1).drop("doc_id").write_csv("more.csv")
    db.ingest("more.csv")
    db.filter(ratio=0.2)
    printed = blackgram("config")
    assert "repeat only the filter" in printed.stderr
    assert with_file(printed.stdout, "filter", "--format", "json").rows["name"] == "run-2"
