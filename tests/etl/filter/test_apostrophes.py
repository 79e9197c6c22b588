import polars as pl
import pytest

from blackgram import Database

SIGN_OFF = "Ann{0}s gone, don{0}t wait."


def corpus(apostrophes):
    rows = [
        (
            f"{author}{number}",
            author,
            f"The road was {word} that day. {SIGN_OFF.format(mark) * (author == 'ann')}",
        )
        for author in ("ann", "bob", "cy")
        for number, (word, mark) in enumerate(
            zip(["wet", "dry", "old", "new"], apostrophes, strict=True)
        )
    ]
    return pl.DataFrame(rows, ["doc_id", "author", "text"], orient="row")


def filtered(path, apostrophes, **settings):
    db = Database(path, threads=1)
    db.run(corpus(apostrophes), **settings)
    return db


def test_both_spellings_are_one_ngram(tmp_path):
    query = "select author, ngram, n_sentences, level from black_ngrams order by all"
    straight, mixed = (
        filtered(tmp_path / f"{n}.duckdb", one) for n, one in enumerate(["''''", "'’’'"])
    )
    assert straight.sql(query).rows() == mixed.sql(query).rows() != []
    for typed in ("don't", "don’t"):
        assert mixed.audit_ngram(typed).authors["n_sentences"].to_list() == [4]
    assert sum("’" in text for text in mixed.sql("from sentences")["text"]) == 2


@pytest.mark.parametrize("typed", ["don't", "don’t"])
def test_an_override_takes_both_in_stored_and_new_text(tmp_path, typed):
    overrides = pl.DataFrame({"action": ["remove"], "ngram": [typed]})
    db = filtered(tmp_path / "a.duckdb", "'’’'", ratio=0, overrides=overrides)
    assert db.sql("from removed_sentences").height == 4
    assert db.apply(corpus("’'’’"), out=tmp_path / "out.parquet").n_removed == 4


def test_a_corpus_may_keep_them_apart(tmp_path):
    db = filtered(tmp_path / "a.duckdb", "'’’’", keep_typography=True)
    assert db.audit_ngram("don’t").authors["n_sentences"].to_list() == [3]
    db.run(corpus("'’’’"), replace=True, selector="tfidf")
    assert db.audit_ngram("don’t").authors["n_sentences"].to_list() == [4]
