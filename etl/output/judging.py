"""The task of `apply`: a batch of source rows in, their kept text and the reasons out."""

from pathlib import Path

import polars as pl

from ... import sql
from ...sql import schema
from ..clean.masks import masked
from ..clean.new_text import spans_in
from ..ingest.staging import tokenize_staged
from ..tasks.task import Task
from ..text.normal_forms import ngram_terms
from .rulebook import Rulebook

_MACROS = ("ngrams_of", "rebuilt_text", "visible", "template_of", "labels_of", "without_copies")


def judge(task: Task, staged: Path, book: Rulebook, has_reasons: bool) -> None:
    documents, sentences = tokenize_staged(staged, task.number, book.text)
    terms = ngram_terms(pl.col("spaced_tokens"), book.text["keep_apostrophes"])
    frames = {
        "new_documents": documents,
        "new_sentences": sentences.with_columns(terms=terms),
        "new_copies": pl.read_parquet(staged / "copies", glob=False),
    }
    known = book.authors.join(documents, on="author", how="semi")["author"].to_list()
    kinds = [*["reasons"] * has_reasons, "documents"]
    with task.writing(*kinds) as files, task.connect() as connection:
        for name, frame in frames.items():
            connection.register(name, frame.to_arrow())
        schema.install(connection, (f"views/{name}" for name in _MACROS))
        sql.run(connection, "output/apply/load", **book.tables, known=known)
        suspects = sql.frame(connection, "output/apply/suspects")
        connection.register("found", spans_in(suspects, book.clues, book.vocabulary).to_arrow())
        for step in ("output/apply/spotted", "runs/overrides/hits", "runs/overrides/verdicts"):
            sql.run(connection, step)
        struck = sql.frame(connection, "output/apply/struck", cut=book.run.settings["cut"])
        connection.register("masked", masked(struck).to_arrow())
        sql.run(connection, "output/apply/cut", **book.text, **files)
        if has_reasons:
            sql.run(connection, "output/apply/write_reasons", **files)
