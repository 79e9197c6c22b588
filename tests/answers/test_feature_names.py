import csv
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from blackgram import StyleVectorizer
from blackgram.data.demo import addresses
from blackgram.training.encoders import habit_names, habits
from blackgram.training.encoders.features import code_units

ODD = ['doc_id author =1+1 "a,\nb"', "\x1b\u202e😀 v0", "", "iPAD 3D A a xx", "@x\t-y\x02", "ǅ İ"]
TEXTS = [*addresses()["text"].head(4).str.head(1500), *ODD]


@pytest.mark.parametrize("model", ["char-ngrams", "cosine-delta", "masked-ngrams"])
def test_a_baselines_columns_have_distinct_printable_names(db, model):
    db.embed(model, pl.DataFrame({"text": TEXTS}), out="v.csv")
    with Path("v.csv").open(encoding="utf-8", newline="") as file:
        header = next(csv.reader(file))
    assert header[2:] == StyleVectorizer(model).fit(TEXTS).get_feature_names_out().tolist()
    assert len(set(header)) == len(header)
    assert all(name[0].isalpha() and name.isprintable() for name in header)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("char-ngrams", "characters: ' up'"),
        ("cosine-delta", "word: upon"),
        ("masked-ngrams", "masked: upon it"),
    ],
)
def test_a_name_is_that_of_its_column(model, name):
    texts = ["on it", "rely upon it", "it is", "so on", "is it so"]
    vectorizer = StyleVectorizer(model).fit(texts)
    column = vectorizer.transform(texts)[:, vectorizer.get_feature_names_out().tolist().index(name)]
    assert (column > 0).nonzero()[0].tolist() == [1]


def test_habits_are_named_for_what_was_counted(monkeypatch):
    monkeypatch.setattr(habit_names, "CHARS_AT_ONCE", 10)
    texts = ["She walked to Paris, slowly. To Rome, to NATO in 1999.", "Hm"]
    words = habits.count_words([code_units("she to")]).indices
    counts = habits.count_habits([code_units(text) for text in texts], words)
    columns = np.unique(counts.indices)
    names = habit_names.habit_names(texts, words, columns)
    counted = dict(zip(names, counts[0, columns].toarray()[0], strict=True))
    expected = {
        "masked: <start> She xx": 1,
        "masked: to": 2,
        "masked: To Xx ,": 1,
        "masked: Xx ,": 2,
        "masked: XX xx 00": 1,
        "masked: Xx <end>": 0,
        "endings: -d to": 1,
        "skeleton: Xx , xx": 2,
        "marks: , . ,": 1,
        "openings: She": 1,
        "lengths: 6": 2,
    }
    assert {name: counted.get(name) for name in expected} == expected


def test_a_trained_models_columns_are_numbered(model):
    assert StyleVectorizer(model).fit(TEXTS).get_feature_names_out()[:2].tolist() == ["v0", "v1"]


@pytest.mark.parametrize("model", ["cosine-delta", "masked-ngrams"])
def test_too_few_texts_to_standardize_get_a_warning(db, model):
    for texts, why in (TEXTS[:1] * 9, "says nothing"), (TEXTS[:4], "4 texts say little"):
        (warning,) = db.embed(model, pl.DataFrame({"text": texts})).warnings
        assert why in warning and "at least 5" in warning
    with pytest.warns(UserWarning, match="opposites"):
        StyleVectorizer(model).fit(TEXTS[:2])
    assert db.embed(model, pl.DataFrame({"text": TEXTS[:5]})).warnings == []
    assert db.embed("char-ngrams", pl.DataFrame({"text": TEXTS[:1]})).warnings == []
