"""Scoring models on unseen corpora, and writing the results to the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from ... import sql
from ...errors import BlackgramError
from ...etl.store.corpora import Corpus, check_unchanged, find_corpus, stored_corpora
from ...etl.store.warehouse import Warehouse
from ...notices import Noticed, Notices
from ...progress import Progress
from ...settings import digest
from ...settings.encoders import BASELINES
from ...settings.training import ScoreSettings
from ...sql import Connection
from ..data.overlap import check_near_copies, describe_overlap, refuse_overlaps
from ..data.texts import StyleModel, Texts
from ..models.card import Card
from ..models.published import PublishedModel
from ..models.registry import find_model, load_model, record_model
from . import measures, metrics
from .measures import Trial
from .unseen import UnseenSet, check_topic_columns, distinct_corpora, matching_corpora

Scores = dict[str, float]


@dataclass(frozen=True)
class Evaluation(Noticed):
    scores: pl.DataFrame  # model, corpus, metric, value


def evaluate(
    warehouse: Warehouse,
    models: Sequence[str | Path],
    patterns: Sequence[str],
    settings: ScoreSettings,
    progress: Progress,
) -> Evaluation:
    if not models or not patterns:
        raise BlackgramError("There is nothing to score.\nName a MODEL and a --corpus.")
    with warehouse.read() as connection:
        corpora = distinct_corpora(matching_corpora(connection, patterns))
        warehouse = warehouse.waiting(progress)
        scorer = Scorer(warehouse, connection, corpora, settings, progress)
    loaded = _load_distinct(models, warehouse, settings["device"])
    checked = [*scorer.sets, scorer.tuning] if scorer.tuning else scorer.sets
    overlaps = [
        describe_overlap(
            unseen.name,
            shared.authors,
            unseen.documents["doc_id"].gather(shared.texts).to_list(),
            f"what {model.name} was trained on",
        )
        for model, _ in loaded
        for unseen in checked
        if (shared := model.overlap(unseen.documents["author"], unseen.texts.strings))
    ]
    notices = Notices(refuse_overlaps(overlaps, settings["allow_overlap"]))
    origins = {Card.read(folder).origin.corpus_fingerprint for _, folder in loaded if folder}
    # A model keeps only exact hashes of what it was trained on.
    with warehouse.read() as connection:
        for corpus in stored_corpora(connection).values():
            if corpus.fingerprint in origins:
                notices += check_near_copies(connection, corpus, corpora, settings["allow_overlap"])
    rows = []
    for model, folder in loaded:
        if folder is not None:  # it may have been trained elsewhere
            record_model(warehouse, model.name, folder)
        for name, scores in scorer.score(model, scorer.sets).items():
            rows += [(model.name, name, *score) for score in scores.items()]
        if isinstance(model, PublishedModel):
            for unseen in scorer.sets:
                model.tally_long(unseen.texts, notices)
    notices += [notice for unseen in scorer.sets for notice in unseen.notices]
    return Evaluation(
        pl.DataFrame(rows, ["model", "corpus", "metric", "value"], orient="row"), notices=notices
    )


def _load_distinct(
    models: Sequence[str | Path], warehouse: Warehouse, device: str
) -> list[tuple[StyleModel, Path | None]]:
    """Each model once, with its folder. A folder whose name is taken goes by its path."""
    loaded: dict[str, tuple[StyleModel, Path | None]] = {}
    for given in models:
        name, folder = find_model(given, warehouse)
        if name in loaded and loaded[name][1] != folder:
            name = str(folder or Path(given).resolve())
        loaded[name] = load_model(given, warehouse, device, name=name), folder
    return list(loaded.values())


class Scorer:
    def __init__(
        self,
        warehouse: Warehouse,
        connection: Connection,
        corpora: list[Corpus],
        settings: ScoreSettings,
        progress: Progress,
    ) -> None:
        self.warehouse, self.corpora = warehouse, corpora
        self.settings, self.progress = settings, progress
        self.sets = [UnseenSet.load(connection, corpus, settings) for corpus in corpora]
        check_topic_columns(corpora, settings)
        self.tuning = _tuning_set(connection, corpora, settings)

    def completed(self, model: str, *, keep_vectors: bool = True) -> dict[str, Scores]:
        """Stored scores of the same documents and settings serve, unless a metric is missing."""
        found = {}
        with self.warehouse.read() as connection:
            for unseen in self.sets:
                rows = sql.run(connection, "training/evaluation/find", **self._keys(model, unseen))
                found[unseen.name] = dict(rows.fetchall())
        attends = model not in BASELINES
        missing = [one for one in self.sets if set(one.metrics_for(attends)) - set(found[one.name])]
        if missing:
            loaded = load_model(model, self.warehouse, self.settings["device"])
            found |= self.score(loaded, missing, keep_vectors=keep_vectors)
        return found

    def score(
        self, model: StyleModel, sets: Sequence[UnseenSet], *, keep_vectors: bool = True
    ) -> dict[str, Scores]:
        self.progress(f"Scoring {model.name}", 0, len(sets))
        svm_c = 1.0
        if self.tuning is not None:
            svm_c = metrics.best_svm_cost(*Trial(model, self.tuning).attributable)
        results, attends = {}, model.attention(Texts([])) is not None
        for unseen in sets:
            trial, names = Trial(model, unseen, svm_c), unseen.metrics_for(attends)
            scores = {name: getattr(measures, name)(trial) for name in names}
            with self.warehouse.write() as connection:
                for corpus in self.corpora:
                    check_unchanged(connection, corpus)
                connection.register("scored", _scored_documents(trial, keep_vectors).to_arrow())
                sql.run(
                    connection,
                    "training/evaluation/add",
                    **self._keys(model.name, unseen),
                    metrics=list(scores),
                    scores=list(scores.values()),
                    svm_c=svm_c,
                    group_by=unseen.group_by,
                )
            results[unseen.name] = scores
            self.progress(f"Scoring {model.name}", len(results), len(sets))
        return results

    def _keys(self, model: str, unseen: UnseenSet) -> dict[str, str]:
        identity = digest(unseen.fingerprint, self.tuning and self.tuning.fingerprint)
        return {"model": model, "corpus": unseen.name, "identity": identity}


def _tuning_set(
    connection: Connection, scored: list[Corpus], settings: ScoreSettings
) -> UnseenSet | None:
    if settings["tune_on"] is None:
        return None
    corpus = find_corpus(connection, settings["tune_on"])
    overlaps = sql.rows(
        connection, "training/evaluation/overlaps", corpus_key=corpus.key, wholes=True
    )
    sharing = {corpus.name} | {found["corpus"] for found in overlaps if found["doc_ids"]}
    if shared := [one.name for one in scored if one.name in sharing]:
        raise BlackgramError(
            f"Documents of {shared[0]} would be both tuned on and scored.\n"
            "Give --tune-on a corpus that shares no text with those being scored."
        )
    check_near_copies(connection, corpus, scored, settings["allow_overlap"])
    tuning = UnseenSet.load(connection, corpus, settings)
    if not tuning.folds:
        raise BlackgramError(str(tuning.notices[0]))
    return tuning


def _scored_documents(trial: Trial, keep_vectors: bool) -> pl.DataFrame:
    """With their predicted authors and their folds, and perhaps their vectors."""
    unseen, documents = trial.unseen, trial.unseen.documents
    predicted = documents["author"].clear(documents.height)
    fold = np.zeros(documents.height, np.int32)
    if unseen.folds:
        authors = documents["author"].unique(maintain_order=True)
        predicted.scatter(unseen.attributable, authors.gather(trial.predicted))
        for number, (_, test) in enumerate(unseen.folds, 1):
            fold[unseen.attributable[test]] = number
    is_kept = keep_vectors and not sparse.issparse(trial.vectors)
    vector = pl.Series(trial.vectors) if is_kept else pl.lit(None, pl.List(pl.Float32))
    return documents.with_columns(predicted=predicted, fold=fold, vector=vector)
