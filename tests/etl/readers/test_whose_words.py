"""Spellings of one name, authors who are nobody, and quotations: with no flag, and with each."""

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from blackgram.etl.readers import limits
from support.cli import blackgram
from support.sources import notes, read

AS_WRITTEN = {"join_authors": False, "drop_placeholders": False, "drop_quotes": False}
FORUM = pl.DataFrame(
    [
        ("Ann Lee", "The ferry was late."),
        ("Ann Lee", "> Was it?\n\nIt was."),
        ("ANN LEE", "So was the bus."),
        ("Bob", "> So was the bus.\n\nI walked."),
        ("Bob", "[removed]"),
        ("[deleted]", "Who cares?"),
    ],
    ["author", "text"],
    orient="row",
)


def by(*names, column="author"):
    return pl.DataFrame({column: names, "text": [f"Text {n}." for n in range(len(names))]})


def authors(source, **settings):
    return [author for _, author, _ in read(source, **settings)]


def texts(written, **settings):
    rows = pl.DataFrame({"author": "bob", "text": list(written)})
    return [text for *_, text in read(rows, **settings)]


def test_spellings_are_joined_in_any_order(monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 60)
    rows = by("ANN LEE", "Ann\xa0Lee", "bob", "AnnLee ", "Ann Lee", "Bob", "bob", "Cy", None)
    joined = ["Ann Lee", "Ann Lee", "bob", "Ann Lee", "Ann Lee", "bob", "bob", "Cy", None]
    assert authors(rows) == joined
    assert authors(rows.reverse()) == joined[::-1]
    assert "in 4 rows" in notes(rows) and "--no-join-authors" in notes(rows)
    assert len(set(authors(rows, join_authors=False))) == 8


@pytest.mark.parametrize(
    "rows",
    [
        by("aB3x", "Ab3X", "Ann", "Bob", "Cyd"),
        by("dQwk", "DQwK", "Ann", "Bob", "Cyd"),
        by("Xkcd", "XKCD", "q7Lm", "Zr0p", "mN4a"),
        by("Ann Able", "Anna Ble", "Bob"),
        by("abcd", "ABCD", "efgh", column="author_id"),
    ],
    ids=["digits", "odd capitals", "among ids", "other words", "a column of ids"],
)
def test_ids_that_differ_in_case_stay_apart_unless_the_flag_joins_them(rows, tmp_path):
    assert authors(rows) == rows.to_series().to_list()
    assert "count as different people" in notes(rows)
    assert Database(tmp_path / "db.duckdb").ingest(rows).n_authors == rows.height
    assert len(set(authors(rows, join_authors=True))) == rows.height - 1


def test_a_stored_spelling_wins(tmp_path):
    database = Database(tmp_path / "db.duckdb")
    database.ingest(by("ann lee", "Bob"))
    later = by("Bob", "Ann Lee", "Ann Lee")
    assert "'Ann Lee' as 'ann lee'" in database.preview(later).warnings[0]
    assert database.ingest(later).n_authors == 2


def test_placeholders_are_no_authors():
    rows = by("[deleted]", "[deleted]", "AutoModerator", "Anon.", "nan", "Anona", "Nan", "null")
    assert authors(rows) == [None] * 5 + ["Anona", "Nan", "null"]
    assert "[deleted] (2 rows), " in notes(rows) and "--no-drop-placeholders" in notes(rows)
    assert None not in authors(rows, drop_placeholders=False)
    assert None not in authors(rows, need_author=False)
    assert texts(["[removed]", "I [deleted] it."]) == [None, "I [deleted] it."]


def test_quotations_go():
    cases = {
        "> I agree.\n>\n>> Yes.\n\nI do not.": "I do not.",
        "Well.\r\n&gt;I agree.\r\n\r\nNo.": "Well.\r\nNo.",
        "RT @ann: I agree.\nDo.": "",
        "> the tests showed that\n> 40 of them failed\nNo.": "No.",
        "> 1. You said so.\n\nI did not.": "I did not.",
        "> 2016 was bad.\nNo.\n> git is the worst.\nNo.": "No.\nNo.",
        ">you never listen\nI do.": "I do.",
        "> 5 mg is much.\nSo.\n> Is it?\nYes.": "> 5 mg is much.\nSo.\nYes.",
    }
    assert texts(cases) == list(cases.values())
    assert texts(cases, drop_quotes=False) == list(cases)
    assert "quoted with >: 8.\n" in notes(pl.DataFrame({"author": "bob", "text": list(cases)}))


@pytest.mark.parametrize(
    "text",
    [
        ">_<\n&gt;!He dies!&lt;\n2 > 1 ",
        "Doses:\n> 5 mg is too much.\n>= 3 is fine.\n>50% agree.",
        "Try it:\n>>> import this\n>>> print(1)",
        "In R:\n> x <- c(1, 2)\n> mean(x)",
        "Then:\n> pip install it\n> make all\n> SELECT * FROM t;\n>>> Foo()",
        "```\n> Select a file\n```\nThat is the prompt.",
        "Dear all,\n>From here the road is good.",
        ">be me\n>go to the shop\n>It is shut.",
        ">wake up late\n>miss the bus",
        "A rule:\n>\n>>>>>>\nand a face\n>D",
    ],
)
def test_a_mark_that_quotes_nobody_stays(text):
    assert texts([text]) == [text]
    assert not notes(pl.DataFrame({"author": ["bob"], "text": [text]}))


def test_each_default_has_a_count_and_a_flag_against_it(tmp_path):
    FORUM.write_csv(source := tmp_path / "forum.csv")
    done = blackgram("ingest", source, "--db", tmp_path / "one.duckdb")
    assert "4 documents by 2 authors" in done.stdout
    flags = ["--no-join-authors", "--no-drop-placeholders", "--no-drop-quotes"]
    assert all(flag in done.stderr for flag in flags)
    done = blackgram("ingest", source, *flags, "--db", tmp_path / "two.duckdb")
    assert "6 documents by 4 authors" in done.stdout and "Warning" not in done.stderr


@pytest.mark.parametrize("with_ids", [False, True])
def test_another_reading_of_a_source_adds_nothing_twice(tmp_path, with_ids):
    rows = FORUM.with_row_index("id") if with_ids else FORUM
    kept = Database(tmp_path / "kept.duckdb")
    kept.ingest(rows, **AS_WRITTEN)
    for flags in ({}, dict.fromkeys(AS_WRITTEN, True)):
        assert kept.ingest(rows, **flags).n_new == 0
    screened = Database(tmp_path / "screened.duckdb")
    screened.ingest(rows)
    assert screened.ingest(rows, **AS_WRITTEN).n_new == 2  # the placeholders' rows


def test_a_run_does_not_export_quotations_that_it_was_told_to_drop(tmp_path):
    database = Database(tmp_path / "db.duckdb")
    database.run(FORUM, drop_quotes=False)
    assert any("--no-drop-quotes" in one for one in database.run(FORUM).ingest.warnings)
    with pytest.raises(BlackgramError, match="--replace"):
        database.run(FORUM, drop_quotes=True)


def test_a_condition_on_the_author_holds_for_every_spelling(tmp_path):
    rows = by("Ann", "ANN", "Ann", "Bob", column="writer")
    assert authors(rows, where="author <> 'Ann'") == ["Bob"]
    assert Database(tmp_path / "db.duckdb").ingest(rows, where="writer = 'Ann'").n_new == 3


def test_a_later_ingest_does_not_change_how_the_corpus_is_read(tmp_path):
    database = Database(tmp_path / "db.duckdb")
    database.ingest(FORUM, **AS_WRITTEN)
    database.ingest(FORUM, drop_quotes=True)
    assert database.run(FORUM).ingest.n_already_stored == FORUM.height
