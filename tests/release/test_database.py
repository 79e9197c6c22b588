"""A release's database opens whole, and the paper's rule would judge its corpus alike today."""

import duckdb
import pytest
from release import observations, recipe
from release.compare import assert_kept
from release.conftest import unpacked
from release.plain import relations

from blackgram import Database


def runs_of(expected):
    """The prefix of each run's observations, and its name."""
    return {"": None, "clean ": "clean"} if "clean exports" in expected else {"": None}


def test_every_view_has_its_rows(home, expected):
    assert_kept(expected["views"], observations.views(home))


def test_every_arm_exports_the_same_files(home, expected, tmp_path):
    for prefix, run in runs_of(expected).items():
        files = {name: {"file": one["file"]} for name, one in expected[f"{prefix}exports"].items()}
        assert_kept(files, observations.exports(home, tmp_path, run))


def test_a_run_of_the_papers_rule_judges_new_text_the_same(home, expected, tmp_path):
    files = {name: expected["applied"][name] for name in ("out", "reasons")}
    out = files["out"]  # which no longer has removed_text
    at = list(out["columns"]).index("removed_text")
    files["out"] = {
        "columns": {name: one for name, one in out["columns"].items() if name != "removed_text"},
        "rows": [row[:at] + row[at + 1 :] for row in out["rows"]],
    }
    assert_kept(files, observations.applied(home, tmp_path))


def test_a_cleaners_run_strikes_the_same_sentences_of_new_text(home, expected, tmp_path):
    """Today it leaves a stand-in where it left a hole, and it also empties a near-copy."""

    def struck(reasons):
        rows = (dict(zip(reasons["columns"], row, strict=True)) for row in reasons["rows"])
        return {(row["doc_id"], row["position"]) for row in rows if row["doc_id"] != "ann-copy"}

    if "clean applied" not in expected:
        pytest.skip("this release had no cleaner")
    today = observations.applied(home, tmp_path, "clean")
    assert struck(today["reasons"]) == struck(expected["clean applied"]["reasons"]) != set()


def test_the_papers_rule_gives_the_stored_verdicts_afresh(afresh, expected):
    of_runs = afresh.schema().filter("per_run")["table"].unique()
    names = {*of_runs, *(f"{view}_of('run-1')" for view in of_runs)} & expected["views"].keys()
    assert {"black_ngrams", "removed_sentences_of('run-1')"} <= names
    assert_kept({name: expected["views"][name] for name in names}, relations(afresh, ["run-1"]))


def test_running_a_stored_corpuss_source_again_changes_no_document(own_home, tmp_path):
    db = Database(own_home / recipe.DATABASE)
    before = db.sql("from documents order by all")
    for name in {"forum", "letters", "reference"} & set(before["corpus"]):
        assert db.ingest(recipe.corpus(name), corpus=name).n_new == 0
        result = db.run(recipe.corpus(name), corpus=name, out=tmp_path / "out.csv")
        assert result.ingest.n_new == 0 and result.filter.name != "small"
    assert db.sql("from documents order by all").equals(before)


def test_a_version_that_a_stray_file_raised_is_set_right(release, expected, tmp_path):
    with duckdb.connect(unpacked(release, tmp_path) / recipe.DATABASE) as connection:
        connection.execute("update _store.format set version = version + 2")
    assert_kept(expected["views"], observations.views(tmp_path))
