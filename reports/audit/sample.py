"""What the page's script shows of each author: n-grams, their examples, and sampled documents."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import polars as pl

from ..pages.legible import with_whole_emoji
from .document import marked_spans
from .open_run import OpenRun

MOST_DOCUMENTS = 8  # of an author
DOCUMENT_TOKENS = (200, 1_200)  # the least worth reading, and the most
AUTHOR_TOKENS = 50  # rather than less of each author, some have no document
EXAMPLE_TOKENS = 40  # what an example is reckoned at
MOST_SEARCHED = 5_000  # of an author's sentences, for examples
MOST_LINE_BREAKS = 2
_STEPS = (
    "reports/sample",
    "reports/sample_examples",
    "reports/turns",
    "runs/overrides/rules",
    "reports/any_ratio",
    "runs/overrides/spotted",
    "runs/overrides/hits",
)


@dataclass(frozen=True)
class Sample:
    n_authors: int  # who have documents
    n_documents: int  # at most, of each of them
    n_tokens: int  # of each document
    n_ngrams: int  # at most, in all
    n_examples: int

    @classmethod
    def within(cls, tokens: int, n_authors: int) -> "Sample":
        least, most = DOCUMENT_TOKENS
        n_authors = max(1, min(n_authors, tokens // AUTHOR_TOKENS))
        share = tokens // n_authors
        n_documents = max(1, min(MOST_DOCUMENTS, share // least))
        n_tokens = min(most, share // n_documents)
        return cls(n_authors, n_documents, n_tokens, tokens, tokens // EXAMPLE_TOKENS)


def sampled_authors(opened: OpenRun, authors: pl.DataFrame, sample: Sample) -> list[dict[str, Any]]:
    """All `authors`. Needs the temporary tables `turning_points` and `steps`."""
    names = authors["author"].to_list()
    last, gaps = len(names) - 1, max(1, sample.n_authors - 1)
    chosen = [names[last * index // gaps] for index in range(sample.n_authors)]
    asked = vars(sample) | {"authors": names, "chosen": chosen, "n_searched": MOST_SEARCHED}
    listed = opened.frame("reports/listed_ngrams", **asked)
    for step in _STEPS:
        opened.execute(step, **asked)
    excerpts: dict[tuple[str, bool], list[Any]] = defaultdict(list)
    sentences = opened.frame("reports/sampled_documents").iter_rows(named=True)
    excerpt = itemgetter("author", "doc_id", "n_sentences", "example_at")
    for (author, doc_id, n_sentences, at), rows in groupby(sentences, excerpt):
        head = [doc_id, n_sentences if at is None else at]
        excerpts[author, at is not None].append([*head, list(map(_sentence, rows))])
    ngrams = defaultdict(list)
    chips = listed.select("author", "ngram", "n_sentences", pl.col("level").round_sig_figs(3))
    for author, ngram, *figures in chips.iter_rows():
        ngrams[author].append([with_whole_emoji(ngram), *figures])
    return [
        row
        | {"ngrams": ngrams[name]}
        | {"documents": excerpts[name, False], "examples": excerpts[name, True]}
        for name, row in zip(names, authors.iter_rows(named=True), strict=True)
    ]


def _sentence(row: dict[str, Any]) -> list[Any]:
    """As lists, not objects: their keys would be most of the page."""

    def placed(marks: list[dict[str, Any]], key: str) -> list[Any]:
        runs = sorted((mark["start"], mark["n"], mark[key]) for mark in marks)
        spans = marked_spans(row["text"], row["tokens"], [run[:2] for run in runs])
        return [[*span, run[2]] for span, run in zip(spans, runs, strict=True)]

    space = row["space_after"]
    return [
        row["text"],
        "\n" * min(space.count("\n"), MOST_LINE_BREAKS) or space[:1],
        placed(row["marks"], "step"),
        placed(row["uses"], "place"),
        [
            [step, with_whole_emoji(ngram), level and float(f"{level:.3g}")]
            for step, ngram, level in map(dict.values, row["reasons"])
        ],
        *([] if row["override"] is None else [row["override"]]),
    ]
