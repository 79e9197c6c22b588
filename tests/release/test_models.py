"""A release's model folders and prepared arms still work, and give the same vectors."""

import json

from release import observations, recipe
from release.compare import assert_kept

from support.cli import blackgram


def test_every_model_gives_the_same_vectors(home, expected):
    for model, embedded in expected["vectors"].items():
        # Another CPU rounds float32 otherwise.
        assert_kept(
            {model: embedded["rows"]}, {model: observations.vectors(home, model)["rows"]}, 5e-4
        )


def test_a_prepared_folder_trains_the_model_that_the_database_did(home, tmp_path):
    flags = ("--name", "again", "--encoder", "sna-small", "--steps", 4, "--batch-size", 8)
    new, released = tmp_path / "again", recipe.model_folder(home, "sna")
    outcome = blackgram("train", "--data", home / recipe.PREPARED, "--out", new, *flags)
    assert outcome.code == 0, outcome.stderr
    before, after = (json.loads((one / "model.json").read_bytes()) for one in (released, new))
    # Not the weights, which depend on the CPU.
    assert_kept({key: before[key] for key in ("identity", "origin", "authors")}, after)
    assert_kept(*(json.loads((one / "encoder.json").read_bytes()) for one in (released, new)))
