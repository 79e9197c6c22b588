import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from blackgram import BlackgramError, StyleVectorizer
from blackgram.answers import embedding
from support.cli import blackgram
from support.models import styled_corpus

CORPUS = styled_corpus(4, 6, prefix="writer")
TEXTS, AUTHORS = CORPUS["text"].to_list(), CORPUS["author"].to_list()


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "csv"])
def test_each_format_holds_the_vectors_in_the_sources_order(db, monkeypatch, suffix):
    monkeypatch.setattr(embedding, "TEXTS_AT_ONCE", 10)
    CORPUS.write_csv("texts.csv")
    assert blackgram("embed", "char-ngrams", "texts.csv", "--out", f"v.{suffix}").code == 0
    read = {"parquet": pl.read_parquet, "jsonl": pl.read_ndjson, "csv": pl.read_csv}[suffix]
    rows = read(f"v.{suffix}")
    vectors = rows[:, 2:].to_numpy() if suffix == "csv" else np.array(rows["vector"].to_list())
    tfidf = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), lowercase=False, sublinear_tf=True)
    np.testing.assert_allclose(vectors, tfidf.fit_transform(TEXTS).toarray(), atol=1e-6)
    assert rows[:, :2].equals(CORPUS.select("doc_id", "author"))


def test_rows_need_no_author_id_or_text_and_a_long_text_is_read_to_its_end(db, model):
    start = " ".join(TEXTS[:6]) * 20
    texts = [start, start + " ".join(TEXTS[6:12]) * 20, None]
    result = db.embed(model, pl.DataFrame({"text": texts}))
    vectors = result.rows["vector"].to_numpy()
    assert result.rows[:, :2].rows() == [("1", None), ("2", None), ("3", None)]
    assert not np.allclose(vectors[0], vectors[1], atol=1e-3) and not vectors[2].any()
    assert result.warnings == ["Blank texts, whose vectors are zeros: 1."]
    expected = StyleVectorizer(model, normalize=False).fit_transform(texts[:2])
    np.testing.assert_allclose(vectors[:2], expected, atol=1e-6)


def test_a_failure_leaves_the_earlier_file(db, model, monkeypatch):
    Path("v.parquet").write_text("earlier")
    with pytest.raises(BlackgramError, match="no text column"):
        db.embed(model, CORPUS, CORPUS.drop("text"), out="v.parquet")
    monkeypatch.setattr(embedding, "MOST_BASELINE_CELLS", 100)
    with pytest.raises(BlackgramError, match="over the limit"):
        db.embed("char-ngrams", CORPUS, out="v.parquet")
    assert [path.read_text() for path in Path().iterdir()] == ["earlier"]


@pytest.mark.parametrize("name", ["char-ngrams", "cosine-delta", None])
def test_the_transformer_works_in_a_pipeline_and_survives_pickling(db, model, name):
    pipeline = make_pipeline(StyleVectorizer(name or model), LinearSVC())
    assert cross_val_score(pipeline, TEXTS, AUTHORS, cv=2).mean() > 0.8
    fitted = clone(pipeline[0]).fit(iter(TEXTS))
    vectors = fitted.transform(CORPUS["text"])
    restored = pickle.loads(pickle.dumps(fitted)).transform(np.array(TEXTS))
    assert abs(vectors - restored).max() == 0
    assert (vectors @ vectors.T).diagonal() == pytest.approx(1, abs=1e-4)
    assert len(fitted.get_feature_names_out()) == vectors.shape[1]


@pytest.mark.parametrize("texts", ["one string", CORPUS, ["a text", None]])
def test_the_transformer_refuses_what_is_not_texts(texts):
    with pytest.raises(ValueError, match="Expected a"):
        StyleVectorizer().fit(texts)


def test_the_transformer_must_be_fitted():
    with pytest.raises(NotFittedError):
        StyleVectorizer().transform(TEXTS)
