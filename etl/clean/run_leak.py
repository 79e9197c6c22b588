"""How much a run leaks on documents that it did not learn from, on the first panel of authors."""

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
    sizes = {"most_tokens": SEARCHED_TOKENS, "n_tokens": corpus.n_tokens}
    drawn = sql.frame(connection, "clean/run_leak/drawn", **keys, **sizes, run=run.name)
    figures = totals_of(connection, [drawn], ordinary_words(connection, run).to_list())
    figures |= dict.fromkeys(("named", "chance", "classifier", "raw_named", "raw_classifier"))
    if draw_sample(connection, keys, run.settings).height:
        stop_words = function_words(corpus.settings["lang"])
        if run.is_auto:
            raw = Panel(sql.frame(connection, "clean/run_leak/raw", **keys), stop_words)
            figures |= {"raw_named": raw.leak()["named"], "raw_classifier": raw.classifier()}
            del raw
        stage_as_new(connection, run, n_panels=1)
        panel = Panel(sql.frame(connection, "clean/run_leak/panel"), stop_words)
        figures |= panel.leak() | {"classifier": panel.classifier()}
        connection.register("phrases", panel.worst_phrases(N_LISTED).to_arrow())
        sql.run(connection, "clean/run_leak/store_phrases", **keys)
    sql.run(connection, "store/runs/set_leak", **keys, **figures)


def stage_as_new(connection: Connection, run: Run, n_panels: int | None = None) -> None:
    """Fill `as_new` with the `sampled` texts, less the cuts that held-out documents have taught."""
    keys = {"run_key": run.key, "level_set": run.level_set, "corpus_key": run.corpus_key}
    authors = sql.frame(connection, "clean/run_leak/late", **keys, n_panels=n_panels)["author"]
    for step in ("runs/overrides/rules", "clean/run_leak/unlearn", "runs/overrides/spotted"):
        sql.run(connection, step, **keys, authors=authors.to_list())
    sql.run(connection, "runs/overrides/hits", **keys)
    struck = sql.frame(connection, "clean/masks/struck", **keys)
    left = masked(struck if run.settings["cut"] == "span" else struck.clear())
    connection.register("masked", left.to_arrow())
    sql.run(connection, "clean/run_leak/as_new", **keys)


def ordinary_words(connection: Connection, run: Run) -> pl.Series:
    keys = {"corpus_key": run.corpus_key, "last_doc_key": run.last_doc_key}
    return sql.frame(connection, "clean/run_leak/ordinary_words", **keys)["word"]
