"""What the page's script shows of each author: n-grams, and a sample of documents."""

from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import polars as pl

from .document import marked_spans
from .open_run import OpenRun

MOST_AUTHORS = 1_500
MOST_DOCUMENTS = 8  # of an author
DOCUMENT_TOKENS = (200, 1_200)  # the least worth reading, and the most
MOST_NGRAMS = 20
MOST_LINE_BREAKS = 2
_STEPS = (
    "audit/sample",
    "audit/turns",
    "filter/overrides/rules",
    "audit/any_ratio",
    "filter/overrides/spotted",
    "filter/overrides/hits",
)


@dataclass(frozen=True)
class Sample:
    n_authors: int
    n_documents: int  # at most, of each author; and so below
    n_tokens: int
    n_ngrams: int

    @classmethod
    def within(cls, tokens: int, n_authors: int) -> "Sample":
        least, most = DOCUMENT_TOKENS
        n_authors = max(1, min(n_authors, MOST_AUTHORS, tokens // least))
        share = tokens // n_authors
        n_documents = max(1, min(MOST_DOCUMENTS, share // least))
        return cls(n_authors, n_documents, min(most, share // n_documents), MOST_NGRAMS)


def sampled_authors(opened: OpenRun, authors: pl.DataFrame, sample: Sample) -> list[dict[str, Any]]:
    """Evenly spread over `authors`. Needs the temporary tables `turning_points` and `steps`."""
    last, gaps = authors.height - 1, max(1, sample.n_authors - 1)
    chosen = authors[[last * index // gaps for index in range(sample.n_authors)]]
    asked = vars(sample) | {"authors": chosen["author"].to_list()}
    for step in _STEPS:
        opened.execute(step, **asked)
    documents: dict[str, list[Any]] = {}
    sentences = opened.frame("audit/sampled_documents").iter_rows(named=True)
    for (author, *head), rows in groupby(sentences, itemgetter("author", "doc_id", "n_sentences")):
        documents.setdefault(author, []).append([*head, list(map(_sentence, rows))])
    listed = opened.frame("audit/show/black_ngrams", author=None, top=sample.n_ngrams)
    chips = listed.select("author", "ngram", "n_sentences", pl.col("level").round_sig_figs(3))
    ngrams = chips.rows_by_key("author")
    return [
        row | {"ngrams": ngrams.get(row["author"], []), "documents": documents[row["author"]]}
        for row in chosen.iter_rows(named=True)
    ]


def _sentence(row: dict[str, Any]) -> list[Any]:
    """As lists, not objects: their keys would be most of the page."""
    marks = sorted(row["marks"], key=lambda mark: (mark["start"], mark["n"]))
    spans = marked_spans(row["text"], row["tokens"], [(mark["start"], mark["n"]) for mark in marks])
    space = row["space_after"]
    return [
        row["text"],
        "\n" * min(space.count("\n"), MOST_LINE_BREAKS) or space[:1],
        [[*span, _short(mark["step"])] for span, mark in zip(spans, marks, strict=True)],
        [
            [_short(one["step"]), one["ngram"], one["level"] and float(f"{one['level']:.3g}")]
            for one in row["reasons"]
        ],
        *([] if row["override"] is None else [row["override"]]),
    ]


def _short(step: float) -> float:
    return int(step) if step.is_integer() else step
