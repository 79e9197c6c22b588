"""A release's database opens whole, and today's code would have filtered it alike."""

from release import observations
from release.compare import assert_kept
from release.plain import relations

TIMES = ("seconds", "created_at")


def test_every_view_has_its_rows(home, expected):
    assert_kept(expected["views"], observations.views(home))


def test_every_arm_exports_the_same_files(home, expected, tmp_path):
    assert_kept(expected["exports"], observations.exports(home, tmp_path))


def test_a_run_judges_new_text_the_same(home, expected, tmp_path):
    assert_kept(expected["applied"], observations.applied(home, tmp_path))


def test_filtering_afresh_gives_the_stored_settings_and_verdicts(afresh, expected):
    db, results = afresh
    assert_kept(expected["jobs"], results)
    of_training = ("models", "training_", "embeddings", "evaluations", "predictions", "experiment")
    views = {
        name: rows for name, rows in expected["views"].items() if not name.startswith(of_training)
    }
    assert_kept(views, relations(db, ["run-1"]), ignore=TIMES)
