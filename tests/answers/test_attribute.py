import random
import unicodedata
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from blackgram import BlackgramError
from blackgram.answers.attribute import known
from blackgram.etl.text.passages import PASSAGE_CHARS, passages
from support.cli import blackgram
from support.models import styled_corpus

CORPUS = styled_corpus(5, 12, prefix="writer")
IS_UNKNOWN = pl.int_range(pl.len()).over("author") >= 10
KNOWN, UNKNOWN = CORPUS.filter(~IS_UNKNOWN), CORPUS.filter(IS_UNKNOWN)
BASELINE = "char-ngrams"


def best(result):
    return result.rows.filter(rank=1)["author"].to_list()


def warned(result, words):
    return any(words in warning for warning in result.warnings)


@pytest.mark.parametrize("name", ["char-ngrams", "cosine-delta", None])
def test_every_kind_of_model_finds_the_authors(db, model, name):
    result = db.attribute(name or model, KNOWN, UNKNOWN.drop("author"))
    assert best(result) == UNKNOWN["author"].to_list()
    for _, ranking in result.rows.group_by("doc_id"):
        assert ranking["rank"].to_list() == [1, 2, 3, 4, 5, 6]
        assert ranking["probability"].is_sorted(descending=True)
        assert ranking["probability"].sum() == pytest.approx(1)
    assert result.reliability.accuracy > 0.9
    assert sorted(result.reliability.held_out["doc_id"]) == sorted(KNOWN["doc_id"])
    assert result.warnings == []
    assert not db.path.exists()


def test_shuffled_authors_are_reported_as_near_chance(db):
    shuffled = styled_corpus(5, 30).with_columns(pl.col("author").shuffle(seed=0))
    trust = db.attribute(BASELINE, shuffled, UNKNOWN, ngrams=True).reliability
    assert trust.chance == 0.2
    assert trust.accuracy < 0.33
    assert trust.confidence < 0.33


def test_groups_keep_a_works_topic_from_passing_for_style(db):
    rng = random.Random(0)
    topics = {work: "".join(rng.choices("bcdfghjklm", k=60)) for work in range(24)}
    chapters = pl.DataFrame(
        {"author": f"a{work % 4}", "work": work, "text": f"{topic} {chapter}"}
        for work, topic in topics.items()
        for chapter in range(3)
    )
    assert db.attribute(BASELINE, chapters, UNKNOWN).reliability.accuracy > 0.9
    assert db.attribute(BASELINE, chapters, UNKNOWN, group_by="work").reliability.accuracy < 0.55


def test_an_answer_depends_on_no_row_order_other_text_or_way_of_saving(db):
    accented = pl.col("text").str.replace_all("e", "é").str.replace_all(" so ", "\n")
    plain, asked = KNOWN.with_columns(accented), UNKNOWN.with_columns(accented)
    resaved = pl.col("text").str.normalize("NFD").str.replace_all("\n", "\r\n") + "\n"
    expected = db.attribute(BASELINE, plain, asked, ngrams=True).rows.head(6)
    found = db.attribute(
        BASELINE,
        plain.reverse().with_columns(resaved),
        asked[:1].with_columns(resaved),
        ngrams=True,
    )
    assert not unicodedata.is_normalized("NFD", asked["text"][0])
    assert_frame_equal(found.rows, expected, abs_tol=1e-4)


def test_strangers_get_none_by_default(db):
    corpus = styled_corpus(16, 12, prefix="writer")
    is_insider = pl.col("author").str.split("-").list.last().cast(int) < 10
    asked = corpus.filter(IS_UNKNOWN)
    result = db.attribute(None, corpus.filter(is_insider, ~IS_UNKNOWN), asked)
    answers = asked.with_columns(answer=pl.Series(best(result)))
    assert answers.filter(~is_insider)["answer"].null_count() >= 9
    assert answers.filter(is_insider, pl.col("answer") == pl.col("author")).height >= 16
    assert result.rows["probability"].sum() == pytest.approx(asked.height)


def test_a_stranger_to_two_candidates_gets_no_sure_author(db):
    found = db.attribute(None, KNOWN[:20], UNKNOWN)
    named = found.rows.drop_nulls("author").group_by("doc_id", maintain_order=True).first()
    assert (
        named["author"][:4].equals(UNKNOWN["author"][:4]) and named["probability"][:4].min() > 0.5
    )
    assert named["probability"][4:].max() < 0.8


def test_a_closed_set_has_no_none_and_no_certainty(db):
    found = db.attribute(None, KNOWN[:20], UNKNOWN, closed_set=True).intervals
    assert found["author"].null_count() == 0
    assert 0.9 < found["high"].max() <= 21 / 22  # Laplace's rule, for 20 texts


def test_names_and_subjects_have_no_say_and_are_never_reasons(db):
    def about(rows, subject):
        """The authors' own content words become those of their subjects."""
        text = pl.col("text").str.replace_all("house|road|rain|day|old", subject)
        return rows.with_columns(text.str.replace_all(" so ", " so Hong ").alias("text"))

    known = pl.concat([about(KNOWN[:10], "harbour"), about(KNOWN[10:20], "tractor")])
    found, crossed = (
        db.attribute(None, known, about(UNKNOWN[:2], one)) for one in ("harbour", "tractor")
    )
    assert best(crossed) == ["writer-0"] * 2
    assert_frame_equal(found.rows, crossed.rows)
    assert not found.rates["term"].str.contains("(?i)harbour|tractor|hong").any()


def test_one_text_an_author_is_cut_up_with_a_warning(db):
    joined = KNOWN.group_by("author").agg(pl.col("text").str.join(" "))
    result = db.attribute(BASELINE, joined, UNKNOWN)
    assert best(result) == UNKNOWN["author"].to_list()
    assert result.reliability.held_out.height == 25
    assert warned(result, "one known text") and warned(result, "far shorter")


def test_two_texts_an_author_work_with_a_warning(db):
    result = db.attribute(BASELINE, KNOWN.group_by("author").head(2), UNKNOWN)
    assert best(result) == UNKNOWN["author"].to_list()
    assert warned(result, "only 10 held-out")


def test_a_long_texts_passages_stay_in_one_fold_and_all_count(db):
    long = styled_corpus(2, 400, prefix="writer").group_by("author", "work", maintain_order=True)
    works = long.agg(pl.col("text").str.join(" ")).rename({"work": "doc_id"})
    mostly_second = pl.DataFrame({"text": [works["text"][0][:12_000] + works["text"][5]]})
    result = db.attribute(BASELINE, works, mostly_second, closed_set=True)
    assert works["text"].str.len_chars().min() > 2 * PASSAGE_CHARS
    assert result.reliability.held_out.sort("doc_id")["text"].equals(works["text"])
    assert best(result) == ["writer-1"]


@pytest.mark.parametrize("text", ["word " * 41, "字" * 203, "a" + " " * 50 + "b" * 50, "abcde"])
def test_passages_lose_nothing(text):
    parts = passages(pl.DataFrame({"text": [text]}), pl.lit(5))["text"]
    assert len(parts) == 5 and "".join(parts) == text


def test_what_would_flatter_the_result_is_named(db, model):
    trained_on = styled_corpus()
    stolen = trained_on[:1].with_columns(author=pl.lit("author-1"))
    nameless = trained_on[5:6].with_columns(author=pl.lit(""))
    asked = pl.DataFrame({"text": [trained_on["text"][3], " ", None]})
    result = db.attribute(model, [trained_on, trained_on[1:2], stolen, nameless], asked)
    assert result.reliability.held_out.height == trained_on.height - 1
    for words in ("two authors: 3", "no author: 1", "on 6 of the known", "answer: 2, 3", "ones: 1"):
        assert warned(result, words), words
    assert result.rows["doc_id"].unique().to_list() == ["1"]


def test_too_many_known_texts_are_sampled_from_the_prolific(db, monkeypatch):
    monkeypatch.setattr(known, "MOST_PASSAGES", 30)
    uneven = KNOWN.filter((pl.col("author") != "writer-0") | (pl.int_range(pl.len()) < 2))
    result = db.attribute(BASELINE, uneven, UNKNOWN)
    assert sorted(result.reliability.held_out["author"].unique_counts()) == [2, 7, 7, 7, 7]
    assert warned(result, "Only 30 of the 42")


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (KNOWN[:10], {}, "at least two known authors"),
        (KNOWN, {"open_set": True, "closed_set": True}, "contradict"),
        (KNOWN, {"group_by": "book"}, "no column book. Their other columns are: work"),
        (KNOWN, {"top": 0}, "--top 0"),
        (KNOWN, {"stranger_prior": 1}, "--stranger-prior"),
        (KNOWN, {"stranger_prior": 0.1, "closed_set": True}, "the set is closed"),
        (KNOWN, {"unknown_where": "year = 1"}, "^--unknown-where year = 1 fails"),
        (KNOWN, {"where": "year = 1"}, "^--where year = 1 fails"),
        (KNOWN, {"out": "answers.txt"}, "End the file's name"),
        (KNOWN.with_columns(text=pl.lit("")), {}, "has a text in the column text"),
        (pl.DataFrame({"author": ["a", "b"], "text": ["one", "two"]}), {}, "too little known"),
        (pl.select(author=pl.int_range(1001), text=pl.int_range(1001)), {}, "limit of 1,000"),
    ],
)
def test_mistakes_are_named(db, rows, settings, message):
    with pytest.raises(BlackgramError, match=message):
        db.attribute(BASELINE, rows, UNKNOWN, **settings)


def test_the_command_reads_folders_and_keeps_json_clean(db):
    for folder, rows in (("known", KNOWN), ("unknown", UNKNOWN[:1])):
        for doc_id, text in rows.select("doc_id", "text").iter_rows():
            path = Path(folder, f"{doc_id if folder == 'known' else 'letter'}.txt")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    command = "attribute", BASELINE, "--known", "known", "--unknown", "unknown"
    outcome = blackgram(*command, "--format", "json", "--open-set")
    assert [outcome.rows[0][key] for key in ("doc_id", "author")] == ["letter.txt", "writer-0"]
    assert [row["author"] for row in outcome.rows].count(None) == 1
    assert "Cross-validated accuracy" in outcome.stderr
    table = blackgram(*command).stdout
    assert table.count("letter.txt  ") == 3 and "on 50 known texts by 5 authors" in table


def test_one_table_may_hold_both_and_is_never_overwritten(db):
    blogger = pl.when(~IS_UNKNOWN).then("=" + pl.col("author"))
    CORPUS.select("doc_id", "text", blogger=blogger).write_csv("all.csv")
    command = ["attribute", BASELINE, "--known", "all.csv", "--unknown", "all.csv", "--top", 1]
    command += ["--author-column", "blogger", "--unknown-where", "blogger is null or blogger = ''"]
    assert blackgram(*command, "--out", "found.csv").code == 0
    assert pl.read_csv("found.csv")["author"].to_list() == [f" ={a}" for a in UNKNOWN["author"]]
    assert "overwritten" in blackgram(*command, "--out", "all.csv").stderr
    assert "--known and --unknown" in blackgram(*command[:4]).stderr


def test_a_table_in_a_source_folder_is_never_overwritten(db):
    Path("tables").mkdir()
    KNOWN.write_csv(table := Path("tables/posts.csv"))
    with pytest.raises(BlackgramError, match="overwritten"):
        db.attribute(BASELINE, "tables", UNKNOWN, out=table)
    with pytest.raises(BlackgramError, match="overwritten"):
        db.embed(BASELINE, "tables", out=table)
    assert pl.read_csv(table).equals(KNOWN)


def test_lost_candidates_and_shared_ids_are_named(db):
    lost = pl.DataFrame({"author": ["copier", "silent"], "text": [KNOWN["text"][0], " "]})
    result = db.attribute(BASELINE, [KNOWN, lost], [UNKNOWN[:2], UNKNOWN[:1]])
    assert warned(result, "blank or shared texts: copier, silent.")
    assert warned(result, "these ids: writer-0/10.")
