"""Stand-ins in the place of spans, and finding an author's name and addresses."""

import random
import unicodedata

import polars as pl
import pytest

from blackgram.etl.clean.addresses import addresses_in
from blackgram.etl.clean.masks import masked
from blackgram.etl.clean.names import name_places
from blackgram.etl.clean.setting import words_in_setting
from blackgram.etl.clean.vocabulary import Vocabulary
from blackgram.etl.text.sentences import split_sentences
from blackgram.etl.text.words import function_words
from blackgram.settings import resolved
from blackgram.settings.etl import TextSettings


def without(texts, is_cut):
    """Each text, taken for one sentence, less the tokens that pass the test; None if it goes."""
    split = split_sentences(pl.Series(texts), resolved(TextSettings))
    tokens = split.group_by("doc", maintain_order=True).agg(pl.col("tokens").explode())["tokens"]
    spans = [[{"start": at, "n": 1} for at, one in enumerate(row) if is_cut(one)] for row in tokens]
    frame = pl.DataFrame({"text": texts, "spaced_tokens": tokens.list.join(" "), "spans": spans})
    left = dict(masked(frame.with_row_index())["index", "text"].rows())
    return [left.get(index) for index in range(len(texts))]


def test_by_hand():
    cases = {
        "We asked Ames about the harbour.": "We asked X about the harbour.",
        "Ames, who sails, knew the harbour.": "X, who sails, knew the harbour.",
        "It was Ames's boat in the harbour.": "It was X's boat in the harbour.",
        "The sailor (Ames Ames) knew the harbour.": "The sailor (X) knew the harbour.",
        "The Birch-Ames bill  passed\ntoday.": "The Birch-X bill  passed\ntoday.",
        unicodedata.normalize("NFD", "The café of Ames was closed."): "The café of X was closed.",
        "They all live in Ariz.": "They all live in X.",
        "It is all on www.a-very-long-name-indeed.org now.": "It is all on X now.",
        "By Ames": None,
    }
    is_cut = {"Ames", "Ariz.", "www.a-very-long-name-indeed.org"}.__contains__
    assert without(list(cases), is_cut) == list(cases.values())


def test_the_other_words_stay_whole_and_apart():
    rng = random.Random(0)
    joints = [" ", " ", ", ", "-", " (", ") ", "\u00a0", " “", "” ", "\n", "; "]
    rows = [
        ["cut", *rng.choices(["cut", "harbour", "éléphant", "здравствуй"], k=9)] for _ in range(300)
    ]
    texts = ["".join(word + rng.choice(joints) for word in row) + "end" for row in rows]
    left = without(texts, lambda token: token == "cut")
    assert sum(one is not None for one in left) > 250
    for row, text in zip(rows, left, strict=True):
        if text is not None:
            found = pl.Series([text]).str.extract_all(r"\w+").item().to_list()
            assert [word for word in found if word != "X"] == [
                *(w for w in row if w != "cut"),
                "end",
            ]


@pytest.mark.parametrize(
    ("label", "text", "found"),
    [
        (
            "BillNelson",
            "Bill Nelson's new bill by NELSON, bill nelson",
            "bill nelson nelson bill nelson",
        ),
        (
            "Ames, Ann B.",
            "Ann B. Ames at aames@mail.org, @AnnAmes, plan B",
            "ann b ames aames annames",
        ),
        ("Jo Müller", "Muller, Mueller and müller or Jo, not jo", "muller mueller müller jo"),
        (
            "Will Smith",
            "Will you ask Will Smith? smithforsenate.com, Smithsonian",
            "will smith smithforsenate",
        ),
        ("Ann Young", "A young man met Young", "young"),
        ("Ames", "james@corp.com, boardgames.com, FramesPerSecond, ames_99", "ames"),
        ("Li Wu", "by li wu and wu", "li wu"),
        ("May Long", "Long queues met May Long", "may long"),
        ("Łukasz Bjørnstad", "Lukasz or bjornstad", "lukasz bjornstad"),
        ("Niamh O'Dowd", "It read odowd", "odowd"),
        ("Ирина Соколова", "Соколовой дали сокола", "соколовой"),
        ("王小明", "昨天王小明说小村明天", "王 小 明"),
        ("hr204@post.example", "An example by post", ""),
        ("author-3", "The author of 3 books", ""),
        ("foxnews.com", "See FoxNews.com or a dot com", "foxnews"),
    ],
)
def test_a_name_is_found_in_its_parts_and_spellings(label, text, found):
    stop_words = function_words("en")
    words = words_in_setting(
        pl.DataFrame({"author_id": 0, "doc": 0, "text": text, "space_after": " "}), stop_words
    )
    vocabulary = Vocabulary.of(stop_words, pl.Series(["young", "long"]))
    places = name_places(words, pl.DataFrame({"doc": 0, "label": label}), vocabulary)
    assert " ".join(words.of_word(pl.col("word")).gather(places)) == found


@pytest.mark.parametrize(
    "address",
    [
        "first-last+tag@mail.example",
        "inkpot77 [at] mailbox [dot] example",
        "ann(at)corp.com",
        "ann dot lee at corp dot com",
        "jane.roe at corp.org",
        "jane at gmail.com",
        "janeroe @ uni-bonn.ch",
        "janeroe_at_gmail_dot_com",
        "janeroe.github.dev",
        "janeroe.me",
        "＠jane-roe",
        "@ann_lee",
        "https://a.example/x?y=1&z=2",
        "www.example.co.uk/a",
        "bit.ly/3xYz",
        "ames.senate.gov",
        "(202) 224-3954",
        "202/224-3954",
        "+44 7700 900123",
        "07700900123",
        "01 23 45 67 89",
        "1-800-FLOWERS",
    ],
)
def test_an_address_is_found_whole(address):
    found = addresses_in(pl.Series([f"Do try {address}, then.", f"找{address}问"]))
    length = len(address.replace(" ", ""))
    assert found.rows() == [(0, 5, 5 + length), (1, 1, 1 + length)]


def test_prose_and_dates_are_no_addresses():
    texts = ["Meet at noon @ home.", "In 2004-2005 and/or on 2004-05-06.", "It cost $1,250,000."]
    texts += ["We looked at the dot com bubble.", "She stared at polka dot dresses.", "So.it goes"]
    assert addresses_in(pl.Series(texts)).is_empty()


def test_an_address_within_a_word_takes_that_word_and_no_other():
    texts = ["It was order ab12345678cd", "Then we left.", "Ring tel5551234567 today."]
    text = words_in_setting(
        pl.DataFrame({"author_id": 0, "doc": 0, "text": texts, "space_after": " "}), []
    )
    found = text.words.with_columns(text.of_word(pl.col("word"))).filter("is_address")
    expected = [("ab12345678cd", 10, 22), ("tel5551234567", 4, 17)]
    assert found["word", "start", "end"].rows() == expected
