"""What is usual for a kind of text, which the style encoder measures habits against.

A reference corpus's authors fall into two *registers*, such as reporting and chat. A habit that is
plain in one is telling in the other, and a short text shows fewer habits than a long one.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse, special
from torch.nn import functional

from ..data.texts import Sample
from .features import code_units
from .habits import (
    COMMON_HABITS,
    FUNCTION_WORDS,
    commonest,
    count_habits,
    count_words,
    rates,
    spread_of,
)

LENGTHS = (150, 600, 2400, 9600)  # in characters; a text is a blend of the two that are nearest
N_KINDS = 2 * len(LENGTHS)
N_WINDOWS = 8000
ALIKE_CHARS = 1500  # registers are told apart on windows of one length
GATE_FEATURES = 1024
GATE_PENALTY = 0.02
ROUNDS = 20


@dataclass(frozen=True)
class Usage:
    """Every field becomes a buffer of the encoder."""

    function_words: np.ndarray
    word_spread: np.ndarray  # for each hash of a word, the share of windows that have it
    habits: np.ndarray  # the common ones, as columns of `count_habits`
    habit_spread: np.ndarray
    deviations: np.ndarray
    gate: np.ndarray  # a logistic regression from the commonest habits to the register
    means: np.ndarray  # a row for each kind of text

    @classmethod
    def of(cls, sample: Sample, chances: np.ndarray) -> "Usage":
        """`chances` say how often each author is drawn."""
        random = np.random.default_rng(0)
        shares = (chances / np.bincount(sample.authors, minlength=len(chances)).clip(1))[
            sample.authors
        ]
        # Sorted, so that the order of the corpus's rows is no matter.
        order = np.array(
            sorted(
                range(len(shares)), key=lambda row: (sample.authors[row], sample.texts.strings[row])
            )
        )
        rows = random.choice(order, min(N_WINDOWS, 4 * len(order)), p=shares[order] / shares.sum())
        texts = [code_units(sample.texts.strings[row]) for row in rows]
        words = count_words([units[:ALIKE_CHARS] for units in texts])
        registers = _registers(words, sample.authors[rows])
        sides = [side for side in (registers == 0, registers == 1) if side.any()]
        # A word that only one register uses much is a topic of that register.
        function_words = commonest(
            np.min([spread_of(words[one]) for one in sides], 0), FUNCTION_WORDS
        )

        sizes = (LENGTHS[0] * (LENGTHS[-1] / LENGTHS[0]) ** random.random(len(texts))).astype(int)
        starts = random.integers(0, (np.array(list(map(len, texts))) - sizes).clip(0) + 1)
        windows = [
            units[at : at + size] for units, at, size in zip(texts, starts, sizes, strict=True)
        ]
        counts, lengths = count_habits(windows, function_words), np.array(list(map(len, windows)))
        spread = np.mean([spread_of(counts[side]) for side in sides], 0)
        habits = commonest(spread, COMMON_HABITS)
        found = rates(counts, habits)
        gate = _gate(found[:, :GATE_FEATURES], registers)
        kinds = kinds_of(found, lengths, gate)
        # Kinds that the sample lacks get the overall mean.
        overall = found.mean(0)
        means = overall + np.linalg.solve(
            kinds.T @ kinds + np.eye(N_KINDS), kinds.T @ (found - overall)
        )
        deviations = np.sqrt(lengths @ (found - kinds @ means) ** 2 / lengths.sum()) + 1e-4
        return cls(
            function_words, spread_of(words), habits, spread[habits], deviations, gate, means
        )


def kinds_of(found: np.ndarray, lengths: np.ndarray, gate: np.ndarray) -> np.ndarray:
    """Each text as a blend of the kinds: the first register's lengths, and then the second's."""
    second = special.expit(found[:, :GATE_FEATURES] @ gate[1:] + gate[0])[:, None]
    places = np.interp(np.log(lengths.clip(1)), np.log(LENGTHS), range(len(LENGTHS)))
    nearness = (1 - abs(places[:, None] - np.arange(len(LENGTHS)))).clip(0)
    return np.c_[(1 - second) * nearness, second * nearness].astype(np.float32)


def _registers(words: sparse.csr_matrix, authors: np.ndarray) -> np.ndarray:
    """Of each window: its author's side, when 2-means divides them by their commonest words."""
    found = rates(words, commonest(spread_of(words), FUNCTION_WORDS))
    if not found.size:
        return np.zeros(len(authors), int)
    totals = np.zeros((authors.max() + 1, found.shape[1]))
    np.add.at(totals, authors, found)
    profiles = totals[authors] / np.bincount(authors)[authors, None]
    profiles -= profiles.mean(0)
    sides = profiles @ np.linalg.eigh(profiles.T @ profiles)[1][:, -1] > 0
    for _ in range(ROUNDS):
        if sides.all() or not sides.any():
            break
        first, second = profiles[~sides].mean(0), profiles[sides].mean(0)
        sides = (profiles - (first + second) / 2) @ (second - first) > 0
    return sides.astype(int)


def _gate(found: np.ndarray, registers: np.ndarray) -> np.ndarray:
    inputs, wanted = torch.from_numpy(found), torch.from_numpy(registers).float()
    weights = torch.zeros(1 + found.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = inputs @ weights[1:] + weights[0]
        errors = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
        total = (errors + GATE_PENALTY * weights.square().sum()) / len(wanted)
        total.backward()
        return total

    optimizer.step(loss)
    return weights.detach().numpy()
