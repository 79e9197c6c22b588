"""`--figures` replaces and removes only its own files."""

import hashlib
import json
from pathlib import Path

import polars as pl
import pytest

from blackgram import BlackgramError
from blackgram.reports import ownership
from blackgram.reports.ownership import FiguresFolder

TEXTS = pl.DataFrame({"author": ["=Ann", "Bob"], "text": ["upon it so " * 20, "on it too " * 20]})


def zeta(db, segment_words=10):
    db.zeta(TEXTS, primary="=Ann", segment_words=segment_words, figures="f")


def contents(folder="f"):
    return {file.name: file.read_bytes() for file in Path(folder).glob("[!.]*")}


@pytest.fixture
def folder(tmp_path):
    return FiguresFolder(tmp_path / "f", "verification")


@pytest.mark.parametrize("has_run", [False, True])
def test_a_users_file_is_refused_before_the_work(db, monkeypatch, has_run):
    zeta(db) if has_run else Path("f").mkdir()
    Path("f/segments.csv").write_text("mine")
    before = contents()
    monkeypatch.setattr(
        "blackgram.answers.explore.zeta.zeta", lambda *_: pytest.fail("the work began")
    )
    with pytest.raises(BlackgramError, match=r"would overwrite .*: segments\.csv\."):
        zeta(db)
    assert contents() == before


def test_another_run_replaces_its_own_files_and_no_others(db):
    zeta(db)
    Path("f/notes.csv").write_text("mine")
    before = contents()
    zeta(db, 20)
    assert contents()["segments.csv"] != before["segments.csv"]
    assert contents().keys() == {*FiguresFolder(Path("f"), "zeta").certain_names, "notes.csv"}


def test_a_folder_with_no_manifest_is_taken_over_only_if_nothing_is_lost(db):
    zeta(db)
    new = contents()
    Path("f/.blackgram-zeta.json").unlink()
    with pytest.raises(BlackgramError, match="would overwrite"):
        zeta(db, 20)
    assert contents() == new
    zeta(db)
    assert contents() == new
    zeta(db, 20)


def test_stale_files_go_unless_they_were_changed_or_read(folder):
    folder.write(dict.fromkeys(["a.csv", "stale.csv", "changed.csv", "read.csv"], b"1"), [])
    (folder.path / "changed.csv").write_text("mine")
    folder.write({"a.csv": b"2"}, [folder.path / "read.csv"])
    assert contents(folder.path) == {"a.csv": b"2", "changed.csv": b"mine", "read.csv": b"1"}


def test_reports_share_a_folder_but_no_file(folder):
    FiguresFolder(folder.path, "attribution").write({"reasons.csv": b"1"}, [])
    folder.write({"evidence.csv": b"2"}, [])
    with pytest.raises(BlackgramError, match=r"reasons\.csv"):
        folder.write({"evidence.csv": b"3", "reasons.csv": b"3"}, [])
    assert contents(folder.path) == {"reasons.csv": b"1", "evidence.csv": b"2"}


def test_an_interrupted_run_leaves_only_its_own_files(folder, monkeypatch):
    folder.write({"a.csv": b"1", "b.csv": b"1"}, [])
    whole = ownership.written_whole
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ownership, "written_whole", lambda p: 1 / 0 if p.stem == "b" else whole(p))
        folder.write({"a.csv": b"2", "b.csv": b"2"}, [])
    folder.write({"c.csv": b"3"}, [])
    assert contents(folder.path) == {"c.csv": b"3"}


@pytest.mark.parametrize(
    "manifest", ["{", "7", json.dumps([["../mine.csv", hashlib.sha256(b"mine").hexdigest()]])]
)
def test_a_bad_manifest_removes_nothing(folder, tmp_path, manifest):
    folder.path.mkdir()
    folder.manifest.write_text(manifest)
    (tmp_path / "mine.csv").write_text("mine")
    folder.write({"a.csv": b"1"}, [])
    assert (tmp_path / "mine.csv").exists()
