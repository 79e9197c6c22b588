"""One document, sentence by sentence, with its black n-grams marked."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ..errors import BlackgramError
from ..etl.store.names import check_unicode, nearest_names
from ..etl.text.normal_forms import composed
from .open_run import OpenRun

Span = tuple[int, int]


@dataclass(frozen=True)
class DocumentAudit:
    run: str
    doc_id: str
    author: str
    sentences: pl.DataFrame  # `spans` are the [start, end) of the black n-grams in `text`
    warnings: list[str]


def audit_document(opened: OpenRun, doc_id: str) -> DocumentAudit:
    check_unicode("--doc", doc_id)
    found = opened.frame("audit/find_document", doc_id=doc_id)
    if found.is_empty():
        raise _no_such_document(opened, doc_id)
    doc_key, author = found.row(0)
    opened.execute("audit/try_document", doc_key=doc_key)
    opened.execute("filter/overrides/rules", authors=[author])
    opened.execute("filter/overrides/spotted")
    opened.execute("filter/overrides/hits")
    sentences = opened.frame("audit/document", doc_key=doc_key)
    spans = [
        sorted(marked_spans(text, tokens, [(mark["start"], mark["n"]) for mark in marks]))
        for text, tokens, marks in sentences.select("text", "tokens", "marks").iter_rows()
    ]
    sentences = sentences.drop("tokens", "marks").with_columns(
        spans=pl.Series(spans, dtype=pl.List(pl.List(pl.Int32)))
    )
    return DocumentAudit(opened.run.name, doc_id, author, sentences, opened.run.warnings)


def marked_spans(text: str, tokens: Sequence[str], marks: Sequence[tuple[int, int]]) -> list[Span]:
    """Where runs of tokens, each given as its first's index and its length, stand in the text."""
    if not marks:
        return []
    spans, end = [], 0
    for token in tokens:
        start = end
        while text[start : start + 1].isspace():
            start += 1
        end = start + len(token)
        if text[start:end] != token:  # tokens have composed accents, and the text may not
            ends = range(start + 1, len(text) + 1)
            end = next((e for e in ends if composed(text[start:e]) == token), end)
        spans.append((start, end))
    return [(spans[first][0], spans[first + n - 1][1]) for first, n in marks]


def _no_such_document(opened: OpenRun, doc_id: str) -> BlackgramError:
    run, similar = opened.run, opened.frame("audit/similar_documents", doc_id=doc_id)
    if homes := similar.filter(pl.col("doc_id") == doc_id)["corpus"].to_list():
        return BlackgramError(
            f"The run {run.name} did not see {doc_id}, which is in the corpus {homes[0]}.\n"
            f"Name a run that did with --run, or make one with `blackgram filter`."
        )
    return BlackgramError(
        f"There is no document {doc_id}.\n{nearest_names(doc_id, similar['doc_id'])}"
    )
