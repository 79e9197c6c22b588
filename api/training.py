"""Split, train, evaluate and experiment."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ..files import user_path
from ..settings import resolved, several
from ..settings.etl import SplitSettings
from ..settings.training import ExperimentSettings, PrepareSettings, ScoreSettings, TrainSettings
from ..training.fit.threads import within_threads
from .base import Base, flat, with_settings

if TYPE_CHECKING:
    from ..etl.ingest.split import SplitResult
    from ..training.evaluation.scoring import Evaluation
    from ..training.experiment.comparison import Experiment
    from ..training.fit.from_files import Training


class TrainingMethods(Base):
    @with_settings
    def split(self, corpus: str, **settings: Unpack[SplitSettings]) -> "SplitResult":
        """Divide a corpus into `reference` and `unseen-1`, `unseen-2`, ..."""
        from ..etl.ingest.split import split

        if settings.get("min_tokens"):  # a quantile may have given it
            settings["min_tokens"] = math.ceil(settings["min_tokens"])
        return split(self._warehouse, corpus, resolved(SplitSettings, settings))

    @with_settings
    def prepare(self, folder: str | Path, **settings: Unpack[PrepareSettings]) -> list[Path]:
        """Write an arm's files, on which `train --data` needs no database."""
        from ..training.data.prepare import prepare

        chosen = resolved(PrepareSettings, settings)
        return prepare(self._warehouse, user_path(folder), chosen, self._progress)

    @with_settings
    def train(self, name: str, **settings: Unpack[TrainSettings]) -> "Training":
        """Train an encoder on an arm, by default the latest run's filtered one; or resume that."""
        from ..training.fit.from_database import train_stored

        with within_threads(self._warehouse.resources["threads"]):
            return train_stored(self._warehouse, name, settings, self._progress)

    @with_settings
    def evaluate(
        self,
        *models: str | Path | list[str],
        corpus: str | Sequence[str],
        **settings: Unpack[ScoreSettings],
    ) -> "Evaluation":
        """Score models, model folders or baselines on unseen corpora, given by name or glob."""
        from ..training.evaluation.scoring import evaluate

        chosen = resolved(ScoreSettings, settings)
        with within_threads(self._warehouse.resources["threads"]):
            return evaluate(self._warehouse, flat(models), several(corpus), chosen, self._progress)

    @with_settings
    def experiment(
        self, unseen: str | Sequence[str], **settings: Unpack[ExperimentSettings]
    ) -> "Experiment":
        """Train each arm with each seed, and score all on each unseen corpus; or resume that."""
        from ..training.experiment.comparison import run_experiment

        with within_threads(self._warehouse.resources["threads"]):
            return run_experiment(self._warehouse, several(unseen), settings, self._progress)
