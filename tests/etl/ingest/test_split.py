import shutil

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from support.cli import blackgram
from support.corpora import generated
from support.models import rows_of, styled_corpus

SIZES = {"unseen_sets": 2, "authors": 3, "docs": 4}
PLACED = "select corpus, author, doc_id from documents where corpus != 'all' order by all"


def corpus():
    """Author n has n + 3 documents. One text is filed under all of them, and one twice."""
    rows = styled_corpus(12, 14).filter(
        pl.int_range(pl.len()) % 14 < pl.int_range(pl.len()) // 14 + 3
    )
    spam = rows.unique("author").with_columns(
        doc_id=pl.col("author") + "/spam", text=pl.lit("Buy!")
    )
    return pl.concat([rows, spam, rows[-1].with_columns(doc_id=pl.lit("repeat"))])


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    database = Database(tmp_path_factory.mktemp("split") / "test.duckdb", threads=1)
    database.ingest(corpus(), corpus="all")
    return database.path


@pytest.fixture
def db(ingested, tmp_path):
    return Database(shutil.copy(ingested, tmp_path), threads=1)


def test_the_parts_share_no_author_and_no_text(db):
    flags = ["--unseen-sets", 2, "--authors", 3, "--docs", 4, "--format", "json"]
    outcome = blackgram("split", "--corpus", "all", *flags, "--db", db.path)
    sizes = [(row["corpus"], row["n_authors"]) for row in outcome.rows]
    assert sizes == [("reference", 6), ("unseen-1", 3), ("unseen-2", 3)]
    assert "another author: 13." in outcome.stderr
    parts = "from documents where corpus != 'all'"
    assert rows_of(db, f"select author {parts} group by 1 having count(distinct corpus) > 1") == []
    assert rows_of(db, f"select text {parts} group by 1 having count(*) > 1 or text = 'Buy!'") == []
    assert (
        rows_of(db, f"select count(*) {parts} and corpus != 'reference' group by author")
        == [(4,)] * 6
    )


def test_the_parts_are_whole_corpora(db):
    db.split("all", **SIZES)
    for view in ("documents", "sentences"):
        copied = f"""
            select * exclude (corpus) from {view}
            where {{}} and doc_id in (select doc_id from documents where corpus != 'all')
            order by all
        """
        assert rows_of(db, copied.format("corpus = 'all'")) == rows_of(
            db, copied.format("corpus != 'all'")
        )
    db.ingest(styled_corpus(1, 3, prefix="late"))
    assert db.filter(selector="tfidf").n_authors == 7


def test_the_seed_decides_the_split_and_the_rows_order_does_not(db, tmp_path):
    other = Database(tmp_path / "other.duckdb", threads=1)
    other.ingest(corpus()[40:].reverse(), corpus="all")
    other.ingest(corpus()[:40], corpus="all")
    for one in (db, other, other):  # a second time changes nothing
        one.split("all", **SIZES)
    assert rows_of(db, PLACED) == rows_of(other, PLACED)
    with pytest.raises(BlackgramError, match="--replace"):
        other.split("all", seed=1, **SIZES)
    assert rows_of(db, PLACED) == rows_of(other, PLACED)
    other.split("all", seed=1, replace=True, **SIZES)
    assert rows_of(db, PLACED) != rows_of(other, PLACED)


def test_a_new_split_drops_old_scores_and_warns_of_sets_left_over(db):
    db.split("all", **SIZES)
    db.evaluate("cosine-delta", corpus="unseen-*")
    result = db.split("all", authors=4, docs=4, replace=True)
    assert "may overlap it: unseen-2." in result.warnings[-1]
    assert rows_of(db, "select corpus from evaluations union select corpus from embeddings") == [
        ("unseen-2",)
    ]


def test_the_reference_corpus_takes_the_prolific_authors(db):
    db.split("all", reference_authors=2, min_docs=10, authors=3, docs=4)
    query = "select distinct author from documents where corpus = 'reference' order by 1"
    assert rows_of(db, query) == [("author-10",), ("author-11",)]


def test_short_documents_are_left_out(db):
    db.split("all", min_tokens=50, authors=2, docs=2)
    query = "select min(n_tokens) >= 50 from documents group by corpus order by corpus"
    assert rows_of(db, query) == [(False,), (True,), (True,)]


def test_a_corpus_is_split_over_itself_only_when_asked(db):
    db.split("all", authors=2, docs=2)
    with pytest.raises(BlackgramError, match="--corpus all"):
        db.split("reference", authors=2, docs=2)
    result = db.split("reference", authors=2, docs=2, replace=True)
    assert result.corpora["n_authors"].to_list() == [8, 2]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"authors": 5, "docs": 12}, "need 5 authors with 12 usable documents each, and all has 3"),
        ({"authors": 11, "docs": 3}, "needs 2 authors, and the unseen sets leave 1"),
        ({"authors": 2, "docs": 3, "reference_authors": 11}, "needs 11 authors"),
        ({"authors": 1}, "--authors 1 is out of range"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(db, settings, message):
    with pytest.raises(BlackgramError, match=message):
        db.split("all", **settings)
    assert rows_of(db, PLACED) == []


def test_replacing_a_corpus_names_the_runs_that_it_makes_stale(tmp_path):
    db = Database(tmp_path / "db.duckdb")
    db.run(generated(n_authors=5), name="early", selector="tfidf")
    sizes = {"authors": 2, "docs": 3, "min_docs": 1, "min_tokens": 1, "unseen_sets": 1}
    warnings = db.split("reference", **sizes, replace=True).warnings
    assert any("these runs are stale: early." in warning for warning in warnings)
