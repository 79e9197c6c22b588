"""A Hugging Face or sentence-transformers model as it is, with its own pooling and prompt."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...errors import BlackgramError, first_line
from ...notices import Notices
from ..data.texts import Overlap, Texts
from ..encoders.pretrained import WEIGHT_OPTIONS, check_whole, loading, n_positions, require
from .card import PUBLISHED_FILES

CURE = "Give a whole text model that sentence-transformers loads without trust_remote_code."
HUB_SECONDS = 10


@dataclass(frozen=True)
class PublishedModel:
    name: str
    model: Any  # a SentenceTransformer

    @classmethod
    def load(cls, source: str, device: str, name: str) -> Self:
        require("sentence_transformers", f"The model {name}", "Or choose another model.")
        is_local = Path(source).is_dir() or _is_only_cached(source)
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

    def as_read(self, texts: Texts) -> Texts:
        return texts

    def attention(self, texts: Texts) -> None:
        return None

    def overlap(self, authors: Iterable[str], strings: Sequence[str]) -> Overlap:
        """What it was trained on is unknown."""
        return Overlap()


def _is_only_cached(name: str) -> bool:
    """Asks the Hub once, where the libraries would take seconds to import and then keep trying."""
    from huggingface_hub import model_info, try_to_load_from_cache

    try:
        model_info(name, timeout=HUB_SECONDS)
    except Exception as error:  # each version of the client has its own network errors
        if any(isinstance(try_to_load_from_cache(name, one), str) for one in PUBLISHED_FILES):
            return True
        is_refused = getattr(getattr(error, "response", None), "status_code", 0) in (401, 403, 404)
        hub = "shows no such model." if is_refused else f"cannot be reached: {first_line(error)}"
        raise BlackgramError(
            f"There is no model folder at {name}, and the Hugging Face Hub {hub}\n"
            "Check the spelling. A private model needs `hf auth login`."
        ) from error
    return False
