"""Overrides against a plain-Python statement of their rules, and as people save them."""

import random
import shutil

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from blackgram.etl.runs.given_overrides import read_overrides
from support.cli import blackgram
from support.corpora import generated
from support.senators import releases

CONTACT = {"action": "remove", "ngram": "Contact:", "note": "press office"}


@pytest.fixture(scope="module")
def filtered(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("overrides") / "db.duckdb")
    db.run(releases(), ratio=0.25, name="plain")
    return db


@pytest.fixture
def db(filtered, tmp_path):
    return Database(shutil.copy(filtered.path, tmp_path))


def texts(db, view):
    return db.sql(f"select text from {view}")["text"]


def test_one_override_removes_every_contact_line_and_the_cutoff_stays(db):
    assert texts(db, "kept_sentences").str.starts_with("Contact:").sum() == 32
    result = db.filter(ratio=0.25, overrides=[CONTACT])
    assert (result.n_forced, result.n_spared) == (32, 0)
    assert result.n_removed == len(texts(db, "removed_sentences_of('plain')")) + 32
    assert not any("were removed" in warning for warning in result.warnings)
    assert db.sql("select level from cutoffs").equals(
        db.sql("select level from cutoffs_of('plain')")
    )
    reasons = (
        "select distinct ngram, reason, override, note "
        "from removed_sentences where text like 'Contact%'"
    )
    assert db.sql(reasons).rows() == [("contact :", "override", 1, "press office")]
    assert (
        db.sql("select n_sentences from black_ngrams where ngram = 'contact :'").rows()
        == [(8,)] * 4
    )


def test_a_kept_name_inside_longer_black_ngrams_is_pointed_out_and_overlap_covers_it(db):
    keep = {"action": "keep", "ngram": "North Dakota"}
    exact = db.filter(ratio=0.25, overrides=[keep])
    assert any("of north dakota" in one and "overlap" in one for one in exact.warnings)
    assert texts(db, "removed_sentences").str.contains("North Dakota").sum() == 8
    db.filter(ratio=0.25, overrides=[keep | {"match": "overlap"}])
    spared = db.sql("select text from kept_sentences where override = 1")["text"]
    assert spared.str.contains("North Dakota").to_list() == [True] * 8
    assert not db.ngrams("Ames", top=None)["ngram"].str.contains("north dakota").any()
    assert texts(db, "removed_sentences").str.contains("said Ames").sum() == 8


def expected_removals(sentences, black, overrides):
    def places(terms, ngram):
        words = ngram.split()
        starts = [at for at in range(len(terms)) if terms[at : at + len(words)] == words]
        return [set(range(at, at + len(words))) for at in starts]

    removed = set()
    named = {
        (one["doc_id"], one["position"]): one["action"] for one in overrides if "doc_id" in one
    }
    for author, doc_id, position, tokens in sentences:
        terms = [token.lower() for token in tokens]
        rulings = {
            one["ngram"]: one
            for owner in (None, author)
            for one in overrides
            if "ngram" in one and one["author"] == owner
        }
        shielded = {
            at
            for ngram, one in rulings.items()
            if (one["action"], one["match"]) == ("keep", "overlap")
            for place in places(terms, ngram)
            for at in place
        }
        goes = any(
            places(terms, g) for g, one in rulings.items() if one["action"] == "remove"
        ) or any(
            not place & shielded
            for g in black.get(author, set()) - rulings.keys()
            for place in places(terms, g)
        )
        if named.get((doc_id, position), "remove" if goes else "keep") == "remove":
            removed.add((doc_id, position))
    return removed


@pytest.fixture(scope="module")
def generated_db(tmp_path_factory):
    """The two scopes share its sentences and its levels."""
    db, corpus = Database(tmp_path_factory.mktemp("generated") / "db.duckdb"), generated(n_words=60)
    db.ingest(corpus)
    return db, corpus


@pytest.mark.parametrize("scope", ["corpus", "bucket"])
def test_random_overrides_follow_the_rules_and_apply_agrees(generated_db, tmp_path, scope):
    rng, (db, corpus) = random.Random(scope), generated_db
    settings = {"scope": scope, "bucket_tokens": 1500, "bucket_authors": 3}
    db.filter(**settings)
    sentences = db.sql("select author, doc_id, position, tokens from sentences order by all").rows()
    black = db.sql(
        "select author, list(ngram order by ngram) from black_ngrams group by 1 order by 1"
    )
    overrides = {}
    for author, ngrams in black.iter_rows():
        for ngram in rng.sample(ngrams, min(4, len(ngrams))):
            for phrase in (ngram, rng.choice(ngram.split())):
                owner = rng.choice([None, author])
                overrides[owner, phrase] = {
                    "action": rng.choice(["keep", "keep", "keep", "remove"]),
                    "author": owner,
                    "ngram": phrase,
                    "match": rng.choice(["exact", "overlap"]),
                }
    for _, doc_id, position, _ in rng.sample(sentences, 30):
        action = rng.choice(["keep", "remove"])
        overrides[doc_id, position] = {"action": action, "doc_id": doc_id, "position": position}
    overrides = list(overrides.values())

    result = db.filter(**settings, overrides=overrides)
    expected = expected_removals(sentences, {a: set(g) for a, g in black.iter_rows()}, overrides)
    columns = ["doc_id", "position", "ngram", "level", "reason", "override"]
    removed = db.sql("from removed_sentences").select(columns).sort(columns)
    assert set(removed.select("doc_id", "position").rows()) == expected
    assert result.n_forced > 0 and result.n_spared > 0
    db.apply(corpus, out=tmp_path / "out.parquet", reasons=tmp_path / "why.parquet")
    assert pl.read_parquet(tmp_path / "why.parquet")[columns].sort(columns).rows() == removed.rows()


def test_a_run_is_reused_only_with_the_same_overrides(db):
    given = ([CONTACT], None, [CONTACT | {"action": "keep"}], [CONTACT])
    names = [db.filter(ratio=0.25, overrides=one).name for one in given]
    assert names == ["run-2", "plain", "run-3", "run-2"]
    with pytest.raises(BlackgramError, match="already a run named plain"):
        db.filter(ratio=0.25, name="plain", overrides=[CONTACT])
    assert db.filter(ratio=0.25, overrides=db.sql("from overrides")).name == "run-2"


def test_run_takes_overrides_and_an_ngram_may_be_typed_as_the_filter_lists_it(tmp_path):
    lines = ["The U.S. won.", "We don't know.", "Us too.", "It is plus fine."]
    pl.DataFrame({"author": list("abab"), "text": lines}).write_csv(tmp_path / "in.csv")
    (tmp_path / "o.csv").write_text("action,ngram\nremove,u.s.\nremove,DO N'T\nremove,lus\n")
    db = Database(tmp_path / "db.duckdb")
    flags = ("--ratio", 0, "--overrides", tmp_path / "o.csv", "--db", db.path)
    outcome = blackgram("run", tmp_path / "in.csv", *flags)
    assert "decide no sentence: 3 (remove “lus”)" in outcome.stderr
    assert sorted(texts(db, "removed_sentences")) == lines[:2]
    assert blackgram("run", tmp_path / "in.csv", *flags, "--out", tmp_path / "o.csv").code == 2


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffaction,ngram,doc_id,position\r\nremove,- x,,\r\nkeep,,007,3\r\n",
        "Our overrides\n\nAction;N-gram;Doc ID;Position;\n\n REMOVE ;- x\n;;;\nKeep;;007;3,0;",
        "doc_id\tposition\taction\tngram\r\t\tremove\t'- x\r007\t3.0\tkeep\t",
        '"action", "ngram", "doc_id", "position"\n"remove", "- x", "", ""\nkeep, , 007, 3',
        "# A long preface\n" * 60 + 'action,ngram,doc_id,position\nremove, "- x"\nkeep,,007,3',
    ],
)
def test_a_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "o.csv").write_bytes(saved.encode())
    clean = [
        {"action": "remove", "ngram": "- x"},
        {"action": "keep", "doc_id": "007", "position": 3},
    ]
    assert read_overrides(tmp_path / "o.csv").rows == read_overrides(clean).rows


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("drop,,ohio,,", "Line 2 .* action drop"),
        ("keep,,,,", "either an n-gram or a sentence"),
        ("keep,,ohio,Ames-0-0,1", "either an n-gram or a sentence"),
        ("keep,,,Ames-0-0,", "both doc_id and position"),
        ("keep,,,Ames-0-0,-1", "position -1"),
        ("keep,,,Ames-0-0,8", "whose last is 7"),
        ("keep,,,nowhere,0", "document nowhere"),
        ("keep,Boyd,,Ames-0-0,0", "Ames-0-0 by Boyd"),
        ("keep,Amis,ohio,,", "nearest names are: Ames"),
        ("keep,,Ohio,,\nremove,,ohio,,", "Line 3 .* contradicts line 2"),
        ("keep,,a,b,c,d", "Line 2 .* 6 cells"),
        ("keep,,U.S.,,\nremove,,u.s.,,", "Line 3 .* contradicts line 2"),
        ('keep,,maine,,\nkeep,,"ohio,,\nkeep,,iowa,,', "Line 3 .* double quote"),
        ('remove,," he said,,\nkeep,,ohio,,\nremove,,said ",,', "Line 2 .* double quote"),
        (f"keep,,{'a ' * 101},,", "over 100 tokens"),
    ],
)
def test_a_faulty_override_is_refused_with_its_line(filtered, tmp_path, rows, message):
    (tmp_path / "o.csv").write_text(f"action,author,ngram,doc_id,position\n{rows}\n")
    with pytest.raises(BlackgramError, match=message):
        filtered.filter(overrides=tmp_path / "o.csv")
    assert filtered.status().runs["name"].to_list() == ["plain"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"keep,,ohio\n", "no header"),
        (b"action,ngram\nkeep,caf\xe9", "not UTF-8 text: line 2.*Save it as CSV UTF-8"),
        (b"action,ngram,ngram\n", "two columns"),
        (b"action,ngram,autor\nkeep,ohio,Dunn", "column autor.*author"),
    ],
)
def test_an_unreadable_file_is_refused(tmp_path, content, message):
    (tmp_path / "o.csv").write_bytes(content)
    with pytest.raises(BlackgramError, match=f"(?s){message}"):
        read_overrides(tmp_path / "o.csv")


def test_a_filled_cell_under_no_name_is_pointed_out(tmp_path):
    (tmp_path / "o.csv").write_text('action,,ngram,note,\nkeep,Dunn,ohio,"a\nstate",\n')
    read = read_overrides(tmp_path / "o.csv")
    assert "not used: unnamed column 2." in read.notices[0].cause
    assert read.rows[0].note == "a\nstate"


def test_from_python_nan_is_blank_and_rows_must_be_dicts():
    blanks = dict.fromkeys(("author", "doc_id", "position"), float("nan"))
    assert read_overrides([CONTACT | blanks]).rows == read_overrides([CONTACT]).rows
    for mistake in (CONTACT, [("remove", "Contact:")]):
        with pytest.raises(BlackgramError, match="list of dicts"):
            read_overrides(mistake)
