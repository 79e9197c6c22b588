"""Input past a limit is refused under a cap on memory and CPU time; input at the limit is read."""

import gzip
import re
import zipfile
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

from blackgram.etl.readers import limits
from blackgram.etl.text.tokenizer import LONGEST_CHUNK
from support.processes import command_server
from support.sources import csv_text, jsonl_text, read, refusal, save, save_workbook

# The libraries reserve over a gigabyte of addresses before any input is read.
CAPS = {"RLIMIT_DATA": 3_000_000_000, "RLIMIT_CPU": 20}
MEGABYTE = gzip.compress(b"a" * 10**6)


@pytest.fixture(scope="module")
def process():
    with command_server() as run:
        yield run


def endless(start):
    """Four gigabytes on one line, in a few megabytes of gzip."""
    return lambda path: save(path, gzip.compress(start.encode()) + MEGABYTE * 4_000)


def tei(body, doctype=""):
    return f"{doctype}<TEI><text><body>{body}</body></text></TEI>"


def nested_json(depth):
    inner = depth - 1
    return '{"author": "a", "text": "t", "deep": ' + "[" * inner + "]" * inner + "}"


def nested_xml(depth):
    return tei("<hi>" * (depth - 3) + "t" + "</hi>" * (depth - 3))


def laughs(path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    save(path, tei("&e12;", f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]>'))


def repeated_entity(length):
    doctype = f'<!DOCTYPE TEI [<!ENTITY e "{"a" * length}">]>'
    return lambda path: save(path, tei("&e;" * 1_000_000, doctype))


def new_key_on_every_line(path):
    save(path, jsonl_text({"author": "a", "text": "t", n: 1} for n in range(2 * limits.COLUMNS)))


def stray_cell(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["author", "text"])
        sheet.write("XFD1048576", "stray")


PAST_A_LIMIT = {
    "Ann_endless.txt.gz": (endless(""), "32,000,000 characters"),
    "endless.csv.gz": (endless("author,text\nann,"), "128,000,000 characters"),
    "endless.jsonl.gz": (endless('{"text": "'), "128,000,000 characters"),
    "Ann_endless.xml.gz": (endless("<TEI><text><body>"), "128,000,000 characters"),
    "1.male.20.Arts.Leo.xml.gz": (endless("<post>"), "128,000,000 characters"),
    "deep.jsonl": (lambda path: save(path, nested_json(1_000_000)), "200 levels"),
    "deep.json": (lambda path: save(path, "[" * 1_000_000), "200 levels"),
    "Ann_deep.xml": (lambda path: save(path, nested_xml(1_000_000)), "200 levels"),
    "Ann_laughs.xml": (laughs, "expands to other entities"),
    "Ann_long_entity.xml": (repeated_entity(100_000), "1,000 characters"),
    "Ann_short_entity.xml": (repeated_entity(1_000), "limit"),
    "keys.jsonl": (new_key_on_every_line, "2,000"),
    "wide.csv": (lambda path: save(path, "author,text" + ",x" * 500_000), "2,000"),
    "stray.xlsx": (stray_cell, "50,000,000 cells"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_is_refused_cheaply(process, tmp_path, name):
    write, limit = PAST_A_LIMIT[name]
    write(tmp_path / name)
    code, stderr = process("ingest", tmp_path / name, "--dry-run", "--threads", 1, limits=CAPS)
    assert code == 2, stderr
    assert name in stderr
    assert limit in stderr


@pytest.mark.parametrize(("name", "nested"), [("a.json", nested_json), ("Ann_a.xml", nested_xml)])
def test_the_nesting_limit_is_exact(tmp_path, name, nested):
    assert read(save(tmp_path / name, nested(limits.NESTING)))[0][2] == "t"
    assert "nested" in refusal(save(tmp_path / name, nested(limits.NESTING + 1)))


@pytest.mark.parametrize("kind", ["Ann_a.txt", "Ann_a.xml", "a.csv", "a.jsonl", "a.xlsx", "frame"])
def test_the_document_limit_is_exact_and_counts_characters(tmp_path, monkeypatch, kind):
    def source(text):
        row = {"author": "ann", "text": text}
        if kind == "frame":
            return pl.DataFrame([row])
        if kind == "a.xlsx":
            return save_workbook(tmp_path / kind, Posts=[list(row), list(row.values())])
        forms = {
            ".xml": tei(text),
            ".csv": csv_text([row, row.values()]),
            ".jsonl": jsonl_text([row]),
        }
        return save(tmp_path / kind, forms.get(Path(kind).suffix, text))

    monkeypatch.setattr(limits, "DOCUMENT_CHARS", 100)
    assert read(source("é" * 100))[0][2] == "é" * 100
    assert "limit of 100 characters" in refusal(source("é" * 101))


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    path = save_workbook(tmp_path / "a.xlsx", Posts=[("author", "text")])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 10**6)
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 10**6)
    assert "1,000,000 bytes unpacked" in refusal(path)


def test_long_runs_of_punctuation_are_ingested_cheaply(process, tmp_path):
    """spaCy alone would need many minutes for any one of these."""
    runs = [mark * 100_000 for mark in ("!", "(", '"', "?!", "😀")]
    pl.DataFrame({"author": "ann", "text": runs}).write_parquet(tmp_path / "a.parquet")
    ingest = ("ingest", tmp_path / "a.parquet", "--db", tmp_path / "db.duckdb", "--threads", 1)
    code, stderr = process(*ingest, limits=CAPS)
    assert code == 0, stderr


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[3] / "docs/formats.md").read_text(encoding="utf-8")
    stated = set(re.findall(r"\d[\d,]*\d", page.partition("## Limits")[2]))
    inner = ("BATCH_BYTES", "CELL_BYTES")
    values = [value for name, value in vars(limits).items() if name.isupper() and name not in inner]
    assert stated >= {f"{value:,}" for value in (*values, LONGEST_CHUNK)}
