"""Damaged model folders and checkpoints get a message, never NaN or a traceback."""

import json
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load, save

from blackgram import BlackgramError
from blackgram.training.data.texts import Texts
from blackgram.training.fit import loop
from blackgram.training.models.card import CHECKED_FILES, Card
from blackgram.training.models.registry import load_model
from blackgram.training.models.trained import TrainedModel
from support.models import QUICK, trained_folder, write_tiny_transformer

TEXTS = Texts(["It was the old road, and then the rain."])


def cut_off(path):
    path.write_bytes(path.read_bytes()[:-9])


def change_one_bit(path):
    """The file can still be read: a digit changes, or the end of a number."""
    contents = bytearray(path.read_bytes())
    is_json = path.suffix == ".json"
    contents[contents.index(b"8") if is_json else -4] ^= 1
    path.write_bytes(contents)


def spoil(path, name, value=torch.nan):
    tensors = load(path.read_bytes())
    tensors[name] = torch.full_like(tensors[name], value)
    path.write_bytes(save(tensors))


@pytest.fixture
def folder(trained_db):
    return trained_db.path.parent / "test.models/m"


@pytest.fixture
def released(folder):
    """As a release without checksums wrote it."""
    (folder / "checksums.json").unlink()
    return folder


@pytest.mark.parametrize("damage", [cut_off, change_one_bit])
@pytest.mark.parametrize("name", [*CHECKED_FILES, "checksums.json"])
def test_damage_to_any_file_is_named(folder, name, damage):
    damage(folder / name)
    with pytest.raises(BlackgramError, match=f"not a whole model folder: .*{name}"):
        TrainedModel.load(folder)


def test_no_file_that_blackgram_reads_goes_unchecked(folder):
    checked = json.loads((folder / "checksums.json").read_text())
    assert {path.name for path in folder.iterdir()} == {*checked, "checksums.json", "modules.json"}


def test_other_line_ends_and_spacing_are_no_damage(folder):
    before = TrainedModel.load(folder).embed(TEXTS)
    for path in folder.glob("*.json"):
        spaced = json.dumps(json.loads(path.read_text()), indent=4, sort_keys=True)
        path.write_text(spaced, "utf-8-sig", newline="\r\n")
    np.testing.assert_array_equal(TrainedModel.load(folder).embed(TEXTS), before)


def test_a_damaged_model_is_not_taken_for_a_finished_one(trained_db, folder):
    identity = Card.read(folder).identity
    change_one_bit(folder / "weights.safetensors")
    with pytest.raises(BlackgramError, match="delete it and train again"):
        trained_db.train("m", **QUICK)
    shutil.rmtree(folder)
    trained_db.train("m", **QUICK)
    assert TrainedModel.load(folder).card.identity == identity


@pytest.mark.parametrize("name", CHECKED_FILES)
def test_without_checksums_a_file_that_is_cut_off_is_named(released, name):
    cut_off(released / name)
    with pytest.raises(BlackgramError, match=f"not a whole model folder: {name}"):
        TrainedModel.load(released)


@pytest.mark.parametrize("value", [torch.nan, -torch.inf])
def test_without_checksums_weights_must_be_numbers(released, value):
    spoil(released / "weights.safetensors", "scorer.weight", value)
    with pytest.raises(BlackgramError, match="some weights are not numbers"):
        TrainedModel.load(released)


def test_without_checksums_vectors_must_be_numbers(released):
    spoil(released / "weights.safetensors", "standardise.0.running_var", -1)
    with pytest.raises(BlackgramError, match="weights may be damaged"):
        TrainedModel.load(released).embed(TEXTS)


def test_without_checksums_a_wrong_size_is_explained(released):
    config = json.loads((released / "encoder.json").read_text())
    (released / "encoder.json").write_text(json.dumps(config | {"units": None}))
    with pytest.raises(BlackgramError, match="not a whole model folder"):
        TrainedModel.load(released)


def set_keys(path, **keys):
    path.write_text(json.dumps(json.loads(path.read_text()) | keys))


def own_code(**keys):
    """The code would leave a file behind, if it ran."""

    def damage(path):
        path.with_name("own.py").write_text(f"open({str(path.with_name('ran'))!r}, 'w')")
        set_keys(path, **keys)

    return damage


def no_tokenizer(path):
    for one in path.parent.glob("tokenizer*"):
        one.unlink()


def no_tokenizer_to_make_up(path):
    path.unlink()
    set_keys(path.with_name("tokenizer_config.json"), tokenizer_class="PreTrainedTokenizerFast")


def stub_of_a_vocabulary(path):
    no_tokenizer(path)
    path.write_text("version git-lfs\noid sha256:07ec\nsize 231508\n")


def larger_vocabulary(path):
    no_tokenizer(path)
    path.write_text("\n".join(["[UNK]", *map(str, range(99))]))


def other_names(path):
    path.write_bytes(save({f"inner.{name}": one for name, one in load(path.read_bytes()).items()}))


OWN_MODEL = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
OWN_TOKENIZER = {"AutoTokenizer": ["own.Tokenizer", None]}


@pytest.mark.parametrize(
    "use",
    [load_model, lambda folder: trained_folder(folder.parent, folder)],
    ids=["as it is", "to train"],
)
@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.safetensors", cut_off, "cannot be loaded"),
        ("model.safetensors", lambda path: spoil(path, "embeddings.LayerNorm.bias"), "not numbers"),
        ("model.safetensors", other_names, "lack weights"),
        ("config.json", lambda path: set_keys(path, n_layers=2), "lack weights.*layer.1"),
        ("config.json", lambda path: set_keys(path, hidden_dim=8), "lack weights.*ffn"),
        ("config.json", own_code(auto_map=OWN_MODEL), "its own code"),
        ("config.json", own_code(auto_map=OWN_MODEL, model_type="own"), "its own code"),
        ("tokenizer_config.json", own_code(auto_map=OWN_TOKENIZER), "its own code"),
        ("tokenizer.json", lambda path: path.write_text("{}"), "cannot be loaded"),
        ("tokenizer.json", lambda path: path.unlink(), "tokenizer's files are missing"),
        ("tokenizer.json", no_tokenizer, "tokenizer's files are missing"),
        ("tokenizer.json", no_tokenizer_to_make_up, "tokenizer's files are missing"),
        ("vocab.txt", stub_of_a_vocabulary, "tokenizer's files are missing"),
        ("vocab.txt", larger_vocabulary, "another model's"),
    ],
)
def test_a_pretrained_model_that_is_not_whole_is_refused(tmp_path, name, damage, message, use):
    damage((folder := write_tiny_transformer(tmp_path / "pretrained")) / name)
    with pytest.raises(BlackgramError, match=message):
        use(folder)
    assert not (folder / "ran").exists()


def test_a_last_step_that_spoils_the_weights_leaves_no_model(tmp_path, monkeypatch):
    monkeypatch.setattr(loop.Loop, "_rate_factor", lambda self: [1, torch.inf][self.state.step])
    with pytest.raises(BlackgramError, match="Lower --learning-rate"):
        trained_folder(tmp_path, **QUICK)
    assert not (tmp_path / "model").exists()


@pytest.fixture
def checkpoint(tmp_path, monkeypatch):
    """Of a training that was stopped after its first step."""

    def stop(stage, done, *_):
        if stage.startswith("Training") and done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "CHECKPOINT_SHARE", float("inf"))
    with pytest.raises(KeyboardInterrupt):
        trained_folder(tmp_path, progress=stop, **QUICK)
    (path,) = tmp_path.glob(".model.training/*.safetensors")
    return path


@pytest.mark.parametrize(
    "damage",
    [
        cut_off,
        change_one_bit,
        lambda path: path.write_bytes(path.read_bytes().replace(b'step\\": 1', b'step\\": 0')),
        lambda path: spoil(path, "now/scorer.weight"),
    ],
)
def test_a_damaged_checkpoint_is_named_and_kept(tmp_path, checkpoint, damage):
    damage(checkpoint)
    with pytest.raises(BlackgramError, match=f"{checkpoint.name} cannot be resumed"):
        trained_folder(tmp_path, **QUICK)
    assert checkpoint.exists()
