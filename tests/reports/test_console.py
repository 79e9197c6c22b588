"""`sql` and `schema`."""

import io
import os
import subprocess
import sys

import polars as pl
import pytest

from blackgram import Database
from support.cli import blackgram
from support.senators import HOSTILE, releases


def query(db, *args):
    return blackgram("sql", *args, "--db", db.path)


def test_a_query_comes_as_a_word_a_file_or_standard_input(senate, tmp_path, monkeypatch):
    text = (
        "-- é\r\nselect count(*) as n from documents where author = $who and n_sentences > $n;\r\n"
    )
    file = tmp_path / "my query.sql"
    file.write_bytes(text.encode("utf-8-sig"))
    for source in ([file], ["--file", file], ["-"], [], [text.splitlines()[1]]):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(file.read_bytes())))
        flags = ("--param", "who=Ames", "--param", "n=2", "--format", "json")
        assert query(senate, *source, *flags).rows == [{"n": 8}]


def test_a_parameter_stays_a_value(hostile):
    found = query(
        hostile,
        "select author from author_stats where author = $a",
        "--param",
        f"a={HOSTILE}",
        "--format",
        "json",
    )
    assert found.rows == [{"author": HOSTILE}]


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("tsql", "select top 1 [author] from author_stats where author > 'A' order by 1"),
        ("mysql", 'select `author` from author_stats where author = "Ames"'),
        ("postgres", "select author from author_stats where author ~ 'me'"),
    ],
)
def test_other_dialects_are_translated(senate, dialect, text):
    assert senate.sql(text, dialect=dialect).rows() == [("Ames",)]


@pytest.mark.parametrize(
    "text",
    [
        "delete from _store.runs",
        "create temp table t as select 1",
        "create temp table t as pivot black_ngrams on n using count(*)",
        "select 1; drop view documents",
        "copy documents to '{folder}/out.csv'",
        "with x as (copy documents to '{spill}/out.csv') select 1",
        "explain analyze copy documents to '{spill}/out.csv'",
        "explain (analyze) create temp table t as select 1",
        "/* explain select 1 -- */ explain analyze copy documents to '{spill}/out.csv'",
        "attach '{folder}/other.duckdb'",
        "from read_text('{folder}/secret.csv')",
        "from '{folder}/secret.csv'",
        "from glob('{folder}/*')",
        "set enable_external_access = true",
    ],
)
def test_anything_but_reading_the_database_exits_2(senate, tmp_path, text):
    (tmp_path / "secret.csv").write_text("word\nsesame\n")
    spill = f"{senate.path}.spill-{os.getpid()}"  # the one folder that DuckDB may still write to
    outcome = query(senate, text.format(folder=tmp_path, spill=spill))
    assert (outcome.code, outcome.stdout) == (2, "")
    assert ("no other file" if text.startswith("from") else "read-only") in outcome.stderr
    assert [path.name for path in (*tmp_path.iterdir(), *senate.path.parent.iterdir())] == [
        "secret.csv",
        "db.duckdb",
    ]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["selec 1"], "syntax error"),
        (["from nowhere"], "blackgram schema"),
        (["select 1,\nnothing"], "LINE 2: nothing"),
        (["select 1; select 2"], "2 statements"),
        ([" "], "0 statements"),
        (["select $a"], "--param a=VALUE"),
        (["select 1", "--param", "a"], "NAME=VALUE"),
        (["select 1", "--param", "a=1"], "has no $a"),
        (["select '\udcff'"], "not UTF-8"),
        (["select 1", "--dialect", "klingon"], "postgres"),
        (["select (", "--dialect", "mysql"], "cannot be translated"),
        (["missing.sql"], "missing.sql"),
        (
            ["select if(range < 500000, 1, error('late')) from range(600000)", "--format", "csv"],
            "late",
        ),
    ],
)
def test_a_mistake_is_explained(senate, args, message):
    outcome = query(senate, *args)
    assert outcome.code == 2 and message in outcome.stderr


@pytest.mark.parametrize(
    "text",
    [
        "describe documents",
        "summarize corpora",
        "explain analyze from corpora",
        "-- to explain the café\nexplain /* and time */ analyze select 'é' -- the end",
        "pivot black_ngrams on n using count(*) group by author",
    ],
)
def test_other_kinds_of_query_work(senate, text):
    assert senate.sql(text).height > 0


def test_every_type_prints(senate):
    text = (
        "select interval 1 day as i, sum(2) as s, 1.5 as d, 'infinity'::date as t, 'a'::blob as b, "
        "[interval 1 hour] as l, 3 as s, union_value(a := 1) as u"
    )
    assert query(senate, text, "--format", "json").rows == [
        {
            "i": "1 day",
            "s": 2,
            "d": 1.5,
            "t": "infinity",
            "b": "a",
            "l": "['01:00:00']",
            "s_2": 3,
            "u": "1",
        }
    ]
    for format in ("table", "csv", "json"):
        assert query(senate, "from test_all_types()", "--format", format).code == 0
    assert query(senate, "select 1 as a where false", "--format", "csv").stdout == "a\n"


@pytest.mark.parametrize("format", ["table", "csv"])
def test_an_endless_result_streams_and_a_closed_pipe_is_no_error(senate, format):
    endless = "from range(1000000000000) where range >= $first"
    command = [
        sys.executable,
        "-P",
        "-m",
        "blackgram",
        "sql",
        endless,
        "--param",
        "first=0",
        "--format",
        format,
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--db", senate.path], **pipes) as process:
        assert process.stdout.readline().strip() == b"range"
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_repeated_sentences_finds_a_shared_footer_that_the_filter_keeps(tmp_path):
    db, corpus = Database(tmp_path / "db.duckdb"), releases(4)
    footers = pl.Series(["\nAll rights reserved.", "\nALL  rights reserved."] * 8)
    db.run(corpus.with_columns(pl.col("text") + footers), selector="tfidf")
    found = db.sql(
        "select ngram, n_sentences, n_documents, n_authors, n_removed from repeated_sentences"
    )
    assert found.rows() == [("all rights reserved .", 16, 16, 4, 0)]


def test_schema_gives_comments_and_inputs(senate):
    printed = blackgram("schema", "thresholds", "--db", senate.path).stdout
    assert "Derived from: cutoffs, ngram_weights." in printed
    assert "thresholds_of('NAME')" in printed and "Number of the bucket" in printed
    assert (
        "nearest names are: thresholds"
        in blackgram("schema", "treshold", "--db", senate.path).stderr
    )
