"""An arm of a stored corpus, a batch of documents at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import polars as pl
import pyarrow as pa

from ... import sql
from ...progress import Progress
from ...settings.arms import ARMS, Arm
from ...settings.etl import ArmSettings
from ...settings.implementations import implementation
from ...sql import Connection
from ..store.corpora import find_corpus
from ..store.runs import Run, find_run, stored_runs

BATCH_TOKENS = 1_000_000
Learned = dict[str, Any]


class Rewriter(Protocol):
    @staticmethod
    def learn(connection: Connection, corpus_key: int, settings: Mapping[str, Any]) -> Learned:
        """All that `apply` needs of the corpus, as JSON: a model keeps it, to rewrite new text."""

    @staticmethod
    def apply(texts: pl.Expr, learned: Learned) -> pl.Expr: ...


def rewritten(texts: Any, arm: str, learned: Learned) -> pl.Series:
    rewriter: Rewriter = implementation(str(ARMS[arm].rewriter))
    frame = pl.DataFrame({"text": texts}, {"text": pl.String})
    return frame.select(rewriter.apply(pl.col("text"), learned)).to_series()


@dataclass(frozen=True)
class ArmDocuments:
    """Those of a corpus, up to the last that the arm's run saw."""

    arm: Arm
    settings: ArmSettings
    corpus: str
    corpus_key: int
    last_doc_key: int
    run: Run | None

    @classmethod
    def find(cls, connection: Connection, settings: ArmSettings) -> "ArmDocuments":
        """An arm with no cuts needs no run: it is a whole corpus, by default the latest run's."""
        arm, name = ARMS[settings["arm"]], settings["corpus"] or None
        if arm.cuts or settings["run"] is not None:
            run = find_run(connection, settings["run"], name)
            return cls(arm, settings, run.corpus, run.corpus_key, run.last_doc_key, run)
        latest = [one for one in stored_runs(connection).values() if name in (None, one.corpus)][
            -1:
        ]
        corpus = find_corpus(connection, latest[0].corpus if latest else name)
        return cls(arm, settings, corpus.name, corpus.key, corpus.last_doc_key, None)

    def learn(self, connection: Connection) -> Learned | None:
        if self.arm.rewriter is None:
            return None
        return implementation(self.arm.rewriter).learn(connection, self.corpus_key, self.settings)

    def batches(
        self,
        connection: Connection,
        learned: Learned | None,
        progress: Progress,
        *,
        with_tokens: bool,
    ) -> Iterator[tuple[pa.Table, int]]:
        """The rows of `arms/documents`, rewritten, and how many documents were emptied."""
        values = {**self.settings, **vars(self), "run_key": self.run and self.run.key}
        sql.run(connection, "arms/begin")
        sql.run(connection, self.arm.cuts or "arms/whole", **values)
        order = sql.row(connection, "arms/order", **values, batch_tokens=BATCH_TOKENS)
        stage, step = f"Exporting the {self.arm.name} arm", "arms/documents"
        values |= {"with_tokens": with_tokens, "as_stored": order["is_scattered"]}
        values |= {"is_raw": self.arm.name == "raw", "is_rewritten": learned is not None}
        if order["is_scattered"]:
            progress(stage, 0)
            for bounds in sql.rows(connection, "arms/ranges", as_stored=True):
                connection.register("rebuilt", sql.table(connection, step, **values, **bounds))
                sql.run(connection, "arms/sorted/add")
            sql.run(connection, "arms/sorted/sort")
            step = "arms/sorted/batch"
        ranges = sql.rows(connection, "arms/ranges", as_stored=False)
        for done, bounds in enumerate(ranges):
            progress(stage, done, len(ranges))
            rows = sql.table(connection, step, **values, **bounds).drop_columns("place")
            if learned is not None:
                texts = rewritten(rows["text"], self.arm.name, learned).to_arrow()
                rows = rows.set_column(rows.schema.get_field_index("text"), "text", texts)
            yield rows, bounds["n_documents"] - len(rows)
        progress(stage, len(ranges), len(ranges))
