"""`run` exports its sources, and nothing else."""

import random

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from support.cli import blackgram
from support.databases import contents, copied
from support.leaky import AUTHORS, leaky, plain

LETTERS = leaky().drop("doc_id").gather_every(2)
IS_DEE = pl.col("author") == AUTHORS[3]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("sources") / "db.duckdb")
    db.run(LETTERS)
    return db


@pytest.mark.parametrize(
    ("rows", "flags", "lacking"),
    [
        (LETTERS.filter(~IS_DEE), [], "8 documents"),
        (LETTERS, ["--where", f"author <> '{AUTHORS[3]}'"], "8 documents"),
        (LETTERS.with_columns(pl.col("text").str.replace("lighthouse", "X")), [], "8 documents"),
        (plain(seed=1), [], "48 documents"),
    ],
    ids=["deleted", "selected", "redacted", "another file"],
)
def test_it_stops_before_storing_if_the_sources_lack_a_document(
    first, tmp_path, rows, flags, lacking
):
    db, out = copied(first, tmp_path), tmp_path / "out.parquet"
    rows.write_csv(tmp_path / "in.csv")
    command = "run", tmp_path / "in.csv", *flags, "--out", out, "--db", db.path
    done = blackgram(*command)
    assert done.code == 2 and lacking in done.stderr and "--replace" in done.stderr
    assert not out.exists()
    assert contents(db, ["documents", "filter_runs"]) == contents(
        first, ["documents", "filter_runs"]
    )
    assert blackgram(*command, "--replace").code == 0
    assert pl.read_parquet(out).height == rows.filter(~IS_DEE | (not flags)).height


def test_a_changed_column_reaches_the_export_and_makes_the_old_run_stale(tmp_path):
    db, out = Database(tmp_path / "db.duckdb"), tmp_path / "out.parquet"
    db.run(LETTERS.with_columns(mail=pl.lit("ann@example.org")), ratio=0.3)
    db.run(LETTERS, ratio=0.3, out=out)
    assert pl.read_parquet(out).columns == ["doc_id", "author", "text"]
    with pytest.raises(BlackgramError, match="stale"):
        db.export(out, run="run-1")


def changed(rows, rng, fresh):
    """Mostly grown, so that most runs go through."""
    rows, at = [dict(row) for row in rows], rng.randrange(len(rows))
    match rng.choice(["edit", "delete", "column", "grow", "grow", "repeat", "respell", "same id"]):
        case "edit":
            rows[at]["text"] += " So."
        case "delete":
            del rows[at]
        case "column":
            rows[at]["year"] += 1
        case "grow":
            rows += [fresh.pop() for _ in range(3)]
        case "repeat":
            rows.append(rows[at] | {"year": rng.choice([1999, 2000])})
        case "respell":
            rows += [fresh.pop() | {"author": rows[at]["author"].upper()} for _ in range(5)]
        case "same id":
            rows.append(fresh.pop() | {"doc_id": rows[at]["doc_id"]})
    return rng.sample(rows, len(rows))


@pytest.mark.parametrize(
    ("seed", "has_ids", "settings"),
    [
        (0, False, {}),
        (1, True, {"ratio": 0.3}),
        (2, True, {"ratio": 0.3, "chunk_tokens": 40}),
        (3, False, {"ratio": 0.3, "fallback_column": "site", "min_docs": 4}),
    ],
)
def test_the_export_is_that_of_a_fresh_database_or_the_run_stops(tmp_path, seed, has_ids, settings):
    rng, db = random.Random(seed), Database(tmp_path / "kept.duckdb")
    fresh = leaky().with_columns(year=2000, site=pl.lit("site")).to_dicts()
    rng.shuffle(fresh)
    rows, stored, n_passed = [fresh.pop() for _ in range(24)], set(), 0
    for step in range(6):
        tried = changed(rows, rng, fresh) if step else rows
        where = f"author <> '{AUTHORS[0]}'" if step and rng.random() < 0.15 else None
        source = pl.DataFrame(tried).drop(*["doc_id"] * (not has_ids))
        anew = Database(tmp_path / f"{step}.duckdb")
        anew.run(source, out=tmp_path / "fresh.parquet", where=where, **settings)
        given = set(anew.sql("select upper(author), text from documents").rows())
        try:
            db.run(source, out=tmp_path / "kept.parquet", where=where, **settings)
        except BlackgramError:
            assert (
                where
                or any(row["text"] not in source["text"] for row in rows)
                or len(tried) < len(rows)
            )
            assert set(db.sql("select upper(author), text from documents").rows()) == stored
            continue
        assert {text for _, text in stored} <= {text for _, text in given}
        exports = (pl.read_parquet(tmp_path / f"{name}.parquet") for name in ("kept", "fresh"))
        assert pl.DataFrame.equals(*exports)
        rows, stored, n_passed = tried, given, n_passed + 1
    assert n_passed > 1


def test_a_column_takes_its_new_type(tmp_path):
    db, out = Database(tmp_path / "db.duckdb"), tmp_path / "out.parquet"
    for kind in (pl.Int64, pl.Int16):
        db.run(LETTERS.with_columns(year=pl.lit(2000, kind)), ratio=0.3, out=out)
        assert pl.read_parquet(out)["year"].dtype == kind
