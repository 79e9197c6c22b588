"""A Hugging Face or sentence-transformers model as it is, with its own pooling and prompt."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...notices import Notices
from ..data.texts import NotTrainedHere, Texts
from ..encoders.pretrained import (
    WEIGHT_OPTIONS,
    check_whole,
    is_at_hand,
    loading,
    n_positions,
    require,
)

CURE = "Give a whole text model that sentence-transformers loads without trust_remote_code."


@dataclass(frozen=True)
class PublishedModel(NotTrainedHere):
    name: str
    model: Any  # a SentenceTransformer

    @classmethod
    def load(cls, source: str, device: str, name: str) -> Self:
        require("sentence_transformers", f"The model {name}", "Or choose another model.")
        is_local = is_at_hand(source, "Check the name. A private model needs `hf auth login`.")
        from ..encoders.base import are_finite
        from .devices import pick_device

        place = str(pick_device(device))
        with loading(f"The model {name}", CURE):
            from sentence_transformers import SentenceTransformer
            from sentence_transformers.base.modules import Transformer

            model = SentenceTransformer(
                source,
                device=place,
                trust_remote_code=False,
                local_files_only=is_local,
                model_kwargs=dict(WEIGHT_OPTIONS),
            )
            for part in model.modules():
                if isinstance(part, Transformer) and (tokenizer := part.tokenizer) is not None:
                    check_whole(part.model, tokenizer)
                    part.max_seq_length = n_positions(part.model, tokenizer.model_max_length)
                    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token  # GPT-2's
            if not are_finite(model.parameters()):
                raise ValueError("some weights are not numbers.")
            loaded = cls(name, model)
            loaded.embed(Texts(["a"]))  # a model of pictures or sound fails here
        return loaded

    @cached_property
    def description(self) -> str:
        """A name on the Hub, or a folder, may hold other weights tomorrow."""
        found = hashlib.sha256()
        for name, weights in self.model.named_parameters():
            if "pooler" not in name:
                found.update(weights.detach().cpu().contiguous().numpy())
        return f"{self.name} (weights {found.hexdigest()[:16]})"

    def fitted(self, texts: Texts) -> Self:
        return self

    def embed(self, texts: Texts) -> np.ndarray:
        """Zeros for a blank text."""
        # One more text gives an empty list its width.
        vectors = self.model.encode([*texts.strings, "a"], batch_size=8, show_progress_bar=False)
        vectors[[row for row, string in enumerate(texts.strings) if not string.strip()]] = 0
        return vectors[:-1]

    def tally_long(self, texts: Texts, notices: Notices) -> None:
        tokenizer = getattr(self.model[0], "tokenizer", None)
        if not callable(tokenizer):  # static embeddings read it all
            return
        most = self.model.max_seq_length
        prompt = self.model.prompts.get(self.model.default_prompt_name, "")
        notices.tally(
            "long-texts",
            f"Texts of which {self.name} reads only the first {most:,} pieces",
            sum(len(tokenizer.encode(prompt + one, verbose=False)) > most for one in texts.strings),
            "To have the rest read, cut them into passages with `ingest --chunk-tokens`.",
        )
