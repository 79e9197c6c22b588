"""How much a run leaks, as `leaks` would measure it on its first panel of authors."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from ... import sql
from ...progress import Progress
from ...settings.etl import FilterSettings
from ...sql import Connection
from ..store.corpora import Corpus
from ..store.runs import Run
from ..text.words import words_of
from .attack import Attack
from .evidence import lexicon_of
from .names import signed_documents
from .sample import SAMPLE

DOCUMENTS_AT_ONCE = 1000
SEARCHED_TOKENS = 2_000_000  # for names: thousands of documents, which give a share to a point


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
        sql.run(connection, f"clean/auto/{step}", **keys, **SAMPLE)
    return sql.frame(connection, "clean/auto/panel", panel=0)


def leak_of(parts: Iterable[pl.DataFrame], panel: pl.DataFrame, left: pl.Series) -> Leak:
    """`parts` are the words of the panel's documents that are `left`, and not emptied."""
    columns = "author_id", "doc", "key", "is_content"
    words = pl.concat(part.select(columns) for part in parts).with_row_index("place")
    named = Attack.on(words, panel, pl.col("doc").is_in(left.implode())).named().mean().fill_null(0)
    return Leak(named["named"][0], named["chance"][0], words.height)


def words_in_parts(texts: pl.DataFrame, stop_words: list[str]) -> Iterator[pl.DataFrame]:
    for part in [texts.clear(), *texts.iter_slices(DOCUMENTS_AT_ONCE)]:
        yield words_of(part.select("doc", "author_id", "text"), stop_words)


def measure_run(connection: Connection, corpus: Corpus, run: Run, progress: Progress) -> None:
    """Store the leak of the text that the run exports, unless the run has it."""
    if run.name_left is not None:
        return
    progress("Measuring the leak", 0)
    keys = {"run_key": run.key, "level_set": run.level_set, "corpus_key": corpus.key}
    panel = draw_panel(connection, keys, run.settings)
    sizes = {"most_tokens": SEARCHED_TOKENS, "n_tokens": corpus.n_tokens}
    texts = sql.frame(connection, "clean/auto/exported", **keys, **sizes)
    lexicon = lexicon_of(connection, corpus.settings["lang"], corpus.key, corpus.last_doc_key)
    signed = set(texts.filter("has_address")["doc"])

    def searched() -> Iterator[pl.DataFrame]:
        for words in words_in_parts(texts, lexicon.function_words):
            signed.update(signed_documents(texts, words, lexicon))
            yield words.drop_nulls("author_id")  # which only the panel has

    leak = vars(leak_of(searched(), panel, texts["doc"]))
    drawn = texts.filter("is_drawn")["doc"]
    name_left = len(signed.intersection(drawn)) / max(len(drawn), 1)
    figures = leak if panel.height else dict.fromkeys(leak)
    sql.run(connection, "store/runs/set_leak", **keys, **figures, name_left=name_left)
