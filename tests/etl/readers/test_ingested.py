"""What the readers pass on, as `--dry-run`, `ingest` and `export` report and keep it."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import polars as pl

from blackgram import Database
from support.cli import blackgram
from support.sources import jsonl_text, save

MESSY = """Posts of 2004
ID;Writer;Body;Year
1;ann;"Well; hello. ""Oh!"" said \x1b[2JEmma.";2004
2;bob;Fine.;2003
2;bob;Another with that id.;2003
3;cy;Fine.;2003
4;;Nobody's.;2003
5;cy; ;2003
"""
COUNTS = ("n_without_author", "n_without_text", "n_duplicate_ids", "n_duplicate_texts")


def test_a_dry_run_shows_columns_counts_and_sentences_and_stores_nothing(tmp_path):
    source = save(tmp_path / "posts.csv", MESSY)
    outcome = blackgram("ingest", source, "--dry-run", "--db", tmp_path / "db.duckdb")
    lines = [" ".join(line.split()) for line in outcome.stdout.splitlines()]
    assert f"{source} 6 Writer Body ID Year" in lines
    assert "6 rows: 4 documents by 3 authors" in outcome.stdout
    assert {"ann 0 Well; hello.", 'ann 1 "Oh!" said \\x1b[2JEmma.'} <= set(lines)
    assert "Rows left out for having no author: 1." in outcome.stderr
    assert list(tmp_path.iterdir()) == [source]


def test_a_dry_run_counts_as_the_ingest_does(tmp_path):
    database, source = Database(tmp_path / "db.duckdb"), save(tmp_path / "posts.csv", MESSY)
    for result in (database.preview(source), database.ingest(source)):
        assert (result.n_rows, result.n_documents) == (6, 4)
        assert [getattr(result, count) for count in COUNTS] == [1, 1, 1, 1]


def test_a_dry_run_of_nothing_says_so(tmp_path):
    outcome = blackgram("run", save(tmp_path / "a.csv", "author,text\nann,\n"), "--dry-run")
    assert (outcome.code, "empty" in outcome.stderr) == (2, True)


def test_other_columns_of_json_come_back(tmp_path):
    others = {"tags": ["a"], "place": {"a b": 1.5}, "ok": True, 'it\'s "odd".': "x", "none": None}
    rows = [{"doc_id": "1", "author": "ann", "text": "Hi."} | others]
    database = Database(tmp_path / "db.duckdb")
    database.ingest(save(tmp_path / "a.jsonl", jsonl_text(rows)))
    database.export(tmp_path / "out.jsonl", arm="raw")
    assert [json.loads((tmp_path / "out.jsonl").read_text())] == rows


def test_other_columns_of_parquet_come_back(tmp_path):
    others = {
        "day": date(2004, 5, 6),
        "at": datetime(2004, 5, 6, 7, tzinfo=UTC),
        "price": Decimal("1.10"),
        "big": 2**62 + 1,
    }
    rows = [{"doc_id": "1", "author": "ann", "text": "Hi."} | others]
    database = Database(tmp_path / "db.duckdb")
    database.ingest(pl.DataFrame(rows))
    database.export(tmp_path / "out.parquet", arm="raw")
    assert pl.read_parquet(tmp_path / "out.parquet").to_dicts() == rows
