"""The patterns of masked text that weigh most for and against an answer, with a use of each.

The evidence from masked text is a sum over its patterns, so each one's weight is its own term.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from ...etl.text.passages import n_passages, passages
from .masks import tokens_of
from .patterns import Counts, Patterns, ngrams_in

N_FOR, N_AGAINST = 6, 3
CONTEXT_TOKENS = 8
TEXTS_AT_ONCE = 200


@dataclass(frozen=True)
class Reasons:
    # doc_id, author, rival, side, term, weight, n_uses, the three rates, and a line that has it
    rows: pl.DataFrame
    rates: pl.DataFrame  # term, author, n_uses, per_1000_words: in every candidate


def reasons_for(
    patterns: Patterns,
    known: pl.DataFrame,
    counts: Counts,
    questions: pl.DataFrame,
    passage_chars: int,
    weights_of: Callable[[np.ndarray, slice], np.ndarray],
) -> Reasons:
    """`known` passages have doc_id, author and text, and those `counts`; `questions` a rival too.

    `weights_of` turns the mean vectors of a slice of the questions into each pattern's weight.
    """
    names = patterns.names()
    terms, column = np.unique(names.to_numpy(), return_index=True)
    merged = shares_by(np.searchsorted(terms, names.to_numpy())).sign().T
    authors = known["author"].unique().sort()
    labels = authors.search_sorted(known["author"]).to_numpy()
    members = shares_by(labels).sign()
    totals = (members @ counts.uses[:, column]).toarray()
    rates = 1000 * totals / (members @ counts.n_words).clip(1)[:, None]
    found = []
    for start in range(0, questions.height, TEXTS_AT_ONCE):
        some = questions.slice(start, TEXTS_AT_ONCE)
        parts = passages(some.with_row_index("owner"), n_passages(passage_chars))
        own, means = patterns.counts(parts["text"].to_list()), shares_by(parts["owner"].to_numpy())
        weights = weights_of(means @ patterns.vectors(own), slice(start, start + some.height))
        row, term, weight = _strongest(weights @ merged)
        n_uses = (means.sign() @ own.uses[:, column]).toarray()[row, term]
        first, second = (
            authors.search_sorted(some[one]).to_numpy()[row] for one in ("author", "rival")
        )
        # A use in the text; or, if it has none, one by the author who uses the term more.
        user = np.where(rates[first, term] > rates[second, term], first, second)
        in_text = _richest(own, column[term], parts["owner"].to_numpy(), row)
        in_known = _richest(counts, column[term], labels, user) + parts.height
        sources = pl.concat(one.select("doc_id", "text") for one in (parts, known))
        lines = _lines(patterns, sources, np.where(n_uses, in_text, in_known), column[term])
        rows = some[row].select(
            "doc_id",
            "author",
            "rival",
            side=pl.Series(np.where(weight > 0, "for", "against"), dtype=pl.String),
            term=pl.Series(terms[term].tolist(), dtype=pl.String),
            weight=weight.astype(float),
            n_uses=n_uses.astype(np.int64),
            rate_in_text=1000 * n_uses / (means.sign() @ own.n_words).clip(1)[row],
            rate_in_author=rates[first, term],
            rate_in_rival=rates[second, term],
        )
        found.append(rows.hstack(lines))
    rows = pl.concat(found)
    shown = np.searchsorted(terms, rows["term"].unique().sort().to_numpy())
    by_author = {
        "term": terms[shown].repeat(len(authors)).tolist(),
        "author": authors.gather(np.tile(np.arange(len(authors)), len(shown))),
        "n_uses": totals[:, shown].T.ravel().astype(np.int64),
        "per_1000_words": rates[:, shown].T.ravel(),
    }
    return Reasons(rows, pl.DataFrame(by_author))


def shares_by(owners: np.ndarray) -> sparse.csr_matrix:
    """Takes the mean of each owner's rows. Its signs take their sum."""
    shares = 1 / np.bincount(owners)[owners]
    return sparse.csr_matrix((shares, (owners, np.arange(len(owners)))))


def _strongest(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    order = np.argsort(-weights, 1, kind="stable")
    picked = np.c_[order[:, :N_FOR], order[:, N_FOR:][:, ::-1][:, :N_AGAINST]]
    row, term = np.arange(len(weights)).repeat(picked.shape[1]), picked.ravel()
    return row, term, weights[row, term]


def _richest(
    counts: Counts, columns: np.ndarray, owners: np.ndarray, wanted: np.ndarray
) -> np.ndarray:
    """For each of the columns, the wanted owner's passage that has most of it."""
    return (counts.uses[:, columns].toarray() * (owners[:, None] == wanted)).argmax(0)


def _lines(
    patterns: Patterns, sources: pl.DataFrame, rows: np.ndarray, columns: np.ndarray
) -> pl.DataFrame:
    """line_from, left, match and right of the first use of each pattern in its source's row."""
    distinct, row = np.unique(rows, return_inverse=True)
    tokens = patterns.masks.read(tokens_of(sources["text"].gather(distinct)))
    wanted = pl.DataFrame({"row": row.astype(np.uint32), "key": patterns.keys.gather(columns)})
    uses = ngrams_in(tokens).join(wanted, ["row", "key"], "semi").sort("first")
    placed = wanted.with_columns(line_from=sources["doc_id"].gather(rows)).join(
        uses.unique(["row", "key"], keep="first"), ["row", "key"], "left", maintain_order="left"
    )
    at, first, last = (pl.col(one).cast(pl.Int64) for one in ("at", "first", "last"))
    around = (
        placed.with_row_index("reason")
        .with_columns(at=pl.int_ranges(first - CONTEXT_TOKENS, last + CONTEXT_TOKENS + 1))
        .explode("at")
        .join(
            tokens.select("row", "piece", at=pl.int_range(pl.len())),
            ["at", "row"],
            "left",
            maintain_order="left",
        )
    )
    parts = {"left": at < first, "match": at.is_between(first, last), "right": at > last}
    lines = around.group_by("reason", maintain_order=True).agg(
        pl.col("line_from").filter(first.is_not_null()).first(),
        *(
            pl.col("piece").filter(is_part).str.join().str.replace_all(r"\s+", " ").alias(name)
            for name, is_part in parts.items()
        ),
    )
    space = pl.col("match").str.extract(r"^( ?)")
    return lines.drop("reason").with_columns(
        pl.col("match").str.strip_chars_start(), left=pl.col("left") + space
    )
