"""A trained encoder, and its self-contained folder of JSON and safetensors."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import torch
from safetensors.torch import load_file, save

from ...errors import BlackgramError, first_line
from ..data.dataset import is_among, text_hashes
from ..data.texts import ATTENDED_TOKENS, Attention, Overlap, StyleModel, Texts
from ..encoders.base import TOKENS_AT_ONCE, Encoder, are_finite, encoder_class
from .card import (
    CARD_FILE,
    ENCODER_FILE,
    HASHES_FILE,
    MODEL_FILES,
    MODULES_FILE,
    WEIGHTS_FILE,
    Card,
    check_files,
    damaged,
    write_checksums,
)
from .devices import pick_device

MOST_WINDOWS_AT_ONCE = 512
MODULES = [{"idx": 0, "name": "0", "path": "", "type": "blackgram.StyleModule"}]


@dataclass(frozen=True)
class TrainedModel:
    name: str
    card: Card
    encoder: Encoder
    trained_on: np.ndarray  # the sorted hashes of the reference corpus's texts
    reads_as_given: bool = False  # for a caller who has seen to the typography

    @classmethod
    def load(cls, folder: str | Path, device: str = "auto", name: str = "") -> "TrainedModel":
        folder = Path(folder)
        card = Card.read(folder)
        check_files(folder)
        try:
            encoder = encoder_class(card.kind)(json.loads((folder / ENCODER_FILE).read_bytes()))
            encoder.load_state_dict(load_file(folder / WEIGHTS_FILE))
            hashes = load_file(folder / HASHES_FILE)["md5"].numpy().copy()
        except (BlackgramError, MemoryError):
            raise
        except Exception as error:  # with no checksums, the files may hold anything
            raise damaged(folder, first_line(error)) from error
        if not are_finite(encoder.state_dict().values()):
            raise damaged(folder, f"{WEIGHTS_FILE}: some weights are not numbers.")
        encoder.to(pick_device(device)).eval()
        return cls(name or folder.resolve().name, card, encoder, hashes)

    def save(self, folder: Path, scratch: Path) -> None:
        """The card goes first and comes back last, so a folder that has one is whole."""
        weights = {name: one.cpu().clone() for name, one in self.encoder.state_dict().items()}
        (scratch / WEIGHTS_FILE).write_bytes(save(weights))
        (scratch / HASHES_FILE).write_bytes(save({"md5": torch.tensor(self.trained_on)}))
        (scratch / ENCODER_FILE).write_text(json.dumps(self.encoder.config))
        (scratch / MODULES_FILE).write_text(json.dumps(MODULES, indent=2))
        self.card.write(scratch)
        write_checksums(scratch)
        folder.mkdir(exist_ok=True)
        (folder / CARD_FILE).unlink(missing_ok=True)
        for name in reversed(MODEL_FILES):
            (scratch / name).replace(folder / name)

    @property
    def description(self) -> str:
        return f"{self.name} ({self.card.settings['encoder']}, identity {self.card.identity})"

    def fitted(self, texts: Texts) -> StyleModel:
        from .adapted import FEWEST_TEXTS, Adapted  # a node that only trains lacks its libraries

        adaptation = self.encoder.adaptation()
        if adaptation is None or len(set(texts.strings)) < FEWEST_TEXTS:
            return self
        return Adapted.to(texts, self, *adaptation)

    @torch.no_grad()
    def embed(self, texts: Texts) -> np.ndarray:
        """The mean of each text's windows' vectors; zeros for a blank text."""
        encoder = self.encoder
        owned = [
            (row, window)
            for row, units in enumerate(encoder.encode(self.as_read(texts)))
            if len(units)
            for window in encoder.windows(units)
        ]
        totals = np.zeros((len(texts), encoder.width), np.float32)
        lengths = [len(window) / encoder.recipe.units_per_token for _, window in owned]
        for group in _of_like_length(lengths, TOKENS_AT_ONCE):
            batch = encoder.placed(encoder.collate([owned[index][1] for index in group]))
            for index, vector in zip(group, encoder.vectors(batch).cpu().numpy(), strict=True):
                totals[owned[index][0]] += vector
        n_windows = np.bincount([row for row, _ in owned], minlength=len(texts))
        totals /= n_windows.clip(min=1)[:, None]
        return self._finite(totals)

    @torch.no_grad()
    def attention(self, texts: Texts) -> list[Attention]:
        tokens = pc.list_slice(self.as_read(texts).tokens, 0, ATTENDED_TOKENS).to_pylist()
        found = [Attention([], np.zeros(0))] * len(texts)
        for group in _of_like_length([len(text) for text in tokens], self.encoder.attended_at_once):
            weights = self.encoder.attention([tokens[row] for row in group])
            for row, text_weights in zip(group, map(self._finite, weights), strict=True):
                found[row] = Attention(tokens[row], text_weights / text_weights.sum(dtype=float))
        return found

    def _finite(self, values: np.ndarray) -> np.ndarray:
        """A damaged weight can be a number, and yet overflow."""
        if not np.isfinite(values).all():
            raise BlackgramError(
                f"The model {self.name} gives values that are not numbers.\n"
                "Its weights may be damaged. Copy its folder again, or train it again."
            )
        return values

    def overlap(self, authors: Iterable[str], strings: Sequence[str]) -> Overlap:
        seen = is_among(text_hashes(strings), self.trained_on)
        return Overlap(sorted(set(authors) & set(self.card.authors)), np.flatnonzero(seen).tolist())

    def as_read(self, texts: Texts) -> Texts:
        origin, is_uniform = self.card.origin, not self.card.keeps_typography
        if is_uniform and not self.reads_as_given:
            texts = texts.uniform
        texts = texts.as_read_by(origin)
        # In training, distorted text was made uniform marks and all.
        return texts.uniform if is_uniform and origin.distortion is not None else texts


def _of_like_length(lengths: Sequence[float], n_tokens: int) -> Iterator[list[int]]:
    """The indexes of all but the empty, in groups that pad to about `n_tokens`."""
    order = [index for index in np.argsort(lengths)[::-1].tolist() if lengths[index]]
    start = 0
    while start < len(order):
        size = int(np.clip(n_tokens / lengths[order[start]], 1, MOST_WINDOWS_AT_ONCE))
        yield order[start : start + size]
        start += size
