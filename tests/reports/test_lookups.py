"""Lookups start quickly, and print what the slower ways print."""

import subprocess
import sys

import polars as pl
import pytest

from blackgram import Database
from blackgram.commands import output
from support.cli import blackgram
from support.corpora import generated

HEAVY = {"polars", "pyarrow", "numpy", "sqlglot", "pandas", "pydantic", "rich"}
LOOK_UP = """
import sys
from contextlib import suppress
from blackgram.cli import main
path, author, doc_id = sys.argv[1:]
for words in (["ngrams", author, "--top", "3"], ["audit", "--doc", doc_id], ["status"],
              ["sql", "from filter_runs"], ["audit", "--doc", doc_id, "--format", "json"]):
    with suppress(SystemExit):
        main([*words, "--db", path])
print(*sys.modules)
"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    made = Database(tmp_path_factory.mktemp("lookups") / "db.duckdb")
    made.run(generated(n_authors=6, n_documents=(16, 20)), selector="tfidf")
    return made


def test_a_lookup_imports_no_heavy_library(db):
    author, doc_id = db.sql("select author, doc_id from removed_sentences order by all").row(0)
    command = [sys.executable, "-P", "-c", LOOK_UP, db.path, author, doc_id]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == "" and f"{doc_id} by {author}" in done.stdout
    assert HEAVY & set(done.stdout.splitlines()[-1].split()) == set()


@pytest.mark.parametrize(
    "query",
    [
        "select 1.5::float, 2.50, null, true, ['a'], sum(3), 1e-9, '', ' a ', now()::date > null",
        "select '日本語' as é, 'e\u0301' as \"😀\" union all select 'a', 'long enough' order by 1",
        "select 'a' || chr(10) || 'b', 'c' || chr(9) || 'd', chr(27)",
        "select 1 as a, 2 as A",
        "from range(0)",
        "pivot black_ngrams on n using count(*) group by author order by author",
        "describe corpora -- a comment",
        "select name, created_at from filter_runs order by name desc;",
        "from range(501)",
    ],
)
def test_plain_rows_print_as_frames_do_through_rich(db, query, monkeypatch):
    quick = blackgram("sql", query, "--db", db.path)
    monkeypatch.setattr(output, "_is_unstyled", lambda: False)
    monkeypatch.setattr("blackgram.reports.audit.console.is_plain", lambda _: False)
    assert quick.code == 0 and quick == blackgram("sql", query, "--db", db.path)


@pytest.mark.parametrize("settings", [{}, {"selector": "evidence"}])
def test_an_idle_override_changes_nothing_in_a_documents_audit(db, settings):
    plain = db.filter(**settings).name
    idle = db.filter(**settings, overrides=[{"action": "remove", "ngram": "xyzzy"}]).name
    doc_id = db.sql("select min(doc_id) from removed_sentences").item()
    found, expected = (db.audit_document(doc_id, run=run).sentences for run in (plain, idle))
    assert found["spans"].list.len().sum() and found.equals(expected)


@pytest.mark.parametrize("format", ["csv", "json"])
def test_records_print_as_frames_do(format, capsys):
    texts = ["", " =1", "a,b", 'q"\\', "\r\n", "é😀\x1b\x7f\u202e", "\t", None, "-", "\n"]
    columns = {
        "text": texts,
        "level": [1.0, 0.0, 0.1 + 0.2, 1e-4, 1.25e-5, 1e-5, 3e-6, 1.5e-10, None, 1 / 3],
        "is": [True, False] * 5,
        "n": range(10),
        "list": [[one] if one else [] for one in texts],
    }
    for frame in (pl.DataFrame(columns), pl.DataFrame(columns).clear()):
        output.print_rows(frame, format)
        expected = capsys.readouterr().out
        output.print_records(frame.columns, frame.rows(), format)
        assert capsys.readouterr().out == expected
