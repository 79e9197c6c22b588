"""A corpus to score on, with its folds and the reasons why a metric may not suit it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np
import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...etl.readers.columns import listed
from ...etl.store.corpora import Corpus, stored_corpora
from ...etl.store.runs import Run
from ...notices import Notice
from ...settings import digest, flag_of
from ...settings.metrics import METRICS, metrics_needing
from ...settings.training import ScoreSettings
from ...sql import Connection
from ..data.copies import with_copies_grouped
from ..data.texts import Texts
from . import metrics
from .topics import Topics

MOST_DOCUMENTS = 20_000  # every document is ranked against every other


def matching_corpora(connection: Connection, patterns: Sequence[str]) -> dict[str, list[Corpus]]:
    """The corpora that each name or glob stands for."""
    stored = stored_corpora(connection)
    matches = {}
    for pattern in patterns:
        names = [pattern] if pattern in stored else [n for n in stored if fnmatchcase(n, pattern)]
        if not names:
            raise BlackgramError(
                f"No corpus matches {pattern}. The corpora are: {', '.join(stored) or 'none'}.\n"
                "Add one with `blackgram ingest SOURCE --corpus NAME`, or with `blackgram split`."
            )
        matches[pattern] = [stored[name] for name in names]
    return matches


def distinct_corpora(matches: dict[str, list[Corpus]]) -> list[Corpus]:
    return list({corpus.name: corpus for found in matches.values() for corpus in found}.values())


def check_topic_columns(corpora: Sequence[Corpus], settings: ScoreSettings) -> None:
    """One corpus with the column is enough: the others get no scores across topics."""
    columns = list(dict.fromkeys(name for corpus in corpora for name in corpus.column_types))
    for key in ("topic_column", "source_column"):
        if (name := settings.get(key)) is not None and name not in columns:
            raise BlackgramError(
                f"No corpus to score has a column {name}. Their other columns are: "
                f"{listed(columns)}.\nGive {flag_of(key)} one of them."
            )


def _has_works(connection: Connection, corpus: Corpus) -> bool:
    """Whether it is cut into passages, and two authors have a work to learn and another to try."""
    if corpus.settings["chunk_tokens"] is None:
        return False
    return sql.row(connection, "training/evaluation/works", corpus_key=corpus.key)["n_authors"] > 1


@dataclass(frozen=True)
class UnseenSet:
    name: str
    fingerprint: str
    documents: pl.DataFrame  # doc_id, author, label, group, topic, source
    texts: Texts
    wants_topics: bool
    group_by: str | None

    @classmethod
    def load(
        cls, connection: Connection, corpus: Corpus, settings: ScoreSettings, run: Run | None = None
    ) -> "UnseenSet":
        """With `run`, the corpus as that run filters it."""
        if corpus.n_documents > MOST_DOCUMENTS:
            raise BlackgramError(
                f"The corpus {corpus.name} has {corpus.n_documents:,} documents, and at most "
                f"{MOST_DOCUMENTS:,} can be scored.\n"
                "Draw unseen sets from it with `blackgram split`."
            )
        group_by = settings["group_by"]
        if group_by is None and _has_works(connection, corpus):
            group_by = "work"
        if group_by not in (None, "doc_id", *corpus.column_types):
            raise BlackgramError(
                f"The corpus {corpus.name} has no column {group_by}. Its other columns are: "
                f"{', '.join(corpus.column_types) or 'none'}.\nGive --group-by one of them; "
                "`ingest --chunk-tokens` adds the column work."
            )
        topic, source = settings["topic_column"], settings["source_column"]
        rows = sql.frame(
            connection,
            "training/evaluation/documents",
            corpus_key=corpus.key,
            run=run and run.name,
            group_pointer=group_by and sql.json_pointer(group_by),
            topic_pointer=topic and sql.json_pointer(topic),
            source_pointer=source and sql.json_pointer(source),
        )
        if not 2 <= rows["author"].n_unique() < rows.height:
            raise BlackgramError(
                f"The corpus {corpus.name} is too small to score: that takes two authors, and two "
                "documents by one of them.\nAdd documents, or cut long ones with "
                "`ingest --chunk-tokens 500`."
            )
        rows = with_copies_grouped(rows)
        # A document with no value in the column is a group of its own.
        alone = pl.when(pl.col("group").is_null()).then("doc_id")
        documents = rows.select(
            "doc_id",
            "author",
            pl.col("topic", "source").rank("dense"),
            label=pl.col("author").rle_id().cast(pl.Int64),
            group=pl.struct("group", alone).rank("dense").cast(pl.Int64),
        )
        texts = Texts(rows["text"], corpus.settings["lang"])
        name = f"{corpus.name} (filtered)" if run else corpus.name
        scored = rows if topic else rows.drop("topic", "source")
        fingerprint = digest(scored.rows(), corpus.settings["lang"])
        return cls(name, fingerprint, documents, texts, topic is not None, group_by)

    @property
    def labels(self) -> np.ndarray:
        return self.documents["label"].to_numpy()

    @property
    def groups(self) -> np.ndarray:
        return self.documents["group"].to_numpy()

    @cached_property
    def attributable(self) -> np.ndarray:
        """The rows of the authors who can be both learned and tested."""
        has_two = pl.col("group").n_unique().over("label") > 1
        return self.documents.select(has_two.arg_true()).to_series().to_numpy()

    @property
    def has_pairs(self) -> bool:
        return len(self.attributable) > 0

    @cached_property
    def folds(self) -> metrics.Folds:
        """Of the attributable rows; none if those are too few."""
        labels, groups = self.labels[self.attributable], self.groups[self.attributable]
        n_groups = len(np.unique(groups))
        if min(n_groups, np.bincount(labels).max(initial=0)) < metrics.N_FOLDS:
            return []
        folds = metrics.folds(labels, groups if n_groups < len(groups) else None)
        return folds if all(len(np.unique(labels[training])) > 1 for training, _ in folds) else []

    @cached_property
    def topics(self) -> Topics:
        return Topics(self.documents)

    def metrics_for(self, attends: bool) -> list[str]:
        """For a model that has attention, or has none."""
        met = {
            "pairs": self.has_pairs,
            "folds": self.folds,
            "attention": attends,
            "topic_pairs": self.wants_topics and self.topics.has_pairs,
            "topic_folds": self.wants_topics and self.topics.folds,
        }
        return [name for name, metric in METRICS.items() if met.get(metric.needs, True)]

    @property
    def notices(self) -> list[Notice]:
        return self._about_the_folds() + self._about_the_topics()

    def _about_the_topics(self) -> list[Notice]:
        n_without = self.documents["topic"].null_count()
        if not self.wants_topics:
            return []
        if n_without == self.documents.height:
            lack = "has no topics, so it gets no scores across them"
        elif not self.topics.folds:
            lack = "gets no cross_topic_accuracy: no author has two topics"
        elif not self.topics.has_pairs:
            lack = "gets no cross_topic_auc: no two authors of one source share a topic"
        else:
            why = f"Documents left out of {self.name}'s scores across topics, for lack of one"
            return [Notice("no-topic", f"{why}: {n_without:,}.", count=n_without)] * bool(n_without)
        return [Notice("few-topics", f"{self.name} {lack}.")]

    def _about_the_folds(self) -> list[Notice]:
        unit = "documents" if len(np.unique(self.groups)) == len(self.groups) else "groups"
        if not self.has_pairs:
            *others, last = metrics_needing("folds", "pairs")
            cause = f"{self.name} gets no {', '.join(others)} or {last}: no author has two groups."
            return [Notice("one-group", cause, "Group by a column with more values.")]
        if not self.folds:
            cause = (
                f"{self.name} is too small for accuracy: {metrics.N_FOLDS} folds take at least two "
                f"authors with about {metrics.N_FOLDS} {unit} each."
            )
            cure = "Add documents, or cut long ones with `ingest --chunk-tokens 500`."
            return [Notice("few-folds", cause, cure)]
        n_left_out = len(np.unique(self.labels)) - len(np.unique(self.labels[self.attributable]))
        cause = f"Authors left out of {self.name}'s accuracy for lack of two {unit}: {n_left_out}."
        return [Notice("left-out-authors", cause, count=n_left_out)] * bool(n_left_out)

    def chance(self) -> dict[str, float]:
        """The scores of vectors that know nothing of the author."""
        scores = {"simrank": metrics.chance_simrank(self.labels)}
        if self.folds:
            scores["accuracy"] = 1 / len(np.unique(self.labels[self.attributable]))
        by_luck = {
            "verification_auc": 0.5,
            "cross_topic_auc": 0.5,
            "cross_topic_accuracy": 1 / len(np.unique(self.labels)),
        }
        return scores | {name: by_luck[name] for name in self.metrics_for(False) if name in by_luck}
