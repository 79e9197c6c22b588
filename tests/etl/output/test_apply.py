"""A stored run on new text."""

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from blackgram.etl.ingest import staging
from support.cli import blackgram
from support.corpora import generated
from support.leaky import leaky
from support.senators import releases


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("apply") / "db.duckdb")
    overrides = [
        {"action": "remove", "ngram": "Contact:"},
        {"action": "keep", "ngram": "Montana", "match": "overlap"},
        {"action": "remove", "doc_id": "Ames-0-0", "position": 2},
    ]
    db.run(releases(), ratio=0.25, overrides=overrides)
    return db


def test_new_text_is_judged_by_the_stored_run_and_strangers_are_named(db, tmp_path):
    new = [
        ("Ames-0-0", "Ames", " Yes, said Ames.  Zip zap zip zap. Zip zap. Of Montana.\nContact: 1"),
        ("b", "Boyd", "Folk of Montana. Yes, said Ames."),
        ("c", "Cruz", "Maine."),
        ("d", "Eve", "Yes, said Ames.\nContact: 2"),
    ]
    rows = pl.DataFrame(new, ["doc_id", "author", "text"], orient="row").with_columns(year=2020)
    rows.write_parquet(tmp_path / "new.parquet")
    before = db.path.read_bytes()
    outcome = blackgram(
        "apply", tmp_path / "new.parquet", "--out", tmp_path / "out.jsonl", "--db", db.path
    )
    assert outcome.code == 0 and "does not know these authors: Eve." in outcome.stderr
    out = pl.read_ndjson(tmp_path / "out.jsonl")
    assert out.drop("doc_id").rows() == [
        ("Ames", "   Zip zap zip zap. Zip zap. Of Montana.\n", 3, 2, 2020),
        ("Boyd", "Folk of Montana. Yes, said Ames.", 2, 0, 2020),
        ("Cruz", "", 0, 1, 2020),
        ("Eve", "Yes, said Ames.\n", 1, 1, 2020),
    ]
    assert db.path.read_bytes() == before
    assert [path.name for path in db.path.parent.iterdir()] == ["db.duckdb"]


def test_on_the_runs_own_text_it_gives_the_export_in_any_batches(tmp_path, monkeypatch):
    text_settings = {"chunk_tokens": 30, "max_sentence_tokens": 6}
    corpus, path = generated(n_documents=(4, 6)).drop("doc_id"), tmp_path / "db.duckdb"
    Database(path).run(
        corpus, out=tmp_path / "export.parquet", name="first", ratio=0.3, **text_settings
    )
    Database(path).run(generated(seed=1, n_authors=2), replace=True, name="later", selector="tfidf")
    monkeypatch.setattr(staging, "BATCH_BYTES", 5000)
    limited = Database(path, threads=1, memory_limit="400MB", work_dir=tmp_path / "work")
    result = limited.apply(corpus.reverse(), out=tmp_path / "out.parquet", run="first")
    exported = pl.read_parquet(tmp_path / "export.parquet").sort("doc_id")
    out = pl.read_parquet(tmp_path / "out.parquet").filter(pl.col("n_kept") > 0)
    assert out.select(exported.columns).sort("doc_id").equals(exported)
    assert result.n_removed == limited.status().runs["n_removed"][0]


def test_an_interrupted_job_resumes(db, tmp_path, monkeypatch):
    monkeypatch.setattr(staging, "BATCH_BYTES", 2000)
    notes = []

    def interrupt_once(stage, done, total=None, note=""):
        if stage == "Applying" and done >= 1:
            notes.append(note)
            if len(notes) == 1:
                raise KeyboardInterrupt

    job = Database(db.path, threads=1, work_dir=tmp_path / "work", progress=interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        job.apply(releases(seed=1), out=tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()
    assert job.apply(releases(seed=1), out=tmp_path / "out.csv").n_documents == 32
    assert notes[-1].endswith("resumed")


def test_it_overwrites_neither_a_source_nor_its_other_output(db, tmp_path):
    source, out = tmp_path / "new.csv", tmp_path / "out.csv"
    releases(1).write_csv(source)
    with pytest.raises(BlackgramError, match="would be overwritten"):
        db.apply(source, out=source)
    with pytest.raises(BlackgramError, match="both name"):
        db.apply(source, out=out, reasons=out)


def test_a_source_may_have_the_columns_that_apply_adds(db, tmp_path):
    db.apply(releases(1).with_columns(n_kept=-1), out=tmp_path / "out.parquet")
    out = pl.read_parquet(tmp_path / "out.parquet")
    assert out["n_kept_1"].to_list() == [-1] * 4
    assert (out["n_kept"] + out["n_removed"]).to_list() == [8] * 4


def test_neither_the_reasons_nor_the_output_can_start_a_formula(db, tmp_path):
    new = pl.DataFrame({"author": "Ames", "text": ["=Contact: 1", "=1+1"]})
    db.apply(new, out=tmp_path / "out.csv", reasons=tmp_path / "why.csv")
    assert pl.read_csv(tmp_path / "why.csv")["text"].to_list() == [" =Contact: 1"]
    assert " =1+1" in pl.read_csv(tmp_path / "out.csv")["text"]


@pytest.mark.parametrize("chunk_tokens", [None, 30])
def test_no_other_column_carries_a_copy_of_what_was_removed(tmp_path, chunk_tokens):
    text = pl.col("text").str.replace(". ", '. "É"\n> Really?\n', literal=True)
    rows = leaky().with_columns(
        text=text + "\n", html="<p>" + text + "</p>", raw=pl.struct(whole=text), year=2020
    )
    db = Database(tmp_path / "db.duckdb")
    db.run(rows, out=tmp_path / "run.jsonl", chunk_tokens=chunk_tokens)
    db.apply(rows, out=tmp_path / "new.jsonl")
    db.export(tmp_path / "raw.jsonl", arm="raw")
    for name in ("run", "new"):
        assert "Birch\\n" not in (tmp_path / f"{name}.jsonl").read_text()
        assert set(pl.read_ndjson(tmp_path / f"{name}.jsonl")["year"]) == {2020}
    assert pl.read_ndjson(tmp_path / "raw.jsonl")["html"].null_count() == 0


def test_a_run_remembers_how_its_source_was_read(tmp_path):
    rows = leaky().rename({"author": "outlet", "text": "story", "doc_id": "key"})
    rows = rows.with_columns(author=pl.lit("somebody"), text=pl.lit("A teaser."))
    for encoding in ("cp1252", "utf-8"):
        (tmp_path / f"{encoding}.csv").write_bytes(rows.write_csv().encode(encoding))
    db, out = Database(tmp_path / "db.duckdb"), tmp_path / "out.parquet"
    flags = {"author_column": "outlet", "text_column": "story", "id_column": "key"}
    db.run(tmp_path / "cp1252.csv", out=out, encoding="cp1252", where="key <> '0/00'", **flags)
    db.ingest(leaky().rename({"author": "who"}), corpus="other", author_column="who")
    exported = pl.read_parquet(out)
    assert exported.columns[:3] == ["doc_id", "outlet", "text"] and "author" in exported
    for source in (tmp_path / "cp1252.csv", tmp_path / "utf-8.csv", leaky()):
        assert db.apply(source, out=out).n_documents == rows.height
        label = "author" if isinstance(source, pl.DataFrame) else "outlet"
        applied = pl.read_parquet(out)["doc_id", label, "text"]
        assert set(exported["doc_id", "outlet", "text"].rows()) < set(applied.rows())
    db.filter("reference", selector="tfidf")
    with pytest.raises(BlackgramError, match="from the column outlet"):
        db.apply(rows.drop("outlet"), out=out)
    renamed = rows.drop("text").rename({"story": "content"})
    assert "the text is read from content" in db.apply(renamed, out=out).warnings[0]
