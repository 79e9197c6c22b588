import json
from pathlib import Path

import pytest

from blackgram.answers.attribute.pan import macro_f1
from support.cli import blackgram
from support.models import styled_corpus

COMMAND = "attribute", "char-ngrams", "--pan", "pan", "--out", "out"


def write(path, content, encoding="utf-8"):
    path = Path("pan", path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding)


def problem(name, n_candidates, encoding="utf-8"):
    """Of six authors, each with one unknown text. Returns the truth."""
    truth = {}
    for number, (_, rows) in enumerate(styled_corpus(6, 9).group_by("author", maintain_order=True)):
        *known, unknown = (f"¿{text}" for text in rows["text"])
        truth[f"u{number}.txt"] = f"c{number}" if number < n_candidates else "<UNK>"
        write(f"{name}/unknown/u{number}.txt", unknown, encoding)
        for index, text in enumerate(known):
            write(f"{name}/c{number}/known{index}.txt", text, encoding)
    candidates = [{"author-name": f"c{number}"} for number in range(n_candidates)]
    write(
        f"{name}/problem-info.json", {"unknown-folder": "unknown", "candidate-authors": candidates}
    )
    return truth


def write_truth(name, truth):
    rows = [{"unknown-text": text, "true-author": author} for text, author in truth.items()]
    write(f"{name}/ground-truth.json", {"ground_truth": rows}, "utf-8-sig")


def answers(name):
    listed = json.loads(Path(f"out/answers-{name}.json").read_text())
    assert all(list(one) == ["unknown-text", "predicted-author"] for one in listed)
    return {one["unknown-text"]: one["predicted-author"] for one in listed}


def test_macro_f1_is_over_the_true_authors_other_than_unk():
    truth = {"1": "a", "2": "a", "3": "b", "4": "<UNK>", "5": "<UNK>", "6": "c"}
    found = {"1": "a", "2": "z", "3": "b", "4": "b", "5": "<UNK>"}
    assert macro_f1(truth, found) == pytest.approx((2 / 3 + 2 / 3 + 0) / 3)
    assert macro_f1({"1": "<UNK>"}, found) is None


def test_a_collection_is_answered_and_scored_where_it_has_truth(db):
    truth = problem("p1", 6)
    write_truth("p1", truth)
    problem("p2", 6, "latin-1")
    write("p2/unknown/u0.txt", "")
    spanish = {"problem-name": "p2", "language": "sp", "encoding": "ISO-8859-1"}
    write("collection-info.json", [{"problem-name": "p1", "language": "en"}, spanish])
    outcome = blackgram(*COMMAND, "--format", "json")
    assert [(row["language"], row["macro_f1"]) for row in outcome.rows] == [("en", 1), ("es", None)]
    assert answers("p1") == truth
    assert answers("p2") == truth | {"u0.txt": "<UNK>"}
    assert "Mean macro-F1: 1.000" in outcome.stderr


def test_only_an_open_set_answers_unk(db):
    write_truth("p", truth := problem("p", 5))
    write("collection-info.json", [{"problem-name": "p"}])
    assert "Add --open-set" in blackgram(*COMMAND).stderr
    assert "<UNK>" not in answers("p").values()
    assert blackgram(*COMMAND, "--open-set").code == 0
    assert answers("p") == truth


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("collection-info.json", "[{", "collection-info.json is not in PAN's format"),
        ("collection-info.json", [], "lists no problem"),
        ("collection-info.json", [{"problem-name": "../p"}], "not a plain name"),
        ("collection-info.json", [{"problem-name": "q"}], "problem-info.json cannot be read"),
        ("collection-info.json", [{"problem-name": "p", "encoding": "x"}], "x is unknown"),
        ("p/problem-info.json", {"unknown-folder": "u"}, "lacks 'candidate-authors'"),
        ("p/ground-truth.json", {"ground_truth": [1]}, "ground-truth.json is not in PAN's"),
    ],
)
def test_a_broken_collection_is_refused_before_anything_is_written(db, path, content, message):
    problem("p", 3)
    write("collection-info.json", [{"problem-name": "p"}])
    write(path, content)
    outcome = blackgram(*COMMAND)
    assert outcome.code == 2 and message in outcome.stderr
    assert not Path("out").exists()


def test_the_flags_that_pan_needs_and_refuses(db):
    assert "has no collection-info.json" in blackgram(*COMMAND).stderr
    assert "--pan needs --out" in blackgram(*COMMAND[:4]).stderr
    assert "--pan needs --out" in blackgram(*COMMAND, "--known", "x.csv").stderr


def test_a_candidate_with_only_blank_texts_is_named(db):
    problem("p", 3)
    write("collection-info.json", [{"problem-name": "p"}])
    for path in Path("pan/p/c1").iterdir():
        path.write_text("")
    assert "blank or shared texts: c1." in blackgram(*COMMAND).stderr


def verification_problems(name, prefix):
    """Every other one is by one author. A known text serves in two problems."""
    texts = styled_corpus(10, 5, prefix=prefix)["text"].to_numpy().reshape(10, 5)
    truth = []
    for number in range(20):
        author, is_same = number // 2, number % 2 == 0
        for index in range(2):
            write(f"{name}/EN{number:03}/known0{index}.txt", texts[author, index], "utf-8-sig")
        write(
            f"{name}/EN{number:03}/unknown.txt",
            texts[author, 2] if is_same else texts[author - 1, 3],
        )
        truth.append(f"EN{number:03} {'Y' if is_same else 'N'}\r\n")
    write(f"{name}/truth.txt", "".join(truth), "utf-8-sig")


def test_verification_problems_are_answered_and_serve_to_calibrate(db):
    verification_problems("test", "asked")
    verification_problems("training", "other")
    outcome = blackgram(
        "verify", "--pan", "pan/test", "--calibrate-on", "pan/training", "--out", "out"
    )
    assert "30 texts by 10 authors" in outcome.stdout
    assert float(outcome.stdout.split("AUC × c@1: ")[1]) > 0.8
    lines = [line.split() for line in Path("out/answers.txt").read_text().splitlines()]
    assert [name for name, _ in lines] == [f"EN{number:03}" for number in range(20)]
    assert db.verify(pan="pan/test").scores.auc > 0.9
    assert db.score_answers("out/answers.txt", "pan/test/truth.txt").auc > 0.9
    assert "Give --pan one of pan/test" in blackgram("verify", "--pan", "pan").stderr
    assert (
        "overwritten"
        in blackgram("verify", "--pan", "pan/test", "--out", "pan/test/truth.txt").stderr
    )
    write("test/truth.txt", "EN000 yes")
    assert "Line 1 of pan/test/truth.txt" in blackgram("verify", "--pan", "pan/test").stderr
