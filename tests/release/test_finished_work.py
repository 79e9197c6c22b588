"""Work that a release finished is recognised, and so its defaults and identities still hold."""

import pytest
from release import recipe
from release.compare import assert_kept
from release.plain import relations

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


def test_filtering_again_makes_no_run(db):
    names = "select name from filter_runs order by name"
    before = db.sql(names)
    assert [db.filter("reference", **one).name for one in recipe.RUNS.values()] == [*recipe.RUNS]
    outcome = blackgram("filter", "--corpus", "reference", "--ratio", 0.3, "--db", db.path)
    assert outcome.code == 0, outcome.stderr
    assert db.sql(names).equals(before)
    assert db.sql("select name from filter_runs where latest").item() == "run-1"


def test_training_again_trains_nothing(db, stages, expected):
    for name in recipe.MODELS.keys() & expected["vectors"].keys():
        db.train(name, **recipe.MODELS[name])
    # Other settings under a stored name would be refused.
    outcome = blackgram("train", "--name", "bag", "--steps", 4, "--batch-size", 8, "--db", db.path)
    assert outcome.code == 0, outcome.stderr
    assert trainings(stages) == []


def test_an_experiment_again_trains_nothing_and_keeps_its_name(db, stages, expected):
    result = db.experiment("unseen", **recipe.EXPERIMENT)
    assert trainings(stages) == []
    # A new metric has the models scored again, and float32 sums vary with the processor.
    scores = relations(db, [])["experiment_scores"]
    assert_kept(expected["views"]["experiment_scores"], scores, 1e-3, more_rows=True)
    assert db.sql("select experiment from experiments").rows() == [(result.name,)]
