"""`style` is the default, and what was finished while `bag` was is neither lost nor mixed up."""

import duckdb
import pytest

from blackgram import BlackgramError
from support.cli import blackgram

BRIEFLY = {"steps": 2, "batch_size": 8}
ONE_MODEL = BRIEFLY | {"arms": "raw", "seeds": 1}


def codes(result):
    return [notice.code for notice in result.notices if notice.code.endswith("-default")]


def encoders(db, view):
    return db.sql(f"select encoder from {view} order by encoder")["encoder"].to_list()


def earlier_experiment(db, **settings):
    """As a release left it whose default was bag."""
    result = db.experiment("new-1", encoder="bag", **ONE_MODEL, **settings)
    with duckdb.connect(db.path) as connection:
        connection.execute(
            "update _store.experiments set settings = json_merge_patch(settings, ?)",
            ['{"default_encoder": null}'],
        )
    return result


def test_a_finished_bag_is_kept_until_it_is_replaced(db):
    card = db.train("m", encoder="bag", **BRIEFLY).card
    again = db.train("m", **BRIEFLY)
    assert (again.card, codes(again)) == (card, ["former-default"])
    for other in ({"encoder": "style"}, {"seed": 1}):
        with pytest.raises(BlackgramError, match="add --replace"):
            db.train("m", **BRIEFLY, **other)
    with pytest.raises(BlackgramError, match="Nothing here reads --source-column"):
        db.train("m", source_column="work", **BRIEFLY)
    replaced = db.train("m", replace=True, **BRIEFLY)
    assert (replaced.card.kind, codes(replaced)) == ("style", [])
    assert db.train("m", **BRIEFLY).card == replaced.card


def test_a_finished_bag_is_kept_without_a_database(db, tmp_path):
    db.prepare(tmp_path / "arms")
    flags = ("--name", "m", "--data", tmp_path / "arms", "--out", tmp_path / "m", "--steps", 2)
    assert blackgram("train", *flags, "--encoder", "bag").code == 0
    again = blackgram("train", *flags)
    assert "Trained m (bag)" in again.stdout and "the default is now style" in again.stderr


@pytest.mark.parametrize("name", [None, "trial"])
def test_an_earlier_experiment_keeps_its_encoder_however_often_it_is_repeated(db, name):
    earlier = earlier_experiment(db, name=name)
    for _ in range(2):
        again = db.experiment("new-1", name=name, **ONE_MODEL)
        assert (again.name, codes(again)) == (earlier.name, ["former-default"])
        assert again.scores.equals(earlier.scores)
    assert encoders(db, "models") == encoders(db, "experiments") == ["bag"]


def test_a_new_experiment_beside_an_earlier_one_trains_style_and_says_so(db):
    earlier_experiment(db, name="trial")
    assert codes(db.experiment("new-1", name="next", **ONE_MODEL)) == ["new-default"]
    assert encoders(db, "models") == encoders(db, "experiments") == ["bag", "style"]


def test_an_experiment_that_chose_bag_does_not_change_the_default(db):
    db.experiment("new-1", encoder="bag", **ONE_MODEL)
    assert codes(db.experiment("new-1", **ONE_MODEL)) == []
    assert encoders(db, "experiments") == ["bag", "style"]
