"""`--ratio auto`: all that the cleaner has found, or the least cut-off that meets a target."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from ... import sql
from ...progress import Progress
from ...settings.etl import FilterSettings
from ...sql import Connection
from ..store.corpora import Corpus
from ..text.words import function_words
from .masks import masked
from .measures import Panel, n_words_in
from .sample import draw_sample

# The targets were chosen on the Senate, the news and 60 bloggers. The steps and bounds
# came with them, by judgement: no fitting of their own is on record.
N_STEPS = 16
PLAIN_COVERAGE = 0.2
# Without --leak-target, the paper's rule has one that rises between these two with the raw text's
# leak. A large leak has a long tail of topics, which only far more cutting would remove.
RAW_LEAKS, TARGETS = (0.25, 0.7), (0.02, 0.15)
LEAST_KEPT = 0.5  # of the words: what takes more is no longer a cleaning
DOCUMENTS_AT_ONCE = 1000


@dataclass(frozen=True)
class Choice:
    is_auto: bool = True
    level: float = 0
    leak_aim: float | None = None


@dataclass(frozen=True)
class Leak:
    named: float  # the share of documents that ten phrases of each author name
    chance: float
    n_words: int


def choose_level(
    connection: Connection,
    corpus: Corpus,
    keys: dict[str, int],
    settings: FilterSettings,
    progress: Progress,
) -> Choice:
    levels = sql.frame(
        connection, "clean/auto/levels", **keys, n_steps=N_STEPS, plain_coverage=PLAIN_COVERAGE
    )["level"].to_list()
    takes_all = settings["selector"] == "evidence"
    if takes_all and settings["leak_target"] is None:
        return Choice(level=levels[-1])
    progress("Measuring the leak", 0)
    if (panel := draw_sample(connection, keys, settings)).is_empty():
        return Choice(level=levels[-1 if takes_all else 0])
    for name in (
        "runs/overrides/rules",
        "clean/auto/trial",
        "runs/overrides/spotted",
        "runs/overrides/hits",
    ):
        sql.run(connection, name, **keys, **settings, authors=[])
    sentences, hits = (
        sql.frame(connection, f"clean/auto/{part}", **keys) for part in ("sentences", "hits")
    )
    sql.run(connection, "clean/auto/end")
    numbered = sentences.with_columns(part=pl.col("doc") // DOCUMENTS_AT_ONCE)
    parts = numbered.partition_by("part", include_key=False)
    stop_words = function_words(corpus.settings["lang"])

    @cache
    def measured(level: float | None) -> Leak:
        """No level is the raw text."""
        texts = pl.concat(_texts(part, hits, level, settings["cut"]) for part in parts)
        left = panel.join(texts.drop("author_id"), on="doc", how="left", maintain_order="left")
        return Leak(**Panel(left, stop_words).leak(), n_words=n_words_in(texts["text"]))

    raw = measured(None)
    if (aim := settings["leak_target"]) is None:
        aim = round(float(np.interp(raw.named - raw.chance, RAW_LEAKS, TARGETS)), 3)

    def takes_too_much(level: float) -> bool:
        return measured(level).n_words < LEAST_KEPT * raw.n_words

    def is_enough(level: float) -> bool:
        leak = measured(level)
        progress("Measuring the leak", measured.cache_info().currsize, None, f"{leak.named:.0%}")
        return leak.named - leak.chance <= aim or takes_too_much(level)

    step = (
        0 if is_enough(levels[0]) else bisect_left(levels, True, 1, len(levels) - 1, key=is_enough)
    )
    step = min(step, len(levels) - 1)
    level = levels[step - 1] if step and takes_too_much(levels[step]) else levels[step]
    return Choice(True, level, aim)


def _texts(
    sentences: pl.DataFrame, hits: pl.DataFrame, level: float | None, cut: str
) -> pl.DataFrame:
    left = sentences if level is None else _left(sentences, hits, level, cut)
    return left.group_by("doc", maintain_order=True).agg(
        pl.first("author_id"), text=(pl.col("text") + pl.col("space_after")).str.join()
    )


def _left(sentences: pl.DataFrame, hits: pl.DataFrame, level: float, cut: str) -> pl.DataFrame:
    """The sentences' text as a run with that cut-off would export it."""
    key = ["doc", "position"]
    is_near = pl.col("doc").is_between(sentences["doc"][0], sentences["doc"][-1])
    spans = (
        hits.filter(is_near, pl.col("level") <= level)
        .group_by(key)
        .agg(spans=pl.struct("start", "n"))
    )
    marked = sentences.filter(~pl.col("is_set_aside")).join(
        spans, on=key, how="left", maintain_order="left"
    )
    struck = marked.filter(pl.col("spans").is_not_null())
    parts = [marked.filter(pl.col("spans").is_null()), *([masked(struck)] if cut == "span" else [])]
    return pl.concat(part.select(sentences.columns) for part in parts).sort(key)
