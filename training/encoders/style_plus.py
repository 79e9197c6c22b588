"""The style encoder, joined to a frozen pretrained model that has a fitted head.

The model reads a text in short windows. The head projects the mean of its states on the directions
that best part the reference authors of one source.
"""

import json
import time
from dataclasses import replace
from typing import Any, Self

import numpy as np
import torch
from scipy import linalg, sparse
from torch import Tensor
from torch.nn import functional

from ...progress import Progress
from ...settings.training import FitSettings
from ..data.texts import Drawn, Sample
from .base import Batch, padded
from .huggingface import CHOICES, packed, pretrained_encoder, unpacked
from .pretrained import has_bfloat16, require
from .style import StyleEncoder

# From the validation sets, where deeper layers saw more topic. Saved models depend on the last two.
N_LAYERS, N_DISCRIMINANTS = 3, 200
RIDGE = 3.0  # of the variance within an author
PIECES = 126  # of a window
HEAD_GAIN = 0.8  # beside the bag, since it too sees topic
WINDOWS_AT_ONCE = 16
PADDED_TO = 16  # pieces, since the CPU's kernels are compiled anew for each shape


class StylePlusEncoder(StyleEncoder):
    kind = "style-plus"
    recipe = replace(StyleEncoder.recipe, final_windows=20)
    centres: Tensor  # of each register
    discriminants: Tensor

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        require("transformers", "The encoder style-plus", CHOICES)
        from transformers import AutoConfig, AutoModel

        self._tokenizer, sizes = unpacked(config), AutoConfig.for_model(**config["body"])
        body = AutoModel.from_config(sizes, trust_remote_code=False)
        self.body = body.requires_grad_(False).to(torch.bfloat16)
        self.register_buffer("centres", torch.zeros(2, sizes.hidden_size))
        self.register_buffer("discriminants", torch.zeros(sizes.hidden_size, config["n_head"]))
        self.width += config["n_head"]

    @classmethod
    def check(cls, settings: FitSettings) -> None:
        pretrained_encoder(settings["encoder"])

    @classmethod
    def create(cls, settings: FitSettings, sample: Sample) -> Self:
        body, tokenizer = pretrained_encoder(settings["encoder"])
        style = StyleEncoder.create(settings, sample)
        body.config.num_hidden_layers = min(N_LAYERS, body.config.num_hidden_layers)
        own = {
            "name": settings["encoder"],
            "n_head": N_DISCRIMINANTS,
            "marks": [tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id],
            "body": json.loads(body.config.to_json_string(use_diff=False)),
        }
        encoder = cls(style.config | own | packed(tokenizer))
        encoder.load_state_dict(style.state_dict(), strict=False)
        encoder.body.load_state_dict(body.state_dict(), strict=False)  # without its later layers
        return encoder

    def _pieces(self, windows: list[np.ndarray]) -> list[list[int]]:
        strings = [one.tobytes().decode("utf-16-le", "ignore") for one in windows]
        return self._tokenizer(strings, add_special_tokens=False, verbose=False)["input_ids"]

    def _marked(self, pieces: list[list[int]]) -> Batch:
        first, last, padding = self.config["marks"]
        parts, owners = [], []
        for owner, own in enumerate(pieces):
            for part in np.array_split(np.array(own, np.int64), max(1, -(-len(own) // PIECES))):
                parts.append(np.r_[first, part, last])
                owners.append(owner)
        return padded(parts, padding) | {"parts_of": torch.tensor(owners)}

    def collate(self, windows: list[np.ndarray]) -> Batch:
        marked = self._marked(self._pieces(windows))
        return super().collate(windows) | {f"body.{name}": one for name, one in marked.items()}

    @torch.no_grad()
    def _states(self, ids: Tensor, mask: Tensor, parts_of: Tensor) -> Tensor:
        """Each text's mean over its pieces, in the last layer."""
        self.body.eval().to(torch.bfloat16 if has_bfloat16(ids.device) else torch.float32)
        lengths = mask.sum(1)
        totals = self.centres.new_zeros(int(parts_of.max()) + 1, self.centres.shape[1])
        for rows in lengths.argsort(descending=True, stable=True).split(WINDOWS_AT_ONCE):
            width = -(-int(lengths[rows[0]]) // PADDED_TO) * PADDED_TO
            some, seen = ids[rows, :width], mask[rows, :width]
            states = self.body(some, attention_mask=seen)[0].float()
            places = torch.arange(some.shape[1], device=ids.device)
            is_piece = ((places > 0) & (places < lengths[rows, None] - 1)).float()[:, None]
            totals.index_add_(0, parts_of[rows], (is_piece @ states)[:, 0])
        counts = totals.new_zeros(len(totals)).index_add_(0, parts_of, (lengths - 2).float())
        return totals / counts.clamp(min=1)[:, None]

    def finish(self, drawn: Drawn, deadline: float, progress: Progress) -> None:
        found: list[tuple[Tensor, Tensor]] = []
        for start in range(0, len(drawn.windows), 8 * WINDOWS_AT_ONCE):
            progress("Fitting the pretrained model's head", start, len(drawn.windows))
            windows = drawn.windows[start : start + 8 * WINDOWS_AT_ONCE]
            batch = self.placed(self._marked([one[:PIECES] for one in self._pieces(windows)]))
            kinds = self._collated_habits(windows)["kinds"]
            found.append((self._states(*batch.values()).cpu(), _registers(kinds)))
            if time.monotonic() > deadline:
                break
        states, registers = (torch.cat(one) for one in zip(*found, strict=True))
        labels = drawn.authors[: len(states)], drawn.sources[: len(states)]
        directions = discriminants(states.numpy(), *labels, self.config["n_head"])
        self.discriminants[:, : directions.shape[1]] = torch.from_numpy(directions)
        # A register that the corpus lacks gets the overall mean.
        mean, products = states.mean(0), registers.T @ registers + torch.eye(2)
        self.centres.copy_(mean + torch.linalg.solve(products, registers.T @ (states - mean)))
        self.body.to(torch.bfloat16)  # as it is saved

    def vectors(self, batch: Batch) -> Tensor:
        states = self._states(*(batch[f"body.{name}"] for name in ("ids", "mask", "parts_of")))
        centred = states - _registers(batch["kinds"]) @ self.centres
        gains = HEAD_GAIN * self._shares_in_use(batch["kinds"]).sqrt()
        head = gains * functional.normalize(centred @ self.discriminants)
        return torch.cat([super().vectors(batch), head], 1)


def _registers(kinds: Tensor) -> Tensor:
    return kinds.view(len(kinds), 2, -1).sum(2)


def discriminants(
    states: np.ndarray, authors: np.ndarray, sources: np.ndarray, n: int
) -> np.ndarray:
    """Fisher's, for the authors within a source: at most `n`, and no more than they can show."""
    within_source = states - _means_by(states, sources)
    desks = np.unique(np.c_[authors, sources], axis=0, return_inverse=True)[1]
    between = _means_by(within_source, desks)
    deviations = (within_source - between).std(0) + 1e-6
    within, between = (within_source - between) / deviations, between / deviations
    width = states.shape[1]
    n = int(np.clip(desks.max() + 1 - len(np.unique(sources)), 1, min(n, width)))
    noise = within.T @ within / len(states) + RIDGE * np.eye(width, dtype=states.dtype)
    found = linalg.eigh(between.T @ between, noise, subset_by_index=(width - n, width - 1))[1]
    return np.ascontiguousarray(found / deviations[:, None], np.float32)


def _means_by(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each row's mean over those of its label."""
    _, labels, counts = np.unique(labels, return_inverse=True, return_counts=True)
    means = sparse.csr_matrix((1 / counts[labels], (labels, np.arange(len(labels)))), dtype="f")
    return (means @ rows)[labels]
