"""A phrase is cut from everyone, so many authors' pet words must not add up to the language."""

import random

import polars as pl

from blackgram import Database
from support.corpora import SYLLABLES


def test_many_authors_lose_their_own_words_and_keep_those_that_all_use(tmp_path):
    rng = random.Random(0)
    words = sorted({"".join(rng.choices(SYLLABLES, k=3)) for _ in range(900)})[:400]
    rows = []
    for number, pet in enumerate(words):
        # Every word is one author's pet, and in one of twenty of the others' documents.
        own = f"{pet}own"
        for _ in range(10):
            chosen = rng.sample([pet, own, *rng.sample(words, 20)], 22)
            rows.append((f"author-{number}", f"The {' and '.join(chosen)} it."))
    corpus = pl.DataFrame(rows, ["author", "text"], orient="row")
    db = Database(tmp_path / "db.duckdb")
    db.run(corpus)
    left = db.export().rows["text"]
    assert not left.str.contains("own ").any()
    assert left.str.extract_all(r"\w+").explode().is_in(words).sum() > 0.9 * 21 * len(rows)
