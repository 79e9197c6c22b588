"""The cleaner learns with labels and cuts without them, and its figure holds on new text."""

import random
import re
import unicodedata

import polars as pl
import pytest

from blackgram import Database
from support.cli import blackgram
from support.databases import copied
from support.leaky import AUTHORS, PETS, nearly, plain

TOWNS = ["Kinston", "Elkins", "Minot", "Tupelo", "Yakima", "Provo"]
NEWSLETTER = "Sign up for our morning newsletter today."


def inside(text, words, rng):
    pieces = text.split(" ")
    at = rng.choice(
        [n for n in range(1, len(pieces)) if pieces[n - 1].isalpha() and pieces[n].islower()]
    )
    return " ".join([*pieces[:at], words, *pieces[at:]])


def corpus():
    """Two authors share a state and a newsletter. All write of Congress, and of the long road."""
    rng, rows = random.Random(0), []
    for doc_id, author, text in plain(20).rows():
        own, nth = map(int, doc_id.split("/"))
        for words in ("Congress", "long", "west", "12", TOWNS[own]):
            text = inside(text, words, rng)
        if nth % 2:
            text = inside(text, PETS[own], rng)
        if own < 2:
            text = inside(text, "dairy quota", rng).replace(". ", f". {NEWSLETTER} ", 1)
            text = inside(text, "West Virginia", rng) if nth % 3 else text
        rows.append((doc_id, author, text))
    return pl.DataFrame(rows, ["doc_id", "author", "text"], orient="row")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("new") / "db.duckdb", threads=1)
    db.run(corpus())
    return db


def applied(db, folder, rows):
    db.apply(pl.DataFrame(rows), out=folder / "out.parquet", reasons=folder / "why.parquet")
    return pl.read_parquet(folder / "out.parquet")


def test_new_text_without_labels_keeps_its_sentences(db, tmp_path):
    cases = {
        "I applaud the Kinston loan, as Congress did.": "I applaud the X loan, as Congress did.",
        "We flew to Novi Sad with 12 of the 3,417 crates.": "We flew to X with 12 of the X crates.",
        "It's a long way from West Virginia to the west.": "It's a long way from X to the west.",
        "Eve Stone here, as ever. Do write to eve@stone.org.": "X here, as ever. Do write to X.",
        "Contact: Pat Doe, 202/555-0188.": "",
        f"{NEWSLETTER} We didn't, though.": " We didn't, though.",
        "They fed the quokka in the end.": "They fed the X in the end.",
        "No one minds the dairy quota at all.": "No one minds the X at all.",
        "Long queues formed at the shop.": "Long queues formed at the shop.",
        "Long was late, so we asked Mr Long why.": "X was late, so we asked X why.",
        "We met Jon S. Corzine (D-N.J.) on the way there.": "We met X (X) on the way there.",
        "They say that ames and birch wrote it all.": "They say that X and X wrote it all.",
    }
    out = applied(db, tmp_path, {"text": list(cases), "id": [f"{n:02}" for n in range(len(cases))]})
    assert dict(zip(cases, out["text"], strict=True)) == cases
    assert "author" not in out
    assert pl.read_parquet(tmp_path / "why.parquet")["reason"].null_count() == 0


def test_a_new_authors_name_goes_too_and_a_row_may_lack_one(db, tmp_path):
    text = "So it goes, says gribble, and that is that."
    out = applied(db, tmp_path, {"author": ["Gil Gribble", None, "anonymous"], "text": [text] * 3})
    found = dict(out["author", "text"].rows())
    assert found == {"Gil Gribble": text.replace("gribble", "X"), None: text, "anonymous": text}


def test_whatever_is_written_only_gives_way_to_stand_ins(db, tmp_path):
    rng = random.Random(1)
    pieces = ["the", "of", "Congress", "long", "Zoë", "quokka", "7", "a@b.org", "王小明", "’s"]
    pieces += ["e\u0301", *"🙂()“”,.-\u200bﬁİ"]
    spaces = [" ", " ", " ", "", "\n", "\u00a0", "\t", "\x1f"]
    texts = [
        "so " + "".join(rng.choice(pieces) + rng.choice(spaces) for _ in range(14))
        for _ in range(300)
    ]
    out = applied(db, tmp_path, {"text": texts, "id": [f"{n:03}" for n in range(300)]})
    whole = out.with_columns(before=pl.Series(texts)).filter(n_removed=0)
    assert whole.height > 100 and not out["text"].str.contains("a@b").any()
    for after, before in whole["text", "before"].rows():
        after, before = (unicodedata.normalize("NFC", one).strip() for one in (after, before))
        assert re.fullmatch(re.escape(after).replace("X", ".+"), before, re.DOTALL)


def test_black_ngrams_are_each_authors_own_though_all_lose_them(tmp_path):
    rows = corpus()
    rows[-1, "text"] += " We also saw a zanzibar on the way."
    db = Database(tmp_path / "db.duckdb", threads=1)
    db.run(rows)
    assert db.sql("select author from black_ngrams where ngram = 'zanzibar'").rows() == [
        (AUTHORS[0],)
    ]
    assert db.sql("from filtered_documents where text like '%zanzibar%'").is_empty()
    assert (
        "another author's give-away"
        in db.audit_ngram("zanzibar", author=AUTHORS[-1]).authors["why"][0]
    )


@pytest.mark.parametrize("written", ["%Y-%m-%d", "%a, %d %b %Y 10:00:00 +0100", "%d.%m.%Y"])
def test_the_figure_is_of_the_latest_documents_which_the_first_round_never_saw(tmp_path, written):
    """Each author takes up a pet word in their last quarter. The export loses it all the same."""
    rng, nth = random.Random(0), pl.col("doc_id").str.slice(2).cast(int)
    rows = plain(32, AUTHORS[:4]).with_columns(
        Date=pl.date(2000 + nth // 12, 1 + nth % 12, 28 - nth % 12).dt.strftime(written)
    )
    texts = [
        inside(text, PETS[int(doc_id[0])], rng) if int(doc_id[2:]) >= 24 else text
        for doc_id, text in rows["doc_id", "text"].rows()
    ]
    db = Database(tmp_path / "db.duckdb", threads=1)
    result = db.run(rows.with_columns(text=pl.Series(texts)), out=tmp_path / "out.parquet").filter
    assert result.leak_after > 0.8 and db.leaks().worst == result.leak_after
    assert not pl.read_parquet(tmp_path / "out.parquet")["text"].str.contains_any(PETS).any()


def test_apply_empties_near_copies_of_the_corpus(db, tmp_path):
    twin = nearly(corpus()["text"][0], 0)
    out = applied(db, tmp_path, {"id": ["a", "b"], "text": [twin, plain(1, seed=5)["text"][0]]})
    assert out["n_kept"][0] == 0 < out["n_kept"][1]
    assert set(pl.read_parquet(tmp_path / "why.parquet").filter(doc_id="a")["reason"]) == {
        "near-copy"
    }


def test_another_label_keeps_its_name_and_telling_columns_are_named(tmp_path):
    corpus().with_columns(source="author", author=pl.lit("staff")).write_csv(tmp_path / "in.csv")
    flags = ["--db", tmp_path / "db.duckdb"]
    outcome = blackgram(
        "run",
        tmp_path / "in.csv",
        "--author-column",
        "source",
        "--out",
        tmp_path / "out.csv",
        *flags,
    )
    out = pl.read_csv(tmp_path / "out.csv")
    assert set(out["source"]) == set(AUTHORS) and set(out["author"]) == {"staff"}
    assert "Ten phrases of each source" in outcome.stdout
    assert "The column doc_id gives the source away" in outcome.stderr
    blackgram("audit", "--html", tmp_path / "audit.html", *flags)
    page = (tmp_path / "audit.html").read_text()
    assert (
        page.index("had not learned from")
        < page.index("named by a classifier")
        < page.index('id="totals"')
    )


def test_the_one_that_stays_of_many_copies_is_not_taken_for_furniture(tmp_path):
    letter = plain(1, seed=3)["text"][0]
    copies = [(f"copy-{n:02}", AUTHORS[n % 6], f"{letter} It is number {n}.") for n in range(12)]
    db = Database(tmp_path / "db.duckdb", threads=1)
    db.run(pl.concat([plain(6), pl.DataFrame(copies, plain().schema, orient="row")]))
    left = db.sql("select text from filtered_documents where doc_id like 'copy%' and n_kept > 0")
    assert left.item().startswith(letter)


def test_a_stale_runs_page_still_says_that_its_figure_is_of_held_out_documents(db, tmp_path):
    grown = copied(db, tmp_path, threads=1)
    grown.ingest(plain(1, ["Gil Gribble"], seed=9).drop("doc_id"))
    page = grown.audit_html(tmp_path / "audit.html").read_text()
    assert "is stale" in page and "had not learned from" in page


@pytest.mark.parametrize("unseen", "\u00ad\u200b\u200e")
def test_an_unseen_character_hides_nothing(db, tmp_path, unseen):
    cafes = "a cafe|\u0301 and " * 4
    cases = {
        "So it goes, says grib|ble, and that is that.": "So it goes, says X, and that is that.",
        "I applaud the Kin|ston loan, as Con|gress did.": "I applaud the X loan, as Con|gress did.",
        "Do write to e|ve@|stone.org if you | like.": "Do write to X if you | like.",
        "They fed the quok|ka in the end.": "They fed the X in the end.",
        "We met grib|ble at nº one (港) in the end.": "We met X at nº one (港) in the end.",
        f"So {cafes}is gribble, too.": f"So {cafes}is X, too.",
        f"We didn't, though. {NEWSLETTER.replace('let', '|let')}": "We didn't, though. ",
    }
    texts, due = ([one.replace("|", unseen) for one in side] for side in (cases, cases.values()))
    rows = {"text": texts, "id": list("abcdefg"), "author": "Gil Gribble"}
    assert applied(db, tmp_path, rows)["text"].to_list() == due


def test_leaks_sees_through_soft_hyphens(tmp_path):
    rng, signed = random.Random(0), pl.col("text") + " Yours, " + pl.col("author")
    rows = corpus().with_columns(text=signed)
    hidden = [re.sub(r"\B", lambda _: rng.choice(["", "\u00ad"]), one) for one in rows["text"]]
    found = Database(tmp_path / "none.duckdb").leaks(
        rows, rows.with_columns(text=pl.Series(hidden))
    )
    plain_row, hidden_row = found.versions["ten_phrases", "name_left", "classifier"].rows()
    assert plain_row == hidden_row and plain_row[1] == 1


def test_words_that_only_zero_width_spaces_part_are_searched_for_the_name(db, tmp_path):
    rows = {
        "text": ["It was sent to all of us by\u200bgribble in the end."],
        "author": "Gil Gribble",
    }
    assert applied(db, tmp_path, rows)["text"].item() == "It was sent to all of us X in the end."


def test_overrides_and_near_copies_see_through_soft_hyphens(tmp_path):
    def hyphenated(text):
        return re.sub(r"(\w\w)(?=\w\w)", "\\1\u00ad", text)

    rows, db = plain(8), Database(tmp_path / "db.duckdb", threads=1)
    rows[0, "text"] += hyphenated(gate := " We were all there by the garden gate in the end.")
    rows[1, "text"] = hyphenated(rows[2, "text"])
    overrides = pl.DataFrame({"action": ["remove"], "ngram": ["garden gate"]})
    assert db.run(rows, overrides=overrides).filter.n_copies
    assert db.export().rows["text"][0].endswith(hyphenated(gate.replace("garden gate", "X")))
    out = db.apply(
        pl.DataFrame({"id": ["a", "b"], "text": [hyphenated(gate), hyphenated(rows[3, "text"])]})
    )
    assert out.rows["text"].to_list() == [hyphenated(gate.replace("garden gate", "X")), ""]


def test_the_ratio_that_an_audit_names_keeps_the_cleaner(tmp_path):
    db = Database(tmp_path / "db.duckdb", threads=1)
    db.run(corpus(), preset="clean", ratio=0.01)
    printed = " ".join(blackgram("audit", "--ngram", PETS[0], "--db", db.path).stdout.split())
    blackgram("filter", *re.search(r"black at (.*?) or more", printed)[1].split(), "--db", db.path)
    assert db.sql("select selector from filter_runs")["selector"].to_list() == ["evidence"] * 2


@pytest.mark.parametrize("unseen", "\u00ad\u200b\u200e")
def test_an_address_goes_whole_wherever_it_may_break(db, tmp_path, unseen):
    addresses = ["eve.ash@mail.stone.org", "www.stone.org/ash?p=2.5", "https://stone.org/a.html"]
    texts = [
        f"Do write to {address[:at]}{unseen}{address[at:]} if you like."
        for address in addresses
        for at in range(len(address) + 1)
    ]
    texts += [f"Do write to {one.replace('.', f'.{unseen}')} if you like." for one in addresses]
    cleaned = applied(db, tmp_path, {"text": texts})["text"]
    for one in cleaned:
        assert re.fullmatch(r"Do write to X([.?]X)* if you like\.", one.replace(unseen, ""))


def test_a_run_takes_an_address_that_may_break_and_no_word_of_the_sentence_before(tmp_path):
    rows, db = plain(8), Database(tmp_path / "db.duckdb", threads=1)
    rows[0, "text"] += " So we all had to write to eve.\u200bash@stone.\u200borg in the end."
    rows[1, "text"] += " We all had to ask them.\u200b ash@stone.org was the one that they had."
    db.run(rows, out=tmp_path / "out.parquet")
    text = pl.read_parquet(tmp_path / "out.parquet")["text"].str.join().item().replace("\u200b", "")
    assert "write to X.X in the end." in text and "ask them. X was the one" in text
