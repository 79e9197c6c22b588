import re

import polars as pl
import pytest

from blackgram import BlackgramError
from blackgram.answers.explore.concordance import concordance
from blackgram.data.demo import addresses
from support.cli import blackgram

CORPUS = addresses().head(14).select("doc_id", "author", "text")


@pytest.mark.parametrize(
    ("phrase", "text", "starts"),
    [
        ("upon", "Upon whereupon, é😀 UPON upons _upon_ upon", [0, 19, 31, 37]),
        ("don't go", "Don’t\r\n  go, don't, go, don'tgo", [0]),
        ("don’t", "I don't", [2]),
        ("café", "cafe\u0301 CAFÉ cafés", [0, 6]),
        (", and", "a, and b ,\nand c, andy", [1, 9]),
        ("(a.*", "(a.* (abc", [0]),
        ("<a> & #-~\\", "x <a> & #-~\\", [2]),
        ("ha ha", "ha ha ha ha", [0, 6]),
        ("我们", "今天我们走", [2]),
        ("none", "", []),
    ],
)
def test_a_phrase_is_found_as_whole_words_however_it_is_typed(phrase, text, starts):
    texts = pl.DataFrame({"doc_id": ["1"], "author": [None], "text": [text]})
    found = concordance(texts, phrase)
    assert found.rows["start_char"].to_list() == starts
    assert found.counts["n_uses"].to_list() == [len(starts)]


def test_lines_and_rates_agree_with_a_plain_search(db):
    found = db.concordance("of the", CORPUS)
    expected = {
        (doc_id, author, one.start(), re.sub(r"\s+", " ", text[one.end() : one.end() + 40]))
        for doc_id, author, text in CORPUS.iter_rows()
        for one in re.finditer(r"(?i)\bof\s+the\b", text)
    }
    assert set(found.rows["doc_id", "author", "start_char", "right"].rows()) == expected
    for author, n_uses, rate in found.counts["author", "n_uses", "per_1000_words"].rows():
        words = re.findall(r"[^\W_]+", " ".join(CORPUS.filter(author=author)["text"]))
        assert n_uses == sum(line[1] == author for line in expected)
        assert rate == pytest.approx(1000 * n_uses / len(words))


def test_a_limit_shows_every_author_however_the_texts_are_batched():
    whole = concordance(CORPUS, "the", 7)
    assert sorted(whole.rows["author"].value_counts()["count"]) == [2, 2, 3]
    batched = concordance(CORPUS.reverse().iter_slices(3), "the", 7)
    assert batched.rows.equals(whole.rows) and batched.counts.equals(whole.counts)


def test_a_stored_corpus_answers_as_its_source_does(db):
    texts = CORPUS.with_columns(pl.col("text").str.head(1500))
    db.ingest(texts, corpus="speeches")
    expected = db.concordance("the", texts, author="John Adams")
    asked = "concordance", "the", "--author", "John Adams", "--format", "json"
    assert blackgram(*asked).rows == expected.rows.to_dicts()
    assert blackgram(*asked, "--counts", "--corpus", "speeches").rows == expected.counts.to_dicts()
    assert "Found 0 uses in 14 texts." in blackgram("concordance", "blog").stdout
    assert "Showing 0" in blackgram("concordance", "the", "--limit", 0).stdout


def test_the_terminal_gets_text_as_text(db):
    pl.DataFrame({"text": ["\x1b[2J [bold]so[/bold]"]}).write_csv("texts.csv")
    assert "\\x1b[2J [bold][so][/bold]" in blackgram("concordance", "so", "texts.csv").stdout


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        ((" ", CORPUS), {}, "blank"),
        (("a",), {}, "No source is given"),
        (("a", CORPUS), {"corpus": "x"}, "Both"),
        (("a", CORPUS), {"author": "Adams"}, "Choose from: John Adams"),
        (("a", CORPUS.drop("author")), {"author": "Adams"}, "no authors"),
    ],
)
def test_mistakes_are_refused(db, arguments, settings, message):
    with pytest.raises(BlackgramError, match=message):
        db.concordance(*arguments, **settings)
