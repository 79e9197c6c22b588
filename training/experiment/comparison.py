"""Does filtering give a better encoder? Train every arm over several seeds, and score them all."""

import json
import re
import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...etl.filter.cut import filter_corpus
from ...etl.filter.overrides import Overrides, stored_overrides
from ...etl.store.corpora import Corpus
from ...etl.store.runs import Run, find_run
from ...etl.store.waiting import WaitingWarehouse
from ...etl.store.warehouse import Warehouse
from ...progress import Progress
from ...settings.etl import LARGEST_COUNT, FilterSettings, check_name
from ...settings.training import (
    ARMS_OF_A_RUN,
    ExperimentSettings,
    ScoreSettings,
    TrainSettings,
    digest,
)
from ..data.origin import Origin
from ..data.overlap import overlaps_with, refuse_overlaps
from ..data.prepare import ArmChoice
from ..evaluation.scoring import Scorer, Scores
from ..evaluation.unseen import UnseenSet, distinct_corpora, matching_corpora
from ..fit.from_database import train_arm
from ..models.baselines import BASELINES
from ..models.card import finished_card
from ..models.registry import load_model, models_folder, record_model, utc_now

SCORE_COLUMNS = {
    "place": pl.Int32,
    "arm": pl.String,
    "ratio": pl.Float64,
    "seed": pl.Int32,
    "model": pl.String,
    "corpus": pl.String,
    "metric": pl.String,
    "value": pl.Float64,
}


@dataclass(frozen=True)
class Experiment:
    """Its rows of the views experiment_scores, experiment_results and experiment_differences."""

    name: str
    scores: pl.DataFrame
    results: pl.DataFrame
    differences: pl.DataFrame
    warnings: list[str]


def run_experiment(
    warehouse: Warehouse,
    name: str | None,
    reference: ArmChoice,
    design: ExperimentSettings,
    training: TrainSettings,
    scoring: ScoreSettings,
    device: str,
    progress: Progress,
) -> Experiment:
    """Models and scores are known by their data and settings, so nothing finished is done again."""
    if name is not None:
        check_name("--name", name)
    # Stopping early would give the arms unequal steps. Each still keeps its best epoch.
    training = replace(training, patience=training.patience or LARGEST_COUNT)
    reference.distortion.check_used_by(design.arms)
    needs_run = design.filter_unseen or any(arm in ARMS_OF_A_RUN for arm in design.arms)
    with warehouse.read() as connection:
        corpus, run = replace(reference, arm="filtered" if needs_run else "raw").source(connection)
        matches = matching_corpora(connection, design.unseen)
        corpora = distinct_corpora(matches)
        if corpus in corpora:
            raise BlackgramError(
                f"{corpus.name} is the reference corpus, so it is not unseen.\n"
                "Leave it out of --unseen, or choose the reference with --run or --corpus."
            )
        overlaps = overlaps_with(connection, corpus, wholes=True)
        shared = [overlaps[one.name] for one in corpora if one.name in overlaps]
        warnings = refuse_overlaps(shared, scoring.allow_overlap)
        sets = [UnseenSet.load(connection, one, scoring.group_by) for one in corpora]
        warehouse = WaitingWarehouse.of(warehouse, progress)
        scorer = Scorer.of(warehouse, connection, corpora, scoring, progress)
    if run and design.filter_unseen:
        sets = [_filtered(warehouse, one, run, scoring, progress) for one in corpora]
    arms = _arms(warehouse, replace(reference, corpus=corpus.name), run, design, progress)
    settings = asdict(design) | asdict(training) | asdict(scoring) | asdict(reference.distortion)
    key = digest(corpus.name, run and run.name, settings)
    name = name or f"experiment-{key[:6]}"
    bench = _Bench(scorer, sets, models_folder(warehouse) / f".experiment-{key}", device)
    rows = bench.trained_rows(arms, design.seeds, training) + bench.untrained_rows(len(arms))
    with warehouse.write() as connection:
        set_names = {one.name: unseen.name for one, unseen in zip(corpora, sets, strict=True)}
        connection.register("sets", _table_rows(matches, set_names).to_arrow())
        connection.register("scores", pl.DataFrame(rows, SCORE_COLUMNS, orient="row").to_arrow())
        sql.run(
            connection,
            "training/experiment/add",
            experiment=name,
            corpus=corpus.name,
            run=run and run.name,
            encoder=training.encoder,
            n_seeds=design.seeds,
            filter_unseen=design.filter_unseen,
            settings=json.dumps(settings, default=str),
            created_at=utc_now(),
        )
        scores, results, differences = (
            sql.frame(connection, f"training/experiment/{view}", experiment=name)
            for view in ("scores", "results", "differences")
        )
        models = scores["model"].drop_nulls().to_list()
        steps = sql.row(connection, "training/experiment/range_of_steps", models=models)
    if steps["fewest"] != steps["most"]:
        warnings.append(
            f"The models took from {steps['fewest']:,} to {steps['most']:,} steps, so the arms "
            "differ in more than their text.\nLimit them with --steps, not --max-minutes or "
            "--patience."
        )
    warnings += [warning for unseen in sets for warning in unseen.warnings]
    return Experiment(name, scores, results, differences, warnings)


@dataclass(frozen=True)
class _Bench:
    """Makes the rows of `experiment_scores`."""

    scorer: Scorer
    sets: list[UnseenSet]
    exports: Path
    device: str

    def trained_rows(
        self, arms: list[ArmChoice], n_seeds: int, training: TrainSettings
    ) -> list[Any]:
        rows = []
        for seed in range(n_seeds):  # seed by seed, so that an interrupted run has whole pairs
            for place, arm in enumerate(arms):
                model, origin = self._train(replace(arm, seed=seed), replace(training, seed=seed))
                for unseen, scores in self._scores(model, keep_vectors=seed == 0):
                    head = (place, arm.arm, origin.ratio, seed, model, unseen.name)
                    rows += [(*head, *score) for score in scores.items()]
        shutil.rmtree(self.exports, ignore_errors=True)
        return rows

    def untrained_rows(self, first_place: int) -> list[Any]:
        results = {name: self._scores(name, keep_vectors=True) for name in BASELINES}
        results["chance"] = [(unseen, unseen.chance()) for unseen in self.sets]
        return [
            (place, arm, None, None, arm if arm in BASELINES else None, unseen.name, *score)
            for place, (arm, scored) in enumerate(results.items(), first_place)
            for unseen, scores in scored
            for score in scores.items()
        ]

    def _train(self, arm: ArmChoice, settings: TrainSettings) -> tuple[str, Origin]:
        warehouse, progress = self.scorer.warehouse, self.scorer.progress
        with warehouse.read() as connection:
            origin = arm.origin(connection)
        identity = origin.identity(settings)
        encoder = re.sub(r"[^\w-]", "", Path(settings.encoder).name)[:40]
        name = f"{encoder}-{arm.arm}-seed{settings.seed}-{identity[:8]}"
        folder = models_folder(warehouse).absolute() / name
        if finished_card(folder, identity, replace_model=False) is None:
            train_arm(warehouse, arm, folder, self.exports, settings, self.device, progress)
        record_model(warehouse, name, folder)
        return name, origin

    def _scores(self, model: str, *, keep_vectors: bool) -> list[tuple[UnseenSet, Scores]]:
        found = {unseen.name: self.scorer.stored(model, unseen) for unseen in self.sets}
        if missing := [unseen for unseen in self.sets if not found[unseen.name]]:
            loaded = load_model(model, self.scorer.warehouse, self.device)
            scores = self.scorer.score(loaded, missing, keep_vectors=keep_vectors)
            found |= dict(zip((unseen.name for unseen in missing), scores, strict=True))
        return [(unseen, found[unseen.name]) for unseen in self.sets]


def _arms(
    warehouse: Warehouse,
    reference: ArmChoice,
    run: Run | None,
    design: ExperimentSettings,
    progress: Progress,
) -> list[ArmChoice]:
    """Each arm of the tables. Those that remove sentences come once for each ratio."""
    arms = []
    for arm in dict.fromkeys(design.arms):
        if run is None or arm not in ARMS_OF_A_RUN:
            arms.append(replace(reference, arm=arm, run=None))
            continue
        for ratio in sorted(set(design.ratios or [run.ratio])):
            like = _run_like(warehouse, run, run.corpus, ratio, progress)
            arms.append(replace(reference, arm=arm, run=like.name))
    return arms


def _filtered(
    warehouse: Warehouse, corpus: Corpus, run: Run, scoring: ScoreSettings, progress: Progress
) -> UnseenSet:
    own_run = _run_like(warehouse, run, corpus.name, run.ratio, progress)
    with warehouse.read() as connection:
        return UnseenSet.load(connection, corpus, scoring.group_by, own_run)


def _run_like(warehouse: Warehouse, run: Run, corpus: str, ratio: float, progress: Progress) -> Run:
    """A run with `run`'s other settings. The user's latest run stays the latest."""
    if (corpus, ratio) == (run.corpus, run.ratio):
        return run
    with warehouse.read() as connection:
        latest = find_run(connection, None)
        settings = FilterSettings(**sql.row(connection, "store/runs/settings", name=run.name))
        overrides = Overrides(stored_overrides(connection, run.key) if corpus == run.corpus else ())
    name = f"{run.name}@{ratio if corpus == run.corpus else corpus}"
    filter_corpus(
        warehouse,
        corpus,
        replace(settings, ratio=ratio),
        name,
        replace=True,
        progress=progress,
        overrides=overrides,
    )
    with warehouse.write() as connection:
        if latest.name != name:
            sql.run(connection, "store/runs/make_latest", run_key=latest.key)
        return find_run(connection, name)


def _table_rows(matches: dict[str, list[Corpus]], set_names: dict[str, str]) -> pl.DataFrame:
    """The corpora behind each row of the tables: each one alone, each glob's, and all."""
    members: dict[str, list[str]] = {}
    for pattern, corpora in matches.items():
        members |= {corpus.name: [corpus.name] for corpus in corpora}
        if len(corpora) > 1:
            members[pattern] = [corpus.name for corpus in corpora]
    if len(matches) > 1:
        members.setdefault("all", list(set_names))
    return pl.DataFrame(
        {"place": place, "unseen": unseen, "corpus": set_names[corpus]}
        for place, (unseen, corpora) in enumerate(members.items())
        for corpus in corpora
    )
