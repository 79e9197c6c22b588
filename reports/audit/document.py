"""One document, sentence by sentence, with its black n-grams marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from ...errors import BlackgramError
from ...etl.store.names import check_unicode, nearest_names
from ...etl.text.normal_forms import composed
from ...notices import Noticed
from .open_run import OpenRun

Span = tuple[int, int]


@dataclass(frozen=True)
class DocumentAudit(Noticed):
    run: str
    doc_id: str
    author: str
    sentences: pl.DataFrame  # `spans` are the [start, end) of the black n-grams in `text`


def audit_document(opened: OpenRun, doc_id: str) -> DocumentAudit:
    found = _sentences(opened, doc_id)
    spans = [_spans(row) for row in found.iter_rows(named=True)]
    sentences = found.drop("tokens", "marks").with_columns(
        spans=pl.Series(spans, dtype=pl.List(pl.List(pl.Int32)))
    )
    return DocumentAudit(
        opened.run.name, doc_id, found["author"][0], sentences, notices=opened.run.notices
    )


def _sentences(opened: OpenRun, doc_id: str) -> pl.DataFrame:
    check_unicode("--doc", doc_id)
    if not (found := opened.frame("reports/find_document", doc_id=doc_id).rows()):
        raise _no_such_document(opened, doc_id)
    doc_key, author, has_overrides = found[0]
    opened.execute("reports/try_document", doc_key=doc_key)
    if has_overrides:
        for step in ("rules", "spotted", "hits"):
            opened.execute(f"runs/overrides/{step}", authors=[author])
    else:
        opened.execute("reports/black_hits", doc_key=doc_key, author=author)
    return opened.frame("reports/document", doc_key=doc_key)


def _spans(sentence: dict[str, Any]) -> list[Span]:
    marks = [(mark["start"], mark["n"]) for mark in sentence["marks"]]
    spans = token_spans(sentence["text"], sentence["tokens"]) if marks else []
    return sorted((spans[first][0], spans[first + n - 1][1]) for first, n in marks)


def token_spans(text: str, tokens: Sequence[str]) -> list[Span]:
    """Where each token stands in the text."""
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
    return spans


def _no_such_document(opened: OpenRun, doc_id: str) -> BlackgramError:
    run, similar = opened.run, opened.frame("reports/similar_documents", doc_id=doc_id)
    if homes := similar.filter(doc_id=doc_id)["corpus"].to_list():
        return BlackgramError(
            f"The run {run.name} did not see {doc_id}, which is in the corpus {homes[0]}.\n"
            f"Name a run that did with --run, or make one with `blackgram filter`."
        )
    return BlackgramError(
        f"There is no document {doc_id}.\n{nearest_names(doc_id, similar['doc_id'])}"
    )
