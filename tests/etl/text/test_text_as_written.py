"""Books, dialogue, other scripts and stray characters, from a source to sentences and back."""

import random
import sys
import textwrap
import unicodedata

import duckdb
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackgram import Database
from blackgram.etl.text.documents import tokenize
from blackgram.etl.text.tokenizer import LONGEST_CHUNK
from blackgram.settings import resolved
from blackgram.settings.etl import TextSettings
from support.cli import blackgram
from support.corpora import generated
from support.sources import jsonl_text, save

PROSE = [
    "The carrier came late that evening, and nobody in the house had thought to leave a lamp "
    "burning for him at the gate.",
    "He stood a long while in the rain before Mrs. Harlow heard the horse and sent the boy down "
    "with a lantern and the key.",
    "By then the letters were wet through, and the one from London could hardly be read at all.",
]


def split(*texts, **text_settings):
    rows = pl.DataFrame({"text": texts}).with_columns(doc_id=pl.lit("d"), author=pl.lit("a"))
    found = tokenize(rows, resolved(TextSettings, text_settings))[1]
    return found.with_columns(tokens=pl.col("spaced_tokens").str.split(" "))


def sentences(text, **text_settings):
    return [" ".join(one.split()) for one in split(text, **text_settings)["text"]]


def query(database, statement):
    with duckdb.connect(database.path, read_only=True) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize(
    ("width", "indent", "line_end"), [(40, "", "\n"), (72, "", "\r\n"), (60, "    ", "\n")]
)
def test_a_hard_wrapped_book_with_a_byline(width, indent, line_end):
    wrapped = textwrap.indent(textwrap.fill(" ".join(PROSE), width), indent)
    text = f"CHAPTER I\nBy Ann Lee\n{wrapped}\n\nThe end".replace("\n", line_end)
    assert sentences(text) == ["CHAPTER I", "By Ann Lee", *PROSE, "The end"]


def test_a_byline_does_not_take_the_next_sentence():
    text = "By Ann Lee\n" + " ".join(PROSE) + "\nContact: the press office\nPosted at noon"
    assert sentences(text) == ["By Ann Lee", *PROSE, "Contact: the press office", "Posted at noon"]


def test_the_user_may_say_what_a_line_break_means():
    assert sentences("One\nTwo\n\nThree", lines="wrapped") == ["One Two", "Three"]
    wrapped = textwrap.fill(PROSE[0], 30)
    assert sentences(wrapped, lines="breaks") == wrapped.splitlines()


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("en", ['"Oh!" said Emma.', '"Is it true?"', "He nodded.", "'Go.'", "(She went.)", "So."]),
        ("en", ["“Oh!” said Emma.", "“He said ‘no.’”", "‘Why?’ she asked.", "Nobody knew."]),
        ("fr", ["« Viens ! » dit-il.", "« Pourquoi ? »", "M. Dupont l’a vu.", "«Non.»", "Fin."]),
        ("de", ["„Komm!“, sagte er.", "„Warum?“", "»Nein.«", "»Gut!« rief sie.", "Dr. Ott kam."]),
        ("ru", ["«Иди!» — сказал он.", "— Почему? — спросила она.", "А. С. Пушкин писал."]),
    ],
)
def test_dialogue_keeps_its_quotes_and_its_speaker(lang, expected):
    assert sentences(" ".join(expected), lang=lang) == expected


def test_chinese_has_no_spaces_to_go_by():
    expected = ["他说：“你好！”", "她笑了。", "真的吗？", "「是的……好。」"] * 20
    assert len("".join(expected)) > LONGEST_CHUNK
    assert sentences("".join(expected), lang="zh") == expected
    assert split("她笑了。", lang="zh")["tokens"].to_list() == [["她", "笑", "了", "。"]]


def test_text_without_punctuation_is_cut():
    assert split("and so on " * 150)["n_tokens"].to_list() == [200, 200, 50]


def test_a_run_without_white_space_is_cut_into_tokens_and_kept_whole():
    text = "x" * (2 * LONGEST_CHUNK + 1)
    (row,) = split(text).to_dicts()
    assert [len(token) for token in row["tokens"]] == [LONGEST_CHUNK, LONGEST_CHUNK, 1]
    assert row["text"] == text


PARTS = [
    *("a", "Cafe\u0301", "é", "\u0301", "İ", "ΟΔΟΣ", "한", "\u1112\u1161\u11ab", "好", "。", "Mr."),
    *(".", "!", "…", '"', "«", "»", "👩\u200d👧", "🇫🇷", "\ufffd", "\ufeff", "\u200b", "\u2126"),
    *(" ", "\xa0", "\n", "\r\n", "\t", "\0", "\x1b[0m", "\x0c", "\x1f", "\x85", "\u2028", "\u2000"),
]
ANY_TEXT = st.lists(st.sampled_from(PARTS), max_size=25).map("".join).filter(str.strip)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(ANY_TEXT, min_size=8, max_size=8), st.sampled_from(["en", "zh"]))
def test_spans_cut_any_text_and_lose_nothing(texts, lang):
    found = split(*texts, lang=lang)
    for doc, text in enumerate(texts):
        own = found.filter(doc=doc)
        cut = [text[start:end] for start, end in own.select("start_char", "end_char").rows()]
        assert cut == own["text"].to_list()
        assert "".join("".join(cut).split()) == "".join(text.split())


def test_stored_tokens_and_terms_are_composed_and_lowered_as_python_does_it(tmp_path):
    rng = random.Random(0)
    texts = ["".join(rng.choices(PARTS, k=20)) + "A" for _ in range(300)] + ["Plain ASCII."]
    database = Database(tmp_path / "db.duckdb")
    database.ingest(pl.DataFrame({"author": "ann", "text": texts}))
    for text, tokens, terms in query(database, "select text, tokens, terms from _store.sentences"):
        decomposed = unicodedata.normalize("NFD", "".join(text.split()))
        assert sorted(unicodedata.normalize("NFD", "".join(tokens))) == sorted(decomposed)
        assert terms.split(" ") == [unicodedata.normalize("NFC", one.lower()) for one in tokens]


def test_odd_characters_come_out_as_they_went_in_and_accents_count_as_one(tmp_path):
    composed = "Un café très naïf, s’il vous plaît."
    odd = " Nul\0, \x1b[32mgreen\x1b[0m, 👩\u200d👧👍🏽.\x0c\r\nCut short \ud83d"
    texts = [composed, unicodedata.normalize("NFD", composed), odd]
    rows = [{"id": n, "author": "ann", "text": text} for n, text in enumerate(texts)]
    rows.append({"id": 3, "author": "bob", "text": "Rien à dire."})
    database = Database(tmp_path / "db.duckdb")
    database.run(save(tmp_path / "a.jsonl", jsonl_text(rows)), lang="fr", selector="tfidf")
    assert query(database, "select tf from ngram_weights where ngram = 'café très naïf'") == [(2,)]
    database.export(tmp_path / "raw.parquet", arm="raw")
    exported = pl.read_parquet(tmp_path / "raw.parquet").sort("doc_id")["text"]
    assert exported.to_list()[:3] == [*texts[:2], odd.replace("\ud83d", "\ufffd")]

    # The corpus remembers its language: English rules would leave "l’homme" whole.
    database.ingest(pl.DataFrame({"id": [4], "author": ["bob"], "text": ["l’homme"]}))
    assert query(database, "select tokens from sentences where doc_id = '4'") == [
        (["l’", "homme"],)
    ]


def test_a_whole_novel_in_one_file():
    paragraph = textwrap.fill(" ".join(PROSE).replace("the", "thé"), 70) + "\n\n"
    found = split(paragraph * 3_500)  # longer than the million characters that spaCy takes
    assert found.height == 3 * 3_500
    assert found["end_char"][-1] == len(paragraph) * 3_500 - 2


@pytest.mark.parametrize(("lang", "cause"), [("klingon", "no rules"), ("th", "another package")])
def test_a_language_that_cannot_be_tokenized_says_why(tmp_path, monkeypatch, lang, cause):
    monkeypatch.setitem(sys.modules, "pythainlp", None)
    generated().write_csv(tmp_path / "a.csv")
    outcome = blackgram("ingest", tmp_path / "a.csv", "--lang", lang, "--db", tmp_path / "db")
    assert (outcome.code, cause in outcome.stderr) == (2, True)
    assert not (tmp_path / "db").exists()
