"""Cutting spans out of sentences, and finding an author's name."""

import random
import unicodedata

import polars as pl
import pytest

from blackgram.etl.clean.masks import masked
from blackgram.etl.clean.names import name_places
from blackgram.etl.text.sentences import split_sentences
from blackgram.etl.text.words import Lexicon, function_words, words_of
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
        "We asked Ames about the harbour.": "We asked about the harbour.",
        "Ames, who sails, knew the harbour.": "who sails, knew the harbour.",
        "It was Ames's boat in the harbour.": "It was boat in the harbour.",
        "The sailor (Ames) knew the harbour.": "The sailor knew the harbour.",
        "The harbour is yours, Ames.": "The harbour is yours.",
        "The sailor, Ames, knew the harbour.": "The sailor, knew the harbour.",
        "The Birch-Ames bill  passed\ntoday.": "The Birch bill  passed\ntoday.",
        unicodedata.normalize("NFD", "The café of Ames was closed."): "The café of was closed.",
        "It was signed by Mr. Ames!": "It was signed by Mr.",
        "By Ames": None,
    }
    assert without(list(cases), lambda token: token == "Ames") == list(cases.values())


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
            assert [word for word in found if word != "cut"] == [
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
        ("author-3", "The author of 3 books", ""),
        ("foxnews.com", "See FoxNews.com or a dot com", "foxnews"),
    ],
)
def test_a_name_is_found_in_its_parts_and_spellings(label, text, found):
    words = words_of(pl.DataFrame({"doc": [0], "text": [text]}), function_words("en"))
    places = name_places(
        words,
        pl.DataFrame({"doc": [0], "label": [label]}),
        Lexicon(function_words("en"), ["young"]),
    )
    assert " ".join(words["word"].gather(places)) == found
