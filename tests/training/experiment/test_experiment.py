import filecmp
import shutil
from unittest.mock import Mock

import duckdb
import numpy as np
import pytest
from scipy import stats

from blackgram import BlackgramError, Database
from blackgram.reports.audit.experiment_plots import ratio_figure
from blackgram.training.encoders import bag
from blackgram.training.experiment import comparison
from blackgram.training.fit.loop import Loop
from blackgram.training.models.card import WEIGHTS_FILE
from support.cli import blackgram
from support.models import QUICK, rows_of, styled_corpus


@pytest.fixture
def no_baselines(monkeypatch):
    monkeypatch.setattr(comparison, "BASELINES", {})


@pytest.fixture(scope="module")
def _finished_once(_stored_once, tmp_path_factory):
    database = Database(shutil.copy(_stored_once, tmp_path_factory.mktemp("finished")), threads=1)
    return database.path, database.experiment("new-1", arms="raw", seeds=1, **QUICK)


@pytest.fixture
def finished(_finished_once, tmp_path):
    """A database in which the raw arm was scored on new-1, and that experiment."""
    path, experiment = _finished_once
    shutil.copytree(path.parent, tmp_path, dirs_exist_ok=True)
    return Database(tmp_path / path.name, threads=1), experiment


def test_an_interrupted_experiment_resumes_and_its_tables_follow_from_its_scores(db):
    stages = []

    def stop_at_the_third_model(stage, done, total=None, note=""):
        if stage not in stages and stage.startswith(("Training", "Scoring")):
            stages.append(stage)
            if len(stages) == 5:
                raise KeyboardInterrupt

    watched = Database(db.path, threads=1, progress=stop_at_the_third_model)
    with pytest.raises(KeyboardInterrupt):
        watched.experiment("new-*", seeds=2, **QUICK)
    finished = set(stages[:4])
    stages[:] = [""] * 5
    result = watched.experiment("new-*", seeds=2, **QUICK)
    assert not finished & set(stages) and len(stages[5:]) == 4 * 2 + 3
    assert len(list((db.path.parent / "test.models").iterdir())) == 6

    def per_seed(arm):
        own = result.scores.filter(arm=arm, metric="simrank")
        return np.array([own.filter(seed=seed)["value"].mean() for seed in range(2)])

    rows = result.results.filter(unseen="new-*")
    arms = ["raw", "filtered", "random", "char-ngrams", "cosine-delta", "masked-ngrams", "chance"]
    assert rows["arm"].to_list() == arms
    assert result.results["unseen"].unique(maintain_order=True).to_list() == [
        "new-1",
        "new-2",
        "new-*",
    ]
    assert rows["simrank"][:3].to_list() == pytest.approx(
        [per_seed(arm).mean() for arm in arms[:3]]
    )
    assert rows["accuracy"][-1] == 1 / 4
    differences = result.differences.filter(unseen="new-*", metric="simrank")
    pairs = [("filtered", "raw"), ("filtered", "random"), ("random", "raw")]
    assert differences["arm", "versus"].rows() == pairs
    for row in differences.iter_rows(named=True):
        interval = stats.ttest_rel(
            per_seed(row["arm"]), per_seed(row["versus"])
        ).confidence_interval()
        assert (row["low"], row["high"]) == pytest.approx(tuple(interval), abs=1e-6)
    assert rows_of(db, "from experiment_results") == result.results.rows()

    flags = ["--encoder", "sna-small", "--steps", 2, "--batch-size", 8, "--seeds", 2]
    outcome = blackgram("experiment", "--unseen", "new-*", *flags, "--db", db.path)
    assert outcome.stderr == "" and "Table 2" in outcome.stdout
    first = differences.row(0, named=True)
    assert (
        f"{first['difference']:+.3f} ± {first['high'] - first['difference']:.3f}" in outcome.stdout
    )
    assert rows_of(db, "select experiment, unseen from experiments") == [(result.name, ["new-*"])]


def test_one_arm_gets_no_verdict(finished):
    (verdict,) = finished[1].verdicts
    assert "no verdict" in verdict


def test_the_t_quantile_is_scipys(db):
    found = rows_of(db, "select student_t_975(n) from range(1, 100) as degrees(n)")
    assert np.ravel(found) == pytest.approx(stats.t.ppf(0.975, np.arange(1, 100)), abs=2e-4)


def test_a_sweep_trains_each_ratio_and_plots_it(finished, no_baselines, tmp_path):
    db, _ = finished
    arms = ["raw", "filtered", "distorted"]
    result = db.experiment(
        "new-1", arms=arms, ratios=[0.5, 0.3], seeds=1, frequent_words=5, **QUICK
    )
    trained = [("raw", None), ("filtered", 0.3), ("filtered", 0.5), ("distorted", None)]
    assert result.results["arm", "ratio"].rows()[:4] == trained
    assert result.differences["low"].is_null().all()
    assert rows_of(db, "select name, latest from filter_runs") == [
        ("base@0.5", False),
        ("base", True),
    ]
    lines = {line.get_label(): line for line in ratio_figure(result.results).axes[0].lines}
    simranks = result.results["simrank"].to_list()
    assert lines["filtered"].get_xydata().tolist() == np.c_[[0, 0.3, 0.5], simranks[:3]].tolist()
    assert list(lines["distorted"].get_ydata()) == [simranks[3]] * 2

    flags = ["--encoder", "sna-small", "--steps", 2, "--batch-size", 8, "--seeds", 1]
    flags += ["--arms", "raw", "filtered", "--ratios", 0.3, 0.5, "--plot", tmp_path / "sweep.svg"]
    outcome = blackgram(
        "experiment", "--unseen", "new-1", *flags, "--format", "json", "--db", db.path
    )
    assert [row["simrank"] for row in outcome.rows[:3]] == simranks[:3]
    assert "<svg" in (tmp_path / "sweep.svg").read_text()


def test_filter_unseen_scores_the_same_models_on_filtered_text(finished, no_baselines):
    db, plain = finished
    filtered = db.experiment("new-1", arms="raw", seeds=1, filter_unseen=True, **QUICK)
    assert len(rows_of(db, "from models")) == 1 and plain.name != filtered.name
    query = """
        select avg(100 / n_kept) from (
            select sum(n_tokens) as n_kept
            from kept_sentences_of('base@new-1') join sentences using (corpus, doc_id, position)
            group by doc_id
        )
    """
    ((expected,),) = rows_of(db, query)
    assert filtered.results["tfidf_focus_uniform"][0] == pytest.approx(expected)
    assert plain.results["tfidf_focus_uniform"][0] < 0.9 * expected
    assert rows_of(db, "select distinct run from author_stats") == [("base",)]


def test_arms_with_unequal_steps_get_a_warning(db, no_baselines, monkeypatch):
    accuracies = iter([1, 2, 3, 3, 2])  # the second model stops a step early
    monkeypatch.setattr(Loop, "_validate", lambda self: (1.0, next(accuracies), 10))
    settings = QUICK | {"steps": 3, "epochs": 3, "patience": 1}
    result = db.experiment("new-1", arms=["raw", "filtered"], seeds=1, **settings)
    assert "from 2 to 3 steps" in result.warnings[0]


def test_changed_documents_are_scored_anew(finished):
    db, before = finished
    db.ingest(styled_corpus(1, 10, prefix="late"), corpus="new-1")
    after = db.experiment("new-1", arms="raw", seeds=1, **QUICK)
    assert (before.results["simrank"] != after.results["simrank"]).all()


def test_stored_scores_that_lack_a_metric_are_computed_again(finished):
    db, before = finished
    with duckdb.connect(db.path) as connection:
        connection.execute(
            "delete from _store.evaluations where metric = 'mrr' and model != 'char-ngrams'"
        )
    stages = set()
    watched = Database(db.path, threads=1, progress=lambda stage, *_: stages.add(stage))
    after = watched.experiment("new-1", arms="raw", seeds=1, **QUICK)
    assert after.results.equals(before.results) and after.results["mrr"].count() == 4
    assert stages == {
        f"Scoring {before.scores['model'][0]}",
        "Scoring cosine-delta",
        "Scoring masked-ngrams",
    }


def test_mistakes_are_refused_before_any_training(db):
    db.ingest(styled_corpus(2, 5, seed=1), corpus="leaky")
    for unseen, settings, message in [
        ("leaky", {}, r"2 authors \(author-0, author-1\)"),
        ("*", {}, "reference is the reference corpus"),
        ("new-1", {"arms": ["removed"]}, "--arms removed is unknown"),
        ("new-1", {"seeds": 0}, "--seeds 0"),
        ("new-1", {"ratios": [30]}, "--ratios 30"),
        ("new-1", {"arms": "raw", "ratios": 0.1}, "for the filtered and random arms"),
        ("new-1", {"run": "other"}, "no run named other"),
    ]:
        with pytest.raises(BlackgramError, match=message):
            db.experiment(unseen, **settings)
    outcome = blackgram("experiment", "--unseen", "new-1", "--plot", "plot.doc", "--db", db.path)
    assert outcome.code == 2 and ".png" in outcome.stderr
    assert not (db.path.parent / "test.models").exists()


def test_arms_share_a_sample_and_get_the_weights_that_they_would_alone(
    db, no_baselines, monkeypatch
):
    counting = Mock(wraps=bag._shared_features)
    monkeypatch.setattr(bag, "_shared_features", counting)
    arms = ["raw", "filtered", "distorted"]
    settings = QUICK | {"encoder": "bag"}
    scores = db.experiment("new-1", arms=arms, seeds=1, **settings).scores
    assert counting.call_count == 2  # distorted text has a vocabulary of its own
    for arm in arms[1:]:
        alone = db.train(f"{arm}-alone", arm=arm, **settings).folder
        shared = alone.with_name(scores.filter(arm=arm)["model"][0])
        assert filecmp.cmp(alone / WEIGHTS_FILE, shared / WEIGHTS_FILE, shallow=False)
