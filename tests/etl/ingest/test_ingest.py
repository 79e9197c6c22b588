"""What an ingest stores, skips and refuses."""

import json

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from support.corpora import generated
from support.databases import frames


@pytest.fixture
def db(tmp_path):
    return Database(tmp_path / "db.duckdb")


def frame(*rows):
    return pl.DataFrame(rows, schema=["doc_id", "author", "text"], orient="row")


def stored(db):
    return frames(db, "select doc_id, author, text from documents order by all")[0].rows()


def test_documents_keep_their_text_and_other_columns(db):
    db.ingest(frame(("1", "ann", " Hi there. Bye!\n")).with_columns(year=1999, tags=["a", "b"]))
    (document,) = db.sql("from documents").to_dicts()
    assert json.loads(document.pop("metadata")) == {"year": 1999, "tags": ["a", "b"]}
    assert document == {
        "corpus": "reference",
        "doc_id": "1",
        "author": "ann",
        "text": " Hi there. Bye!\n",
        "n_sentences": 2,
        "n_tokens": 5,
    }
    sentences = db.sql("select position, start_char, end_char, tokens from sentences order by 1")
    assert sentences.rows() == [(0, 1, 10, ["Hi", "there", "."]), (1, 11, 15, ["Bye", "!"])]
    bigrams = db.sql("select ngram from sentence_ngrams where n = 2")["ngram"]
    assert sorted(bigrams) == ["bye !", "hi there", "there ."]


@pytest.mark.parametrize("settings", [{}, {"chunk_tokens": 20}])
@pytest.mark.parametrize("columns", [("doc_id", "author", "text"), ("author", "text")])
def test_the_same_source_again_adds_nothing_and_new_rows_are_appended(db, columns, settings):
    rows = generated().select(columns)
    db.ingest(rows.head(40), **settings)
    before = stored(db)
    again = db.ingest(rows.head(40).reverse())
    assert (again.n_new, again.n_already_stored, stored(db)) == (0, 40, before)
    assert db.ingest(rows).n_new == rows.height - 40
    assert set(stored(db)) > set(before)


def test_corpora_are_kept_apart(db):
    db.ingest(frame(("1", "ann", "One.")))
    db.ingest(frame(("1", "bob", "Two."), ("2", "bob", "Three.")), corpus="other", lang="de")
    corpora = db.sql("select corpus, lang, n_documents from corpora order by 1")
    assert corpora.rows() == [("other", "de", 2), ("reference", "en", 1)]


def test_odd_rows_are_counted_and_reported(db):
    rows = frame(
        ("1", "ann", "One."),
        ("1", "ann", "One."),
        ("1", "bob", "Two."),
        ("2", "bob", "One."),
        ("3", None, "Nobody's."),
        ("4", "ann", " \n"),
    )
    result = db.ingest(rows)
    assert (result.n_rows, result.n_new, result.n_documents) == (6, 3, 3)
    assert len(result.warnings) == 5 and all(one.endswith(": 1.") for one in result.warnings)
    assert len({doc_id for doc_id, _, _ in stored(db)}) == 3
    assert db.ingest(rows.slice(2, 1)).n_new == db.ingest(rows.head(1)).n_new == 0


def test_an_edited_document_is_refused_unless_replacing(db):
    db.ingest(frame(("1", "ann", "Draft.")))
    edited = frame(("1", "ann", "Final."), ("2", "ann", "New."))
    with pytest.raises(BlackgramError, match=r"(?s)The id 1 .*--replace"):
        db.ingest(edited)
    assert stored(db) == [("1", "ann", "Draft.")]
    db.ingest(edited, replace=True)
    assert stored(db) == edited.rows()
    assert db.sql("select count(*) from _store.sentences").item() == 2


def test_a_corpus_keeps_its_text_settings(db):
    db.ingest(frame(("1", "ann", "a b c d")), max_sentence_tokens=2)
    assert db.ingest(frame(("2", "ann", "e f g h"))).n_sentences == 4
    with pytest.raises(BlackgramError, match="with --max-sentence-tokens 2"):
        db.ingest(frame(("3", "ann", "i j")), max_sentence_tokens=5)


def test_passages_record_their_work_and_keep_the_sources_own(db):
    db.ingest(
        frame(("emma", "ann", "One two. Three four.")).with_columns(work=pl.lit("x")),
        chunk_tokens=3,
    )
    found = db.sql("select doc_id, metadata.work::varchar, metadata->>'source_work' from documents")
    assert found.rows() == [("emma#0001", '"emma"', "x"), ("emma#0002", '"emma"', "x")]


def test_paths_with_pattern_characters_work_and_nothing_is_left_behind(tmp_path):
    folder = tmp_path / "it's [new] a=b*"
    folder.mkdir()
    assert (
        Database(folder / "db.duckdb")
        .run(generated(), out=folder / "out.csv", selector="tfidf")
        .filter.n_removed
    )
    assert sorted(path.name for path in folder.iterdir()) == ["db.duckdb", "out.csv"]


def test_a_missing_number_is_stored_as_valid_json(db):
    db.ingest(frame(("1", "ann", "One.")).with_columns(score=float("nan")))
    assert db.sql("select metadata from documents").item() == '{"score":null}'


def test_a_module_of_spacys_is_no_language(db):
    with pytest.raises(BlackgramError, match="no rules for the language"):
        db.ingest(frame(("1", "ann", "One.")), lang="punctuation")


def test_copies_of_a_text_without_ids_keep_their_own_columns_when_appended(db):
    copies = pl.DataFrame({"author": "ann", "text": "Thanks!", "month": ["jan", "feb", "mar"]})
    for rows in (copies[1], copies[[1, 2]], copies):
        assert db.ingest(rows).n_not_updated == 0
    months = db.sql("select metadata->>'month' as month from documents")["month"]
    assert sorted(months) == ["feb", "jan", "mar"]
    assert "other values" in db.ingest(copies[0].with_columns(month=pl.lit("may"))).warnings[0]


def test_passages_read_again_are_unchanged(db):
    rows = generated().with_columns(nothing=None)
    db.ingest(rows, chunk_tokens=30)
    assert db.ingest(rows).warnings == []


def test_an_exported_suffix_is_not_stored_twice(db, tmp_path):
    db.ingest(frame(("1", "ann", "One."), ("1", "bob", "Two.")))
    assert db.ingest(db.export(tmp_path / "raw.csv", arm="raw").path).n_new == 0


def test_an_append_names_its_new_authors(db):
    db.ingest(frame(("1", "ann", "One.")))
    assert db.ingest(frame(("2", "ann", "Two."), ("3", "Bob", "Three."))).new_authors == ("Bob",)


def test_a_preview_inherits_the_corpuss_settings(db):
    db.ingest(frame(("1", "ann", "a b")), max_sentence_tokens=2)
    assert db.preview(frame(("2", "ann", "c d e"))).sentences["text"].to_list() == ["c d", "e"]
