"""Reasons, intervals, rolling answers, one suspect, and their reports."""

import json
import re
import shlex

import numpy as np
import polars as pl
import pytest
from scipy import special
from sklearn.linear_model import LogisticRegression

from blackgram import BlackgramError
from blackgram.answers import abstention
from blackgram.answers.attribute.jury import Jury
from blackgram.answers.style import reasons
from blackgram.answers.verify.scales import _regressions
from blackgram.answers.verify.strength import cllr, in_words
from blackgram.data.demo import addresses
from support.cli import blackgram
from support.models import styled_corpus

HOSTILE = "<script>alert(1)</script>"


def works(n_authors=4, n_works=6, prefix="new"):
    """Texts of about 4,000 characters."""
    rows = styled_corpus(n_authors, 16 * n_works, prefix=prefix).with_columns(
        pl.col("text").str.replace(r" Signed .*", ""), work=pl.int_range(pl.len()) // 16
    )
    joined = rows.group_by("work", maintain_order=True).agg(
        pl.first("doc_id", "author"), pl.col("text").str.join(" ")
    )
    return joined.drop("work")


def test_a_missing_word_is_a_reason_with_its_rates_and_a_line(db, monkeypatch):
    monkeypatch.setattr(reasons, "N_FOR", 40)
    rows = works(1, 13).with_columns(author=pl.Series(["Ann"] * 7 + ["Bob"] * 6))
    upon = pl.col("text").str.replace_all(r"\b(it|in|the|so)\b", "upon")
    rows = rows.with_columns(pl.when(author="Bob").then(upon).otherwise("text"))
    found = db.attribute(None, rows[1:], rows[:1], keep_typography=True)
    (upon,) = found.reasons.filter(term="upon").to_dicts()
    assert (upon["side"], upon["n_uses"], upon["rate_in_author"]) == ("for", 0, 0)
    assert upon["match"] == "upon" and upon["line_from"] in rows[7:]["doc_id"]
    uses = found.rates.filter(term="upon")["n_uses"]
    assert uses[0] == 0 and 0.8 < uses[1] / rows["text"].str.count_matches("upon").sum() <= 1


def test_the_reasons_add_up_to_the_odds(db, monkeypatch):
    monkeypatch.setattr(reasons, "N_FOR", 10**6)
    monkeypatch.setattr(
        Jury, "probabilities", lambda jury, found: special.softmax(jury.logits(found), 1)
    )
    rows = works(3)
    known = rows.filter(~pl.col("author").is_first_distinct())
    found = db.attribute(None, known, rows[:1], closed_set=True)
    first, second = found.rows["probability"][:2]
    assert found.reasons["weight"].sum() == pytest.approx(np.log(first / second), rel=1e-3)


def test_an_answer_has_an_interval_opinions_and_a_report(db, tmp_path):
    rows = works().with_columns(pl.col("author").replace("new-0", HOSTILE))
    is_last = pl.col("author").is_last_distinct()
    found = db.attribute(
        None, rows.filter(~is_last), rows.filter(is_last), html="r.html", figures="f"
    )
    assert found.answers["author"].to_list() == rows.filter(is_last)["author"].to_list()
    assert found.intervals.select(pl.col("probability").is_between("low", "high").all()).item()
    assert (found.intervals["low"] < found.intervals["high"]).any()
    assert found.opinions["method"].unique(maintain_order=True).to_list() == [
        "masked text",
        "cosine Delta",
    ]
    page = (tmp_path / "r.html").read_text()
    assert (
        HOSTILE not in page
        and "&lt;script&gt;" in page
        and "SHA-256 of the known texts (20)" in page
    )
    assert (tmp_path / "f/probabilities.pdf").read_bytes().startswith(b"%PDF")
    assert pl.read_csv(tmp_path / "f/reasons.csv").height == found.reasons.height == 36


def test_methods_that_disagree_get_a_warning(db):
    rows = works()
    blend = pl.DataFrame(
        {"text": ["".join(rows["text"].gather_every(6).str.slice(n, 300)) for n in (0, 500, 999)]}
    )
    assert any("methods disagree" in one for one in db.attribute(None, rows, blend).warnings)
    own = works(n_works=7).tail(1)
    assert not any("methods disagree" in one for one in db.attribute(None, rows, own).warnings)


def test_two_known_works_each_are_enough_to_calibrate(db):
    trust = db.attribute(None, works(8, 2), pl.DataFrame({"text": ["The rain."]})).reliability
    assert trust.accuracy == 1 and trust.confidence > 0.8


def test_rolling_finds_the_change_of_hand(db):
    rows = works(n_works=8)
    is_late = pl.int_range(pl.len()).over("author") >= 5
    first, second = (
        " ".join(rows.filter(is_late, author=one)["text"]) for one in ("new-1", "new-2")
    )
    rows.filter(~is_late).write_parquet("known.parquet")
    pl.DataFrame({"doc_id": ["splice"], "text": [first + second]}).write_parquet("splice.parquet")
    flags = (
        "attribute --known known.parquet --unknown splice.parquet --rolling --top 1 --format json"
    )
    outcome = blackgram(*flags.split(), "--html", "r.html")
    windows = pl.DataFrame(outcome.rows)
    assert windows.columns == ["doc_id", "start_char", "end_char", "rank", "author", "probability"]
    assert (windows["start_char"][0], windows["end_char"][-1]) == (0, len(first + second))
    assert set(windows.filter(pl.col("end_char") < len(first))["author"]) == {"new-1"}
    assert set(windows.filter(pl.col("start_char") > len(first))["author"]) == {"new-2"}
    assert "splice starts with new-1, and changes to new-2 near character" in outcome.stderr
    assert "finds a false change in 0 of" in outcome.stderr
    unknown = pl.DataFrame({"doc_id": ["splice", "whole"], "text": [first + second, first]})
    found = db.attribute(None, "known.parquet", unknown, rolling=True, top=1)
    (change,) = found.changes.to_dicts()
    assert abs(change["at_char"] - len(first)) < 1000 and change["after"] == "new-2"
    assert change["left"] + change["right"] in first + second
    assert found.windows["rank"].max() == 5  # so that the picture's lines are whole
    with pytest.raises(BlackgramError, match="Add --rolling"):
        db.attribute(None, rows, rows, window=500)


def test_the_scales_regressions_are_scikit_learns():
    rng = np.random.default_rng(0)
    same, weights = np.arange(300) % 3 == 0, rng.random((2, 300))
    likeness = rng.normal(size=300) + 2 * same
    for line, own in zip(_regressions(likeness, same, weights), weights, strict=True):
        theirs = LogisticRegression(fit_intercept=False).fit(
            np.c_[likeness, np.ones(300)], same, own
        )
        assert line == pytest.approx(theirs.coef_[0], abs=0.01)
    assert not _regressions(-likeness, same, weights).any()


def test_cllr_and_the_words_for_a_ratio():
    ratios, same = np.array([9, 0.5, 0.25, 3, 0.1]), np.array([True, True, False, False, False])
    by_hand = (np.log2(1 + 1 / ratios[same]).mean() + np.log2(1 + ratios[~same]).mean()) / 2
    assert cllr(np.log(ratios), same) == pytest.approx(by_hand)
    assert [in_words(one) for one in (1.01, 3, 10, 1 / 300)] == [
        "no support either way",
        "weak support for one author",
        "moderate support for one author",
        "strong support for different authors",
    ]


@pytest.mark.parametrize(
    ("author", "side"), [("case-0", "one author"), ("case-1", "different authors")]
)
def test_a_suspects_folder_against_one_file(db, tmp_path, author, side):
    works(6, 4).write_parquet("others.parquet")
    case = works(2, 8, "case")
    (tmp_path / "suspect").mkdir()
    for number, text in enumerate(case["text"][:4]):
        (tmp_path / f"suspect/{number}.txt").write_text(text)
    (tmp_path / "letter.txt").write_text(" ".join(case.filter(author=author)["text"][4:]))
    flags = "--calibrate-on others.parquet --format json --html r.html --figures f"
    (found,) = blackgram("verify", "suspect", "letter.txt", *flags.split()).rows
    assert found["support"].endswith(f"support for {side}")
    assert 1 / 12 <= round(found["likelihood_ratio"], 9) + 1e-9 <= 12.001  # 24 texts make 12 pairs
    assert found["low"] <= found["likelihood_ratio"] <= found["high"]
    words = pl.read_csv("f/words.csv")
    assert (words["log_ratio"].sum() > 0) == (author == "case-0")
    assert "<bdi>3.txt</bdi>" in (tmp_path / "r.html").read_text()
    curves = (
        pl.read_csv("f/unmasking.csv")
        .group_by("is_control")
        .agg(pl.mean("accuracy"))
        .sort("is_control")
    )
    assert (curves["accuracy"][0] < curves["accuracy"][1] - 0.15) == (author == "case-0")
    assert found["support"] in (tmp_path / "r.html").read_text()


def test_nonsense_gets_no_answer_and_a_reason(db):
    recent = addresses().tail(60).select("doc_id", "author", pl.col("text").str.slice(2000, 800))
    chinese, russian = (
        "这是一个很长的句子，我们今天去公园散步。",
        "Мы сегодня идём гулять в парк, и все рады. " * 2,
    )
    pairs = [
        ("hi", "ok"),
        (".", "."),
        ("1 2 3 " * 40, "9 8 " * 40),
        (chinese, russian),
        tuple(recent["text"][:2]),
    ]
    found = db.verify(pairs=pairs, calibrate_on=recent.tail(58)).evidence
    assert found["why_not"].to_list() == [abstention.SHORT] * 3 + [abstention.FOREIGN, None]
    assert found["value"][:4].to_list() == [0.5] * 4


def test_two_files_alone_get_no_figure(db, tmp_path):
    for name, text in zip(("a.txt", "b.txt"), addresses()["text"][:2], strict=True):
        (tmp_path / name).write_text(text[:1500])
    outcome = blackgram("verify", "a.txt", "b.txt", "--html", "r.html")
    assert "There is no answer" in outcome.stdout and "--calibrate-on" in outcome.stderr
    page = re.sub("<.*?>|&#39;", "", (tmp_path / "r.html").read_text().split('class="verdict"')[1])
    assert not re.search(r"\d", outcome.stdout + page.split("Warnings")[0])


def test_a_subject_that_the_crowd_lacks_shrinks_the_ratio(db):
    """The style is the same in both pairs, since each content word gives way to one as long."""
    recent = addresses().tail(90).select("doc_id", "author", pl.col("text").str.slice(3000, 4000))
    is_case = pl.col("author") == "Barack Obama"
    first, second = recent.filter(is_case)["text"][3:5]

    def about(text, letter):
        return re.sub(r"\b[a-z]{8,}(?=[a-z])", lambda word: letter * len(word[0]), text)

    pairs = [(about(first, "z"), about(second, letter)) for letter in "qz"]
    found = db.verify(pairs=pairs, calibrate_on=recent.filter(~is_case))
    apart, shared = found.evidence["likelihood_ratio"]
    assert 0 < np.log(shared) < np.log(apart) / 2


def test_texts_of_another_kind_than_the_calibration_cannot_show_one_author(db):
    recent = addresses().tail(80).select("doc_id", "author", pl.col("text").str.slice(2000, 3000))
    (found,) = db.verify(
        pairs=[tuple(works(2, 1)["text"])], calibrate_on=recent
    ).evidence.to_dicts()
    assert (found["value"], found["why_not"]) == (0.5, abstention.UNLIKE)


def test_attribute_says_when_a_text_is_in_another_language(db):
    asked = pl.DataFrame(
        {"text": ["Мы сегодня идём гулять в парк. " * 99, "12 34 " * 600, works()["text"][0][9:]]}
    )
    assert any(
        "language of the known ones: 1, 2." in one
        for one in db.attribute(None, works(), asked).warnings
    )


def test_signatures_are_set_aside_in_the_calibration_as_in_the_pair(db):
    def mean_log_ratio(ending):
        text = pl.col("text").str.head(700) + ending
        asked, others = works(4, 2, "case").with_columns(text), works(10, 3).with_columns(text)
        spaced = others[:1].with_columns(
            pl.col("text").str.replace_all(" ", "   "), doc_id=pl.lit("x")
        )
        pairs = list(zip(asked["text"][::2], asked["text"][1::2], strict=True))
        found = db.verify(pairs=pairs, calibrate_on=[others, spaced])
        return found.evidence["likelihood_ratio"].log().mean()

    line = pl.format(" Sent by {}, who asks you (kindly!) not to print: this; or that.", "author")
    assert mean_log_ratio(line) == pytest.approx(mean_log_ratio(""), abs=0.4)


def test_indented_calibration_texts_are_as_long_as_their_words(db):
    others = works(6, 2).with_columns(pl.col("text").str.replace_all(" ", " " * 9))
    found = db.verify(pairs=[tuple(works(1, 2, "case")["text"])], calibrate_on=others)
    assert found.calibration.length <= 4096


def test_capitals_repeats_and_scraps_are_not_evidence(db):
    texts, others = works(1, 3, "case")["text"], works(6, 3)
    shouted = db.verify(pairs=[(texts[0], texts[1].upper())], calibrate_on=others).evidence
    assert shouted["why_not"][0] == abstention.CAPITALS
    plain, padded = (
        db.verify(
            known=pl.DataFrame({"text": known}), unknown=texts[2:].to_frame(), calibrate_on=others
        )
        for known in ([*texts[:2]], [*texts[:2], *[texts[0]] * 13, "Yes."])
    )
    assert padded.known == ["1", "2"] and padded.rows.equals(plain.rows)


def test_a_scrap_gets_no_sure_author_and_a_near_copy_a_warning(db):
    rows = works(2)
    asked = pl.DataFrame({"text": ["So we!", rows["text"][0] + " It was a very old road, and so."]})
    found = db.attribute(None, rows, asked)
    assert found.rows["probability"].max() < 0.45
    assert any("mostly among the known ones: 2." in one for one in found.warnings)


def test_rolling_finds_a_strangers_half(db):
    recent = addresses().filter(pl.col("author").is_in(["Barack Obama", "Ronald Reagan"]))
    known = recent[:-1].with_columns(pl.col("text").str.head(9000))
    splice = recent["text"][-1][:12_000] + " ".join(works(1, 3)["text"])
    found = db.attribute(None, known, pl.DataFrame({"text": [splice]}), rolling=True)
    assert found.answers["author"].to_list() == ["Barack Obama", None]


def test_a_reports_settings_can_be_typed_again(db):
    works(6, 3).write_parquet("all.parquet")
    works(1, 2, "case").write_parquet("case.parquet")
    chosen = {"known_where": "doc_id like '%/0'", "unknown_where": "doc_id like '%/16'"}
    roles = {"known": "case.parquet", "unknown": "case.parquet", "calibrate_on": "all.parquet"}
    verified = db.verify(**roles, **chosen)
    attributed = db.attribute(None, "all.parquet", "case.parquet")
    for found, command in (
        (verified, "verify case.parquet case.parquet --calibrate-on all.parquet"),
        (attributed, "attribute --known all.parquet --unknown case.parquet"),
    ):
        outcome = blackgram(
            *shlex.split(f"{command} {found.provenance['settings']} --format result")
        )
        assert outcome.code == 0, outcome.stderr
        assert json.loads(outcome.stdout)["rows"] == found.rows.to_dicts()
