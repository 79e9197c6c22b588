"""Other people's models in blackgram, and blackgram's in sentence-transformers."""

import json
import shutil
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import polars as pl
import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer

from blackgram import BlackgramError, StyleModule, StyleVectorizer
from blackgram.settings.encoders import KINDS
from blackgram.training.data.texts import Texts
from blackgram.training.models.registry import load_model
from support.models import WORDS, rows_of, styled_corpus, trained_folder, write_tiny_transformer

STRINGS = ["It was the “old” road.", "Rain!", " ".join(WORDS * 9)]
SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}


@pytest.fixture
def plain(tmp_path):
    return write_tiny_transformer(tmp_path / "plain")


@pytest.fixture
def published(plain, tmp_path):
    """With a pooling, a head, a length and a prompt of its own."""
    parts = [Transformer(str(plain), max_seq_length=20), Pooling(32, "max"), Dense(32, 5)]
    model = SentenceTransformer(modules=parts, prompts={"a": "so: "}, default_prompt_name="a")
    model.save(str(tmp_path / "published"), create_model_card=False)
    return tmp_path / "published"


def hidden_states(folder, string, most):
    pieces = transformers.AutoTokenizer.from_pretrained(folder)(
        string, truncation=True, max_length=most, return_tensors="pt"
    )
    return transformers.AutoModel.from_pretrained(folder)(**pieces)[0][0].detach()


def write_bertweet(folder):
    """Its tokenizer is written in Python, and does not state a length. It has no pooler."""
    folder.mkdir()
    letters = "abcdefghijklmnopqrstuvwxyz.,!"
    (folder / "vocab.txt").write_text("".join(f"{one} 1\n{one}@@ 1\n" for one in letters))
    (folder / "bpe.codes").write_text("")
    tokenizer = transformers.BertweetTokenizer(str(folder / "vocab.txt"), str(folder / "bpe.codes"))
    tokenizer.save_pretrained(folder)
    config = transformers.RobertaConfig(
        vocab_size=len(tokenizer), max_position_embeddings=66, intermediate_size=16, **SIZES
    )
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)
    return folder


def test_a_model_keeps_its_pooling_head_length_and_prompt(db, published):
    result = db.embed(published, pl.DataFrame({"text": STRINGS}))
    vectors, theirs = result.rows["vector"].to_numpy(), SentenceTransformer(str(published))
    np.testing.assert_allclose(vectors, theirs.encode(STRINGS), atol=1e-5)
    pooled = hidden_states(published, f"so: {STRINGS[2]}", 20).max(0).values
    np.testing.assert_allclose(vectors[2], theirs[2].linear(pooled).tanh().detach(), atol=1e-5)
    assert [(one.code, one.count) for one in result.notices] == [("long-texts", 1)]


@pytest.mark.parametrize("write", [write_tiny_transformer, write_bertweet])
def test_a_plain_model_gives_the_mean_of_its_last_layer(tmp_path, write):
    folder = write(tmp_path / "plain")
    expected = [hidden_states(folder, one, 64).mean(0) for one in STRINGS]
    vectors = StyleVectorizer(folder, normalize=False).fit_transform([*STRINGS, " \n"])
    np.testing.assert_allclose(vectors[:3], np.stack(expected), atol=1e-5)
    assert not vectors[3].any()


def test_a_model_with_no_padding_piece_still_takes_batches(plain):
    expected = load_model(plain).embed(Texts(STRINGS))
    tokenizer = transformers.AutoTokenizer.from_pretrained(plain, pad_token=None, eos_token="[SEP]")
    tokenizer.save_pretrained(plain)
    np.testing.assert_allclose(load_model(plain).embed(Texts(STRINGS)), expected, atol=1e-5)


def test_published_models_are_scored_beside_ours(trained_db, published, monkeypatch):
    monkeypatch.chdir(published.parent)
    shutil.copytree(published, "m")
    result = trained_db.evaluate("m", "published", "./published", "./m", corpus="new-1")
    stored = rows_of(trained_db, "select model, list(metric) from evaluations group by 1")
    has_focus = {model: "tfidf_focus" in metrics for model, metrics in stored}
    assert has_focus == {"m": True, "published": False, str(published.with_name("m")): False}
    assert [one.count for one in result.notices if one.code == "long-texts"] == [40, 40]


def test_a_description_follows_the_weights(tmp_path):
    folder = write_bertweet(tmp_path / "model")
    first, again = (load_model(folder).description for _ in range(2))
    shutil.rmtree(folder)
    assert first == again != load_model(write_bertweet(folder)).description


def test_a_module_of_its_own_is_never_run(published):
    (published / "own.py").write_text(f"open({str(published / 'ran')!r}, 'w')")
    modules = [{"idx": 0, "name": "0", "path": "", "type": "own.Module"}]
    (published / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(BlackgramError, match="its own code"):
        load_model(published)
    assert not (published / "ran").exists()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """It cannot be reached, and nothing is cached."""
    state = SimpleNamespace(error=OSError("No route."), asked=[])

    def model_info(name, **_):
        state.asked.append(name)
        raise state.error

    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.chdir(tmp_path)
    return state


@pytest.mark.parametrize("name", ["mm", "test.models/mm", "./a/b", "a/b/c", "test.models", ""])
def test_a_mistyped_model_never_goes_to_the_hub(trained_db, hub, name):
    with pytest.raises(BlackgramError, match=r"no model named(.|\n)*choose from: m, char-ngrams"):
        trained_db.evaluate(name, corpus="new-1")
    assert hub.asked == []


def test_a_name_goes_to_the_hub_unless_its_owner_is_a_folder(hub, tmp_path):
    with pytest.raises(BlackgramError, match="Hub is out of reach: No route"):
        load_model("ann/style")
    hub.error.response = SimpleNamespace(status_code=404)
    with pytest.raises(BlackgramError, match="Hub shows no such model"):
        load_model("ann/style")
    (tmp_path / "ann").mkdir()
    with pytest.raises(BlackgramError, match="no model named"):
        load_model("ann/style")


@pytest.mark.parametrize("name", ["sytle", "./a/b"])
def test_a_mistyped_encoder_gets_the_choices(hub, tmp_path, name):
    hub.error.response = SimpleNamespace(status_code=404)
    with pytest.raises(BlackgramError, match=r"no such model\.\nChoose --encoder from bag"):
        trained_folder(tmp_path, name)


def test_a_name_loads_from_the_cache_without_the_hub(hub, published, tmp_path):
    cached, commit = tmp_path / "cache/models--ann--style", "a" * 40
    shutil.copytree(published, cached / "snapshots" / commit)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(commit)
    vectors = [load_model(one).embed(Texts(STRINGS)) for one in ("ann/style", published)]
    np.testing.assert_array_equal(*vectors)


def test_an_encoder_with_a_python_tokenizer_trains_and_needs_its_source_no_more(tmp_path):
    source = write_bertweet(tmp_path / "source")
    tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    folder = trained_folder(tmp_path, source, steps=2)
    shutil.rmtree(source)
    model = load_model(folder)
    expected = model.encoder.body(torch.tensor([tokenizer.encode("the rain!")]))[0][:, 0]
    np.testing.assert_allclose(model.embed(Texts(["the rain!"])), expected.detach(), atol=1e-5)
    # An almost untrained model attends evenly to pieces, which here are letters.
    (attention,) = model.attention(Texts(["the rain!"]))
    np.testing.assert_allclose(attention.weights, [3 / 8, 4 / 8, 1 / 8], atol=0.02)


def test_an_encoder_that_knows_none_of_the_corpus_is_refused(tmp_path, plain):
    greek = styled_corpus().with_columns(text=pl.format("λόγος καὶ ἔργον λ{}", "doc_id"))
    greek = greek.with_columns(pl.col("text").str.replace_all("[-/]", ""))
    with pytest.raises(BlackgramError, match=r"nearly all of this corpus as \[UNK\]"):
        trained_folder(tmp_path, plain, corpus=greek)


@pytest.mark.parametrize("kind", KINDS)
def test_a_trained_model_gives_the_same_vectors_in_sentence_transformers(folders, kind):
    folder = folders({"sna": "sna-small"}.get(kind, kind))
    expected = StyleVectorizer(folder, normalize=False).fit_transform([*STRINGS, ""])
    model = SentenceTransformer(str(folder), trust_remote_code=True)
    np.testing.assert_allclose(model.encode([*STRINGS, ""], batch_size=3), expected, atol=1e-4)
    assert model.get_embedding_dimension() == expected.shape[1]


def test_an_earlier_folder_is_wrapped_and_saved_for_both_libraries(folders, tmp_path):
    earlier, saved = shutil.copytree(folders("bag"), tmp_path / "earlier"), tmp_path / "saved"
    (earlier / "modules.json").unlink()
    expected = load_model(earlier).embed(Texts(STRINGS))
    SentenceTransformer(modules=[StyleModule.load(earlier)]).save(str(saved))
    assert json.loads((saved / "modules.json").read_text())[0]["type"] == "blackgram.StyleModule"
    theirs = SentenceTransformer(str(saved), trust_remote_code=True)
    np.testing.assert_allclose(theirs.encode(STRINGS), expected, atol=1e-5)
    np.testing.assert_array_equal(load_model(saved).embed(Texts(STRINGS)), expected)
