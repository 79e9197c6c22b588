"""Each corpus gives a sensible result, or says why it cannot."""

import duckdb
import polars as pl
import pytest

from blackgram import Database
from support.corpora import generated
from support.sources import save


@pytest.fixture
def run(tmp_path):
    """Filters a source; returns the result, each author's removed share, and the warnings."""

    def filtered(source, **settings):
        database = Database(tmp_path / "db.duckdb")
        result = database.run(source, selector="tfidf", **settings).filter
        with duckdb.connect(database.path, read_only=True) as connection:
            stats = connection.sql("select author, removed_ratio, n_buckets from author_stats")
            rows = stats.fetchall()
        assert all(n_buckets >= 1 for *_, n_buckets in rows)
        return result, {author: share for author, share, _ in rows}, "\n".join(result.warnings)

    return filtered


def test_two_authors(run):
    result, shares, _ = run(generated(n_authors=2, n_documents=(60, 60)))
    assert result.achieved_ratio == pytest.approx(0.3, abs=0.03)
    assert all(0.1 < share < 0.5 for share in shares.values())


def test_one_author_with_nearly_all_the_text(run):
    corpus = generated(n_authors=4, n_documents=(600, 600))
    is_early = pl.int_range(pl.len()).over("author") < 2
    result, shares, warnings = run(corpus.filter(is_early | (pl.col("author") == "author-0")))
    assert result.achieved_ratio == pytest.approx(0.3, abs=0.02)
    assert len(shares) == 4
    assert result.n_buckets < 10
    assert "too little text" in warnings
    assert "far more text than anyone else: author-0." in warnings


def test_an_author_with_one_sentence_shrinks_nobodys_share(run):
    brief = pl.DataFrame({"author": ["brief"], "text": ["Only this."]})
    result, shares, warnings = run([generated(n_documents=(30, 30)), brief])
    assert result.achieved_ratio == pytest.approx(0.3, abs=0.01)
    assert result.n_buckets <= 2
    assert shares["brief"] == 0
    assert "too little text" in warnings
    assert "brief" in warnings


def test_identical_authors_have_nothing_that_gives_them_away(run):
    one = generated(n_authors=1).select("text")
    result, _, warnings = run([one.with_columns(author=pl.lit(name)) for name in "abc"])
    assert (result.n_removed, result.n_black_ngrams) == (0, 0)
    assert "few others use" in warnings


def test_three_novels_each_by_five_authors(run, tmp_path):
    novels = generated(n_authors=5, n_documents=(3, 3), n_sentences=(150, 400))
    for doc_id, text in novels.select("doc_id", "text").rows():
        save(tmp_path / "novels" / f"{doc_id.replace('/', '_')}.txt", text)
    # A share of a bucket is shorter than any of the novels.
    result, shares, warnings = run(tmp_path / "novels", bucket_tokens=6_000)
    assert (result.n_documents, result.n_pruned, result.n_emptied) == (15, 0, 0)
    assert result.achieved_ratio == pytest.approx(0.3, abs=0.01)
    assert all(0.15 < share < 0.5 for share in shares.values())
    assert warnings == ""


def test_one_word_from_each_of_two_authors(run):
    result, _, warnings = run(pl.DataFrame({"author": ["a", "b"], "text": ["Yes", "No"]}))
    assert result.n_removed == 0
    assert "Add text" in warnings
