import json
import random
import re
import shutil
import unicodedata
from collections import Counter

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from blackgram import BlackgramError
from blackgram.settings import resolved
from blackgram.settings.training import TrainSettings
from blackgram.training.data.texts import Sample, Texts
from blackgram.training.encoders import features
from blackgram.training.encoders.bag import Project
from blackgram.training.encoders.base import are_finite
from blackgram.training.encoders.glove import read_glove
from blackgram.training.encoders.sna import SnaEncoder
from blackgram.training.evaluation import metrics
from blackgram.training.models.registry import load_model
from blackgram.training.models.trained import TrainedModel
from support.models import WORDS, styled_corpus, trained_folder

UNSEEN = styled_corpus(5, 8, prefix="new")
STRINGS = UNSEEN["text"].to_list()


@pytest.fixture(params=["bag", "style", "sna-small", "transformer"])
def model(request, folders):
    return TrainedModel.load(folders(request.param))


def test_it_learns_a_style_that_carries_over_to_unseen_authors(model):
    first, last = model.card.epochs[0], model.card.epochs[-1]
    assert last["loss"] < 0.7 * first["loss"]
    labels = UNSEEN["author"].rle_id().to_numpy()
    score = metrics.simrank(model.embed(Texts(STRINGS)), labels)
    assert score > metrics.chance_simrank(labels) + 0.15


def test_padding_and_company_never_change_a_vector(model):
    strings = ["Rain.", STRINGS[0], " ".join(STRINGS[:9]), "日本語 😀"]
    alone = np.concatenate([model.embed(Texts([string])) for string in strings])
    np.testing.assert_allclose(model.embed(Texts(strings)), alone, atol=1e-4)


def test_a_blank_text_has_a_zero_vector_and_no_attention(model):
    texts = Texts(["", STRINGS[0], " \n"])
    assert np.abs(model.embed(texts)).any(1).tolist() == [False, True, False]
    assert [len(one.weights) > 0 for one in model.attention(texts)] == [False, True, False]
    assert model.embed(Texts([])).shape == (0, model.encoder.width)


def test_a_text_has_one_vector_however_it_was_saved(model):
    typed = "The café was old.\nWe\n\nthen, so!"
    saved = unicodedata.normalize("NFD", typed).replace("\n", "\r\n") + "\r\n"
    np.testing.assert_allclose(*model.embed(Texts([typed, saved])), atol=1e-5)


def test_attention_covers_the_first_1200_tokens(model):
    short, long = model.attention(Texts(["Signed, the house!", "the rain " * 700]))
    assert short.tokens == ["Signed", ",", "the", "house", "!"]
    assert (len(short.weights), len(long.weights), len(long.tokens)) == (5, 1200, 1200)
    assert short.weights.sum() == pytest.approx(1)
    assert short.weights.min() > 0 and 0 < long.weights.min() < long.weights.max()


@pytest.mark.parametrize(("encoder", "window"), [("sna-small", 1200), ("transformer", 62)])
def test_a_long_text_is_the_mean_of_its_windows(folders, encoder, window):
    model = TrainedModel.load(folders(encoder))
    halves = [" ".join(random.Random(n).choices(WORDS[n : n + 5], k=window)) for n in (0, 9)]
    first, second, whole = model.embed(Texts([*halves, " ".join(halves)]))
    np.testing.assert_allclose(whole, (first + second) / 2, atol=1e-4)


def test_a_folder_is_json_and_safetensors_and_can_move(folders, tmp_path):
    moved = shutil.copytree(folders("sna-small"), tmp_path / "moved")
    readers = {".json": lambda path: json.loads(path.read_text()), ".safetensors": load_file}
    assert all(readers[path.suffix](path) for path in moved.iterdir())
    vectors = [
        TrainedModel.load(one).embed(Texts(STRINGS)) for one in (moved, folders("sna-small"))
    ]
    np.testing.assert_array_equal(*vectors)


@pytest.mark.parametrize(
    ("file", "contents", "message"),
    [
        ("model.json", '{"format": 99}', "newer release"),
        ("model.json", "[]", "not a whole model folder"),
        ("encoder.json", "{}", "not a whole model folder"),
        ("weights.safetensors", "cut short", "not a whole model folder"),
    ],
)
def test_a_folder_that_cannot_be_read_is_explained(folders, tmp_path, file, contents, message):
    folder = shutil.copytree(folders("sna-small"), tmp_path / "copy")
    (folder / file).write_text(contents)
    with pytest.raises(BlackgramError, match=message):
        TrainedModel.load(folder)


def test_a_folder_that_holds_no_transformer_is_explained(tmp_path):
    with pytest.raises(BlackgramError, match="Choose --encoder from bag"):
        trained_folder(tmp_path, tmp_path)


def test_nothing_is_float64_which_mps_lacks(model):
    encoder = model.encoder
    windows = encoder.encode(Texts(STRINGS[:9]))
    tensors = encoder.collate(windows) | encoder.collate_training(windows) | encoder.state_dict()
    assert [name for name, one in tensors.items() if one.dtype == torch.float64] == []


@pytest.mark.parametrize(("dtype", "is_cast"), [(torch.bfloat16, False), (torch.float16, True)])
def test_the_lstms_autocast_only_where_gradients_are_scaled(folders, monkeypatch, dtype, is_cast):
    encoder, seen = TrainedModel.load(folders("sna-small")).encoder, []

    def lstm(self, words):
        seen.append((torch.is_autocast_enabled("cpu"), words.dtype))
        return words, None

    monkeypatch.setattr(torch.nn.LSTM, "forward", lstm)  # not every CPU has one in float16
    batch = encoder.collate(encoder.encode(Texts(STRINGS[:2]))) | {"authors": torch.arange(2)}
    with torch.autocast("cpu", dtype):
        _, scores = encoder(batch)
    assert (seen, scores.dtype) == ([(is_cast, torch.float32)] * 2, dtype)


def test_sna_has_the_papers_sizes():
    encoder = SnaEncoder.create(
        resolved(TrainSettings, {"encoder": "sna"}),
        Sample(Texts(STRINGS), np.zeros(40), np.ones(7)),
    )
    dense = [layer.out_features for layer in encoder.classifier if hasattr(layer, "out_features")]
    assert (encoder.embedding.embedding_dim, encoder.rightward.hidden_size) == (300, 500)
    assert (dense, encoder.recipe.window) == ([500, 500, 7], 1200)


def test_the_two_lstms_are_one_bidirectional_lstm(folders):
    encoder = TrainedModel.load(folders("sna-small")).encoder
    both = torch.nn.LSTM(48, 48, bidirectional=True)
    leftward = {f"{name}_reverse": one for name, one in encoder.leftward.state_dict().items()}
    both.load_state_dict(encoder.rightward.state_dict() | leftward)
    short, long = encoder.encode(Texts(["It was the old road.", STRINGS[0]]))
    states, _ = encoder._attend(encoder.collate([long, short]))
    expected, _ = both(encoder.embedding(torch.tensor(short)))
    torch.testing.assert_close(states[1, : len(short)], expected)


def test_glove_vectors_stay_frozen(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 5)).round(3)
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(WORDS, vectors, strict=True)]
    (tmp_path / "glove.txt").write_text("\n".join(lines))
    folder = trained_folder(tmp_path, "sna-small", vectors=tmp_path / "glove.txt")
    (tmp_path / "glove.txt").unlink()
    encoder = TrainedModel.load(folder).encoder
    (ids,) = encoder.encode(Texts(["The rain zebra"]))
    expected = [vectors[0], vectors[WORDS.index("rain")], vectors.mean(0)]
    np.testing.assert_allclose(encoder.embedding.weight[ids.tolist()], expected, atol=1e-6)


@pytest.mark.parametrize(
    "contents",
    [
        "the 1 2\n. . . 3 4\n",
        "\ufeffthe 1 2 \r\n\r\n. . . 3 4",
        "2 2\nthe\t1\t2\n. . . 3 4\nthe 5 6\n",
    ],
)
def test_glove_files_as_they_are_found(tmp_path, contents):
    (tmp_path / "glove.txt").write_bytes(contents.encode())
    words, vectors = read_glove(tmp_path / "glove.txt")
    assert (words, vectors.tolist()) == (["the", ". . ."], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    "contents", [b"", b"the 1 2\na 1\n", b"a 1 2\n3 4\n", b"the\n", b"a nan 1\n", b"PK\x03\xff"]
)
def test_other_files_are_not_taken_for_glove(tmp_path, contents):
    (tmp_path / "glove.txt").write_bytes(contents)
    with pytest.raises(BlackgramError, match="not a GloVe text file"):
        read_glove(tmp_path / "glove.txt")


def counted_plainly(text):
    text = f"\x02{text}\x03"
    shapes = re.sub("[a-zé]+", "a", re.sub("[A-Z]+", "A", re.sub("[0-9]+", "0", text)))
    streams = {
        "characters": text,
        "shapes": shapes,
        "words": re.findall(r"\w+|[^ ]", text.lower()),
        "punctuation": re.findall(r"[^\w ]", text),
    }
    return [
        sorted(Counter(zip(*(streams[name][i:] for i in range(n)), strict=False)).values())
        for name, n in features.FAMILIES
    ]


def test_features_are_counted_as_plain_python_counts_them():
    rng = random.Random(0)
    texts = ["".join(rng.choices("abé AB12,.\n", k=rng.randint(0, 40))).strip() for _ in range(70)]
    found = features.count_features([features.code_units(text) for text in texts])
    families = found.features >> features.HASH_BITS
    for row, text in enumerate(texts):
        counts = [
            sorted(found.counts[(found.windows == row) & (families == family)])
            for family in range(len(features.FAMILIES))
        ]
        assert counts == counted_plainly(text)


def test_the_hashes_that_saved_models_rely_on_do_not_move():
    found = features.count_features([features.code_units("It's 10 o'clock, Émile!")])
    assert (len(found.features), int(found.features.sum(dtype=np.int64))) == (140, 523188939)


def test_the_sparse_product_has_the_gradient_of_the_dense_one(folders):
    encoder = TrainedModel.load(folders("bag")).encoder
    batch = encoder.collate(encoder.encode(Texts(STRINGS[:4])))
    dense = Project.apply(torch.eye(len(encoder.idf)), batch)
    torch.testing.assert_close(dense.norm(dim=1), torch.ones(4))
    table = torch.randn(len(encoder.idf), 3, requires_grad=True)
    products = Project.apply(table, batch), dense @ table
    torch.testing.assert_close(*(torch.autograd.grad((one**2).sum(), table) for one in products))


def test_cosine_delta_takes_equally_frequent_words_in_alphabetical_order():
    words = [f"w{number:04}" for number in range(2000)]
    texts = Texts([" ".join(words[::-1]), " ".join(words[1900:])])
    names = load_model("cosine-delta").fitted(texts).feature_names()
    assert names == [f"word: {word}" for word in words[:400] + words[1900:]]


def test_cosine_delta_by_hand():
    # The shares of "a" are 3/4 and 1/4, so its z-scores are 1 and -1; a share of 1 scores 2.
    delta = load_model("cosine-delta").fitted(Texts(["A a a b", "a b, b b"]))
    assert delta.embed(Texts(["a a a b", "a", ""])).tolist() == [[1, -1], [2, -2], [0, 0]]


def test_char_ngrams_by_hand():
    # abc is in both texts and bcd in one; case counts.
    vectors = load_model("char-ngrams").fitted(Texts(["abcd", "abc"])).embed(Texts(["abcd", "ABC"]))
    weights = np.array([1, np.log(3 / 2) + 1])
    np.testing.assert_allclose(vectors.toarray(), [weights / np.linalg.norm(weights), [0, 0]], 1e-6)


def test_weights_are_finite_even_if_their_sum_is_not():
    assert are_finite([torch.full((9,), 3e38), torch.zeros(0), torch.arange(3)])
    for odd in (torch.nan, torch.inf, -torch.inf):
        assert not are_finite([torch.zeros(2), torch.tensor([1, odd])])
