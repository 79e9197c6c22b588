import json
import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import brier_score_loss, f1_score, fbeta_score

from blackgram import BlackgramError
from support.cli import blackgram
from support.models import styled_corpus

BASELINE = "char-ngrams"
OTHERS = styled_corpus(20, 6, prefix="other")


def drawn(n_pairs):
    """Pairs with their truth. Every other one is by one author."""
    corpus = styled_corpus(20, 6, prefix="asked")
    texts = corpus.group_by("author", maintain_order=True).agg("text")["text"].to_list()
    rng, pairs = random.Random(0), []
    for number in range(n_pairs):
        one, other = rng.sample(texts, 2)
        pair = rng.sample(one, 2) if number % 2 else [rng.choice(one), rng.choice(other)]
        pairs.append({"id": f"p{number}", "pair": pair, "same": bool(number % 2)})
    return pairs


PAIRS = drawn(60)


def write_lines(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def scored(db, values, same):
    answers = [{"id": n, "value": value} for n, value in enumerate(values) if value is not None]
    return db.score_answers(answers, [{"id": str(n), "same": one} for n, one in enumerate(same)])


def test_the_measures_on_a_case_worked_by_hand(db):
    # Two hits, a miss, a false alarm, a right no, an abstention and a missing answer.
    scores = scored(db, [0.9, 0.8, 0.2, 0.7, 0.1, 0.5, None], [1, 1, 1, 0, 0, 1, 0])
    assert scores.c_at_1 == pytest.approx((3 + 2 * 3 / 7) / 7)
    assert scores.f1 == pytest.approx(2 / 3)
    assert scores.f05u == pytest.approx(2.5 / (2.5 + 0.25 * 3 + 1))
    assert scores.auc == pytest.approx((3 + 3 + 1 + 1.5) / 12)
    assert scores.one_minus_brier == pytest.approx(1 - 1.69 / 7)
    assert (scores.n_pairs, scores.n_abstentions) == (7, 2)


def test_without_abstentions_the_measures_are_scikit_learns(db):
    rng = np.random.default_rng(0)
    values = rng.random(200)
    same = rng.random(200) < values
    scores = scored(db, values.tolist(), same.tolist())
    assert scores.c_at_1 == pytest.approx(np.mean((values > 0.5) == same))
    assert scores.f1 == pytest.approx(f1_score(same, values > 0.5))
    assert scores.f05u == pytest.approx(fbeta_score(same, values > 0.5, beta=0.5))
    assert scores.one_minus_brier == pytest.approx(1 - brier_score_loss(same, values))


def test_all_abstaining_on_one_kind_of_pair_divides_by_no_zero(db):
    scores = scored(db, [0.5, 0.5], [True, True])
    assert (scores.auc, scores.c_at_1, scores.f1, scores.f05u) == (None, 0, 0, 0)


@pytest.mark.parametrize("name", ["char-ngrams", "cosine-delta", None])
def test_every_kind_of_model_is_calibrated_for_new_authors(db, model, name):
    result = db.verify(name or model, PAIRS, truth=PAIRS, calibrate_on=OTHERS)
    assert result.scores.auc > 0.9 and result.scores.one_minus_brier > 0.88
    assert (result.calibration.n_authors, result.calibration.n_texts) == (20, 120)
    assert {one.code for one in result.notices} <= {"shared-subject", "abstention"}
    assert result.scores.n_abstentions <= 0.1 * result.scores.n_pairs


def test_worthless_calibration_gives_no_confidence(db):
    shuffled = OTHERS.with_columns(pl.col("author").shuffle(seed=0))
    result = db.verify(BASELINE, PAIRS, calibrate_on=shuffled)
    assert (result.rows["value"] - 0.5).abs().max() < 0.15
    assert "hardly tells the authors" in result.warnings[0]


def test_texts_with_nothing_to_count_do_not_pass_for_one_authors(db):
    pairs = [["?", "!"], ["你好世界你好", "Привет"], PAIRS[1]["pair"]]
    result = db.verify(BASELINE, pairs, calibrate_on=OTHERS)
    *unread, same = result.rows["value"]
    assert unread == [0.5, 0.5] and same > 0.5
    assert "fewer than 12 words of its own: 2." in result.warnings[0]


def test_frames_serve_as_pairs_truth_and_answers(db):
    frame = pl.DataFrame(PAIRS)
    result = db.verify(BASELINE, frame, truth=frame, calibrate_on=OTHERS)
    assert result.scores.auc > 0.9
    assert db.score_answers(result.rows, PAIRS) == result.scores
    with pytest.raises(BlackgramError, match='no usable "value"'):
        db.score_answers([0.9, 0.1], PAIRS)


def test_a_value_depends_on_neither_the_order_of_its_texts_nor_the_other_pairs(db):
    among_all = db.verify(BASELINE, PAIRS, calibrate_on=OTHERS).rows["value"][0]
    alone = db.verify(BASELINE, [PAIRS[0]["pair"][::-1]], calibrate_on=OTHERS.reverse()).rows
    assert alone.row(0) == ("1", pytest.approx(among_all, abs=1e-4))


def test_the_models_own_authors_never_calibrate_it_even_renamed(db, model):
    renamed = styled_corpus().with_columns(pl.col("author") + " renamed")
    more_by_them = styled_corpus(seed=1)
    result = db.verify(model, PAIRS[:1], calibrate_on=[renamed, more_by_them, OTHERS])
    assert result.calibration.n_authors == 20
    with pytest.raises(BlackgramError, match="not trained on, and a table has 0"):
        db.verify(model, PAIRS, calibrate_on=more_by_them)


def test_a_newcomer_needs_no_database_and_is_told_the_calibration(db, model):
    write_lines("pairs.jsonl", [*PAIRS, {"id": 7, "pair": ["", "a text"]}])
    outcome = blackgram("verify", model, "pairs.jsonl", "--out", "answers.jsonl")
    assert "fixed and cautious scale" in outcome.stderr and "Calibrated" not in outcome.stdout
    assert "a text is blank: 1" in outcome.stderr and "too few" not in outcome.stderr
    answers = [json.loads(line) for line in Path("answers.jsonl").read_text().splitlines()]
    assert [one["id"] for one in answers[:-1]] == [one["id"] for one in PAIRS]
    assert answers[-1] == {"id": 7, "value": 0.5}
    write_lines("truth.jsonl", PAIRS)
    (scores,) = blackgram("score-answers", "answers.jsonl", "truth.jsonl", "--format", "json").rows
    assert scores["auc"] > 0.9 and scores["c_at_1"] > 0.7
    assert not db.path.exists()


def test_a_few_pairs_unlike_the_calibration_texts_do_not_all_pass_for_one_authors(db):
    result = db.verify(BASELINE, PAIRS[:8])
    values = result.rows["value"].to_numpy()
    assert values[::2].mean() < 0.5 < values[1::2].mean()
    assert "the others' 15 texts" in result.warnings[0]


def test_a_stored_corpus_of_new_authors_calibrates_by_default_or_by_name(db, model):
    db.ingest(styled_corpus())
    db.ingest(OTHERS, corpus="unseen")
    result = db.verify(model, PAIRS[:2])
    assert (result.calibration.source, result.calibration.n_authors) == ("the corpus unseen", 20)
    assert "too few to show what is usual" in result.warnings[0]
    named = db.verify(BASELINE, PAIRS[:2], calibrate_on="reference", group_by="work")
    assert named.calibration.source == "the corpus reference"
    assert named.warnings[0].startswith("The calibration rests on only 6 authors")
    with pytest.raises(BlackgramError, match="the corpus reference has 0"):
        db.verify(model, PAIRS, calibrate_on="reference")
    with pytest.raises(BlackgramError, match="one of: reference, unseen"):
        db.verify(model, PAIRS, calibrate_on="unsen", out="answers.jsonl")


def test_abstaining_turns_only_the_doubtful_into_halves(db):
    plain, wary = (
        db.verify(BASELINE, PAIRS, calibrate_on=OTHERS, abstain=margin).rows["value"].to_numpy()
        for margin in (0, 0.4)
    )
    doubtful = (plain > 0.1) & (plain < 0.9)
    assert 0 < doubtful.sum() < len(PAIRS)
    assert wary == pytest.approx(np.where(doubtful, 0.5, plain))


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("", [], "nothing in pairs.jsonl"),
        ("id,first,second", [], 'JSON lines. Write each line like {"id": "1", "pair"'),
        ('{"id": 1, "pair": ["a", "b"]}\n{"id": 2', [], "Line 2 of pairs.jsonl is not valid"),
        ('{"id": 1, "pair": ["a", "b", "c"]}', [], 'Object 1 of pairs.jsonl has no usable "pair"'),
        ('{"id": 1, "pair": "ab"}', [], 'no usable "pair"'),
        ('{"pair": ["a", "b"]}', [], 'no usable "id"'),
        ('{"id": 1, "pair": ["a", "b"]}' * 2, [], "The id 1 comes twice"),
        ('{"id": 1, "pair": ["", " "]}', [], "Every text of the pairs is blank"),
        ('{"id": 1, "pair": ["a", "b"], "same": "no"}', ["--truth", "pairs.jsonl"], '"same"'),
        ('{"id": 1, "pair": ["a", "b"]}', ["--truth", "truth.jsonl"], "none of these pairs"),
        ('{"id": 1, "pair": ["a", "b"]}', ["--out", "pairs.jsonl"], "overwritten"),
        ('{"id": 1, "pair": ["a", "b"]}', ["--out", "a.csv"], "End it in .jsonl"),
        ('{"id": 1, "pair": ["a", "b"]}', ["--abstain", "0.6"], "--abstain"),
        ('{"id": 1, "pair": ["a", "b"]}', ["--group-by", "work"], "Add --calibrate-on"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(db, content, flags, message):
    Path("pairs.jsonl").write_text(content)
    write_lines("truth.jsonl", PAIRS)
    outcome = blackgram("verify", BASELINE, "pairs.jsonl", "--out", "answers.jsonl", *flags)
    assert outcome.code == 2 and message in outcome.stderr
    assert Path("pairs.jsonl").read_text() == content and not Path("answers.jsonl").exists()


@pytest.mark.parametrize("value", [1.5, -0.1, float("nan"), "0.5", None])
def test_an_answer_must_be_a_probability(db, value):
    with pytest.raises(BlackgramError, match='no usable "value"'):
        db.score_answers([{"id": "p0", "value": value}], PAIRS)
