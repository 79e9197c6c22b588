# ruff: noqa: E501
import duckdb
import polars as pl
import pytest

from blackgram import sql
from blackgram.training.experiment import comparison
from blackgram.training.experiment.verdicts import verdicts_of
from support.cli import blackgram
from support.models import rows_of, styled_corpus


@pytest.mark.parametrize(
    ("gains", "words"),
    [
        ([0.10, 0.11, 0.12], "filtering at a ratio of 0.3 helped: accuracy rose by 11.0 points (give or take 2.5)."),
        ([-0.10, -0.11, -0.12], "hurt: accuracy fell by 11.0 points (give or take 2.5)."),
        ([0.10, -0.05, 0.01], "is too close to call: accuracy rose by 2.0 points (give or take 18.8)."),
        ([0.0, 0.0], "is too close to call: accuracy did not move (the seeds agree exactly, which gives no interval)."),
        ([0.02, 0.02], "is too close to call: accuracy rose by 2.0 points (the seeds agree exactly, which gives no interval)."),
        ([0.1, 0.1001, 0.1002], "helped: accuracy rose by 10.0 points (give or take under 0.1)."),
        ([0.3], "is too close to call: accuracy rose by 30.0 points (one seed gives no interval)."),
    ],
)  # fmt: skip
def test_the_verdict_follows_the_interval(db, gains, words):
    scores = pl.DataFrame(
        {"place": place, "arm": arm, "ratio": ratio, "seed": seed, "corpus": corpus}
        | {"metric": metric, "value": 0.5 + place * sign * gain}
        for seed, gain in enumerate(gains)
        for place, (arm, ratio) in enumerate([("raw", None), ("filtered", 0.3)])
        for metric, sign in (("accuracy", 1), ("simrank", -1))
        for corpus in ("a-1", "a-2")
    )
    sets = pl.DataFrame(
        {
            "place": [0, 1, 2, 2],
            "unseen": ["a-1", "a-2", "a-*", "a-*"],
            "corpus": ["a-1", "a-2"] * 2,
        }
    )
    with duckdb.connect(db.path) as connection:
        connection.register("scores", scores.to_arrow())
        connection.register("sets", sets.to_arrow())
        about = {"corpus": "reference", "run": None, "encoder": "bag", "settings": "{}"}
        about |= {"n_seeds": len(gains), "filter_unseen": False, "created_at": sql.utc_now()}
        sql.run(connection, "training/experiment/add", experiment="e", warnings=[], **about)
        (verdict,) = verdicts_of(connection, "e")
    assert verdict.startswith("On a-*, filtering") and verdict.endswith(words)


def test_the_clean_arm_has_a_run_of_its_own_and_topics_decide(db, monkeypatch, tmp_path):
    monkeypatch.setattr(comparison, "BASELINES", {})
    db.ingest(
        styled_corpus(4, 10, prefix="x").with_columns(topic=pl.col("work").str.tail(1)), corpus="x"
    )
    flags = (
        "--unseen x --arms raw clean --seeds 1 --encoder sna-whole --steps 2 --topic-column topic"
    )
    outcome = blackgram(
        "experiment", *flags.split(), "--db", db.path, "--html", tmp_path / "e.html"
    )
    verdict = "On x, the clean preset is too close to call: cross-topic AUC"
    assert verdict in outcome.stdout and verdict in (tmp_path / "e.html").read_text()
    assert rows_of(db, "select name, selector, latest from filter_runs order by name") == [
        ("base", "tfidf", True),
        ("reference@clean", "evidence", False),
    ]
    assert rows_of(db, "select run from models where arm = 'clean'") == [("reference@clean",)]
