"""Work that a release finished is recognised, and so its defaults and identities still hold."""

import pytest
from release import recipe
from release.compare import assert_kept
from release.plain import plain

from blackgram import Database
from support.cli import blackgram


@pytest.fixture
def stages():
    return []


@pytest.fixture
def db(own_home, stages):
    return Database(own_home / recipe.DATABASE, progress=lambda stage, *_: stages.append(stage))


def trainings(stages):
    return [stage for stage in stages if stage.startswith("Training")]


def test_filtering_again_makes_no_run(db, expected):
    results = plain({name: db.filter("reference", **one) for name, one in recipe.RUNS.items()})
    assert_kept({name: expected["jobs"][name] for name in recipe.RUNS}, results)
    # The command has defaults of its own.
    assert blackgram("filter", "--corpus", "reference", "--db", db.path).code == 0
    runs = db.sql("select name, latest from filter_runs order by name")
    assert runs.rows() == [("reviewed", False), ("run-1", True)]


def test_training_again_trains_nothing(db, stages, expected):
    results = {name: db.train(name, **settings) for name, settings in recipe.MODELS.items()}
    assert trainings(stages) == []
    assert_kept(expected["trainings"], plain(results))
    db.train("bag", **recipe.MODELS["bag"], keep_typography=True)
    assert trainings(stages) == []
    # Other settings under a stored name would be refused.
    outcome = blackgram("train", "--name", "bag", "--steps", 4, "--batch-size", 8, "--db", db.path)
    assert outcome.code == 0, outcome.stderr


def test_an_experiment_again_trains_nothing_and_keeps_its_name(db, stages, expected):
    result = db.experiment("unseen", **recipe.EXPERIMENT)
    assert trainings(stages) == []
    # A new metric has the models scored again, and float32 sums vary with the processor.
    assert_kept(expected["experiment"], plain(result), 1e-3, more_rows=True)
    assert db.sql("select experiment from experiments").rows() == [(result.name,)]
