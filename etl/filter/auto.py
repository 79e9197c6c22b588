"""`--ratio auto`: the least cut-off under which the corpus no longer leaks."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from ... import sql
from ...progress import Progress
from ...settings.etl import FilterSettings
from ...sql import Connection
from ..evidence.attack import Attack
from ..evidence.sample import SAMPLE
from ..evidence.words import function_words, words_of
from ..store.corpora import Corpus
from .masks import masked

N_STEPS = 16
DOCUMENTS_AT_ONCE = 1000
PLAIN_COVERAGE = 0.2
# Without --leak-target, the target rises between these two with the raw text's leak. A large leak
# has a long tail of topics, which only far more cutting would remove.
RAW_LEAKS, TARGETS = (0.25, 0.7), (0.02, 0.15)
LEAST_KEPT = 0.5  # of the words: what takes more is no longer a cleaning


@dataclass(frozen=True)
class Choice:
    """The leaks are null for a corpus that is too small to measure."""

    is_auto: bool = True
    level: float = 0
    leak_aim: float | None = None
    leak_before: float | None = None
    leak_after: float | None = None
    leak_chance: float | None = None


def choose_level(
    connection: Connection,
    corpus: Corpus,
    keys: dict[str, int],
    settings: FilterSettings,
    progress: Progress,
) -> Choice:
    """Measures as `leaks` does, on its first panel of authors."""
    progress("Measuring the leak", 0)
    sql.run(connection, "filter/auto/documents", **keys, **settings)
    sql.run(connection, "filter/auto/sample", **SAMPLE)
    if not (documents := sql.frame(connection, "filter/auto/panel", panel=0)).height:
        return Choice()
    for name in ("overrides/rules", "auto/trial", "overrides/spotted", "overrides/hits"):
        sql.run(connection, f"filter/{name}", **keys, **settings, authors=[])
    sentences, hits = (
        sql.frame(connection, f"filter/auto/{part}", **keys) for part in ("sentences", "hits")
    )
    levels = sql.frame(
        connection, "filter/auto/levels", **keys, n_steps=N_STEPS, plain_coverage=PLAIN_COVERAGE
    )["level"].to_list()
    sql.run(connection, "filter/auto/end")
    numbered = sentences.with_columns(part=pl.col("doc") // DOCUMENTS_AT_ONCE)
    parts = numbered.partition_by("part", include_key=False)
    stop_words = function_words(corpus.settings["lang"])

    @cache
    def measured(level: float | None) -> tuple[float, float, int]:
        """The leak, what chance would give, and the number of words. No level is the raw text."""
        texts = pl.concat(_texts(part, hits, level, settings["cut"]) for part in parts)
        words = pl.concat(
            words_of(part, stop_words).select("author_id", "doc", "key", "is_content")
            for part in [texts.clear(), *texts.iter_slices(DOCUMENTS_AT_ONCE)]
        ).with_row_index("place")
        is_there = pl.col("doc").is_in(texts["doc"].implode())
        named = Attack.on(words, documents, is_there).named().mean().fill_null(0)
        return named["named"][0], named["chance"][0], words.height

    before, chance_before, _ = measured(None)
    if (aim := settings["leak_target"]) is None:
        aim = round(float(np.interp(before - chance_before, RAW_LEAKS, TARGETS)), 3)

    def takes_too_much(level: float) -> bool:
        return measured(level)[2] < LEAST_KEPT * measured(None)[2]

    def is_enough(level: float) -> bool:
        leak, chance, _ = measured(level)
        progress("Measuring the leak", measured.cache_info().currsize, None, f"{leak:.0%}")
        return leak - chance <= aim or takes_too_much(level)

    step = (
        0 if is_enough(levels[0]) else bisect_left(levels, True, 1, len(levels) - 1, key=is_enough)
    )
    step = min(step, len(levels) - 1)
    level = levels[step - 1] if step and takes_too_much(levels[step]) else levels[step]
    return Choice(True, level, aim, before, *measured(level)[:2])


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
