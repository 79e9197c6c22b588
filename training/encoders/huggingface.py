"""A Hugging Face encoder, fine-tuned. The style vector is its first position's: [CLS]."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from ...errors import BlackgramError, first_line
from ...settings.encoders import ENCODER_NAMES, encoder_named
from ...settings.training import FitSettings
from ..data.texts import Sample, Texts
from .base import Batch, Encoder, Recipe, are_finite, padded

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerFast

MOST_POSITIONS = 512
CHOICES = f"Choose --encoder from {ENCODER_NAMES}."


class TransformerEncoder(Encoder):
    kind = "transformer"

    def __init__(self, config: dict[str, Any], pretrained: "PreTrainedModel | None" = None) -> None:
        super().__init__(config)
        _require_transformers(config["name"])
        from tokenizers import Tokenizer
        from transformers import AutoConfig, AutoModel

        self._tokenizer = Tokenizer.from_str(json.dumps(config["tokenizer"]))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        marked = self._tokenizer.encode("a")
        n_before = marked.special_tokens_mask.index(0)
        n_after = marked.special_tokens_mask[::-1].index(0)
        self._before = np.array(marked.ids[:n_before], np.int32)
        self._after = np.array(marked.ids[len(marked) - n_after :], np.int32)
        self.longest_window = config["positions"] - n_before - n_after
        self.recipe = Recipe(self.longest_window, 16, 3e-5, epochs=4)
        self.body: PreTrainedModel = pretrained or AutoModel.from_config(
            AutoConfig.for_model(**config["body"]), trust_remote_code=False
        )
        self.width = self.body.config.hidden_size
        self.classifier = nn.Sequential(nn.Dropout(0.1), nn.Linear(self.width, config["n_authors"]))

    @classmethod
    def check(cls, settings: FitSettings) -> None:
        with _loading(settings["encoder"]) as source:
            from transformers import AutoConfig

            AutoConfig.from_pretrained(source, trust_remote_code=False)

    @classmethod
    def create(cls, settings: FitSettings, sample: Sample) -> Self:
        name = settings["encoder"]
        with _loading(name) as source:
            from transformers import AutoModel, AutoTokenizer

            body: PreTrainedModel = AutoModel.from_pretrained(
                source, trust_remote_code=False, dtype="float32"
            )
            tokenizer: PreTrainedTokenizerFast = AutoTokenizer.from_pretrained(
                source, trust_remote_code=False
            )
        if tokenizer.cls_token is None or body.config.is_encoder_decoder:
            raise BlackgramError(f"{name} is not an encoder with a [CLS] position.\n{CHOICES}")
        if not are_finite(body.parameters()):
            raise BlackgramError(f"Some weights of the encoder {name} are not numbers.\n{CHOICES}")
        # RoBERTa and its kin number their positions from just past the padding's id.
        unused = getattr(getattr(body, "embeddings", None), "padding_idx", -1) + 1
        config = {
            "name": name,
            "positions": min(MOST_POSITIONS, body.config.max_position_embeddings - unused),
            "padding": tokenizer.pad_token_id or 0,
            "n_authors": sample.n_authors,
            "body": json.loads(body.config.to_json_string(use_diff=False)),
            "tokenizer": json.loads(tokenizer.backend_tokenizer.to_str()),
        }
        return cls(config, body)

    def encode(self, texts: Texts) -> list[np.ndarray]:
        encodings = self._tokenizer.encode_batch_fast(texts.strings, add_special_tokens=False)
        return [np.array(encoding.ids, np.int32) for encoding in encodings]

    def windows(self, units: np.ndarray) -> list[np.ndarray]:
        return np.split(units, range(self.longest_window, len(units), self.longest_window))

    def collate(self, windows: list[np.ndarray]) -> Batch:
        marked = [np.concatenate([self._before, window, self._after]) for window in windows]
        return padded(marked, self.config["padding"])

    def vectors(self, batch: Batch) -> Tensor:
        return self.body(input_ids=batch["ids"], attention_mask=batch["mask"])[0][:, 0]

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        scores = self.classifier(self.vectors(batch))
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
        encoding = self._tokenizer.encode(" ".join(tokens), add_special_tokens=False)
        if not encoding.ids:
            return np.ones(len(tokens))
        piece_weights = []
        for window in self.windows(np.array(encoding.ids)):
            ids = self.placed(self.collate([window]))["ids"]
            last_layer = self.body(input_ids=ids, output_attentions=True).attentions[-1]
            weights = last_layer[0, :, 0].mean(0)[len(self._before) :][: len(window)].cpu().numpy()
            piece_weights.append(weights / weights.sum() * len(window))
        token_ends = np.cumsum([len(token) + 1 for token in tokens]) - 1
        owners = np.searchsorted(token_ends, [end for _, end in encoding.offsets])
        return np.bincount(owners, np.concatenate(piece_weights), len(tokens))


@contextmanager
def _loading(name: str) -> Iterator[str]:
    """The pretrained encoder's source. A failure to load from it is explained."""
    _require_transformers(name)
    from transformers.utils import logging

    logging.disable_progress_bar()  # it would be drawn over ours
    try:
        yield encoder_named(name).pretrained or name
    except Exception as error:  # tokenizers raises nothing narrower for a damaged file
        cause = first_line(error)
        raise BlackgramError(f"The encoder {name} cannot be loaded: {cause}\n{CHOICES}") from error


def _require_transformers(name: str) -> None:
    try:
        import transformers  # noqa: F401
    except ImportError as error:
        raise BlackgramError(
            f"The encoder {name} is not built in, and the transformers package is missing.\n"
            f"Install blackgram's `transformers` extra. {CHOICES}"
        ) from error
