"""Answers about stored corpora, and cases that the database keeps."""

import hashlib
import shlex
from pathlib import Path

import duckdb
import polars as pl
import pytest

from blackgram import BlackgramError, Database
from support.cli import blackgram
from support.models import styled_corpus

IS_LATE = pl.int_range(pl.len()).over("author") >= 7
PAPERS = styled_corpus(6, 8).with_columns(year=1780 + 10 * IS_LATE)
SIDES = {"where": "year < 1790", "unknown_where": "year = 1790"}
FLAGS = ["--where", SIDES["where"], "--unknown-where", SIDES["unknown_where"]]
SUSPECT = PAPERS["author"][0]


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PAPERS.write_csv("my papers.csv")
    made = Database()
    made.ingest(PAPERS, corpus="papers")
    return made


def again(db, name, monkeypatch):
    """What the case's command prints, from another folder."""
    (command,) = db.sql("select command from cases where case_name = $n", {"n": name})["command"]
    with monkeypatch.context() as patch:
        patch.chdir(Path.cwd().parent)
        return pl.DataFrame(blackgram(*shlex.split(command)[1:], "--format", "json").rows)


def test_a_corpus_gives_the_answers_that_its_source_does(db):
    jobs = [
        lambda one: db.attribute(known=one, unknown=one, **SIDES).rows,
        lambda one: db.explore(one, where="year < 1790").neighbours,
        lambda one: db.zeta(one, primary=SUSPECT, segment_words=50).rows,
        lambda one: db.concordance(PAPERS["text"][0].split()[1], one, where="year > 1780").counts,
        lambda one: db.embed("char-ngrams", one, where="year > 1780").rows.sort("doc_id"),
    ]
    before = db.path.read_bytes()
    for job in jobs:
        assert job("papers").equals(job("my papers.csv"))
    assert db.path.read_bytes() == before
    with pytest.raises(BlackgramError, match="paprs is neither a file nor a corpus"):
        db.explore("paprs")


def test_a_stored_works_passages_are_held_out_together(db):
    books = PAPERS.group_by("author", year="year").agg(pl.col("text").str.join(" "))
    db.ingest(books, corpus="books", chunk_tokens=60)
    asked = {"known": "books", "unknown": PAPERS.head(1)}
    assert db.attribute(**asked).rows.equals(db.attribute(**asked, group_by="work").rows)


@pytest.mark.parametrize("source", ["papers", "my papers.csv"])
def test_a_case_keeps_its_answers_and_a_command_that_gives_them_again(db, source, monkeypatch):
    done = blackgram("attribute", "--known", source, "--unknown", source, *FLAGS, "--name", "a b")
    with duckdb.connect(db.path, read_only=True) as plain:
        kept, reasons, texts, files, cases = (
            plain.table(view).pl()
            for view in ("attributions", "answer_reasons", "case_texts", "case_files", "cases")
        )
    late = PAPERS.filter(IS_LATE)
    assert set(kept.filter(rank=1)["doc_id"]) == set(reasons["doc_id"]) == set(late["doc_id"])
    assert set(texts.filter(role="unknown")["text"]) == set(late["text"])
    assert cases["command"][0] in done.stdout
    assert again(db, "a b", monkeypatch).equals(kept["doc_id", "rank", "author", "probability"])
    hashed = hashlib.sha256(Path("my papers.csv").read_bytes()).hexdigest()
    expected = {(str(Path(source).resolve()), hashed)} if source != "papers" else set()
    assert set(files["path", "sha256"].rows()) == expected


def test_a_case_of_frames_is_repeated_from_its_kept_texts(db, monkeypatch):
    rows = PAPERS.rename({"author": "hand"}).with_columns(set=pl.int_range(pl.len()) // 2)
    flags = {"author_column": "hand", "group_by": "set", **SIDES}
    found = db.attribute(known=rows, unknown=rows, name="frames", ngrams=False, **flags)
    assert again(db, "frames", monkeypatch).equals(found.rows)


def test_verifications_are_kept_and_repeated(db, monkeypatch):
    pairs = list(zip(PAPERS["text"][:4], PAPERS["text"][6:10], strict=True))
    crowd = {"calibrate_on": "papers", "where": f"author <> '{SUSPECT}'"}
    suspect = {
        "known_where": f"author = '{SUSPECT}' and year < 1790",
        "unknown_where": f"author = '{SUSPECT}' and year = 1790",
    }
    found = {
        "pairs": db.verify(None, pairs, name="pairs", calibrate_on=PAPERS),
        "one": db.verify(known="papers", unknown="papers", name="one", **suspect, **crowd),
    }
    for name, result in found.items():
        kept = db.sql("select id, value from verifications where case_name = $n", {"n": name})
        assert kept.equals(result.rows)
        assert again(db, name, monkeypatch)["id", "value"].equals(result.rows)


def test_a_name_is_overwritten_only_when_asked_and_drop_removes_all(db):
    asked = {"known": "my papers.csv", "unknown": "my papers.csv", "name": "case", **SIDES}
    db.attribute(**asked, top=1)
    first = db.sql("from cases")
    db.attribute(**asked, top=1)
    assert db.sql("from cases").equals(first)
    with pytest.raises(BlackgramError, match="already a case named case"):
        db.attribute(**asked, top=2)
    db.attribute(**asked, top=2, replace=True)
    assert db.sql("from attributions").height == 12
    with pytest.raises(BlackgramError, match="would be overwritten"):
        db.export("my papers.csv", arm="raw")
    assert {"kind": "case", "name": "case"} in db.status().as_rows()["kind", "name"].to_dicts()
    assert blackgram("drop", "case", "case").stdout == "Dropped case case.\n"
    views = ("cases", "case_files", "case_texts", "attributions", "answer_reasons")
    assert not any(db.sql(f"from {view}").height for view in views)


def test_a_case_needs_no_database_beforehand(tmp_path):
    fresh = Database(tmp_path / "new.duckdb")
    fresh.attribute(known=PAPERS, unknown=PAPERS.head(1))
    assert not fresh.path.exists()
    fresh.attribute(known=PAPERS, unknown=PAPERS.head(1), name="first")
    assert fresh.status().cases["name"].to_list() == ["first"]


def test_a_text_among_a_corpuss_passages_is_not_missed(db):
    books = PAPERS.group_by("author", "year", maintain_order=True).agg(pl.col("text").str.join(" "))
    db.ingest(books.with_row_index("doc_id"), corpus="books", chunk_tokens=100)
    asked = {"known": "books", "unknown": books.head(1)}
    assert "known-copies" in {one.code for one in db.attribute(**asked).notices}
    assert "known-copies" not in {
        one.code for one in db.attribute(**asked, where="work <> '0'").notices
    }
    with pytest.raises(BlackgramError, match="write work in the place of doc_id"):
        db.attribute(**asked, where="doc_id <> '0'")


def test_a_case_whose_default_calibration_has_changed_is_not_passed_off_as_kept(db):
    pairs = [(PAPERS["text"][0], PAPERS["text"][9])]
    db.verify(None, pairs, name="case")
    db.ingest(styled_corpus(7, 6, prefix="other"), corpus="papers", replace=True)
    with pytest.raises(BlackgramError, match="already a case"):
        db.verify(None, pairs, name="case")


def test_a_case_outlives_the_corpus_and_the_case_that_it_was_read_from(db, monkeypatch):
    pairs = list(zip(PAPERS["text"][:4], PAPERS["text"][6:10], strict=True))
    found = db.verify(None, pairs, name="first", calibrate_on="papers", group_by="year")
    db.verify(None, "first/pairs", name="second", calibrate_on="first/calibration")
    db.drop("corpus", "papers")
    db.drop("case", "first")
    assert again(db, "second", monkeypatch)["id", "value"].equals(found.rows)


def test_a_corpus_keeps_its_quotations_beside_a_file(db):
    quoting = pl.DataFrame({"author": ["a"], "text": ["> A zebra.\nNo."]})
    db.ingest(quoting, corpus="quoting", drop_quotes=False)
    assert db.concordance("zebra", "quoting", quoting).rows.height == 1
