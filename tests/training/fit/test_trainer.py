from functools import partial

import numpy as np
import polars as pl
import pytest
import torch
from safetensors.torch import load_file

from blackgram import BlackgramError
from blackgram.progress import silent
from blackgram.training.data.dataset import ArmFiles, Census
from blackgram.training.encoders.base import Recipe
from blackgram.training.fit import loop
from blackgram.training.fit.batches import Documents, plan_epoch
from blackgram.training.fit.from_files import train_exported
from blackgram.training.models.card import Card
from support.cli import blackgram
from support.models import QUICK, styled_corpus, trained_folder


def weights_of(folder):
    return load_file(folder / "weights.safetensors")


def assert_same_weights(one, other):
    torch.testing.assert_close(weights_of(one), weights_of(other), rtol=0, atol=0)


def test_the_seed_decides_the_model_and_the_rows_order_does_not(tmp_path):
    shuffled = styled_corpus().sample(fraction=1, shuffle=True, seed=1)
    first = trained_folder(tmp_path, name="first", **QUICK)
    assert_same_weights(first, trained_folder(tmp_path, name="again", corpus=shuffled, **QUICK))
    other = trained_folder(tmp_path, name="other", seed=1, **QUICK)
    assert not torch.equal(weights_of(first)["scorer.weight"], weights_of(other)["scorer.weight"])


@pytest.mark.parametrize("encoder", ["bag", "sna-small"])
def test_resuming_gives_the_model_of_an_unbroken_training(tmp_path, monkeypatch, encoder):
    train = partial(trained_folder, tmp_path, encoder, steps=6, epochs=2, batch_size=8)
    whole = train(name="whole")
    steps = []

    def stop_at_step_5(stage, done, total=None, note=""):
        if stage.startswith("Training"):
            steps.append(done)
            if len(steps) == 5:
                raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop, "CHECKPOINT_SHARE", np.inf)
        train(progress=stop_at_step_5)
    assert not (tmp_path / "model").exists()
    resumed = train(progress=stop_at_step_5)
    assert steps == [1, 2, 3, 4, 5, 5, 6]
    assert_same_weights(whole, resumed)
    losses = [[epoch["loss"] for epoch in Card.read(one).epochs] for one in (whole, resumed)]
    assert losses[0] == losses[1]
    assert not list(tmp_path.glob(".*"))


def test_it_stops_early_and_keeps_the_best_epoch(tmp_path, monkeypatch):
    right, seen = iter([2, 5, 4, 3, 6]), []

    def scripted(self):
        seen.append(self.encoder.scorer.weight.clone())
        return 1.0, next(right), 10

    monkeypatch.setattr(loop.Loop, "_validate", scripted)
    folder = trained_folder(tmp_path, "sna-small", steps=5, epochs=5, patience=2, batch_size=8)
    card = Card.read(folder)
    assert [epoch["accuracy"] for epoch in card.epochs] == [0.2, 0.5, 0.4, 0.3]
    assert (card.best_epoch, card.ended_by) == (2, "patience")
    assert [torch.equal(weights_of(folder)["scorer.weight"], one) for one in seen] == [0, 1, 0, 0]


def test_a_time_limit_still_leaves_a_model(tmp_path):
    card = Card.read(trained_folder(tmp_path, "sna-small", steps=10_000, max_minutes=1e-5))
    assert (card.ended_by, card.epochs[-1]["steps"]) == ("max-minutes", 1)


def test_a_batch_is_no_larger_than_a_small_corpus(tmp_path):
    styled_corpus().write_parquet(tmp_path / "raw.parquet")
    trained = train_exported(tmp_path, "m", {"steps": 1, "out": tmp_path / "m"}, silent)
    assert trained.card.settings["batch_size"] == 64  # of 66 windows


def test_validation_documents_are_held_out_from_every_author(tmp_path):
    styled_corpus(3, 40).write_parquet(tmp_path / "data.parquet")
    files = ArmFiles.find(tmp_path, None)
    census = Census.of(files)
    (held,) = files.read(files.raw, census.validation)
    assert held.authors == [f"author-{n}" for n in (0, 0, 1, 1, 2, 2)]
    assert len(census.training) == 114
    assert not set(census.validation) & {*census.training, *census.sampled}


def documents_of(lengths, authors):
    lengths = np.array(lengths)
    return Documents(
        np.zeros(lengths.sum()), lengths.cumsum() - lengths, lengths, np.array(authors), 0 * lengths
    )


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [
        ("disjoint", [[0, 0], [0, 10], [0, 20], [1, 0], [2, 0], [2, 10]]),
        ("first", [[0, 0], [0, 0], [1, 0], [1, 0], [2, 0], [2, 0]]),
    ],
)
def test_a_pass_takes_each_window_once(sampling, expected):
    recipe = Recipe(10, 2, 0.1, sampling=sampling)
    plans = plan_epoch(documents_of([25, 4, 20], [0, 0, 1]), recipe, 3, np.random.default_rng(0))
    assert sorted(np.concatenate(plans)[:, :2].tolist()) == expected


def test_batches_hold_windows_of_like_length():
    random = np.random.default_rng(0)
    documents = documents_of(random.integers(1, 100, 640), [0] * 640)
    plans = plan_epoch(documents, Recipe(100, 10, 0.1), 64, random)
    sizes = np.array([documents.sizes(windows) for windows in plans])
    assert sizes.mean() > 0.95 * sizes.max(1).mean()


def test_balanced_sampling_favours_no_author_and_stays_inside_documents():
    documents = documents_of([500] * 20 + [3, 40], [0] * 20 + [1, 3])
    recipe = Recipe(10, 6, 0.1, sampling="balanced", per_author=2)
    windows = np.concatenate(plan_epoch(documents, recipe, 50, np.random.default_rng(0)))
    assert np.bincount(documents.authors[windows[:, 0]]).tolist() == [100, 100, 0, 100]
    assert set(documents.sizes(windows)) == {3, 10}
    assert {0, 30} < set(windows[windows[:, 0] == 21, 1])


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (styled_corpus(1), "fewer than two"),
        (styled_corpus(3, 1), "--chunk-tokens"),
        (styled_corpus().drop("author"), "no author column"),
        (styled_corpus().with_columns(text=pl.lit(" ")), "fewer than two"),
    ],
)
def test_data_that_cannot_be_trained_on_is_explained(tmp_path, corpus, message):
    with pytest.raises(BlackgramError, match=message):
        trained_folder(tmp_path, corpus=corpus)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--data", "missing"], "no Parquet file"),
        (["--data", "notes.txt"], "not readable Parquet"),
        (["--arm", "random"], "has no random arm"),
        (["--device", "tpu"], "Choose from: auto"),
        (["--device", "cuda:99"], "finds no cuda:99"),
        (["--steps", "0"], "--steps 0 is out of range"),
        (["--max-minutes", "nan"], "out of range"),
        (["--vectors", "notes.txt"], "does not read word vectors"),
        (["--encoder", "sna", "--vectors", "missing"], "no file at missing"),
        (["--name", "../up"], "cannot be a folder's name"),
        (["--name", "char-ngrams"], "a baseline's name"),
        (["--out", "."], "is not a model folder"),
        (["--run", "base"], "blackgram prepare"),
    ],
)
def test_mistaken_flags_exit_2(tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    styled_corpus().write_parquet("raw.parquet")
    (tmp_path / "notes.txt").write_text("mine")
    outcome = blackgram("train", "--name", "m", "--data", ".", *flags)
    assert outcome.code == 2 and message in outcome.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.txt", "raw.parquet"]
