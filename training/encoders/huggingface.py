"""A Hugging Face encoder, fine-tuned. The style vector is its first position's: [CLS]."""

import json
from base64 import b64decode, b64encode
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...errors import BlackgramError
from ...settings.encoders import ENCODER_NAMES, encoder_named
from ...settings.training import FitSettings
from ..data.texts import Sample, Texts
from .base import Batch, Encoder, Recipe, are_finite, padded
from .pretrained import (
    WEIGHT_OPTIONS,
    check_whole,
    has_bfloat16,
    is_at_hand,
    loading,
    n_positions,
    require,
)

if TYPE_CHECKING:
    from transformers import PreTrainedModel

MOST_UNKNOWN = 0.9  # of the pieces of the texts to train on
MOST_POSITIONS = 512
CHOICES = f"Choose --encoder from {ENCODER_NAMES}."


class TransformerEncoder(Encoder):
    kind = "transformer"

    def __init__(self, config: dict[str, Any], pretrained: "PreTrainedModel | None" = None) -> None:
        super().__init__(config)
        require("transformers", f"The encoder {config['name']}", CHOICES)
        from transformers import AutoConfig, AutoModel

        self._tokenizer = unpacked(config)
        marked = self._tokenizer("a", return_special_tokens_mask=True)
        ids, is_special = marked["input_ids"], marked["special_tokens_mask"]
        n_before, n_after = is_special.index(0), is_special[::-1].index(0)
        self._before = np.array(ids[:n_before], np.int32)
        self._after = np.array(ids[len(ids) - n_after :], np.int32)
        self.longest_window = config["positions"] - n_before - n_after
        self.recipe = Recipe(self.longest_window, 16, 3e-5, epochs=4)
        self.body: PreTrainedModel = pretrained or AutoModel.from_config(
            AutoConfig.for_model(**config["body"]), trust_remote_code=False
        )
        self.width = self.body.config.hidden_size
        self.classifier = nn.Sequential(nn.Dropout(0.1), nn.Linear(self.width, config["n_authors"]))

    @classmethod
    def check(cls, settings: FitSettings) -> None:
        pretrained_encoder(settings["encoder"])

    @classmethod
    def create(cls, settings: FitSettings, sample: Sample) -> Self:
        name = settings["encoder"]
        body, tokenizer = pretrained_encoder(name)
        config = {
            "name": name,
            "positions": n_positions(body, MOST_POSITIONS),
            "padding": tokenizer.pad_token_id or 0,
            "n_authors": sample.n_authors,
            "body": json.loads(body.config.to_json_string(use_diff=False)),
        }
        encoder = cls(config | packed(tokenizer), body)
        pieces = np.concatenate(encoder._pieces([text[:200] for text in sample.texts.strings]))
        if np.sum(pieces == tokenizer.unk_token_id) > MOST_UNKNOWN * len(pieces):
            raise BlackgramError(
                f"The encoder {name} reads nearly all of this corpus as {tokenizer.unk_token}.\n"
                "Choose an --encoder that knows its language."
            )
        return encoder

    def encode(self, texts: Texts) -> list[np.ndarray]:
        return self._pieces(texts.strings) if len(texts) else []

    def _pieces(self, strings: list[str]) -> list[np.ndarray]:
        found = self._tokenizer(strings, add_special_tokens=False, verbose=False)
        return [np.array(ids, np.int32) for ids in found["input_ids"]]

    def windows(self, units: np.ndarray) -> list[np.ndarray]:
        return np.split(units, range(self.longest_window, len(units), self.longest_window))

    def collate(self, windows: list[np.ndarray]) -> Batch:
        marked = [np.concatenate([self._before, window, self._after]) for window in windows]
        return padded(marked, self.config["padding"])

    def vectors(self, batch: Batch) -> Tensor:
        return self.body(input_ids=batch["ids"], attention_mask=batch["mask"])[0][:, 0]

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        # The trainer sees to a GPU's precision.
        device = batch["ids"].device
        is_quick = device.type == "cpu" and has_bfloat16(device)
        with torch.autocast("cpu", torch.bfloat16) if is_quick else nullcontext():
            scores = self.classifier(self.vectors(batch)).float()
        return functional.cross_entropy(scores, batch["authors"]), scores

    def attention(self, tokens: list[list[str]]) -> list[np.ndarray]:
        fastest = self.body.config._attn_implementation
        self.body.set_attn_implementation("eager")  # the fused kernels return no weights
        try:
            return [self._attention_over(text) for text in tokens]
        finally:
            self.body.set_attn_implementation(fastest)

    def _attention_over(self, tokens: list[str]) -> np.ndarray:
        """The last layer's attention from [CLS], over all heads, summed over a token's pieces."""
        pieces = self._pieces([tokens[0], *(f" {token}" for token in tokens[1:])])
        owners = np.repeat(np.arange(len(tokens)), [len(ids) for ids in pieces])
        if not len(owners):
            return np.ones(len(tokens))
        piece_weights = []
        for window in self.windows(np.concatenate(pieces)):
            ids = self.placed(self.collate([window]))["ids"]
            last_layer = self.body(input_ids=ids, output_attentions=True).attentions[-1]
            weights = last_layer[0, :, 0].mean(0)[len(self._before) :][: len(window)].cpu().numpy()
            piece_weights.append(weights / weights.sum() * len(window))
        return np.bincount(owners, np.concatenate(piece_weights), len(tokens))


def pretrained_encoder(name: str) -> tuple["PreTrainedModel", Any]:
    """The encoder to start from, and its tokenizer."""
    require("transformers", f"The encoder {name}", CHOICES)
    source = encoder_named(name).pretrained or name
    is_local = is_at_hand(source, CHOICES)
    options: dict[str, Any] = {"trust_remote_code": False, "local_files_only": is_local}
    with loading(f"The encoder {name}", CHOICES):
        from transformers import AutoModel, AutoTokenizer

        body = AutoModel.from_pretrained(source, **options, **WEIGHT_OPTIONS)
        tokenizer: Any = AutoTokenizer.from_pretrained(source, **options)
        check_whole(body, tokenizer)
    if tokenizer.cls_token is None or body.config.is_encoder_decoder:
        raise BlackgramError(f"{name} is not an encoder with a [CLS] position.\n{CHOICES}")
    if not are_finite(body.parameters()):
        raise BlackgramError(f"Some weights of the encoder {name} are not numbers.\n{CHOICES}")
    return body, tokenizer


def packed(tokenizer: Any) -> dict[str, Any]:
    """As JSON. One that is written in Python has no such form, so its files are kept."""
    if hasattr(tokenizer, "backend_tokenizer"):
        return {"tokenizer": json.loads(tokenizer.backend_tokenizer.to_str())}
    with TemporaryDirectory() as folder:
        tokenizer.save_pretrained(folder)
        paths = sorted(Path(folder).iterdir())
        return {"tokenizer_files": {p.name: b64encode(p.read_bytes()).decode() for p in paths}}


def unpacked(config: dict[str, Any]) -> Any:
    from tokenizers import Tokenizer
    from transformers import AutoTokenizer, PreTrainedTokenizerFast

    if "tokenizer" in config:
        backend = Tokenizer.from_str(json.dumps(config["tokenizer"]))
        return PreTrainedTokenizerFast(tokenizer_object=backend)
    with TemporaryDirectory() as folder, loading(f"The encoder {config['name']}", CHOICES):
        for name, contents in config["tokenizer_files"].items():
            Path(folder, Path(name).name).write_bytes(b64decode(contents))
        return AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
