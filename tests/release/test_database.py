"""A release's database opens whole, and the paper's rule would judge its corpus alike today."""

from release import observations
from release.compare import assert_kept
from release.plain import relations


def runs_of(expected):
    """The prefix of each run's observations, and its name."""
    return {"": None, "clean ": "clean"} if "clean exports" in expected else {"": None}


def test_every_view_has_its_rows(home, expected):
    assert_kept(expected["views"], observations.views(home))


def test_every_arm_exports_the_same_files(home, expected, tmp_path):
    for prefix, run in runs_of(expected).items():
        files = {name: {"file": one["file"]} for name, one in expected[f"{prefix}exports"].items()}
        assert_kept(files, observations.exports(home, tmp_path, run))


def test_a_run_judges_new_text_the_same(home, expected, tmp_path):
    for prefix, run in runs_of(expected).items():
        files = {name: expected[f"{prefix}applied"][name] for name in ("out", "reasons")}
        assert_kept(files, observations.applied(home, tmp_path, run))


def test_the_papers_rule_gives_the_stored_verdicts_afresh(afresh, expected):
    of_runs = afresh.schema().filter("per_run")["table"].unique()
    names = {*of_runs, *(f"{view}_of('run-1')" for view in of_runs)} & expected["views"].keys()
    assert {"black_ngrams", "removed_sentences_of('run-1')"} <= names
    assert_kept({name: expected["views"][name] for name in names}, relations(afresh, ["run-1"]))
