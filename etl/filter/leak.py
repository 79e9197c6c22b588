"""How much a run leaks, as `leaks` would measure it on its first panel of authors."""

from dataclasses import dataclass

import polars as pl

from ... import sql
from ...progress import Progress
from ...settings.etl import FilterSettings
from ...sql import Connection
from ..evidence.attack import Attack
from ..evidence.names import n_named
from ..evidence.sample import SAMPLE
from ..evidence.words import function_words, words_of
from ..store.corpora import Corpus
from ..store.runs import Run
from .evidence import lexicon_of

DOCUMENTS_AT_ONCE = 1000


@dataclass(frozen=True)
class Leak:
    named: float  # the share of documents that ten phrases of each author name
    chance: float
    n_words: int


def draw_panel(
    connection: Connection, keys: dict[str, int], settings: FilterSettings
) -> pl.DataFrame:
    """Fills the table `sampled`. The panel is empty if the corpus is too small to measure."""
    for step in ("documents", "sample", *("copies", "sample") * (not settings["drop_copies"])):
        sql.run(connection, f"filter/auto/{step}", **keys, **SAMPLE)
    return sql.frame(connection, "filter/auto/panel", panel=0)


def leak_of(texts: pl.DataFrame, panel: pl.DataFrame, stop_words: list[str]) -> Leak:
    """`texts` has doc, author_id and text for the panel's documents that are not emptied."""
    words = pl.concat(
        words_of(part, stop_words).select("author_id", "doc", "key", "is_content")
        for part in [texts.clear(), *texts.iter_slices(DOCUMENTS_AT_ONCE)]
    ).with_row_index("place")
    is_there = pl.col("doc").is_in(texts["doc"].implode())
    named = Attack.on(words, panel, is_there).named().mean().fill_null(0)
    return Leak(named["named"][0], named["chance"][0], words.height)


def measure_run(connection: Connection, corpus: Corpus, run: Run, progress: Progress) -> None:
    """Store the leak of the text that the run exports, unless the run has it."""
    if run.name_left is not None:
        return
    progress("Measuring the leak", 0)
    keys = {"run_key": run.key, "level_set": run.level_set, "corpus_key": corpus.key}
    if (panel := draw_panel(connection, keys, run.settings)).is_empty():
        return
    lang, texts = corpus.settings["lang"], sql.frame(connection, "filter/auto/exported", **keys)
    kept, before = texts.drop_nulls("text"), run.leak_before
    if before is None:
        raw = texts.select("doc", "author_id", text="raw")
        before = leak_of(raw, panel, function_words(lang)).named
    after = leak_of(kept.select("doc", "author_id", "text"), panel, function_words(lang))
    lexicon = lexicon_of(connection, lang, corpus.key, corpus.last_doc_key)
    n_signed = sum(
        n_named(part, words_of(part.select("doc", "text"), lexicon.function_words), lexicon)
        for part in kept.iter_slices(DOCUMENTS_AT_ONCE)
    )
    figures = {"leak_before": before, "leak_after": after.named, "leak_chance": after.chance}
    name_left = n_signed / max(kept.height, 1)
    sql.run(connection, "store/runs/set_leak", **keys, **figures, name_left=name_left)
