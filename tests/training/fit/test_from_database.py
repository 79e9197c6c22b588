"""Training on a database's arms."""

import json
import shutil
import subprocess
import sys

import polars as pl
import pytest

from blackgram import BlackgramError, Database
from blackgram.progress import silent
from blackgram.training.data.dataset import ArmFiles, Census
from blackgram.training.data.texts import Texts
from blackgram.training.fit.from_files import train_exported
from blackgram.training.models.card import Card
from blackgram.training.models.registry import load_model
from support.cli import blackgram
from support.models import QUICK, rows_of, styled_corpus


@pytest.mark.parametrize("arm", ["raw", "filtered", "random", "distorted"])
def test_a_prepared_arm_is_the_export_with_its_tokens(db, tmp_path, arm):
    choice = {"arm": arm, "seed": 3, "frequent_words": 5 if arm == "distorted" else None}
    db.export(tmp_path / "export.parquet", **choice)
    prepared = pl.read_parquet(db.prepare(tmp_path / "arms", **choice)[-1])
    assert prepared.drop("tokens", "_other_columns").equals(
        pl.read_parquet(tmp_path / "export.parquet").drop("work")
    )
    assert prepared["tokens"].to_list() == Texts(prepared["text"]).tokens.to_pylist()


def test_preparing_again_follows_the_run_and_the_seed(db, tmp_path):
    def text_of(**choice):
        return "".join(pl.read_parquet(db.prepare(tmp_path / "arms", **choice)[-1])["text"])

    before = text_of(arm="random")
    assert text_of(arm="random", seed=1) != before
    db.filter(ratio=0.6)
    assert len(text_of(arm="random", seed=1)) < 0.8 * len(before)


def test_a_folder_trains_the_arm_that_was_prepared_or_says_why_not(db, tmp_path):
    folder = tmp_path / "arms"
    db.prepare(folder, arm="random")
    assert ArmFiles.find(folder, None).origin.arm == "random"
    db.prepare(folder, arm="distorted")
    with pytest.raises(BlackgramError, match="Choose --arm from"):
        ArmFiles.find(folder, None)
    db.ingest(styled_corpus(1, 3, prefix="late"))
    db.prepare(folder, arm="raw")
    with pytest.raises(BlackgramError, match="different documents"):
        ArmFiles.find(folder, "random")
    db.export(tmp_path / "masked.parquet", arm="distorted")
    with pytest.raises(BlackgramError, match="lacks the word list"):
        ArmFiles.find(tmp_path / "masked.parquet", "distorted")


def test_mistakes_are_refused_before_the_export(db, tmp_path):
    with pytest.raises(BlackgramError, match="Choose --encoder"):
        db.train("m", encoder=str(tmp_path))
    with pytest.raises(BlackgramError, match="for the distorted arm"):
        db.train("m", frequent_words=5)
    assert not (tmp_path / "test.models").exists()


def test_the_raw_arm_is_of_the_only_corpus_whatever_its_name(tmp_path):
    db = Database(tmp_path / "test.duckdb", threads=1)
    db.ingest(styled_corpus(2, 3), corpus="letters")
    (path,) = db.prepare(tmp_path / "arms", arm="raw")
    assert pl.read_parquet(path).height == 6
    assert db.train("m", arm="raw", **QUICK).card.origin.corpus == "letters"


def test_every_arm_gets_the_same_vocabulary_validation_documents_and_steps(db, tmp_path):
    db.filter(ratio=0.7)
    seen, losses = [], set()
    for arm in ("raw", "filtered", "random"):
        db.prepare(tmp_path / "arms", arm=arm)
        settings = {"encoder": "sna-small", "epochs": 1, "batch_size": 6, "out": tmp_path / arm}
        trained = train_exported(tmp_path / "arms", arm, settings | {"arm": arm}, silent)
        losses.add(trained.card.epochs[0]["loss"])
        files = ArmFiles.find(tmp_path / "arms", arm)
        (validation,) = files.read(files.whole, Census.of(files).validation)
        words = json.loads((trained.folder / "encoder.json").read_text())["words"]
        seen.append((words, validation.texts.strings, trained.card.settings["steps"]))
    assert seen[0] == seen[1] == seen[2] and seen[0][2] > 10
    assert len(losses) == 3


def test_train_records_the_model_and_its_epochs(db):
    flags = ["--encoder", "sna-small", "--steps", 4, "--epochs", 2, "--batch-size", 8, "--seed", 5]
    outcome = blackgram("train", "--name", "m", "--db", db.path, *flags)
    assert (
        outcome.code == 0
        and "Trained m (sna-small) on the filtered arm of 6 authors" in outcome.stdout
    )
    assert "loss" in outcome.stderr and "tokens/s" in outcome.stderr
    assert rows_of(db, "select model, encoder, arm, seed, run, folder, steps from models") == [
        ("m", "sna-small", "filtered", 5, "base", "test.models/m", 4)
    ]
    card = Card.read(db.path.parent / "test.models/m")
    assert rows_of(db, "select epoch, loss, best from training_epochs") == [
        (one["epoch"], one["loss"], one["epoch"] == card.best_epoch) for one in card.epochs
    ]


def test_another_process_can_use_the_database_while_a_model_trains(db):
    # It writes, which any open connection would prevent; and it outstays the training.
    holder = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print('in', flush=True); input()"
    processes = []

    def meanwhile(stage, done, total=None, note=""):
        if stage.startswith("Training") and not processes:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            processes.append(subprocess.Popen([sys.executable, "-c", holder, db.path], **pipes))
            assert processes[0].stdout.readline() == "in\n"
        if stage.startswith("Waiting"):
            processes[0].communicate("\n")

    Database(db.path, progress=meanwhile).train("m", **QUICK)
    assert processes[0].returncode == 0
    assert rows_of(db, "select model from models") == [("m",)]


def test_a_model_is_replaced_only_when_asked_and_its_scores_go_with_it(trained_db):
    db, first = trained_db, Card.read(trained_db.path.parent / "test.models/m")
    db.evaluate("m", corpus="new-1")
    assert db.train("m", **QUICK).card == first
    with pytest.raises(BlackgramError, match="--replace"):
        db.train("m", seed=1, **QUICK)
    assert rows_of(db, "select count(*) from embeddings") == [(40,)]
    db.train("m", seed=1, replace=True, **QUICK)
    assert rows_of(db, "select seed, (select count(*) from embeddings) from models") == [(1, 0)]
    again = db.train("m", seed=1, replace=True, **QUICK)
    assert rows_of(db, "select seconds from models") == [(again.card.seconds,)]


def test_dropping_a_model_spares_a_folder_that_the_user_chose(trained_db, tmp_path):
    db, own = trained_db, tmp_path / "test.models/m"
    chosen = db.train("b", out=shutil.copytree(own, tmp_path / "mine"), **QUICK)
    db.drop("model", "m")
    db.drop("model", "b")
    assert (own.exists(), chosen.folder.exists()) == (False, True)
    assert rows_of(db, "from training_epochs") == []


def test_train_says_what_overlaps(trained_db):
    db, reference = trained_db, styled_corpus()
    copied = reference[3].with_columns(author=pl.lit("stranger"), doc_id=pl.lit("copy"))
    db.ingest(pl.concat([styled_corpus(1, 2, seed=1), copied]), corpus="leaky")
    db.ingest(pl.concat([reference, styled_corpus(prefix="more")]), corpus="all")
    (warning,) = db.train("m", **QUICK).warnings
    assert "leaky overlaps" in warning and "1 author (author-0) and 1 text (copy)" in warning


def test_a_stale_run_is_refused_but_the_raw_arm_needs_no_run(db):
    db.ingest(styled_corpus(1, 3, prefix="late"))
    with pytest.raises(BlackgramError, match="The run base is stale"):
        db.train("m", **QUICK)
    assert len(db.train("m", arm="raw", **QUICK).card.authors) == 7


def test_a_distorted_model_masks_what_it_is_shown(db):
    folder = db.train("m", arm="distorted", frequent_words=4, **QUICK | {"encoder": "bag"}).folder
    model = load_model(folder)
    kept = model.card.origin.distortion["words"][0]
    texts = Texts([f"{kept} Paris, 1999!", f"{kept} zebra, 7!", "Paris zebra, 7!"])
    one, same, other = model.embed(texts).tolist()
    assert one == pytest.approx(same, abs=1e-6) and one != pytest.approx(other, abs=1e-3)
    assert model.attention(texts)[0].tokens == [kept, "*", ",", "#", "!"]
    assert model.overlap([], styled_corpus()["text"][:2].to_list()).texts == [0, 1]
