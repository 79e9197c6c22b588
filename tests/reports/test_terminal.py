"""`audit` in the terminal, and from Python."""

import csv
import io
import re
import unicodedata

import polars as pl
import pytest

from blackgram import Database
from support.cli import blackgram
from support.corpora import SMALL_BUCKETS
from support.databases import copied
from support.senators import HOSTILE


def audit(db, *args):
    return blackgram("audit", *args, "--db", db.path)


def test_the_overview_adds_up(senate):
    found, removed = senate.audit(top=100), senate.sql("from removed_sentences")
    assert (found.n_removed, found.n_sentences) == (removed.height, 4 * 8 * 8)
    assert found.authors["removed_ratio"].is_sorted(descending=True)
    tallies = removed.drop_nulls("ngram").group_by("author", "ngram").len()
    assert sorted(found.ngrams.drop("level", "n_masked").rows()) == sorted(tallies.rows())
    printed = audit(senate).stdout
    assert f"Removed {removed.height} of 256 sentences ({removed.height / 256:.1%})" in printed
    assert "1. remove “Contact:” (press office): decides 32 sentences" in printed
    assert len(audit(senate, "--format", "json").rows) == 4


def test_a_document_reads_without_colour(senate):
    printed = audit(senate, "--doc", "Ames-0-0").stdout
    assert re.findall(r"(?m)^\d ([-+]) ", printed) == list("-+-++++-")
    assert re.findall(r"\^ (.*?)(?: \(level|;|\n)", printed) == [
        "removed for “of north dakota”",
        "kept by override 3",
        "removed by override 4",
        "removed by override 1 on “contact :” (press office)",
    ]
    assert "kept by override 2 on “Montana”" in audit(senate, "--doc", "Boyd-0-0").stdout


def test_a_terminal_gets_colours_and_underlines(senate, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    printed = audit(senate, "--doc", "Cruz-0-0").stdout
    assert "Maine" in "".join(re.findall(r"\x1b\[1;4;31m(.*?)\x1b", printed))
    assert printed.count("\x1b[32m") == 5


def test_spans_fit_decomposed_accents_and_wide_characters(tmp_path):
    text = unicodedata.normalize("NFD", "Été 🙂  à Besançon, déjà İstanbul.")
    db = Database(tmp_path / "db.duckdb")
    corpus = pl.DataFrame({"doc_id": ["1", "2"], "author": ["a", "b"], "text": [text, "No."]})
    db.run(corpus, ratio=0, overrides=[{"action": "remove", "ngram": "besançon, déjà"}])
    ((start, end),) = db.audit_document("1").sentences["spans"][0]
    assert unicodedata.normalize("NFC", text[start:end]) == "Besançon, déjà"
    assert db.audit_document("2").sentences["spans"].to_list() == [[]]
    assert [db.audit_author(name).documents.height for name in "ab"] == [1, 0]


def test_an_authors_ngrams_come_with_examples(senate):
    ngrams = senate.audit_author("Cruz", top=3).ngrams
    assert ngrams["ngram"].to_list() == senate.ngrams("Cruz", top=3)["ngram"].to_list()
    for ngram, example in ngrams.select("ngram", "example").rows():
        assert ngram.replace(" ", "") in example.lower().replace(" ", "")
    assert ngrams["example"][0] in audit(senate, "--author", "Cruz").stdout


@pytest.mark.parametrize(
    ("phrase", "run", "black", "why"),
    [
        ("Maine", "plain", True, "within the cut-off"),
        ("Contact:", "plain", False, "too widespread: 4 of a bucket's 4 authors"),
        ("Contact:", "overruled", True, "override 1 removes it"),
        ("of Montana", "overruled", False, "override 2 keeps it"),
        (", said Cruz.", "plain", False, "1 to 3 tokens"),
    ],
)
def test_an_ngram_is_explained(senate, phrase, run, black, why):
    first = senate.audit_ngram(phrase, run=run).authors.row(0, named=True)
    assert (first["black"], first["n_uses"]) == (black, 8)
    assert why in first["why"]
    assert why in audit(senate, "--ngram", phrase, "--run", run).stdout


def test_a_keep_is_not_the_only_reason_given_where_the_filter_agrees(senate):
    assert senate.audit_ngram("Montana").authors["why"].item() == "override 2 keeps it"
    opening = senate.audit_document("Boyd-0-0").sentences["text"][0]
    why = senate.audit_ngram(opening).authors["why"].item()
    assert why.startswith("override 2 keeps it, and besides, ")


def test_a_sentence_that_went_for_another_ngram_names_it(senate):
    assert "^ removed for “of north dakota”" in audit(senate, "--ngram", "Dakota").stdout
    assert "^" not in audit(senate, "--ngram", "of North Dakota").stdout


def test_a_rare_or_absent_ngram_is_explained(senate):
    number = senate.audit_document("Dunn-0-0").sentences["text"][-1].split()[-1]
    assert "too rare" in senate.audit_ngram(number).authors["why"].item()
    assert "never occurs" in audit(senate, "--ngram", "aine").stdout
    assert "Dunn never uses “maine”" in audit(senate, "--ngram", "Maine", "--author", "Dunn").stderr


@pytest.mark.parametrize("scope", ["corpus", "bucket", "author"])
def test_an_ngram_turns_black_at_the_ratio_that_its_audit_names(in_buckets, tmp_path, scope):
    db, settings = copied(in_buckets, tmp_path), SMALL_BUCKETS | {"scope": scope}
    db.filter(**settings)
    spared = db.sql("from ngram_weights anti join black_ngrams using (author, ngram)")
    author, ngram = spared.sort("level", "ngram", "author").select("author", "ngram").row(0)
    found = db.audit_ngram(ngram, author=author)
    weights = db.sql(
        "select bucket, tf, df, tfidf from ngram_weights where author = $a and ngram = $g",
        {"a": author, "g": ngram},
    )
    assert sorted(found.buckets.drop_nulls("tfidf")[weights.columns].rows()) == sorted(
        weights.rows()
    )
    assert not (found.buckets["tfidf"] >= found.buckets["threshold"]).any()
    assert "above the cut-off" in found.authors["why"][0]
    printed = audit(db, "--ngram", ngram, "--author", author).stdout
    named = float(re.search(r"black at --ratio (\S+)", printed)[1])
    assert 0 < named - found.authors["black_above"][0] <= 0.001 + 1e-9
    for shift in (-1e-6, 1e-6):
        db.filter(ratio=found.authors["black_above"][0] + shift, **settings)
        assert (ngram in db.ngrams(author, top=None)["ngram"]) == (shift > 0)


def test_a_diff_lists_what_changed(senate):
    before, after = (
        set(senate.sql(f"select doc_id, position from removed_sentences_of('{run}')").rows())
        for run in ("plain", "overruled")
    )
    changes = audit(senate, "--diff", "plain", "--format", "json").rows
    for kind, expected in (("removed", after - before), ("restored", before - after)):
        assert {(r["doc_id"], r["position"]) for r in changes if r["change"] == kind} == expected
    found = senate.audit_diff("plain")
    assert set(found.ngrams.filter(change="added")["ngram"]) == {"contact :"}
    assert ("n_overrides", "0", "4") in found.settings.rows()
    summary = f"33 sentences newly removed, {len(before - after)} restored"
    assert summary in audit(senate, "--diff", "plain").stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("--author", "cruse"), "nearest names are: Cruz"),
        (("--doc", "Boyd-0-33"), "nearest names are: Boyd-0-3"),
        (("--diff", "overruled"), "with itself"),
        (("--diff", "plane"), "nearest names are: plain"),
        (("--ngram", " "), "empty"),
        (("--ngram", "\udcff"), "not UTF-8"),
        (("--doc", "\udcff"), "not UTF-8"),
        (("--doc", "x", "--author", "y"), "do not go together"),
        (("--top", 0), "--top 0"),
        (("--html", "page.txt"), ".html"),
    ],
)
def test_a_mistake_is_explained(senate, args, message):
    outcome = audit(senate, *args)
    assert outcome.code == 2 and message in outcome.stderr


@pytest.mark.parametrize(
    "args",
    [(), ("--author", HOSTILE), ("--doc", HOSTILE), ("--ngram", "contact:"), ("--diff", "plain")],
)
def test_hostile_text_stays_text(hostile, args):
    printed = audit(hostile, *args).stdout
    assert HOSTILE.replace("\x1b", "\\x1b") in printed and "\x1b" not in printed
    rows = list(csv.reader(io.StringIO(audit(hostile, *args, "--format", "csv").stdout)))
    assert len(rows) > 1 and not any(cell.startswith("=") for row in rows for cell in row)
