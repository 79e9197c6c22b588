"""Overrides in the database: tokenized like the corpus, and checked against it."""

from dataclasses import asdict
from typing import Any

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...settings.etl import TextSettings
from ...sql import Connection
from ..store.corpora import Corpus
from ..store.names import nearest_names
from ..text.normal_forms import ngram_terms
from ..text.token_stream import TokenStream
from ..text.tokenizer import is_written
from .given_overrides import Override, Overrides

MOST_TOKENS = 100


def stored_overrides(connection: Connection, run_key: int) -> tuple[Override, ...]:
    found = sql.rows(connection, "runs/overrides/list", run_key=run_key)
    return tuple(Override(**row) for row in found)


def stage_overrides(connection: Connection, overrides: Overrides, corpus: Corpus) -> None:
    """Fill the temporary table `given`, and refuse rows that the corpus has no place for."""
    rows = pl.DataFrame([asdict(row) for row in overrides.rows], infer_schema_length=None)
    typed = rows["typed"].cast(pl.String)
    rows = rows.with_columns(
        ngram=as_ngrams(typed, corpus.settings), as_typed=as_typed(typed, corpus.settings)
    ).with_row_index("override", 1)
    connection.register("override_rows", rows.to_arrow())
    sql.run(connection, "runs/overrides/stage")
    faults = sql.rows(
        connection, "runs/overrides/faults", corpus_key=corpus.key, most_tokens=MOST_TOKENS
    )
    if faults:
        fault = faults[0]
        explained = _explain_fault(connection, fault, overrides, corpus)
        raise BlackgramError(f"{overrides.place(fault['override'])} {explained}")


def as_ngrams(phrases: pl.Series, settings: TextSettings) -> pl.Series:
    """Each phrase as the filter spells n-grams: its tokens, lower-cased and joined by spaces."""
    written = phrases.unique().to_frame("phrase").filter(is_written("phrase"))["phrase"]
    if written.is_empty():
        return phrases.clear(len(phrases))
    tokens = TokenStream.of(written, settings)
    terms = ngram_terms(pl.lit(tokens.spelled(tokens.text_bounds)), settings["keep_apostrophes"])
    return phrases.replace_strict(written, pl.select(terms).to_series(), default=None)


def as_typed(phrases: pl.Series, settings: TextSettings) -> pl.Series:
    """Each phrase taken for tokens already. `U.S.` is one token, but `u.s.` would be cut in two."""
    terms = ngram_terms(pl.lit(phrases), settings["keep_apostrophes"])
    return pl.select(terms.str.replace_all(r"\s+", " ")).to_series()


def _explain_fault(
    connection: Connection, fault: dict[str, Any], overrides: Overrides, corpus: Corpus
) -> str:
    row = overrides.rows[fault["override"] - 1]
    match fault["kind"]:
        case "author":
            known = sql.frame(connection, "runs/overrides/authors", corpus_key=corpus.key)
            return (
                f"names the author {row.author}, who is not in the corpus {corpus.name}.\n"
                + nearest_names(row.author or "", known["author"])
            )
        case "document":
            by = f" by {row.author}" if row.author else ""
            return (
                f"names the document {row.doc_id}{by}, which is not in the corpus {corpus.name}.\n"
                "Copy its doc_id from `blackgram audit` or the view `documents`."
            )
        case "position":
            return (
                f"names sentence {row.position} of {row.doc_id}, whose last is {fault['detail']}.\n"
                "Positions count from 0, as `blackgram audit --doc` shows them."
            )
        case "length":
            return f"has an n-gram of over {MOST_TOKENS} tokens.\nGive a part of it."
    other = overrides.place(fault["detail"])
    return f"contradicts {other[0].lower()}{other[1:]}.\nDelete one of the two."
