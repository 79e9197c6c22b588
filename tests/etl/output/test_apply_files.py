"""`apply` with a folder for its output: a file from each file, and none of them made twice."""

import gzip
import json

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from support.cli import blackgram
from support.leaky import AUTHORS, PETS, leaky

CORPUS = leaky()
NEW = CORPUS.with_columns(
    doc_id="new " + pl.col("doc_id"),
    text=pl.col("text").reverse().str.split(" ").list.reverse().list.join(" "),
    year=2004,
)
NAMES = ["a.parquet", "b.jsonl", "year=2004/a.parquet"]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("files") / "db.duckdb", threads=1)
    overrides = pl.DataFrame({"action": ["remove"], "ngram": ["lighthouse"]})
    db.run(CORPUS, selector="tfidf", name="paper", overrides=overrides)
    db.filter(name="clean")
    return db


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in/year=2004").mkdir(parents=True)
    NEW[0::3].write_parquet(tmp_path / "in/a.parquet")
    (tmp_path / "in/b.jsonl.gz").write_bytes(gzip.compress(NEW[1::3].write_ndjson().encode()))
    NEW[2::3].write_parquet(tmp_path / "in/year=2004/a.parquet")
    return tmp_path / "in"


def written(folder):
    return {str(one.relative_to(folder)): one for one in sorted(folder.rglob("*")) if one.is_file()}


def rows_in(folder):
    read = {".parquet": pl.read_parquet, ".jsonl": pl.read_ndjson}
    frames = [read[one.suffix](one) for one in written(folder).values()]
    return pl.concat(frames, how="vertical_relaxed").sort("author", "doc_id")


@pytest.mark.parametrize("run", ["clean", "paper"])
def test_the_files_hold_what_one_file_would(db, source, tmp_path, run):
    whole = db.apply(NEW, run=run, reasons=tmp_path / "why.parquet")
    result = db.apply(source, run=run, out=tmp_path / "out", reasons=tmp_path / "why")
    assert list(written(tmp_path / "out")) == list(written(tmp_path / "why")) == NAMES
    assert rows_in(tmp_path / "out").rows() == whole.rows.rows()
    assert rows_in(tmp_path / "why").height == pl.read_parquet(tmp_path / "why.parquet").height > 0
    for count in ("n_documents", "n_tokens", "n_removed", "n_masked_tokens"):
        assert getattr(result, count) == getattr(whole, count)
    assert (result.n_files, result.n_skipped, result.warnings) == (3, 0, [])
    assert not db.path.with_name("db.duckdb.work").exists()


def test_only_what_has_changed_is_made_again(db, source, tmp_path):
    def made(**settings):
        before = {name: one.stat().st_mtime_ns for name, one in written(out).items()}
        result = db.apply(source, out=out, **settings)
        again = [n for n, one in written(out).items() if one.stat().st_mtime_ns != before.get(n)]
        assert result.n_skipped == 3 - len(again) and result.n_documents == rows_in(out).height
        return again

    (out := tmp_path / "out").mkdir()
    assert made() == NAMES
    assert not rows_in(out)["text"].str.contains_any(PETS).any()
    assert made() == []
    NEW[:2].write_parquet(source / "a.parquet")
    (out / "b.jsonl").unlink()
    assert made() == NAMES[:2]
    assert made(run="paper") == NAMES


def test_a_bad_file_is_named_and_the_rerun_skips_those_before_it(db, source, tmp_path):
    (last := source / "year=2004/a.parquet").write_bytes(b"PAR1 and no more")
    with pytest.raises(BlackgramError, match=r"year=2004/a\.parquet"):
        db.apply(source, out=tmp_path / "out")
    NEW[:1].write_parquet(last)
    outcome = blackgram(
        "apply", source, "--out", tmp_path / "out", "--db", db.path, "--format", "json"
    )
    assert json.loads(outcome.stdout)["n_skipped"] == 2


def test_empty_files_strangers_and_stray_files_are_reported_once(db, tmp_path):
    for folder in ("in", "out"):
        (tmp_path / folder).mkdir()
    NEW[:0].write_parquet(tmp_path / "in/none.parquet")
    (tmp_path / "in/blank.jsonl").touch()
    (tmp_path / "out/old.parquet").touch()
    for name in "ab":
        texts = ["I saw the lighthouse. It was tall.", ""]
        pl.DataFrame({"author": name, "text": texts}).write_parquet(tmp_path / f"in/{name}.parquet")
    result = db.apply(tmp_path / "in", out=tmp_path / "out", run="paper")
    counts = {"no-text": 2, "unknown-authors": 2, "empty-files": 2, "other-files": 1}
    assert [(one.code, one.count) for one in result.notices] == list(counts.items())
    assert pl.read_parquet(tmp_path / "out/b.parquet")["text"].item().strip() == "It was tall."


def test_a_pattern_sees_a_files_place_in_its_folder(db, tmp_path):
    (folder := tmp_path / "in" / AUTHORS[0]).mkdir(parents=True)
    NEW[:1].drop("author").write_parquet(folder / "posts.parquet")
    db.apply(folder.parent, out=tmp_path / "out", author_pattern="(?P<author>[^/]+)/")
    assert rows_in(tmp_path / "out")["author"].to_list() == AUTHORS[:1]


def test_no_source_is_overwritten_or_added_to(db, source, tmp_path):
    before = {name: one.read_bytes() for name, one in written(source).items()}
    twins = [source / "a.parquet", source / "year=2004"]
    for sources, settings, cause in [
        ([source], {"out": source}, "read as part of the source"),
        ([source], {"out": source / "clean"}, "read as part of the source"),
        (twins[:1], {"out": source}, "would be overwritten"),
        (twins, {"out": tmp_path / "out"}, "would both be written"),
        ([NEW], {"out": tmp_path / "out"}, "names a folder"),
        ([source], {"out": tmp_path / "out", "reasons": tmp_path / "out/why"}, "overlap"),
        ([source], {"out": tmp_path / "out", "reasons": tmp_path / "why.csv"}, "Name a folder"),
    ]:
        with pytest.raises(BlackgramError, match=cause):
            db.apply(*sources, **settings)
    assert {name: one.read_bytes() for name, one in written(source).items()} == before
    assert not (tmp_path / "out").exists()


def test_only_a_sources_own_output_is_overwritten_unless_asked(db, source, tmp_path):
    out, other = tmp_path / "out", source / "year=2004"
    db.apply(source / "a.parquet", out=out)
    before = (out / "a.parquet").read_bytes(), (other / "a.parquet").read_bytes()
    for sources, target in ((other, out), (out, other)):
        with pytest.raises(BlackgramError, match="--replace"):
            db.apply(sources, out=target)
    with pytest.raises(BlackgramError, match="selects none"):
        db.apply(source / "a.parquet", out=out, where="year = 1")
    assert ((out / "a.parquet").read_bytes(), (other / "a.parquet").read_bytes()) == before
    db.apply(other, out=out, replace=True)
    assert rows_in(out)["doc_id"].sort().equals(NEW[2::3]["doc_id"].sort())


def test_a_file_that_has_become_blank_loses_its_output_and_the_unread_are_named(
    db, source, tmp_path
):
    db.apply(source, out=tmp_path / "out")
    NEW[:1].with_columns(text=pl.lit(" ")).write_parquet(source / "a.parquet")
    (source / "part-0001").touch()
    result = db.apply(source, out=tmp_path / "out")
    assert [one.code for one in result.notices] == ["passed-over", "empty-files"]
    assert list(written(tmp_path / "out")) == NAMES[1:]


def test_an_author_is_not_missed_for_being_unclear_or_in_the_path(db, tmp_path):
    rows = pl.DataFrame({"text": ["It was so very late and then quux müller went to it."]})
    with pytest.raises(BlackgramError, match="--author-column"):
        db.apply(rows.with_columns(user=pl.lit("a"), username=pl.lit("quux müller")))
    (folder := tmp_path / "in/author=Quux%20M%C3%BCller").mkdir(parents=True)
    rows.write_parquet(folder / "0.parquet")
    db.apply(folder.parent, out=tmp_path / "out")
    cleaned = "Quux Müller", "It was so very late and then X went to it."
    assert rows_in(tmp_path / "out")["author", "text"].row(0) == cleaned


def test_a_last_slash_names_a_new_folder_whatever_its_suffix(db, source, tmp_path):
    blackgram("apply", source, "--out", f"{tmp_path}/out.v2/", "--db", db.path)
    assert list(written(tmp_path / "out.v2")) == NAMES


@pytest.mark.parametrize("name", ["a.parquet", "blank.jsonl"])
def test_a_file_that_has_taken_an_outputs_place_is_left_alone(db, source, tmp_path, name):
    (source / "blank.jsonl").touch()
    db.apply(source, out=tmp_path / "out")
    (own := tmp_path / "out" / name).write_text("mine")
    with pytest.raises(BlackgramError, match="--replace"):
        db.apply(source, out=tmp_path / "out")
    assert own.read_text() == "mine"
