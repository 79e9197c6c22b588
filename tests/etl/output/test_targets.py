"""No output changes what a source folder gives."""

import pytest

from blackgram import BlackgramError, Database
from support.leaky import plain
from support.sources import read, save


def folder_of(place, suffix):
    for doc_id, author, text in plain(3).rows():
        page = f"<html><body><p>{text}</p></body></html>" if suffix == "html" else text
        save(place / author / f"{doc_id[-2:]}.{suffix}", page)
    return place


def test_nothing_is_written_that_would_become_the_source(tmp_path):
    site, db = folder_of(tmp_path / "site", "html"), Database(tmp_path / "db.duckdb")
    before = read(site)
    with pytest.raises(BlackgramError, match="would be read as part of the source"):
        db.run(site, out=site / "clean.csv")
    db.run(site)
    (link := tmp_path / "link").symlink_to(site)
    other = folder_of(tmp_path / "other", "html")
    for job in (
        lambda: db.export(link / "clean.jsonl"),
        lambda: db.apply(other, out=other / "Ann Ames/clean.parquet"),
        lambda: db.apply(other, out=tmp_path / "out.csv", reasons=site / "why.csv"),
        lambda: db.attribute("char-ngrams", other, plain(1), out=other / "who.csv"),
        lambda: db.embed("char-ngrams", other, out=other / "vectors.parquet"),
        lambda: db.audit_html(site / "audit.html"),
    ):
        with pytest.raises(BlackgramError, match="would be read as part of the source"):
            job()
    assert read(site) == read(other) == before


def test_a_table_may_lie_beside_plain_texts(tmp_path):
    texts, db = folder_of(tmp_path / "texts", "txt"), Database(tmp_path / "db.duckdb")
    for _ in range(2):
        assert db.run(texts, out=texts / "clean.csv").export.n_documents == 18
