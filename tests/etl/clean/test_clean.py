"""The evidence selector, masking, `--ratio auto` and what is set aside."""

import random
import re

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from blackgram.etl.runs import levels
from blackgram.settings.etl import filter_settings
from support.cli import blackgram
from support.databases import copied
from support.leaky import AUTHORS, HABIT, PETS, leaky, nearly, plain


def texts_of(db, folder, **settings):
    db.export(folder / "out.parquet", **settings)
    return dict(pl.read_parquet(folder / "out.parquet")["doc_id", "text"].rows())


def words(text):
    return re.findall(r"\w+", text.lower())


@pytest.fixture(scope="module")
def cleaned(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("clean") / "db.duckdb", threads=1)
    return db, db.run(leaky(), preset="clean").filter


@pytest.fixture
def db(cleaned, tmp_path):
    return copied(cleaned[0], tmp_path, threads=1)


def test_all_that_was_planted_goes_and_nothing_else(db, cleaned, tmp_path):
    left, result = texts_of(db, tmp_path), cleaned[1]
    for doc_id, author, original in plain().rows():
        expected = words(original)
        if int(doc_id[2:]) % 4:
            expected.insert(3, "x")
        if author == AUTHORS[0]:
            expected[6:6] = words(HABIT)
        assert words(left[doc_id]) == expected
    assert result.leak_before > 0.7 > 0.05 > result.leak_after
    assert result.classifier_before > 0.7 > 0.4 > result.classifier_after
    assert result.n_furniture == len(left) == 96


def test_a_habit_of_function_words_is_never_taken(tmp_path):
    with_habit = (
        pl.when(pl.col("author") == AUTHORS[0]).then(pl.lit(f" {HABIT}!")).otherwise(pl.lit(""))
    )
    source = plain().with_columns(pl.col("text") + with_habit)
    db = Database(tmp_path / "db.duckdb", threads=1)
    result = db.run(source, preset="clean").filter
    assert texts_of(db, tmp_path) == dict(source["doc_id", "text"].rows())
    assert (result.ratio, result.n_black_ngrams) == (0, 0)
    assert db.filter(selector="evidence", ratio=1).n_removed == 0


def test_clues_have_the_counts_that_plain_python_finds(db):
    """The first round counts without each author's latest quarter."""
    dated = leaky().with_columns(date=pl.date(2000, 1, 1 + pl.col("doc_id").str.slice(2).cast(int)))
    db.run(dated, corpus="dated")
    early = dated.filter(pl.col("date").dt.day() <= 12)["author", "text"].rows()
    documents = [(author, f" {' '.join(words(text))} ") for author, text in early]
    clues = db.sql("from clues where round = 1 and kind = 'phrase'").rows(named=True)
    assert set(PETS) <= {clue["phrase"] for clue in clues}
    for clue in clues:
        holders = [author for author, text in documents if f" {clue['phrase']} " in text]
        own = holders.count(clue["author"])
        assert (clue["n_documents"], clue["coverage"]) == (own, own / 12)
        assert clue["other_coverage"] == (len(holders) - own) / 60
    assert "warm regards from the lighthouse !" in db.ngrams(AUTHORS[1])["ngram"]


def test_views_arms_and_apply_agree_with_the_export(db, cleaned, tmp_path):
    left, result = texts_of(db, tmp_path), cleaned[1]
    assert dict(db.sql("select doc_id, text from filtered_documents").rows()) == left
    applied = db.apply(
        leaky().drop("author"), out=tmp_path / "new.parquet", reasons=tmp_path / "why.csv"
    )
    new = pl.read_parquet(tmp_path / "new.parquet")
    assert dict(new["doc_id", "text"].rows()) == left
    assert (applied.n_masked, applied.n_removed) == (result.n_masked, result.n_removed)
    assert set(pl.read_csv(tmp_path / "why.csv")["reason"]) == {
        "masked",
        "furniture",
        "black n-gram",
    }
    removed = texts_of(db, tmp_path, arm="removed")
    for doc_id, _, text in leaky().rows():
        kept = [word for word in words(left[doc_id]) if word != "x"]
        assert sorted(kept + words(removed[doc_id])) == sorted(words(text))
    kept, control = (
        db.export(tmp_path / "a.csv", arm=arm).n_tokens for arm in ("filtered", "random")
    )
    assert (
        kept - result.n_masked == result.n_tokens - result.n_removed_tokens - result.n_masked_tokens
    )
    assert control == pytest.approx(kept, rel=0.02)


def test_the_result_is_the_same_in_any_order_batches_and_ingests(db, tmp_path, monkeypatch):
    monkeypatch.setattr(levels, "BATCH_TOKENS", 4000)
    other, shuffled = (
        Database(tmp_path / "other.duckdb", threads=2),
        leaky().sample(fraction=1, shuffle=True, seed=0),
    )
    other.ingest(shuffled.head(40))
    other.run(shuffled, preset="clean")
    assert texts_of(other, tmp_path) == texts_of(db, tmp_path)
    assert other.ngrams(top=None).equals(db.ngrams(top=None))


def test_overrides_rule_on_spans_and_furniture(db, tmp_path):
    last = db.sql("select max(position) from sentences where doc_id = '2/00'").item()
    overrides = [
        {"action": "keep", "ngram": PETS[2], "match": "overlap"},
        {"action": "keep", "doc_id": "2/00", "position": last},
        {"action": "remove", "ngram": HABIT},
    ]
    db.filter(preset="clean", overrides=overrides)
    left = texts_of(db, tmp_path)
    assert sum(PETS[2] in text for text in left.values()) == 12
    assert [doc_id for doc_id, text in left.items() if "printed" in text] == ["2/00"]
    assert not any(HABIT in text or PETS[3] in text for text in left.values())


def test_the_audit_gives_reasons(db):
    shown = blackgram("audit", "--doc", "3/01", "--db", db.path).stdout
    assert (
        "masked for “" in shown
        and "removed as furniture" in shown
        and "removed for “dee dürer”" in shown
    )
    why = db.audit_ngram(PETS[3]).authors["why"].item()
    assert why.startswith("it is in 12 of their 16 documents and 0 of the others' 80")
    assert db.sql("select template, n_authors from furniture").rows() == [
        ("this page was printed on # , copy # .", 6)
    ]


def test_a_repeated_run_is_recognised_and_a_ratio_takes_the_strongest_first(db, cleaned):
    assert db.filter(preset="clean").name == cleaned[1].name
    little = db.filter(preset="clean", ratio=0.07, cut="sentence")
    assert little.n_masked == 0
    assert {words(ngram)[-1] for ngram in db.ngrams(top=None)["ngram"]} == {
        words(a)[-1] for a in AUTHORS
    }


def test_a_target_takes_the_least_cut_off_that_meets_it(db, cleaned):
    lax = db.filter(leak_target=1)
    assert lax.leak_aim == 1 and lax.ratio <= cleaned[1].ratio and "is the least" in lax.choice


def test_the_papers_selector_can_mask_and_choose_its_ratio(db):
    result = db.filter(selector="tfidf", ratio="auto", cut="span")
    assert result.n_masked and result.leak_after < result.leak_before / 2


@pytest.mark.parametrize("source", [leaky().gather_every(8), leaky().head(16)], ids=["few", "one"])
def test_a_corpus_too_small_to_measure_still_loses_names_and_addresses(source, tmp_path):
    mail = pl.format(" Write to {}@example.org.", pl.col("doc_id").str.replace("/", "x"))
    signed = source.with_columns(pl.col("text") + mail + " Yours, " + pl.col("author") + ".")
    signed.write_csv(tmp_path / "small.csv")
    flags = ["--out", tmp_path / "out.csv", "--db", tmp_path / "db.duckdb"]
    outcome = blackgram("run", tmp_path / "small.csv", *flags)
    assert outcome.code == 0 and "too small to measure" in outcome.stdout
    left = pl.read_csv(tmp_path / "out.csv")["text"]
    assert not left.str.contains_any([*" ".join(AUTHORS).split(), "@"]).any()
    assert len(left) == source.height and left.str.len_chars().min() > 200


@pytest.mark.parametrize(
    ("given", "same"),
    [
        ({}, {"preset": "clean"}),
        ({"ratio": "auto"}, {"preset": "clean"}),
        ({"drop_copies": False}, {"preset": "clean", "drop_copies": False}),
        *(
            (flags, flags | {"selector": "tfidf"})
            for flags in ({"ratio": "0.3"}, {"scope": "corpus"}, {"min_count": 2}, {"max_n": 2})
        ),
    ],
)
def test_the_default_cleans_unless_a_flag_asks_for_the_papers_rule(given, same):
    assert filter_settings(given) == filter_settings(same) | {"preset": None}
    assert filter_settings(given)["selector"] == same.get("selector", "evidence")


@pytest.mark.parametrize(
    ("flags", "rule"),
    [
        ([], "the cleaner"),
        (["--ratio", 0.05], "the paper's rule"),
        (["--overrides"], "the cleaner"),
    ],
)
def test_every_run_says_its_rule_and_the_leak_that_leaks_finds(tmp_path, flags, rule):
    db = Database(tmp_path / "db.duckdb")
    db.ingest(leaky())
    if flags == ["--overrides"]:
        kept = pl.DataFrame({"action": "keep", "ngram": [*PETS, "Ann Ames"], "match": "overlap"})
        kept.write_csv(tmp_path / "keep.csv")
        flags = [*flags, tmp_path / "keep.csv"]
    said = blackgram("filter", *flags, "--db", db.path).stdout
    raw, run = db.leaks().versions.to_dicts()
    assert f"It used {rule}" in said and f"name {run['ten_phrases']:.0%} " in said
    assert f"{run['name_left']:.1%} still hold" in said
    assert f"names {run['classifier']:.0%}" in said
    assert (f"named {raw['ten_phrases']:.0%} of held-out" in said) == (rule == "the cleaner")
    assert ("new text will leak more" in said) == (rule != "the cleaner") != run["is_held_out"]
    assert (run["ten_phrases"] > 0.4) == bool(flags)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ratio": "most"}, "not a number"),
        ({"ratio": "1.5"}, "out of range"),
        ({"ratio": 0.2, "leak_target": 0.1}, "is for --ratio auto"),
        ({"ratio": "auto", "scope": "author"}, "one cut-off"),
        ({"preset": "clean", "max_df": 0.2}, "--max-df is for the tfidf selector"),
    ],
)
def test_settings_that_do_not_go_together(cleaned, settings, message):
    with pytest.raises(BlackgramError, match=message):
        cleaned[0].filter(**settings)


def test_near_copies_are_found_removed_and_kept_on_one_side(tmp_path):
    originals = plain()
    twins = originals.gather_every(2).with_columns(
        pl.col("doc_id") + "-twin",
        text=pl.Series([nearly(text, 0) for text in originals["text"][::2]]),
    )
    db = Database(tmp_path / "db.duckdb", threads=1)
    db.ingest(pl.concat([originals, twins]), corpus="all")
    found = db.sql("select doc_id, family from near_copies where doc_id != family")
    assert sorted(found.rows()) == [(one, one.removesuffix("-twin")) for one in twins["doc_id"]]
    assert db.filter("all", preset="clean").n_copies == twins.height
    assert texts_of(db, tmp_path) == dict(originals["doc_id", "text"].rows())

    # Nothing but a twin could name an author here.
    scores = dict(db.evaluate("char-ngrams", corpus="all").scores["metric", "value"].rows())
    assert scores["accuracy"] < 0.35
    db.prepare(tmp_path / "arms", arm="raw")
    assert pl.read_parquet(tmp_path / "arms" / "raw.parquet")["has_copy"].sum() == 2 * twins.height
    db.split("all", authors=2, docs=16)
    assert db.sql("from documents where corpus != 'all' and doc_id like '%twin'").is_empty()
    db.ingest(twins.with_columns(author="x" + pl.col("author")), corpus="twins")
    with pytest.raises(BlackgramError, match="near-copies of its texts"):
        db.experiment("twins", corpus="reference", arms="raw")


def test_a_rare_author_takes_the_sites_label_and_still_loses_their_name(tmp_path):
    source = plain(1, [f"Guest Zed{letter}o" for letter in "abcdefgh"], seed=1).with_columns(
        doc_id="rare-" + pl.col("doc_id"),
        text=pl.col("text")
        + " Written for us today by our own "
        + pl.col("author")
        + " in the north.",
    )
    rows = pl.concat([plain(), source]).with_columns(site=pl.lit("example.org"))
    rows[0, "author"] = None
    db = Database(tmp_path / "db.duckdb", threads=1)
    assert db.run(rows, fallback_column="Site", min_docs=3, preset="clean").ingest.n_relabelled == 8
    assert db.sql("select count(*) from documents where author = 'example.org'").item() == 9
    assert not any("Zed" in text for text in texts_of(db, tmp_path).values())
    assert not db.apply(rows, out=tmp_path / "new.csv", fallback_column="site").unknown_authors
    assert not pl.read_csv(tmp_path / "new.csv")["text"].str.contains("Zed").any()
    assert db.ingest(rows, fallback_column="site", min_docs=3).n_new == 0
    with pytest.raises(BlackgramError, match="has no column source"):
        db.ingest(rows, fallback_column="source")
    with pytest.raises(BlackgramError, match="Add --fallback-column"):
        db.ingest(rows, min_docs=3)


def test_chinese_names_go_and_count_as_a_leak(tmp_path):
    rng = random.Random(0)
    rows = [
        (
            author,
            "".join(rng.choices("山水风云日月花草天地江河湖海春夏秋冬", k=40)) + f"{author}写的。",
        )
        for author in ("王小明", "李华", "张伟")
        for _ in range(8)
    ]
    db = Database(tmp_path / "db.duckdb", threads=1)
    db.run(pl.DataFrame(rows, ["author", "text"], orient="row"), preset="clean", lang="zh")
    assert db.leaks().versions["name_left"].to_list() == [1, 0]
