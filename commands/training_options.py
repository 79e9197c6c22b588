"""The flags of the commands that train and score."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from ..settings.etl import DistortionSettings, Marks
from ..settings.training import DEFAULT_ENCODER, DEFAULT_PATIENCE
from .options import _flag

Device = Annotated[
    str, Option(metavar="NAME", help="auto (CUDA, then MPS, then the CPU), cpu, cuda[:N] or mps.")
]
Reference = Annotated[
    str | None,
    Option(metavar="NAME", help="The reference corpus.", show_default="the latest run's"),
]
OWN = "the encoder's"


@dataclass(frozen=True)
class TrainOptions:
    encoder: Annotated[
        str,
        _flag(
            "Training",
            "bag, sna, sna-small, distilbert, or a Hugging Face name or folder.",
            "NAME",
            DEFAULT_ENCODER,
        ),
    ] = DEFAULT_ENCODER
    vectors: Annotated[
        Path | None, _flag("Training", "GloVe text file, for sna and sna-small.", "FILE")
    ] = None
    epochs: Annotated[int | None, _flag("Training", "Most epochs.", "N", OWN)] = None
    steps: Annotated[
        int | None, _flag("Training", "Most steps in all, shared among the epochs.", "N", OWN)
    ] = None
    batch_size: Annotated[int | None, _flag("Training", "Windows in a step.", "N", OWN)] = None
    learning_rate: Annotated[float | None, _flag("Training", "Adam's.", "RATE", OWN)] = None
    patience: Annotated[
        int | None,
        _flag(
            "Training",
            "Stop after N epochs with no gain.",
            "N",
            f"{DEFAULT_PATIENCE}; never in an experiment",
        ),
    ] = None
    max_minutes: Annotated[
        float | None, _flag("Training", "Stop a model's training then, and keep its best.", "N")
    ] = None


@dataclass(frozen=True)
class ScoreOptions:
    group_by: Annotated[
        str | None,
        _flag("Scoring", "Keep each of its values, such as a work, in one fold.", "COLUMN"),
    ] = None
    tune_on: Annotated[
        str | None, _flag("Scoring", "Choose the SVM's C on this corpus.", "NAME", "C = 1")
    ] = None
    allow_overlap: Annotated[
        bool,
        Option(
            "--allow-overlap",
            help="Score even authors or texts that were trained on.",
            rich_help_panel="Scoring",
        ),
    ] = False


@dataclass(frozen=True)
class DistortionOptions:
    frequent_words: Annotated[
        int | None,
        _flag("Distorted arm", "How many words stay.", "K", DistortionSettings.frequent_words),
    ] = None
    marks: Annotated[
        Marks | None,
        _flag("Distorted arm", "What each * or # stands for.", None, DistortionSettings.marks),
    ] = None
