import random
import unicodedata
from itertools import groupby

import polars as pl
import pytest

from blackgram import Database
from blackgram.etl.arms.documents import rewritten
from support.cli import blackgram

TEXT = "The cat's 12.5 lives,\n  in  Zürich!"


def distorted(texts, words, marks):
    return rewritten(texts, "distorted", {"words": words, "marks": marks}).to_list()


@pytest.mark.parametrize(
    ("marks", "expected"),
    [("word", "The *'* #.# *,\n  in  *!"), ("character", "The ***'* ##.# *****,\n  in  ******!")],
)
def test_by_hand(marks, expected):
    decomposed = unicodedata.normalize("NFD", TEXT)
    masked = distorted([TEXT, decomposed, ""], ["the", "in"], marks)
    assert masked == [expected, expected, ""]


@pytest.mark.parametrize("marks", ["word", "character"])
def test_against_plain_python(marks):
    def plainly(text):
        for mark, run in groupby(text, lambda c: "*" if c.isalpha() else "#" * c.isdigit()):
            run = "".join(run)
            if not mark or run.lower() in ("a", "яa"):
                yield run
            else:
                yield mark * (1 if marks == "word" else len(run))

    rng = random.Random(0)
    texts = ["".join(rng.choices("aAЯ語1٣ _*#.\n😀", k=30)) for _ in range(200)]
    assert distorted(texts, ["a", "яa"], marks) == ["".join(plainly(t)) for t in texts]


def test_the_export_keeps_the_most_frequent_words_and_needs_no_run(tmp_path):
    db = Database(tmp_path / "test.duckdb", threads=1)
    texts = ["The cat. THE dog, the cat!", "A dog ran 3 km. A cat sat."]
    db.ingest(pl.DataFrame({"id": ["1", "2"], "author": ["x", "y"], "text": texts, "year": [1, 2]}))
    flags = ["--arm", "distorted", "--frequent-words", 3, "--marks", "character"]
    assert blackgram("export", tmp_path / "out.jsonl", *flags, "--db", db.path).code == 0
    # "a" and "dog" tie, and "a" comes first.
    assert pl.read_ndjson(tmp_path / "out.jsonl")["text", "year"].rows() == [
        ("The cat. THE ***, the cat!", 1),
        ("A *** *** # **. A cat ***.", 2),
    ]
