"""Whose words a row holds: lists of authors, their spellings, placeholders and quotes."""

import json

import numpy as np
import polars as pl
import pytest

from blackgram import Database
from blackgram.errors import BlackgramError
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


def test_semicolons_part_authors():
    names = ["Ann Lee; Bob Ray", "Lee, Ann;Ray, Bob", "Cy Fox;", "O&#39;Hara", "Lee, Ann", "jo ;)"]
    assert authors(by(*names)) == [None, None, "Cy Fox", *names[3:]]


@pytest.mark.parametrize(
    "byline",
    [
        "Ann Lee and Bob Ray",
        "ANN LEE AND BOB RAY",
        "Ann\xa0Lee\xa0and  Bob\xa0Ray",
        "A. Lee, Cy Fox, & Émile van der Berg",
        "Lee, Ann and Ray, Bob",
        "Ann Lee und Bob Ray",
        "Ann Lee et al.",
    ],
)
def test_and_parts_full_names(byline):
    assert authors(by(byline, "Cy")) == [None, "Cy"]
    assert "count as having none: 1." in notes(by(byline, "Cy"))


def test_and_does_not_part_the_name_of_a_firm_or_a_handle():
    names = ["Marks and Spencer", "Marks & Spencer Group", "Health and Human Services"]
    names += ["Royal Bank and Trust Company", "my cat and my dog", "Tom Petty and the Band"]
    assert authors(by(*names)) == names


def test_a_last_stop_makes_no_other_author():
    assert authors(by("Ann.", "Ann", "Bob Ray,", "Bob Ray", "Cy Jr.")) == [
        *["Ann"] * 2,
        *["Bob Ray"] * 2,
        "Cy Jr.",
    ]


def test_an_unusual_field_of_a_list_is_named_by_its_path(tmp_path):
    rows = [{"authors": [{"who": "ann"}], "text": "Hi."}]
    for source in (save(tmp_path / "a.jsonl", jsonl_text(rows)), pl.DataFrame(rows)):
        assert "no name is found" in refusal(source)
        assert authors(source, author_column="authors.who") == ["ann"]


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
    (advice,) = (one for one in database.filter(selector="tfidf").warnings if "were removed" in one)
    assert advice.endswith("Add --lang zh.") and "--ratio" not in advice


def test_another_language_than_the_default_is_named(tmp_path):
    french = "Elle ne sait pas si nous sommes dans la ville, "
    french += "mais il y a des gens qui le disent avec une joie. "
    english = "She does not know if we are in the town, but there are people who say it with joy. "
    database = Database(tmp_path / "db.duckdb")

    def advice(text, **settings):
        rows = pl.DataFrame({"author": "a", "text": [text * 5] * 4})
        return [
            one.cure for one in database.preview(rows, **settings).notices if one.code == "language"
        ]

    assert advice(french) == ["Add --lang fr."]
    assert advice(french, lang="fr") == advice(french, lang="xx") == advice(english) == []
