"""A release's model folders, pickles and prepared arms still work, and answer the same."""

import json

import pytest
from release import observations, recipe
from release.compare import assert_kept

from blackgram.answers import attribution, verification
from support.cli import blackgram

MODELS = (*recipe.MODELS, *recipe.BASELINES)
# Another CPU rounds float32 otherwise, and a fitted classifier magnifies that.
EMBEDDED, FITTED = 5e-4, 5e-3


@pytest.mark.parametrize("model", MODELS)
def test_a_model_gives_the_same_vectors(home, expected, model):
    assert_kept(expected["vectors"][model], observations.vectors(home, model), EMBEDDED)


@pytest.mark.parametrize("model", MODELS)
def test_a_pickled_pipeline_predicts_the_same(home, expected, model):
    assert_kept(expected["predictions"][model], observations.predictions(home, model), EMBEDDED)


def test_attribute_and_verify_answer_the_same_but_for_formatting(home, expected, monkeypatch):
    for module in (attribution, verification):
        monkeypatch.setattr(module, "set_aside", lambda texts, _: (texts["text"], []))
    released, today = expected["answers"], observations.answers(home, keep_typography=True)
    assert_kept(released["attribute"], today["attribute"], FITTED)
    # "None of them" was answered too often, so only the order of the authors is held to.
    before, after = (
        [
            (doc_id, author)
            for doc_id, _, author, _ in one["attribute, open set"]["rows"]["rows"]
            if author
        ]
        for one in (released, today)
    )
    assert before == after
    # Its pairs have texts that are now too short for an answer.
    assert_kept(released["verify"]["rows"], today["verify"]["rows"], ignore=["value"])
    # The calibration now weighs the texts' lengths too, which moves its AUC a little.
    assert_kept(released["verify"]["calibration"], today["verify"]["calibration"], 0.02)


def test_a_prepared_folder_trains_the_model_that_the_database_did(home, tmp_path):
    flags = ("--name", "again", "--encoder", "sna-small", "--steps", 4, "--batch-size", 8)
    new, released = tmp_path / "again", recipe.model_folder(home, "sna")
    outcome = blackgram("train", "--data", home / recipe.PREPARED, "--out", new, *flags)
    assert outcome.code == 0, outcome.stderr
    before, after = (json.loads((one / "model.json").read_bytes()) for one in (released, new))
    # Not the weights, which depend on the CPU.
    assert_kept({key: before[key] for key in ("identity", "origin", "authors")}, after)
    assert_kept(*(json.loads((one / "encoder.json").read_bytes()) for one in (released, new)))
