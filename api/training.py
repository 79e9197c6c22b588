"""Split, train, evaluate and experiment."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..files import user_path
from ..settings.etl import DistortionKeywords, DistortionSettings, with_given
from ..settings.training import (
    DEFAULT_ARMS,
    ExperimentKeywords,
    ExperimentSettings,
    ScoreKeywords,
    ScoreSettings,
    SplitKeywords,
    TrainingArm,
    TrainKeywords,
    TrainSettings,
)
from ..training.fit.threads import within_threads
from .base import Base

if TYPE_CHECKING:
    from ..etl.ingest.split import SplitResult
    from ..training.evaluation.scoring import Evaluation
    from ..training.experiment.comparison import Experiment
    from ..training.fit.from_files import Training


class TrainingMethods(Base):
    def split(
        self, corpus: str, *, replace: bool = False, **settings: Unpack[SplitKeywords]
    ) -> SplitResult:
        """Divide a corpus into `reference` and `unseen-1`, `unseen-2`, ..."""
        from ..etl.ingest.split import SplitSettings, split

        return split(
            self._warehouse, corpus, with_given(SplitSettings(), **settings), replace=replace
        )

    def prepare(
        self,
        folder: str | Path,
        *,
        arm: TrainingArm = "filtered",
        run: str | None = None,
        corpus: str | None = None,
        seed: int = 0,
        **distortion: Unpack[DistortionKeywords],
    ) -> list[Path]:
        """Write an arm's files, on which `train --data` needs no database."""
        from ..training.data.prepare import ArmChoice, prepare

        choice = ArmChoice(arm, run, corpus, seed, with_given(DistortionSettings(), **distortion))
        choice.distortion.check_used_by((arm,))
        return prepare(self._warehouse, user_path(folder), choice, self._progress)

    def train(
        self,
        name: str,
        *,
        arm: TrainingArm = "filtered",
        run: str | None = None,
        corpus: str | None = None,
        seed: int = 0,
        out: str | Path | None = None,
        device: str = "auto",
        replace: bool = False,
        **settings: Unpack[TrainKeywords],
    ) -> Training:
        """Train an encoder on an arm, by default the latest run's filtered one; or resume that."""
        from ..training.data.prepare import ArmChoice
        from ..training.fit.from_database import train_stored

        given: dict[str, Any] = dict(settings)
        choice = ArmChoice(arm, run, corpus, seed, _taken(DistortionSettings(), given))
        with self._within_threads():
            return train_stored(
                self._warehouse,
                choice,
                name,
                None if out is None else user_path(out),
                with_given(TrainSettings(seed=seed), **given),
                device=device,
                replace=replace,
                progress=self._progress,
            )

    def evaluate(
        self,
        *models: str | Path | list[str],
        corpus: str | Sequence[str],
        device: str = "auto",
        **settings: Unpack[ScoreKeywords],
    ) -> Evaluation:
        """Score models, model folders or baselines on unseen corpora, given by name or glob."""
        from ..training.evaluation.scoring import evaluate

        scoring = ScoreSettings(**settings)
        flat = [one for model in models for one in (model if isinstance(model, list) else [model])]
        with self._within_threads():
            return evaluate(
                self._warehouse, flat, _several(corpus), scoring, device, self._progress
            )

    def experiment(
        self,
        unseen: str | Sequence[str],
        *,
        name: str | None = None,
        arms: str | Sequence[str] = DEFAULT_ARMS,
        seeds: int = ExperimentSettings.seeds,
        ratios: float | Sequence[float] = (),
        filter_unseen: bool = False,
        run: str | None = None,
        corpus: str | None = None,
        device: str = "auto",
        **settings: Unpack[ExperimentKeywords],
    ) -> Experiment:
        """Train each arm with each seed, and score all on each unseen corpus; or resume that."""
        from ..training.data.prepare import ArmChoice
        from ..training.experiment.comparison import run_experiment

        given: dict[str, Any] = dict(settings)
        reference = ArmChoice(
            run=run, corpus=corpus, distortion=_taken(DistortionSettings(), given)
        )
        scoring = _taken(ScoreSettings(), given)
        training = with_given(TrainSettings(), **given)
        design = ExperimentSettings(
            _several(unseen), _several(arms), seeds, _several(ratios), filter_unseen
        )
        with self._within_threads():
            return run_experiment(
                self._warehouse, name, reference, design, training, scoring, device, self._progress
            )

    def _within_threads(self) -> AbstractContextManager[None]:
        return within_threads(self._warehouse.resources.threads)


def _taken(defaults: Any, given: dict[str, Any]) -> Any:
    """Settings from their own keywords, which are taken out of `given`."""
    return with_given(defaults, **{name: given.pop(name, None) for name in vars(defaults)})


def _several(values: Any) -> tuple[Any, ...]:
    return (values,) if isinstance(values, str | float | int) else tuple(values)
