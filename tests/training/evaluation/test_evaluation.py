import shutil

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import davies_bouldin_score

from blackgram import BlackgramError
from blackgram.settings.metrics import METRICS, metrics_needing
from blackgram.training.data.texts import Texts
from blackgram.training.evaluation import metrics, unseen
from blackgram.training.models.trained import TrainedModel
from support.cli import blackgram
from support.models import rows_of, styled_corpus

RANKED = set(metrics_needing("vectors"))
PAIRED = set(metrics_needing("pairs"))

USUAL_METRICS = set(METRICS) - set(metrics_needing("topic_pairs", "topic_folds"))


def test_scores_embeddings_and_predictions_are_written_back(db, folders):
    folder = folders("sna-small")
    flags = ["--corpus", "new-1", "new-2", "--format", "json", "--db", db.path]
    printed = blackgram("evaluate", folder, "char-ngrams", "cosine-delta", *flags).rows
    stored = rows_of(db, "select model, corpus, metric, value from evaluations")
    assert sorted(stored) == sorted(tuple(row.values()) for row in printed)
    assert rows_of(db, "select model from models") == [("sna-small",)]
    scores = {row[2]: row[3] for row in stored if row[:2] == ("sna-small", "new-2")}
    assert set(scores) == USUAL_METRICS
    query = """
        select author, text, vector, predicted, n_tokens
        from documents join embeddings using (corpus, doc_id, author)
        join predictions using (model, corpus, doc_id, author)
        where model = 'sna-small' and corpus = 'new-2'
    """
    authors, texts, vectors, predicted, lengths = map(
        np.array, zip(*rows_of(db, query), strict=True)
    )
    np.testing.assert_allclose(
        vectors, TrainedModel.load(folder).embed(Texts(texts.tolist())), atol=1e-4
    )
    assert scores["davies_bouldin"] == pytest.approx(davies_bouldin_score(vectors, authors))
    assert scores["accuracy"] == pytest.approx(np.mean(authors == predicted))
    assert scores["tfidf_focus_uniform"] == pytest.approx(np.mean(100 / lengths))


def test_evaluating_again_leaves_one_row_for_each_score(db):
    for _ in range(2):
        outcome = blackgram("evaluate", "cosine-delta", "--corpus", "new-*", "--db", db.path)
    assert "On new-1" in outcome.stdout and "On new-2" in outcome.stdout
    assert rows_of(db, "select count(*) from evaluations") == [(12,)]
    assert rows_of(db, "select count(*) from embeddings") == [(80,)]


def test_a_folder_is_scored_once_and_namesakes_are_told_apart(db, folders, tmp_path):
    one, other = (shutil.copytree(folders("sna-small"), tmp_path / x / "model") for x in "ab")
    scores = db.evaluate([str(one), f"{one}/", str(other)], corpus="new-1").scores
    assert scores.filter(metric="simrank")["model"].to_list() == ["model", str(other.resolve())]


def test_an_overlap_is_refused_by_name_unless_allowed(db, folders):
    copied = styled_corpus()[5].with_columns(author=pl.lit("stranger"), doc_id=pl.lit("copy"))
    db.ingest(pl.concat([styled_corpus(2, 5, seed=1), copied]), corpus="leaky")
    shared = r"2 authors \(author-0, author-1\) and 1 text \(copy\)"
    with pytest.raises(BlackgramError, match=shared):
        db.evaluate(folders("sna-small"), corpus=["new-1", "leaky"])
    assert rows_of(db, "from evaluations") == []
    allowed = db.evaluate(folders("sna-small"), corpus="leaky", allow_overlap=True)
    assert allowed.scores.height == len(USUAL_METRICS) and "overlaps" in allowed.warnings[0]


def test_passages_of_one_work_stay_in_one_fold_and_do_not_find_each_other(db):
    # Every work has a style of its own, so nothing but the work can give its author away.
    works = (
        styled_corpus(16, 6)
        .group_by("author", maintain_order=True)
        .agg(pl.col("text").str.join(" "))
    )
    books = works.select("text", doc_id="author", author=(pl.int_range(16) % 4).cast(pl.String))
    db.ingest(books, corpus="books", chunk_tokens=60)
    leaking, grouped = (
        dict(
            db.evaluate("char-ngrams", corpus="books", group_by=column)
            .scores["metric", "value"]
            .rows()
        )
        for column in ("doc_id", None)
    )
    assert leaking["accuracy"] > 0.8 > 0.5 > grouped["accuracy"]
    assert leaking["mrr"] > 0.9 > 0.6 > grouped["mrr"]
    query = """
        select count(distinct fold) from predictions join documents using (corpus, doc_id)
        group by metadata ->> 'work'
    """
    assert rows_of(db, query) == [(1,)] * 16


def test_c_is_chosen_on_the_tuning_corpus_alone(db, monkeypatch):
    db.ingest(styled_corpus(3, 5, prefix="tuning"), corpus="tuning")
    calls = []

    def best_at_10(vectors, labels, folds, c):
        calls.append((len(labels), c))
        return labels if c == 10 else labels[::-1]

    monkeypatch.setattr(metrics, "svm_predictions", best_at_10)
    db.evaluate("cosine-delta", corpus="new-1", tune_on="tuning")
    assert calls == [*((15, c) for c in metrics.SVM_COSTS), (40, 10)]
    assert rows_of(db, "select distinct svm_c from evaluations") == [(10,)]


@pytest.mark.parametrize(
    ("corpus", "group_by", "scored", "explanation"),
    [
        (styled_corpus(3, 2), None, RANKED | PAIRED, "too small for accuracy"),
        (styled_corpus(2, 9)[:10], None, RANKED | PAIRED, "too small for accuracy"),
        (styled_corpus(3, 6)[:13], None, RANKED | PAIRED | {"accuracy"}, "two documents: 1"),
        (styled_corpus(2, 6).with_columns(work="author"), "work", RANKED, "no author has two"),
    ],
)
def test_a_small_corpus_gets_the_scores_it_can_and_a_reason(
    db, corpus, group_by, scored, explanation
):
    db.ingest(corpus, corpus="small")
    result = db.evaluate("char-ngrams", corpus="small", group_by=group_by)
    assert set(result.scores["metric"]) == scored and result.scores["value"].is_finite().all()
    assert explanation in result.warnings[0]


def test_mistakes_exit_2_with_the_cure(db, monkeypatch):
    db.ingest(styled_corpus(3, 1), corpus="singles")
    db.ingest(styled_corpus(4, 10, prefix="new-1")[:30], corpus="part")
    monkeypatch.setattr(unseen, "MOST_DOCUMENTS", 50)
    for arguments, message in [
        ("nobody --corpus new-1", "choose from: char-ngrams, cosine-delta"),
        ("char-ngrams --corpus old-*", "No corpus matches old-*"),
        ("char-ngrams --corpus new-1 --group-by book", "Its other columns are: work"),
        ("char-ngrams --corpus new-* --tune-on new-2", "both tuned on and scored"),
        ("char-ngrams --corpus part --tune-on new-1", "both tuned on and scored"),
        ("char-ngrams --corpus singles", "too small to score"),
        ("char-ngrams --corpus reference", "at most 50"),
    ]:
        outcome = blackgram("evaluate", *arguments.split(), "--db", db.path)
        assert outcome.code == 2 and message in outcome.stderr
