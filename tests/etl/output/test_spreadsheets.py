"""No CSV holds a formula, and the guard changes nothing that blackgram reads."""

import csv
import io

import polars as pl
import pytest

from blackgram import Database
from blackgram.etl.output.spreadsheets import guarded_cell, guarded_csv
from support.cli import blackgram

FORMULAS = ["=2+2", "+a", "-4+4", "@SUM(1)", "\t=1", "\r=1", "\n=1", "\0=1", "\uff1d1", "-3\n"]
HARMLESS = ["-3", "+1.5", "-.5e-7", "a=b", "'=1", " =1"]
SOURCE = pl.DataFrame(
    {
        "doc_id": ["-1", "=id", "@id"],
        "author": ["=Ann", "@bob", "-Cy"],
        "text": ["=2+2 is four. So it is.", "- One item\n- Another; =3", "@you said:\t-no"],
        "=total": [-3, 4, None],
        "+note": ["=1+1", "-3", "a;=1"],
    }
)


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(FORMULAS + HARMLESS)])
def test_only_what_would_start_a_formula_gets_a_space(dtype):
    written = guarded_csv(pl.Series("=x", FORMULAS + HARMLESS, dtype).to_frame(), header=True)
    expected = [" =x", *(f" {one}" for one in FORMULAS), *HARMLESS]
    assert cells(written) == [[one] for one in expected]
    assert written == "".join(f"{guarded_cell(one)}\n" for one in ["=x", *FORMULAS, *HARMLESS])


def test_what_a_spreadsheet_may_split_or_trim_is_quoted():
    rows = pl.DataFrame({"a;=1": ["b;=2", "c\t=3", " =4", "=5", "plain"]})
    assert guarded_csv(rows, header=True) == '"a;=1"\n"b;=2"\n"c\t=3"\n" =4"\n" =5"\nplain\n'


def test_an_export_is_guarded_and_reads_back_alike(tmp_path):
    first, second = Database(tmp_path / "1.duckdb"), Database(tmp_path / "2.duckdb")
    first.ingest(SOURCE)
    out = first.export(tmp_path / "out.csv", arm="raw").path
    assert cells(out.read_text("utf-8")) == [
        ["doc_id", "author", "text", " =total", " +note"],
        [" @id", " -Cy", " @you said:\t-no", "", "a;=1"],
        ["-1", " =Ann", " =2+2 is four. So it is.", "-3", " =1+1"],
        [" =id", " @bob", " - One item\n- Another; =3", "4", "-3"],
    ]
    second.ingest(out)
    query = "select doc_id, author, position, tokens from sentences order by all"
    assert second.sql(query).equals(first.sql(query))
    again = second.export(tmp_path / "again.csv", arm="raw").path
    assert again.read_bytes() == out.read_bytes()


def test_printed_rows_are_guarded(tmp_path):
    db = Database(tmp_path / "db.duckdb")
    db.ingest(SOURCE)
    query = """select '=2+2' as "=x", -3 as n, '-3' as t"""
    printed = blackgram("sql", query, "--format", "csv", "--db", db.path).stdout
    assert printed == '" =x",n,t\n" =2+2",-3,-3\n'
