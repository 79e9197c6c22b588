"""The paper's encoder: word vectors, a bidirectional LSTM and attention pooling."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...settings.training import FitSettings
from ..data.texts import TOKEN_LISTS, Sample, Texts
from .base import Batch, Encoder, Recipe, padded
from .glove import read_glove

PADDING, UNKNOWN, FIRST_WORD = 0, 1, 2
DROPOUT = 0.2


@dataclass(frozen=True)
class Size:
    n_words: int
    word_width: int
    units: int  # in each direction
    dense_widths: tuple[int, ...]
    standardised: bool  # the style vector, which makes a short training go much further
    recipe: Recipe


SIZES = {
    "sna": Size(
        100_000, 300, 500, (500, 500), False, Recipe(1200, 32, 1e-3, epochs=50, sampling="first")
    ),
    "sna-small": Size(
        10_000,
        48,
        48,
        (),
        True,
        Recipe(64, 64, 1e-2, epochs=6, longest_epoch=500, decay=True, sampling="balanced"),
    ),
}
# Like the paper's model, it reads a document from its start, and so sees every byline.
SIZES["sna-whole"] = replace(
    SIZES["sna-small"],
    recipe=Recipe(1200, 16, 1e-2, epochs=4, longest_epoch=300, decay=True, sampling="first"),
)


class SnaEncoder(Encoder):
    kind = "sna"
    reads_tokens = True
    longest_window = 1200

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self.recipe = SIZES[config["size"]].recipe
        self.width = 2 * config["units"]
        self._words = pa.array(config["words"], pa.large_string())
        word_width = config["word_width"]
        self.embedding = nn.Embedding(FIRST_WORD + len(self._words), word_width, PADDING)
        self.embedding.requires_grad_(not config["frozen"])
        # Two one-way LSTMs, since packed sequences miss the CPU's fast kernels.
        self.rightward = nn.LSTM(word_width, config["units"], batch_first=True)
        self.leftward = nn.LSTM(word_width, config["units"], batch_first=True)
        self.scorer = nn.Linear(self.width, 1, bias=False)
        self.standardise = nn.Sequential()
        if config["standardised"]:
            self.standardise.append(nn.BatchNorm1d(self.width, affine=False))
        self.classifier = nn.Sequential(nn.Dropout(DROPOUT))
        widths = [self.width, *config["dense_widths"]]
        for inputs, outputs in pairwise(widths):
            self.classifier.extend([nn.Linear(inputs, outputs), nn.ReLU(), nn.Dropout(DROPOUT)])
        self.classifier.append(nn.Linear(widths[-1], config["n_authors"]))

    @classmethod
    def create(cls, settings: FitSettings, sample: Sample) -> Self:
        size = SIZES[settings["encoder"]]
        if settings["vectors"] is None:
            words, vectors = _most_frequent(sample.texts, size.n_words), None
        else:
            words, vectors = read_glove(settings["vectors"])
        encoder = cls(
            {
                "size": settings["encoder"],
                "word_width": size.word_width if vectors is None else vectors.shape[1],
                "units": size.units,
                "dense_widths": size.dense_widths,
                "standardised": size.standardised,
                "n_authors": sample.n_authors,
                "frozen": vectors is not None,
                "words": words,
            }
        )
        table = encoder.embedding.weight.data
        if vectors is None:
            table *= 0.1  # so that what is learned soon outweighs the noise
        else:
            table[FIRST_WORD:] = torch.from_numpy(vectors)
            table[UNKNOWN] = table[FIRST_WORD:].mean(0)
        return encoder

    def encode(self, texts: Texts) -> list[np.ndarray]:
        return self._ids(texts.tokens)

    def _ids(self, token_lists: pa.LargeListArray) -> list[np.ndarray]:
        tokens = token_lists.flatten().dictionary_encode()
        # Some GloVe files have only lower-case words.
        found = pc.coalesce(
            pc.index_in(tokens.dictionary, self._words),
            pc.index_in(pc.utf8_lower(tokens.dictionary), self._words),
        )
        ids = found.fill_null(UNKNOWN - FIRST_WORD).take(tokens.indices).to_numpy() + FIRST_WORD
        return np.split(ids, token_lists.value_lengths().to_numpy().cumsum())[:-1]

    def collate(self, windows: list[np.ndarray]) -> Batch:
        batch = padded(windows, PADDING)
        n_windows, length = batch["ids"].shape
        places = torch.arange(length)
        # Each window backwards, with its padding still at the end where it can change nothing.
        mirrored = torch.where(batch["mask"], batch["mask"].sum(1, True) - 1 - places, places)
        return batch | {"mirrored": (mirrored + length * torch.arange(n_windows)[:, None]).ravel()}

    def _attend(self, batch: Batch) -> tuple[Tensor, Tensor]:
        def mirror(sequences: Tensor) -> Tensor:
            return sequences.flatten(0, 1).index_select(0, batch["mirrored"]).view(sequences.shape)

        words = self.embedding(batch["ids"])
        # One mask for a whole window, as is usual before a recurrent layer.
        words = words * functional.dropout(torch.ones_like(words[:, :1]), DROPOUT, self.training)
        with _without_bfloat16(words.device.type):
            rightward, leftward = self.rightward(words)[0], self.leftward(mirror(words))[0]
        states = torch.cat([rightward, mirror(leftward)], 2)
        scores = self.scorer(states).squeeze(2).masked_fill(~batch["mask"], -torch.inf)
        return states, scores.softmax(1)

    def vectors(self, batch: Batch) -> Tensor:
        states, weights = self._attend(batch)
        return self.standardise((weights[:, :, None] * states).sum(1))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        scores = self.classifier(self.vectors(batch))
        return functional.cross_entropy(scores, batch["authors"]), scores

    def attention(self, tokens: list[list[str]]) -> list[np.ndarray]:
        batch = self.placed(self.collate(self._ids(pa.array(tokens, TOKEN_LISTS))))
        weights = self._attend(batch)[1].cpu().numpy()
        return [row[: len(text)] for row, text in zip(weights, tokens, strict=True)]


def _without_bfloat16(device_type: str) -> torch.autocast:
    """cuDNN's LSTM would take float16 for it, with no scaler to keep small gradients from zero."""
    is_scaled = torch.get_autocast_dtype(device_type) == torch.float16
    return torch.autocast(device_type, enabled=is_scaled and torch.is_autocast_enabled(device_type))


def _most_frequent(texts: Texts, n_words: int) -> list[str]:
    counts = pa.Table.from_struct_array(pc.value_counts(texts.tokens.flatten()))
    # Words seen once stay unknown, so that the unknown word's vector is trained too.
    repeated = counts.filter(pc.field("counts") > 1)
    ranked = repeated.sort_by([("counts", "descending"), ("values", "ascending")])
    return ranked["values"][:n_words].to_pylist()
