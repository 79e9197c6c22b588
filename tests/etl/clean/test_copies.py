"""Families of near-copies of any size, in a corpus and among new documents."""

import random

import polars as pl
import pytest

from blackgram import Database, sql
from blackgram.etl.clean.copies import new_copies
from blackgram.etl.ingest.staging import stage_rows
from blackgram.etl.store.runs import find_run, text_settings_of
from blackgram.sql import schema
from blackgram.training.data.copies import with_copies_grouped
from support.cli import blackgram
from support.leaky import AUTHORS, leaky, nearly, plain

WORDS = " ".join(plain()["text"]).replace(".", "").lower().split()


def prose(rng, n_words):
    return " ".join(rng.choices(WORDS, k=n_words)) + "."


def framed(texts, name, authors=AUTHORS):
    rows = [(f"{name}{n:05}", authors[n % len(authors)], text) for n, text in enumerate(texts)]
    return pl.DataFrame(rows, schema=["doc_id", "author", "text"], orient="row")


def letters(n, seed=0):
    """Each with its own salutation, two changed words and a personal sentence."""
    rng = random.Random(seed)
    form = " ".join(prose(rng, 20) for _ in range(8)).split()

    def letter():
        words = list(form)
        for place in rng.sample(range(len(words)), 2):
            words[place] = rng.choice(WORDS)
        return f"Dear {prose(rng, 2)} {' '.join(words)} {prose(rng, rng.randint(6, 14))}"

    return [letter() for _ in range(n)]


def families(*frames, threads=1):
    pieces = pl.concat(frames).select("author", doc="doc_id", terms="text")
    with sql.connect(threads=threads) as connection:
        connection.register("pieces", pieces.to_arrow())
        schema.install(connection, ["views/visible", "views/copies_in"])
        found = sql.frame(connection, "training/evaluation/copies")
    return dict(found.rows())


@pytest.mark.parametrize("authors", [AUTHORS, AUTHORS[:1]], ids=["many", "one"])
@pytest.mark.parametrize("size", [3, 20, 30, 300])
def test_a_family_of_any_size_is_found(size, authors):
    form = framed(letters(size), "form", authors)
    assert families(plain(), form) == dict.fromkeys(form["doc_id"], "form00000")


def test_forms_with_one_footer_stay_apart_whatever_the_order_and_the_threads():
    footer = " " + prose(random.Random(9), 70)
    both = pl.concat([plain(), framed(letters(300), "big"), framed(letters(30, 1), "small")])
    both = both.with_columns(pl.col("text") + footer)
    found = families(both)
    assert sorted(found.values()) == ["big00000"] * 300 + ["small00000"] * 30
    assert families(both.sample(fraction=1, shuffle=True, seed=0), threads=2) == found


@pytest.mark.parametrize("n_footer, most", [(60, 150), (200, 150), (200, 70)])
def test_comments_over_a_shared_footer_are_not_copies(n_footer, most):
    rng = random.Random(0)
    footer = prose(rng, n_footer)
    texts = [f"{prose(rng, rng.randint(5, most))} {footer}" for _ in range(200)]
    assert families(framed(texts, "mail")) == {}


def test_a_long_chain_of_revisions_is_one_family():
    words = prose(random.Random(0), 6200).split()
    texts = [" ".join(words[start : start + 200]) for start in range(0, 6000, 20)]
    random.Random(0).shuffle(texts)
    assert list(families(framed(texts, "draft")).values()) == ["draft00000"] * 300


def test_a_flood_of_form_letters_does_not_hide_a_leak_from_the_gate(tmp_path):
    pl.concat([leaky(), framed(letters(240), "form")]).write_parquet(tmp_path / "all.parquet")
    flags = "--fail-above", "0.5", "--threads", "1", "--db", tmp_path / "none.duckdb"
    outcome = blackgram("leaks", tmp_path / "all.parquet", *flags)
    assert outcome.code == 1 and "above --fail-above" in outcome.stderr


STORED = plain(4)
TEXT, OTHER = STORED["text"][:2]
TWIN = TEXT + " More."


def run_on(source, folder, **settings):
    db = Database(folder / "db.duckdb", threads=1)
    db.ingest(source, **settings)
    db.filter(preset="paper", drop_copies=True)
    return db


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    db = run_on(pl.concat([STORED, framed([TWIN], "twin")]), tmp_path_factory.mktemp("copies"))
    db.ingest(framed(letters(1, 5), "later"))
    return db


def copies(db, source, folder):
    with db._warehouse.read() as connection:
        run = find_run(connection, None)
        text = text_settings_of(connection, run)
        rows = stage_rows(connection, folder, [source], {}, text, None, lambda *_: None)
        rows.identify(connection, None, AUTHORS)
        found = new_copies(connection, run, folder)["doc_id"]
        ids = connection.sql("select doc_id from identified order by part, part_row").pl()
    return [doc_id in found for doc_id in ids["doc_id"]]


def test_new_copies_of_what_the_run_saw_and_of_one_another(db, tmp_path):
    fresh = plain(1, seed=7)["text"][0]
    texts = [nearly(OTHER, 0), OTHER, fresh, *letters(1, 5), *letters(30)]
    expected = [True, True, False, False, False, *[True] * 29]
    assert copies(db, framed(texts, "new", ["Nobody"]), tmp_path) == expected


def test_a_stored_document_has_its_own_fate(db, tmp_path):
    ids = ["0/00", "twin00000", "0/01", "0/01", "0/02"]
    texts = [nearly(TEXT, 0), TWIN, OTHER + " More.", OTHER, TEXT]
    source = framed(texts, "").with_columns(doc_id=pl.Series(ids), author=pl.lit(AUTHORS[0]))
    assert copies(db, source, tmp_path) == [False, True, True, False, True]


def test_without_ids_the_first_row_with_a_stored_text_is_that_document(db, tmp_path):
    source = framed([OTHER + " More.", OTHER, OTHER, TWIN], "").drop("doc_id")
    assert copies(db, source, tmp_path) == [True, False, True, True]


@pytest.mark.parametrize("nobody", ["", None])
def test_new_rows_need_no_author(db, tmp_path, nobody):
    with db._warehouse.read() as connection:
        run = find_run(connection, None)
        text = text_settings_of(connection, run)
        source = framed([TEXT, *letters(30)], "new")
        rows = stage_rows(connection, tmp_path, [source], {}, text, None, lambda *_: None)
        rows.identify(connection, None, AUTHORS)
        connection.execute("update identified set author = ?, source_hash = null", [nobody])
        found = new_copies(connection, run, tmp_path)
    assert (
        found["doc_id"].to_list()
        == source["doc_id"].filter(source["doc_id"] != "new00001").to_list()
    )


def test_a_work_that_is_stored_as_passages_is_compared_whole(tmp_path):
    db = run_on(STORED, tmp_path, chunk_tokens=30)
    source = pl.concat([STORED[:1], framed([nearly(OTHER, 0)], "new")])
    assert copies(db, source, tmp_path) == [False, True]
    assert copies(db, source.drop("doc_id"), tmp_path) == [False, True]


def test_rows_that_are_all_stored_keep_the_runs_verdicts(db, tmp_path):
    source = pl.concat([STORED, framed([TWIN], "twin")])
    assert copies(db, source, tmp_path) == [False] * STORED.height + [True]


@pytest.mark.parametrize("chunk_tokens", [None, 40])
@pytest.mark.parametrize("has_ids", [True, False])
def test_a_run_knows_its_own_documents_by_whatever_they_have(tmp_path, has_ids, chunk_tokens):
    rows = plain(4)
    others = [(None, AUTHORS[0], rows[0, "text"]), ("again", AUTHORS[3], rows[1, "text"])]
    others += [("longer", AUTHORS[2], f"{rows[2, 'text']} {plain(1, seed=9)[0, 'text']}")]
    rows = pl.concat([rows, pl.DataFrame(others, rows.schema, orient="row")])
    learned = rows if has_ids else rows.drop("doc_id")
    db = run_on(learned, tmp_path, chunk_tokens=chunk_tokens)
    db.filter(ratio=0, drop_copies=True, cut="sentence", selector="evidence")
    due = db.export().rows["text"].sort()
    renumbered = rows.with_columns(doc_id=pl.int_range(pl.len()))
    for source in (rows, renumbered, rows.select("text")):
        texts = db.apply(source).rows["text"]
        assert texts.filter(texts != "").sort().to_list() == due.to_list()


@pytest.mark.parametrize("unseen", ["", "\u00ad", "\u200b"])
def test_a_copy_shares_its_originals_fold_whatever_it_hides(unseen):
    rows = plain(4).select("author", "text", group=pl.lit(None, pl.String))
    rows[1, "text"] = unseen.join(rows[0, "text"])
    assert with_copies_grouped(rows)["group"].is_not_null().arg_true().to_list() == [0, 1]
