from pathlib import Path

import lxml.html
import polars as pl
import pytest

from blackgram import BlackgramError
from blackgram.etl.text import word_counts
from support.cli import blackgram


def ten(words):
    return " ".join([*words.split(), *["the"] * 10][:10]) + " "


CORPUS = pl.DataFrame(
    [
        ("a1", "Ann", ten("Upon upon while") + "upon the the the the"),
        ("a2", "Ann", "the the the the while " + ten("upon") + ten("whilst") + "leftover"),
        ("b1", "Bob", ten("whilst") + ten("whilst while")),
        ("c1", "Cy", ten("upon whilst") + ten("whilst")),
        ("x1", None, ten("upon new words")),
        ("x2", None, "too short"),
    ],
    ["doc_id", "author", "text"],
    orient="row",
)


def test_zeta_is_the_share_of_segments_with_a_word_plus_that_of_the_others_without(db, monkeypatch):
    monkeypatch.setattr(word_counts, "CHARS_AT_ONCE", 60)
    found = db.zeta(CORPUS, primary="Ann", segment_words=10, top=1)
    assert found.words.rows() == [
        ("upon", 1.5, 0.75, 0.25),
        ("while", 1.25, 0.5, 0.25),
        ("the", 1, 1, 1),
        ("whilst", 0.25, 0.25, 1),
    ]
    assert found.rows["kind", "word"].rows() == [("preferred", "upon"), ("avoided", "whilst")]
    uses = found.examples["word", "doc_id", "match"].rows()
    assert uses == [("upon", "a1", "Upon"), ("whilst", "b1", "whilst")]
    assert found.segments.filter(set="neither").drop("segment").rows() == [
        ("neither", "x1", None, 0.25, 0)
    ]
    assert found.warnings[1].startswith("The texts by Bob, Cy make 4 segments of 10 words")
    assert "by chance" in found.warnings[0] and "too short to place" in found.warnings[-1]


def test_the_command_takes_a_secondary_set_and_writes_its_pictures(db):
    CORPUS.write_csv("texts.csv")
    flags = "--primary Ann --secondary Bob --segment-words 10 --html z.html --figures z"
    rows = blackgram("zeta", "texts.csv", *flags.split(), "--format", "json").rows
    assert [(row["word"], row["zeta"]) for row in rows] == [("upon", 1.75), ("whilst", 0.25)]
    page = lxml.html.parse("z.html")
    assert len(page.xpath("//svg")) == 2 and page.xpath("//mark/text()") == ["Upon", "whilst"]
    assert page.xpath("//th/bdi/text()") == ["Ann", "Bob"] * 2
    printed = blackgram("zeta", "texts.csv", *flags.split()[:6]).stdout
    assert "in Ann   in Bob" in printed and "[Upon] upon while" in printed
    assert len(list(Path("z").glob("[!.]*"))) == 6


def test_a_text_of_many_segments_is_named_once(db):
    long = CORPUS.with_columns(pl.col("text").replace("too short", ten("upon") * 9))
    db.zeta(long, primary="Ann", segment_words=10, html="z.html")
    shown = lxml.html.parse("z.html").xpath("//svg//text/text()")
    assert (shown.count("x1"), shown.count("x2")) == (1, 1)


def test_sets_that_do_not_differ_have_no_words(db):
    same = pl.DataFrame({"author": ["Ann", "Bob"], "text": [ten("a") * 2] * 2})
    assert db.zeta(same, primary="Ann", segment_words=10, html="z.html").rows.is_empty()


@pytest.mark.parametrize(
    ("sets", "message"),
    [
        ({"primary": "bob"}, "No text is by bob.\nChoose from: Bob"),
        ({"primary": []}, "--primary"),
        ({"primary": "Ann", "secondary": ["Ann", "Bob"]}, "both sets"),
        ({"primary": ["Ann", "Bob", "Cy"]}, "nobody to contrast"),
        ({"primary": "Ann"}, "by Ann make 0 segments.*\nLower --segment-words"),
    ],
)
def test_sets_that_cannot_be_contrasted_are_refused(db, sets, message):
    with pytest.raises(BlackgramError, match=message):
        db.zeta(CORPUS, **sets)
