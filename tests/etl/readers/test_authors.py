"""Whose words a row holds: lists of authors, their spellings, placeholders and quotes."""

import json

import numpy as np
import polars as pl
import pytest

from blackgram import Database
from blackgram.errors import BlackgramError
from blackgram.etl.readers import limits
from support.sources import csv_text, jsonl_text, notes, read, refusal, save

LISTS = [["Ann Lee"], ["Ann Lee", "Bob O'Ray"], [], ["Bob O'Ray", "Bob O'Ray"], None]


def authors(*sources, **settings):
    return [author for _, author, _ in read(*sources, **settings)]


def as_numpy(people):
    return str(np.array(people, object))


def by(*names):
    return pl.DataFrame({"author": names, "text": [f"Text {n}." for n in range(len(names))]})


@pytest.mark.parametrize(
    "person",
    [
        str,
        lambda name: {"id": 1, "name": name},
        lambda name: {"author": {"display_name": name}},
        lambda name: dict(zip(("given", "family"), name.split(), strict=True)),
    ],
)
def test_a_list_of_one_is_that_author(tmp_path, person):
    lists = [names and [person(name) for name in names] for names in LISTS]
    rows = [{"authors": people, "text": "Hi."} for people in lists]
    sources = [save(tmp_path / "a.jsonl", jsonl_text(rows)), pl.DataFrame(rows)]
    for spell in (json.dumps, str, as_numpy):
        cells = [(spell(people) if people is not None else "", "Hi.") for people in lists]
        sources.append(save(tmp_path / f"{spell.__name__}.csv", csv_text([rows[0], *cells])))
    for source in sources:
        assert authors(source) == ["Ann Lee", None, None, "Bob O'Ray", None]
        assert "several authors, and so count as having none: 1." in notes(source)


def test_an_unusual_field_of_a_list_is_named_by_its_path(tmp_path):
    rows = [{"authors": [{"who": "ann"}], "text": "Hi."}]
    for source in (save(tmp_path / "a.jsonl", jsonl_text(rows)), pl.DataFrame(rows)):
        assert "no name is found" in refusal(source)
        assert authors(source, author_column="authors.who") == ["ann"]


def test_spellings_are_reported_or_joined_in_any_order(monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 60)
    rows = by("ANN LEE", "Ann\xa0Lee", "bob", "AnnLee ", "Ann Lee", "Bob", "bob", "Cy", None)
    assert "'bob' and 'Bob'.\nIf each is one person, add --join-authors." in notes(rows)
    joined = ["Ann Lee", "Ann Lee", "bob", "Ann Lee", "Ann Lee", "bob", "bob", "Cy", None]
    assert authors(rows, join_authors=True) == joined
    assert authors(rows.reverse(), join_authors=True) == joined[::-1]
    assert not notes(rows, join_authors=True)


def test_a_stored_spelling_wins(tmp_path):
    database = Database(tmp_path / "db.duckdb")
    database.ingest(by("ann lee", "Bob"))
    later = by("Bob", "Ann Lee", "Ann Lee")
    assert "'ann lee' and 'Ann Lee'" in database.preview(later).warnings[0]
    assert database.ingest(later, join_authors=True).n_authors == 2
    assert "add --join-authors and --replace." in database.ingest(later).warnings[0]


def test_placeholders_are_reported_or_dropped():
    rows = by("[deleted]", "[deleted]", "[removed]", "AutoModerator", "Anon.", "Unknown", "Anona")
    assert "not people: [deleted] (2 rows), " in notes(rows)
    assert "--drop-placeholders" in notes(rows)
    assert authors(rows, drop_placeholders=True) == [None] * 6 + ["Anona"]


def test_quotes_are_reported_or_dropped():
    texts = {
        "> I agree.\n>\n>> Yes.\n\nI do not.": "I do not.",
        "Well.\r\n&gt;I agree.\r\n\r\nNo.": "Well.\r\nNo.",
        "RT @ann: I agree.\nDo.": "",
        ">_<\n&gt;!He dies!&lt;\n2 > 1 ": ">_<\n&gt;!He dies!&lt;\n2 > 1 ",
    }
    rows = pl.DataFrame({"author": "bob", "text": list(texts)})
    assert "retweet: 3.\n" in notes(rows)
    assert "--drop-quotes" in notes(rows)
    assert [text for *_, text in read(rows, drop_quotes=True)] == list(texts.values())


def test_attribution_takes_stylos_sets_and_joins_spellings(tmp_path):
    for name in ("Ames_harbour", "AMES_quay", "Ames_orchard", "Birch_mill", "Birch_tide"):
        save(tmp_path / f"primary_set/{name}.txt", f"A page about the {name.partition('_')[2]}.")
    save(tmp_path / "secondary_set/Unknown_winter.txt", "A page about the winter.")
    database = Database(tmp_path / "db.duckdb")
    found = database.attribute("char-ngrams", tmp_path, tmp_path, join_authors=True)
    assert found.authors == ["Ames", "Birch"]
    assert set(found.rows["doc_id"]) == {"Unknown_winter.txt"}


@pytest.mark.parametrize(("empty", "filled"), [("text", "author"), ("author", "text")])
def test_an_empty_column_is_the_one_blamed(tmp_path, empty, filled):
    path = save(tmp_path / "a.csv", f"{filled},{empty},title\nann,,Hi.\nbob, ,Ho.\n")
    database = Database(tmp_path / "db.duckdb")
    for job in (database.ingest, database.preview, lambda one: database.attribute(None, one, one)):
        with pytest.raises(BlackgramError, match=f"--{empty}-column: title") as raised:
            job(path)
        assert f"--{filled}-column" not in str(raised.value)


def test_chinese_is_told_its_language(tmp_path):
    rows = pl.DataFrame({"author": "a", "text": ["今天天气很好，我们去公园散步。"]})
    database = Database(tmp_path / "db.duckdb")
    assert database.preview(rows).warnings[0].endswith("Add --lang zh.")
    assert database.ingest(rows).warnings[0].endswith("Add --lang zh and --replace.")
    database.ingest(
        rows.with_columns(author=pl.lit("b"), text=pl.lit("他们昨天晚上看了一场电影。"))
    )
    (advice,) = (one for one in database.filter().warnings if "were removed" in one)
    assert advice.endswith("Add --lang zh.") and "--ratio" not in advice


def test_deleted_texts_get_a_warning_and_go_with_the_flag():
    rows = pl.DataFrame({"author": "Ann", "text": ["[removed]", "I [deleted] it."]})
    assert "[removed]: 1" in notes(rows) and "--drop-placeholders" in notes(rows)
    assert [text for *_, text in read(rows, drop_placeholders=True)] == [None, "I [deleted] it."]
