"""How much a run leaks on documents that it did not learn from, on the first panel of authors."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from ... import sql
from ...progress import Progress
from ...sql import Connection
from ..store.corpora import Corpus
from ..store.runs import Run
from ..text.words import function_words
from .masks import masked
from .measures import Panel, totals_of
from .sample import draw_sample

SEARCHED_TOKENS = 1_000_000  # for names: thousands of documents, which give a share to a point
N_LISTED = 3  # phrases of each author


def measure_run(connection: Connection, corpus: Corpus, run: Run, progress: Progress) -> None:
    """Store the run's leak and the phrases that are left, unless the run has them."""
    if run.name_left is not None:
        return
    progress("Measuring the leak", 0)
    keys = {"run_key": run.key, "level_set": run.level_set, "corpus_key": corpus.key}
    figures = dict.fromkeys(("named", "chance", "classifier", "raw_named", "raw_classifier"))
    stop_words, raw, left = function_words(corpus.settings["lang"]), None, None
    with ThreadPoolExecutor(1) as beside:  # one panel at a time, while the database gathers texts
        if draw_sample(connection, keys, run.settings).height:
            if run.is_auto:
                written = sql.frame(connection, "clean/run_leak/raw", **keys)
                raw = beside.submit(_raw_leak, written, stop_words)
            left = beside.submit(_leak, next(panels_as_new(connection, run, 1)), stop_words)
        sizes = {"most_tokens": SEARCHED_TOKENS, "n_tokens": corpus.n_tokens}
        drawn = sql.frame(connection, "clean/run_leak/drawn", **vars(run), **sizes)
        drawn = _with_kept_text(connection, run, drawn).drop_nulls("text")
        figures |= totals_of([drawn], ordinary_words(connection, run).to_list())
    figures |= raw.result() if raw else {}
    if left:
        leak, phrases = left.result()
        figures |= leak
        connection.register("phrases", phrases.to_arrow())
        sql.run(connection, "clean/run_leak/store_phrases", **keys)
    sql.run(connection, "store/runs/set_leak", **keys, **figures)


def _leak(
    documents: pl.DataFrame, stop_words: list[str]
) -> tuple[dict[str, float | None], pl.DataFrame]:
    panel = Panel(documents, stop_words)
    return {**panel.leak(), "classifier": panel.classifier()}, panel.worst_phrases(N_LISTED)


def _raw_leak(documents: pl.DataFrame, stop_words: list[str]) -> dict[str, float | None]:
    panel = Panel(documents, stop_words)
    return {"raw_named": panel.leak()["named"], "raw_classifier": panel.classifier()}


def panels_as_new(
    connection: Connection, run: Run, n_panels: int | None = None
) -> Iterator[pl.DataFrame]:
    """The `sampled` texts, less the cuts that held-out documents have taught."""
    keys = {"run_key": run.key, "level_set": run.level_set, "corpus_key": run.corpus_key}
    authors = sql.frame(connection, "clean/run_leak/late", **keys, n_panels=n_panels)["author"]
    for step in ("runs/overrides/rules", "clean/run_leak/unlearn", "runs/overrides/spotted"):
        sql.run(connection, step, **keys, authors=authors.to_list())
    sql.run(connection, "runs/overrides/hits", **keys)
    struck = sql.frame(connection, "clean/masks/struck", **keys)
    left = masked(struck if run.settings["cut"] == "span" else struck.clear())
    connection.register("masked", left.to_arrow())
    sql.run(connection, "clean/run_leak/anew")
    for panel in sql.frame(connection, "clean/run_leak/tried").partition_by("panel"):
        yield _with_kept_text(connection, run, panel)


def _with_kept_text(connection: Connection, run: Run, documents: pl.DataFrame) -> pl.DataFrame:
    """As `rebuilt_text` would give it, which holds all its groups in memory several times."""
    connection.register("wanted", documents.select("doc_key").to_arrow())
    kept = pl.col("kept")
    texts = (
        sql.frame(connection, "clean/run_leak/kept", run_key=run.key, corpus_key=run.corpus_key)
        .sort("doc_key", "position")
        .with_columns(text=kept.fill_null("") + pl.col("space_after"))
        .group_by("doc_key")
        .agg(pl.col("text").str.join(), n_kept=kept.count())
        .filter(pl.col("n_kept") > 0)
    )
    return documents.join(texts.drop("n_kept"), on="doc_key", how="left", maintain_order="left")


def ordinary_words(connection: Connection, run: Run) -> pl.Series:
    keys = {"corpus_key": run.corpus_key, "last_doc_key": run.last_doc_key}
    return sql.frame(connection, "clean/run_leak/ordinary_words", **keys)["word"]
