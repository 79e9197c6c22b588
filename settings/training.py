"""The settings of training, evaluation and experiments."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypedDict

from ..errors import BlackgramError
from . import Setting, rule
from .arms import ARMS, EXPERIMENT_ARMS, TRAINING_ARMS
from .encoders import ENCODER_NAMES, encoder_named
from .etl import ArmSource, Seeded, arm_setting

DEFAULT_ENCODER, FORMER_DEFAULT_ENCODER = "style", "bag"
DEFAULT_PATIENCE = 3
USUAL_SOURCE_COLUMN = "source"
# Finished work is known by its settings, and the first release's had none of these.
LATER_SETTINGS = ("keep_typography", "topic_column", "source_column")

_training = partial(Setting, panel="Training")
_encoders_own = partial(_training, unset="the encoder's")
_scoring = partial(Setting, panel="Scoring")


class OnDevice(TypedDict, total=False):
    device: Annotated[str, Setting("cpu, cuda[:N], mps or auto.", "auto", panel="Resources")]


class Typography(TypedDict, total=False):
    keep_typography: Annotated[
        bool,
        Setting("Count quotes, dashes and spacing as the writer's own.", False, panel="Reading"),
    ]


class SourceColumn(TypedDict, total=False):
    source_column: Annotated[
        str | None,
        Setting(
            "The site or paper, whose house style is not an author's.",
            metavar="COLUMN",
            unset=f"{USUAL_SOURCE_COLUMN}, in training",
            panel="Reading",
        ),
    ]


class EncoderSettings(Typography, SourceColumn, total=False):
    encoder: Annotated[str, Setting(f"{ENCODER_NAMES}.", DEFAULT_ENCODER)]
    vectors: Annotated[Path | str | None, _training("GloVe text file, for SNA.", metavar="FILE")]
    epochs: Annotated[int | None, _encoders_own("Most epochs.", None, 1, 100_000)]
    steps: Annotated[
        int | None,
        _encoders_own("Most steps in all, shared among the epochs.", None, 1, 100_000_000),
    ]
    batch_size: Annotated[int | None, _encoders_own("Windows in a step.", None, 2, 8192)]
    learning_rate: Annotated[float | None, _encoders_own("Adam's.", None, 1e-9, 1, "RATE")]
    patience: Annotated[
        int | None,
        _training(
            "Stop after N epochs with no gain.",
            least=1,
            unset=f"{DEFAULT_PATIENCE}; never in an experiment",
        ),
    ]
    max_minutes: Annotated[
        float | None, Setting("Stop a model's training then, and keep its best.", None, 1e-6, 1e6)
    ]


class FitSettings(EncoderSettings, Seeded):
    """All that decides which model an arm gives."""


class PrepareSettings(ArmSource, Seeded, total=False):
    arm: Annotated[str, arm_setting(TRAINING_ARMS)]


class TrainSettings(PrepareSettings, EncoderSettings, OnDevice, total=False):
    replace: Annotated[bool, Setting("Overwrite a model of this name.", False)]
    out: Annotated[
        Path | str | None,
        Setting(
            "The model's folder.", metavar="DIR", unset="beside the database; with --data, ./MODEL"
        ),
    ]


@rule(EncoderSettings)
def _vectors_can_be_read(settings: EncoderSettings) -> None:
    encoder, vectors = settings["encoder"], settings["vectors"]
    if vectors is not None and not encoder_named(encoder).reads_vectors:
        raise BlackgramError(
            f"The encoder {encoder} does not read word vectors.\n"
            "Leave out --vectors, or add --encoder sna."
        )
    if vectors is not None and not Path(vectors).is_file():
        raise BlackgramError(f"There is no file at {vectors}.\nGive --vectors a GloVe text file.")


class ScoreSettings(OnDevice, SourceColumn, total=False):
    group_by: Annotated[
        str | None,
        _scoring("Keep each of its values, such as a work, in one fold.", metavar="COLUMN"),
    ]
    topic_column: Annotated[
        str | None, _scoring("Also score across its values, the topics.", metavar="COLUMN")
    ]
    tune_on: Annotated[str | None, _scoring("Choose the SVM's C on this corpus.", unset="C = 1")]
    allow_overlap: Annotated[bool, _scoring("Score even what was trained on.", False)]


@rule(SourceColumn)
def _sources_are_used(settings: Mapping[str, Any]) -> None:
    """A narrower group, as of a model's identity, is not judged."""
    can_score, can_train = (
        "topic_column" in settings,
        "device" in settings and "encoder" in settings,
    )
    is_learned = can_train and encoder_named(settings["encoder"]).reads_sources
    is_used = is_learned or settings.get("topic_column") is not None
    if settings["source_column"] is not None and not is_used and (can_score or can_train):
        uses = ["--topic-column"] * can_score + ["--encoder style"] * can_train
        raise BlackgramError(f"Nothing here reads --source-column.\nAdd {' or '.join(uses)}.")


class ExperimentSettings(ArmSource, EncoderSettings, ScoreSettings, total=False):
    arms: Annotated[
        Sequence[str] | str,
        Setting(
            f"Of {', '.join(EXPERIMENT_ARMS)}.",
            ("raw", "filtered", "random"),
            metavar="ARM",
            choices=EXPERIMENT_ARMS,
        ),
    ]
    seeds: Annotated[int, Setting("Models for each arm.", 3, 1, 100)]
    ratios: Annotated[
        Sequence[float] | float, Setting("Sweep these ratios.", (), 0, 0.99, "RATIO", "the run's")
    ]
    filter_unseen: Annotated[bool, Setting("Filter the unseen corpora too.", False)]
    name: Annotated[str | None, Setting("Its name in the views.")]


@rule(ExperimentSettings)
def _ratios_are_used(settings: ExperimentSettings) -> None:
    swept = [arm for arm in TRAINING_ARMS if ARMS[arm].cuts]
    if settings["ratios"] and not set(swept) & set(settings["arms"]):
        raise BlackgramError(
            f"--ratios is for the {' and '.join(swept)} arms.\nAdd one of them to --arms."
        )


def identifying(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value or key not in LATER_SETTINGS}
