"""The settings of training, evaluation and experiments. Light enough for `--help`."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict

from ..errors import BlackgramError
from .etl import LARGEST_COUNT, DistortionKeywords, check_choice, check_range

TrainingArm = Literal["filtered", "raw", "random", "distorted"]

DEFAULT_ENCODER = "bag"
DEFAULT_PATIENCE = 3
DEFAULT_ARMS = ("raw", "filtered", "random")
BASELINE_NAMES = ("char-ngrams", "cosine-delta")
ARMS_OF_A_RUN = ("filtered", "random")


@dataclass(frozen=True)
class TrainSettings:
    """How an encoder is trained. What is left as None is the encoder's own choice."""

    encoder: str = DEFAULT_ENCODER
    seed: int = 0
    epochs: int | None = None
    steps: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    patience: int | None = None
    vectors: str | Path | None = None
    max_minutes: float | None = None

    def __post_init__(self) -> None:
        check_range("--seed", self.seed, 0)
        for flag, value, low, high in (
            ("--patience", self.patience, 1, LARGEST_COUNT),
            ("--epochs", self.epochs, 1, 100_000),
            ("--steps", self.steps, 1, 100_000_000),
            ("--batch-size", self.batch_size, 2, 8192),
            ("--learning-rate", self.learning_rate, 1e-9, 1),
            ("--max-minutes", self.max_minutes, 1e-6, 1_000_000),
        ):
            if value is not None:
                check_range(flag, value, low, high)
        if self.vectors is None:
            return
        if self.encoder not in ("sna", "sna-small"):
            raise BlackgramError(
                f"The encoder {self.encoder} does not read word vectors.\n"
                "Leave out --vectors, or add --encoder sna."
            )
        if not Path(self.vectors).is_file():
            raise BlackgramError(
                f"There is no file at {self.vectors}.\nGive --vectors a GloVe text file."
            )


@dataclass(frozen=True)
class ScoreSettings:
    """How a model is scored on a corpus."""

    group_by: str | None = None
    tune_on: str | None = None
    allow_overlap: bool = False


@dataclass(frozen=True)
class ExperimentSettings:
    """Which models an experiment trains, and what it scores them on."""

    unseen: tuple[str, ...]
    arms: tuple[str, ...] = DEFAULT_ARMS
    seeds: int = 3
    ratios: tuple[float, ...] = ()  # the run's own, if none is given
    filter_unseen: bool = False

    def __post_init__(self) -> None:
        if not self.unseen or not self.arms:
            raise BlackgramError(
                "An experiment needs an arm and an unseen corpus.\n"
                "Name them with --arms and --unseen."
            )
        check_range("--seeds", self.seeds, 1, 100)
        for arm in self.arms:
            check_choice("--arms", arm, TrainingArm)
        for ratio in self.ratios:
            check_range("--ratios", ratio, 0, 0.99)
        if self.ratios and not set(self.arms) & set(ARMS_OF_A_RUN):
            raise BlackgramError(
                "--ratios is for the filtered and random arms.\nAdd one of them to --arms."
            )


class SplitKeywords(TypedDict, total=False):
    reference_authors: int | None
    min_docs: int | None
    unseen_sets: int | None
    authors: int | None
    docs: int | None
    min_tokens: int | None
    seed: int | None


class TrainKeywords(DistortionKeywords, total=False):
    encoder: str
    epochs: int | None
    steps: int | None
    batch_size: int | None
    learning_rate: float | None
    patience: int | None
    vectors: str | Path | None
    max_minutes: float | None


class ScoreKeywords(TypedDict, total=False):
    group_by: str | None
    tune_on: str | None
    allow_overlap: bool


class ExperimentKeywords(TrainKeywords, ScoreKeywords):
    pass


def digest(*parts: Any) -> str:
    """A short name for some settings, by which finished work is recognised."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]
