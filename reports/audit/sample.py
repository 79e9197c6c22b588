"""What the page's script shows of each author: n-grams, their examples, and sampled documents.

The script judges nothing. A sentence comes with the verdict that the run stored, and with those
that the filter's own rules give at the slider's other steps.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import polars as pl

from ...etl.clean.masks import masked
from ..pages.legible import with_whole_emoji
from .document import Span, token_spans
from .open_run import OpenRun

MOST_DOCUMENTS = 8  # of an author
DOCUMENT_TOKENS = (200, 1_200)  # the least worth reading, and the most
AUTHOR_TOKENS = 50  # rather than less of each author, some have no document
EXAMPLE_TOKENS = 40  # what an example is reckoned at
MOST_SEARCHED = 5_000  # of an author's sentences, for examples
MOST_LINE_BREAKS = 2
_STEPS = (
    "runs/overrides/rules",
    "runs/overrides/suspects",
    "reports/sample",
    "reports/sample_examples",
    "reports/turns",
    "reports/any_ratio",
    "runs/overrides/spotted",
    "runs/overrides/hits",
    "runs/overrides/verdicts",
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
    maskable = masked(opened.frame("reports/slider")).select("doc_key", "position", "step")
    opened.connection.register("maskable", maskable.to_arrow())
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
    marks, space = row["marks"], row["space_after"]
    spans = token_spans(row["text"], row["tokens"]) if marks or row["uses"] else []
    in_run = {mark["token"]: 0 for mark in marks if mark["is_black_in_run"]}
    sliding = {mark["token"]: mark["step"] for mark in marks if mark["step"] is not None}
    return [
        row["text"],
        "\n" * min(space.count("\n"), MOST_LINE_BREAKS) or space[:1],
        [
            [spans[start][0], spans[start + n - 1][1], place]
            for start, n, place in map(dict.values, row["uses"])
        ],
        [_pieces(spans, in_run), [_ruling(0, row["ruling"])]],
        [_pieces(spans, sliding), [_ruling(**one) for one in row["rulings"]]],
    ]


def _pieces(spans: list[Span], steps: Mapping[int, int]) -> list[list[int]]:
    """Each start, end and the step from which it is black. A space goes with its two neighbours."""
    pieces: list[list[int]] = []
    for token, step in sorted(steps.items()):
        start, end = spans[token]
        if (before := steps.get(token - 1)) is not None:
            if before >= step:
                pieces[-1][1] = start
            start = pieces[-1][1]
        if before == step:
            pieces[-1][1] = end
        else:
            pieces.append([start, end, step])
    return pieces


def _ruling(step: int, ruling: dict[str, Any]) -> list[Any]:
    """The `cause` is an n-gram if there is a level, and else why the sentence was set aside."""
    verdict, cause, level, override = ruling.values()
    shown_level = level and float(f"{level:.3g}")
    return [step, verdict, cause and with_whole_emoji(cause), shown_level, override]
