"""Results for a program, as JSON, and for a notebook."""

import json
import shlex
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path

import lxml.html
import numpy as np
import polars as pl
import pytest

from blackgram import Database
from blackgram.notices import Notice, Noticed
from support.cli import blackgram
from support.leaky import leaky
from support.manual import PARSER
from support.models import styled_corpus

QUERIES = {"demo", "ngrams", "sql", "schema"}
QUICK = "--encoder bag --steps 2 --batch-size 4"
# In order, each with a key that its object must have.
JOBS = {
    "ingest all.csv --corpus all --dry-run": "sentences",
    "ingest all.csv --corpus all": "n_new",
    "split --corpus all --authors 3 --docs 10": "corpora",
    "run known.csv --corpus known --selector tfidf --out known.parquet": "export",
    "filter --selector tfidf --name base": "n_removed",
    "config": "settings",
    "export out.csv": "n_documents",
    "apply known.csv --out applied.csv": "n_removed",
    "leaks": "verdict",
    "audit": "n_black_ngrams",
    "audit --ngram the": "ngram",
    "audit --html audit.html": "path",
    "status": "runs",
    "prepare arms": "paths",
    f"train --name m {QUICK}": "folder",
    f"train --name n --data arms {QUICK}": "folder",
    "evaluate m --corpus unseen-1": "scores",
    f"experiment --unseen unseen-1 --seeds 1 --arms raw filtered {QUICK}": "verdicts",
    "embed known.csv --model m --out vectors.parquet": "width",
    "attribute --known known.csv --unknown a.txt --model char-ngrams": "rows",
    "verify a.txt b.txt --model char-ngrams --calibrate-on all.csv": "rows",
    "score-answers answers.jsonl truth.jsonl": "c_at_1",
    "explore known.csv": "neighbours",
    "zeta known.csv --primary known-0 --segment-words 50": "rows",
    "concordance the known.csv": "counts",
    "drop model m --force": "dropped",
}


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BLACKGRAM_DB", raising=False)


def test_every_job_prints_one_object_and_nothing_else():
    assert {line.split()[0] for line in JOBS} == PARSER.commands.keys() - QUERIES
    styled_corpus(12, 10).write_csv("all.csv")
    styled_corpus(3, 8, prefix="known").write_csv("known.csv")
    for name, text in zip(("a.txt", "b.txt"), styled_corpus(2, 1, prefix="x")["text"], strict=True):
        Path(name).write_text(text)
    Path("answers.jsonl").write_text('{"id": 1, "value": 0.9}')
    Path("truth.jsonl").write_text('{"id": 1, "same": true}')
    for line, key in JOBS.items():
        done = blackgram(*shlex.split(line), "--format", "result")
        assert done.code == 0, f"{line}\n{done.stderr}"
        assert {key, "notices"} <= strict(done.stdout).keys(), line


def test_a_runs_object_has_its_counts_and_notices_and_a_failed_gate_prints_one():
    authorless = pl.DataFrame({"doc_id": ["x"], "text": ["Nobody wrote this."]})
    pl.concat([leaky(), authorless], how="diagonal").write_csv("posts.csv")
    done = blackgram("run", "posts.csv", "--ratio", 0, "--out", "out.jsonl", "--format", "json")
    found = strict(done.stdout)
    assert (found["ingest"]["n_rows"], found["ingest"]["n_authors"]) == (97, 6)
    assert (found["export"]["path"], found["export"]["n_documents"]) == ("out.jsonl", 96)
    assert found["notices"][0]["count"] == 1 and found["notices"][0]["cause"] in done.stderr

    failed = blackgram("leaks", "--fail-above", 0.1, "--format", "result")
    found = strict(failed.stdout)
    assert failed.code == 1 and found["worst"] > 0.5
    assert found["notices"][-1]["code"] == "above-limit"
    assert blackgram("leaks", "--format", "json").rows == found["versions"]

    mistaken = blackgram("export", "out.xlsx", "--format", "json")
    assert (mistaken.code, mistaken.stdout) == (2, "")


@dataclass(frozen=True)
class Made(Noticed):
    values: object
    hidden: int = field(default=0, repr=False)

    @property
    def derived(self):
        return 7


def test_any_result_becomes_what_json_can_hold():
    rows = pl.DataFrame({"x": [[float("nan")]], "on": [date(2004, 5, 6)], "sum": [Decimal("1.5")]})
    values = (Made(np.float32("inf")), {1: Path("a")}, np.array([1, 2]), rows)
    assert Made(values, notices=[Notice("odd", "Odd.")]).as_dict() == {
        "notices": [{"code": "odd", "cause": "Odd.", "cure": None, "count": None}],
        "values": [
            {"notices": [], "values": None, "derived": 7},
            {"1": "a"},
            [1, 2],
            [{"x": [None], "on": "2004-05-06", "sum": 1.5}],
        ],
        "derived": 7,
    }


def test_a_notebook_shows_tables_in_which_users_text_stays_text():
    tag = "<i>x</i>"
    for values in (tag, [tag], {tag: tag}, Made(tag), pl.DataFrame({tag: [tag], "s": [{tag: 1}]})):
        page = lxml.html.fromstring(Made(values, notices=[Notice("odd", tag)])._repr_html_())
        assert not page.xpath("//i")
        for name in ("notices", "values"):
            assert tag in page.xpath(f"table/tr[th='{name}']/td")[0].text_content()
    page = lxml.html.fromstring(Database().ingest(leaky())._repr_html_())
    assert page.xpath("table/tr[th='n_documents']/td/text()") == ["96"]
