"""The words and patterns that speak for and against an answer, as Mosteller and Wallace weigh them.

A term's weight is how much likelier its count in the text is from the one author than from the
other. Counts are taken as negative binomial, so a word that comes in bursts weighs little.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import stats

from ..etl.text.words import CONTRACTED_WORD, WORD

N_TERMS = 1500  # those that most known passages have
PAIRED_TOKENS = 100  # a pattern is two of the commonest words or marks in a row
N_FOR, N_AGAINST = 6, 3
PRIOR_WORDS = 2000  # an author's rate starts from so many words at everyone's
LEAST_BURSTINESS = 0.1
CONTEXT_TOKENS = 8
_PIECE = rf"\s*(?:{CONTRACTED_WORD}|\S)"


@dataclass(frozen=True)
class Reasons:
    # doc_id, author, rival, side, term, weight, n_uses, the three rates, and a line that has it
    rows: pl.DataFrame
    rates: pl.DataFrame  # term, author, n_uses, per_1000_words: in every candidate


def reasons_for(known: pl.DataFrame, questions: pl.DataFrame) -> Reasons:
    """`known` passages have doc_id, author and text. `questions` have a `rival` too."""
    texts = pl.concat(one.select("doc_id", "author", "text") for one in (known, questions))
    tokens = _tokens(texts)
    uses = _uses(tokens, known.height)
    terms = uses["term"].unique().sort()
    counts = np.zeros((texts.height, len(terms)), np.float32)
    counts[uses["row"].to_numpy(), terms.search_sorted(uses["term"]).to_numpy()] = uses[
        "n"
    ].to_numpy()
    words = tokens.filter(pl.col("token").str.contains(WORD))["row"].to_numpy()
    sizes = np.bincount(words, minlength=texts.height).clip(1)[:, None]

    authors, own = known["author"].unique().sort(), slice(known.height)
    members = np.eye(len(authors), dtype=np.float32)[
        authors.search_sorted(known["author"]).to_numpy()
    ]
    totals, n_words = members.T @ counts[own], members.T @ sizes[own]
    rates = (totals + PRIOR_WORDS * totals.sum(0) / n_words.sum()) / (n_words + PRIOR_WORDS)
    expected = members @ rates * sizes[own]
    excess = ((counts[own] - expected) ** 2 - expected).sum(0) / (expected**2).sum(0)
    burstiness = excess.clip(min=LEAST_BURSTINESS)

    found, size = counts[known.height :], sizes[known.height :]
    first, second = (
        authors.search_sorted(questions[one]).to_numpy() for one in ("author", "rival")
    )
    # A rate that rests on few uses is itself in doubt, which widens the counts that it allows.
    spreads = burstiness + 1 / (rates * (n_words + PRIOR_WORDS)).clip(min=1)
    weights = np.subtract(
        *(_likelihood(found, rates[one] * size, spreads[one]) for one in (first, second))
    )
    order = np.argsort(-weights, 1, kind="stable")
    picked = np.c_[order[:, :N_FOR], order[:, N_FOR:][:, ::-1][:, :N_AGAINST]]
    row, column = np.arange(questions.height).repeat(picked.shape[1]), picked.ravel()
    per_1000 = 1000 * totals / n_words
    rows = questions[row].select(
        "doc_id",
        "author",
        "rival",
        side=pl.Series(np.where(weights[row, column] > 0, "for", "against"), dtype=pl.String),
        term=terms.gather(column),
        weight=weights[row, column],
        n_uses=found[row, column].astype(np.int64),
        rate_in_text=1000 * (found / size)[row, column],
        rate_in_author=per_1000[first[row], column],
        rate_in_rival=per_1000[second[row], column],
        row=pl.Series(known.height + row, dtype=pl.UInt32),
    )
    shown = np.unique(column)
    by_author = {
        "term": terms.gather(shown.repeat(len(authors))),
        "author": authors.gather(np.tile(np.arange(len(authors)), len(shown))),
        "n_uses": totals[:, shown].T.ravel().astype(np.int64),
        "per_1000_words": per_1000[:, shown].T.ravel(),
    }
    return Reasons(_with_lines(rows, texts, tokens, uses, known.height), pl.DataFrame(by_author))


def _tokens(texts: pl.DataFrame) -> pl.DataFrame:
    """A piece is a token as written, with the space before it."""
    pieces = texts.select(piece=pl.col("text").str.extract_all(_PIECE)).with_row_index("row")
    token = pl.col("piece").str.strip_chars().str.to_lowercase()
    return pieces.explode("piece").drop_nulls().with_columns(token=token).with_row_index("place")


def _uses(tokens: pl.DataFrame, n_known: int) -> pl.DataFrame:
    """For each row and common term: how often, and where first."""
    token, row = pl.col("token"), pl.col("row")
    commonest = (
        tokens.filter(row < n_known)
        .group_by("token")
        .len()
        .top_k(PAIRED_TOKENS, by=["len", "token"])
    )
    is_common = token.is_in(commonest["token"].implode())
    pairs = tokens.with_columns(following=pl.col("piece").shift(-1).str.to_lowercase()).filter(
        is_common, is_common.shift(-1), row == row.shift(-1)
    )
    terms = [
        tokens.select("row", "place", term=token, length=1),
        pairs.select(
            "row", "place", term=token + pl.col("following").str.replace(r"^\s+", " "), length=2
        ),
    ]
    uses = pl.concat(terms).group_by("row", "term").agg(pl.min("place", "length"), n=pl.len())
    spread = uses.filter(row < n_known).group_by("term").len().top_k(N_TERMS, by=["len", "term"])
    return uses.join(spread, "term", "semi")


def _likelihood(counts: np.ndarray, means: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    return stats.nbinom.logpmf(counts, 1 / spreads, 1 / (1 + spreads * means))


def _with_lines(
    rows: pl.DataFrame, texts: pl.DataFrame, tokens: pl.DataFrame, uses: pl.DataFrame, n_known: int
) -> pl.DataFrame:
    """A use in the text; or, if it has none, one by the author who uses the term more."""
    located = uses.join(rows, "term", "semi").join(texts.drop("text").with_row_index("row"), "row")
    where = pl.struct("place", "length", line_from="doc_id").alias("use")
    in_known = (
        located.filter(pl.col("row") < n_known)
        .sort("place")
        .group_by("term", user="author")
        .agg(where.first().alias("other"))
    )
    user = (
        pl.when(pl.col("rate_in_author") > pl.col("rate_in_rival"))
        .then("author")
        .otherwise("rival")
    )
    rows = (
        rows.with_columns(user=user)
        .join(located.select("row", "term", where), ["row", "term"], "left", maintain_order="left")
        .join(in_known, ["term", "user"], "left", maintain_order="left")
        .with_columns(use=pl.coalesce("use", "other"))
        .unnest("use")
        .with_row_index("reason")
    )
    offset = pl.col("at") - pl.col("place").cast(pl.Int64)
    around = (
        rows.drop_nulls("place")
        .select("reason", "place", "length", own=pl.lit(tokens["row"]).gather(pl.col("place")))
        .with_columns(
            at=pl.int_ranges(
                pl.col("place").cast(pl.Int64) - CONTEXT_TOKENS,
                pl.col("place") + pl.col("length") + CONTEXT_TOKENS,
            )
        )
        .explode("at")
        .join(
            tokens.select("piece", own="row", at=pl.col("place").cast(pl.Int64)),
            ["at", "own"],
            maintain_order="left",
        )
    )
    parts = {
        "left": offset < 0,
        "match": offset.is_between(0, pl.col("length"), "left"),
        "right": offset >= pl.col("length"),
    }
    lines = around.group_by("reason").agg(
        pl.col("piece").filter(is_part).str.join().str.replace_all(r"\s+", " ").alias(name)
        for name, is_part in parts.items()
    )
    space = pl.col("match").str.extract(r"^( ?)")
    lines = lines.with_columns(pl.col("match").str.strip_chars_start(), left=pl.col("left") + space)
    joined = rows.join(lines, "reason", "left", maintain_order="left")
    return joined.drop("reason", "row", "user", "place", "length", "other")
