"""Does filtering give a better encoder? Train every arm over several seeds, and score them all."""

import json
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...etl.runs.cut import filter_corpus
from ...etl.runs.overrides import Overrides, stored_overrides
from ...etl.store.corpora import Corpus, check_unchanged, find_corpus
from ...etl.store.runs import Run, find_run, stored_runs
from ...etl.store.warehouse import Warehouse
from ...notices import Notice, Noticed, Notices
from ...progress import Progress
from ...settings import LARGEST_COUNT, check_name, digest, resolved
from ...settings.arms import ARMS, Arm
from ...settings.encoders import BASELINES
from ...settings.etl import FilterSettings, filter_settings
from ...settings.training import (
    DEFAULT_ENCODER,
    FORMER_DEFAULT_ENCODER,
    ExperimentSettings,
    TrainSettings,
    identifying,
)
from ...wording import some
from ..data.overlap import check_near_copies, overlaps_with, refuse_overlaps
from ..data.prepare import origin_of, training_documents
from ..evaluation.scoring import Scorer, Scores
from ..evaluation.unseen import UnseenSet, distinct_corpora, matching_corpora
from ..fit.former_default import former_default
from ..fit.from_database import train_arm
from ..fit.groundwork import Groundwork
from ..models.card import finished_card
from ..models.registry import models_folder, record_model
from .verdicts import verdicts_of

NOT_OF_THE_DESIGN = ("name", "run", "corpus", "device")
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
class Experiment(Noticed):
    """Its rows of the views experiment_scores, experiment_results and experiment_differences."""

    name: str
    scores: pl.DataFrame
    results: pl.DataFrame
    differences: pl.DataFrame
    verdicts: list[str]  # in words


def run_experiment(
    warehouse: Warehouse, unseen: Sequence[str], given: ExperimentSettings, progress: Progress
) -> Experiment:
    """Models and scores are known by their data and settings, so nothing finished is done again."""
    settings = resolved(ExperimentSettings, given)
    if not unseen or not settings["arms"]:
        raise BlackgramError(
            "An experiment needs an arm and an unseen corpus.\nName them with --arms and --unseen."
        )
    if (name := settings["name"]) is not None:
        check_name("--name", name)
    # Stopping early would give the arms unequal steps. Each still keeps its best epoch.
    settings = {**settings, "patience": settings["patience"] or LARGEST_COUNT}
    training = cast(TrainSettings, {**resolved(TrainSettings), **settings})
    needs_run = settings["filter_unseen"] or any(
        ARMS[arm].cuts and not ARMS[arm].preset for arm in settings["arms"]
    )
    with warehouse.read() as connection:
        reference = training_documents(
            connection, training | {"arm": "filtered" if needs_run else "raw"}
        )
        corpus, run = find_corpus(connection, reference.corpus), reference.run
        matches = matching_corpora(connection, unseen)
        corpora = distinct_corpora(matches)
        if corpus in corpora:
            raise BlackgramError(
                f"{corpus.name} is the reference corpus, so it is not unseen.\n"
                "Leave it out of --unseen, or choose the reference with --run or --corpus."
            )
        notices: list[Notice] = []
        default_encoder = DEFAULT_ENCODER
        if given.get("encoder") is None:
            as_before = settings | {"encoder": FORMER_DEFAULT_ENCODER}
            former_name = name or _own_name(_key(corpus, run, _design(as_before, unseen)))
            default_encoder, notices = _default_encoder(connection, corpus, former_name)
            settings = resolved(ExperimentSettings, {"encoder": default_encoder}, settings)
            training["encoder"] = default_encoder
        overlaps = overlaps_with(connection, corpus, wholes=True)
        shared = [overlaps[one.name] for one in corpora if one.name in overlaps]
        notices += refuse_overlaps(shared, settings["allow_overlap"])
        notices += check_near_copies(connection, corpus, corpora, settings["allow_overlap"])
        warehouse = warehouse.waiting(progress)
        scorer = Scorer(warehouse, connection, corpora, settings, progress)
    if run and settings["filter_unseen"]:
        scorer.sets = [_filtered(scorer, one, run) for one in corpora]
    arms = [
        training | {"corpus": corpus.name, "arm": arm, "run": own_run}
        for arm in dict.fromkeys(settings["arms"])
        for own_run in _runs_of(scorer, ARMS[arm], corpus, run, settings)
    ]
    design = _design(settings, unseen)
    key = _key(corpus, run, design)
    name = name or _own_name(key)
    exports = models_folder(warehouse) / f".experiment-{key}"
    rows, groundwork = [], Groundwork()
    for seed in range(settings["seeds"]):  # seed by seed, so an interrupted run has whole pairs
        for place, arm in enumerate(arms):
            rows += _arm_rows(scorer, place, {**arm, "seed": seed}, exports, groundwork)
    shutil.rmtree(exports, ignore_errors=True)
    for place, baseline in enumerate(BASELINES, len(arms)):
        rows += _score_rows((place, baseline, None, None, baseline), scorer.completed(baseline))
    chance = {one.name: one.chance() for one in scorer.sets}
    rows += _score_rows((len(arms) + len(BASELINES), "chance", None, None, None), chance)
    set_names = {one.name: scored.name for one, scored in zip(corpora, scorer.sets, strict=True)}
    scored_rows = pl.DataFrame(rows, SCORE_COLUMNS, orient="row")
    with warehouse.write() as connection:
        check_unchanged(connection, corpus)
        notices += _unfairness(connection, scored_rows["model"].drop_nulls().to_list())
        notices += [notice for one in scorer.sets for notice in one.notices]
        connection.register("sets", _table_rows(matches, set_names).to_arrow())
        connection.register("scores", scored_rows.to_arrow())
        sql.run(
            connection,
            "training/experiment/add",
            experiment=name,
            corpus=corpus.name,
            run=run and run.name,
            encoder=settings["encoder"],
            n_seeds=settings["seeds"],
            filter_unseen=settings["filter_unseen"],
            settings=json.dumps(design | {"default_encoder": default_encoder}, default=str),
            created_at=sql.utc_now(),
            warnings=list(map(str, notices)),
        )
        scores, results, differences = (
            sql.frame(connection, f"training/experiment/{view}", experiment=name)
            for view in ("scores", "results", "differences")
        )
        verdicts = verdicts_of(connection, name)
    return Experiment(name, scores, results, differences, verdicts, notices=notices)


def _design(settings: ExperimentSettings, unseen: Sequence[str]) -> dict[str, Any]:
    chosen = {key: one for key, one in settings.items() if key not in NOT_OF_THE_DESIGN}
    return identifying(chosen) | {"unseen": unseen, "seed": resolved(TrainSettings)["seed"]}


def _key(corpus: Corpus, run: Run | None, design: dict[str, Any]) -> str:
    return digest(corpus.name, run and run.name, design)


def _own_name(key: str) -> str:
    return f"experiment-{key[:6]}"


def _default_encoder(
    connection: sql.Connection, corpus: Corpus, former_name: str
) -> tuple[str, list[Notice]]:
    """An experiment that was finished under the former default keeps that encoder."""
    found = sql.rows(
        connection, "training/experiment/of_former_default", encoder=FORMER_DEFAULT_ENCODER
    )
    if any(one["experiment"] == former_name for one in found):
        cure = f"To try {DEFAULT_ENCODER}, add --encoder {DEFAULT_ENCODER}, and leave out --name."
        return FORMER_DEFAULT_ENCODER, [former_default(f"The experiment {former_name}", cure)]
    notices = Notices()
    if earlier := [one["experiment"] for one in found if one["corpus"] == corpus.name]:
        notices.add(
            "new-default",
            f"This experiment trains {DEFAULT_ENCODER}, the default now, and these trained "
            f"{FORMER_DEFAULT_ENCODER}: {some(earlier)}.",
            f"To compare with them and reuse their models, add --encoder {FORMER_DEFAULT_ENCODER}.",
        )
    return DEFAULT_ENCODER, notices


def _unfairness(connection: sql.Connection, models: list[str]) -> Iterator[Notice]:
    """A warning for each way in which the models differ, besides their text."""
    steps = sql.row(connection, "training/experiment/range_of_steps", models=models)
    if steps["fewest"] != steps["most"]:
        yield Notice(
            "unequal-steps",
            f"The models took from {steps['fewest']:,} to {steps['most']:,} steps, so the arms "
            "differ in more than their text.",
            "Limit them with --steps, not --max-minutes or --patience.",
        )
    if steps["n_typographies"] > 1:
        yield Notice(
            "unequal-typography",
            "Some of the models are from an earlier release, which kept the text's typography.",
            "For a fair comparison, drop them with `blackgram drop`, and run this again.",
        )


def _arm_rows(
    scorer: Scorer, place: int, settings: TrainSettings, exports: Path, groundwork: Groundwork
) -> list[tuple[Any, ...]]:
    """The scores of an arm's model for one seed. It is trained if need be."""
    warehouse = scorer.warehouse
    with warehouse.read() as connection:
        origin = origin_of(connection, settings)
    identity = origin.identity(settings)
    encoder = re.sub(r"[^\w-]", "", Path(settings["encoder"]).name)[:40]
    name = f"{encoder}-{origin.arm}-seed{settings['seed']}-{identity[:8]}"
    folder = models_folder(warehouse).absolute() / name
    if finished_card(folder, identity, replace_model=False) is None:
        train_arm(warehouse, folder, exports, settings, scorer.progress, groundwork)
    record_model(warehouse, name, folder)
    scores = scorer.completed(name, keep_vectors=settings["seed"] == 0)
    ratio = None if ARMS[settings["arm"]].preset else origin.ratio
    return _score_rows((place, origin.arm, ratio, settings["seed"], name), scores)


def _score_rows(head: tuple[Any, ...], by_set: dict[str, Scores]) -> list[tuple[Any, ...]]:
    return [(*head, name, *score) for name, scores in by_set.items() for score in scores.items()]


def _runs_of(
    scorer: Scorer, arm: Arm, corpus: Corpus, run: Run | None, settings: ExperimentSettings
) -> Sequence[str | None]:
    """An arm that cuts sentences comes once for each ratio, unless it has a preset of its own."""
    if arm.preset:
        own = filter_settings({"preset": arm.preset, "name": f"{corpus.name}@{arm.preset}"})
        return [_side_run(scorer, corpus.name, own, Overrides()).name]
    if run is None or not arm.cuts:
        return [None]
    ratios = sorted(set(cast(Sequence[float], settings["ratios"]) or [run.ratio]))
    return [_run_like(scorer, run, run.corpus, ratio).name for ratio in ratios]


def _filtered(scorer: Scorer, corpus: Corpus, run: Run) -> UnseenSet:
    own_run = _run_like(scorer, run, corpus.name, run.ratio)
    with scorer.warehouse.read() as connection:
        return UnseenSet.load(connection, corpus, scorer.settings, own_run)


def _run_like(scorer: Scorer, run: Run, corpus: str, ratio: float) -> Run:
    """A run with `run`'s other settings."""
    if (corpus, ratio) == (run.corpus, run.ratio):
        return run
    with scorer.warehouse.read() as connection:
        overrides = Overrides(stored_overrides(connection, run.key) if corpus == run.corpus else ())
    name = f"{run.name}@{ratio if corpus == run.corpus else corpus}"
    settings = run.as_asked | {"name": name}  # an unseen corpus may choose its own ratio
    if corpus == run.corpus:
        settings |= {"ratio": ratio, "leak_target": None}
    return _side_run(scorer, corpus, settings, overrides)


def _side_run(scorer: Scorer, corpus: str, settings: FilterSettings, overrides: Overrides) -> Run:
    """The user's latest run stays the latest."""
    warehouse, name = scorer.warehouse, settings["name"]
    with warehouse.read() as connection:
        latest = next(reversed(stored_runs(connection).values()), None)
    filter_corpus(warehouse, corpus, settings, overrides, replace=True, progress=scorer.progress)
    with warehouse.write() as connection:
        if latest and latest.name != name:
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
