from itertools import combinations

import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.svm import LinearSVC

from blackgram import BlackgramError, Database
from support.cli import blackgram
from support.models import rows_of, styled_corpus

TOPICS = ["tax budget levy", "war army siege", "crop farm wheat"]


def with_topics(corpus):
    row = pl.int_range(pl.len())
    topic = (row % 3).replace_strict(dict(enumerate(TOPICS)))
    source = pl.format("site-{}", pl.col("author").rank("dense") % 2)
    text = pl.format("{} {}", pl.col("text").str.head(30), topic)
    return corpus.with_columns(text=text, topic=topic, source=source)


@pytest.fixture
def rows():
    return with_topics(styled_corpus(6, 9, prefix="new"))


@pytest.fixture
def stored(tmp_path):
    def store(rows):
        database = Database(tmp_path / "test.duckdb", threads=1)
        database.ingest(rows, corpus="news")
        return database

    return store


@pytest.mark.parametrize("flags", [(), ("--source-column", "source")])
def test_the_scores_are_scikit_learns(stored, rows, flags):
    db = stored(rows)
    flags = "--corpus", "news", "--topic-column", "topic", "--db", db.path, *flags
    assert blackgram("evaluate", "char-ngrams", *flags).code == 0
    scores = dict(rows_of(db, "select metric, value from evaluations"))

    counter = TfidfVectorizer(
        analyzer="char", ngram_range=(3, 3), lowercase=False, sublinear_tf=True
    )
    vectors = counter.fit_transform(rows["text"]).toarray()
    same, cosines = [], []
    for (i, one), (j, other) in combinations(enumerate(rows.to_dicts()), 2):
        author, topic, source = (one[key] == other[key] for key in ("author", "topic", "source"))
        if (author and not topic) or (not author and topic and (source or "source" not in flags)):
            same.append(author)
            cosines.append(vectors[i] @ vectors[j])
    assert scores["cross_topic_auc"] == pytest.approx(roc_auc_score(same, cosines), abs=1e-4)
    assert scores["cross_topic_auc"] < scores["verification_auc"] - 0.1

    authors = rows["author"].to_numpy()
    guesses = cross_val_predict(
        LinearSVC(), vectors, authors, groups=rows["topic"], cv=LeaveOneGroupOut()
    )
    assert scores["cross_topic_accuracy"] == pytest.approx(np.mean(guesses == authors), abs=0.02)


@pytest.mark.parametrize(
    ("topic", "warning", "n_scores"),
    [
        (pl.col("author"), "no author has two topics", 0),
        (pl.col("doc_id"), "no two authors of one source share a topic", 1),
        (pl.when(pl.int_range(pl.len()) > 1).then("topic"), "for lack of one: 2", 2),
    ],
)
def test_topics_that_will_not_do_get_a_reason(stored, rows, topic, warning, n_scores):
    db = stored(rows.with_columns(topic=topic))
    found = db.evaluate("cosine-delta", corpus="news", topic_column="topic")
    assert warning in " ".join(found.warnings)
    assert found.scores["metric"].str.starts_with("cross_topic").sum() == n_scores


def test_a_wrong_column_is_refused(stored, rows):
    db = stored(rows)
    with pytest.raises(BlackgramError, match=r"(?s)no column|has a column theme.*topic"):
        db.evaluate("cosine-delta", corpus="news", topic_column="theme")
    with pytest.raises(BlackgramError, match="Add --topic-column"):
        db.evaluate("cosine-delta", corpus="news", source_column="source")
