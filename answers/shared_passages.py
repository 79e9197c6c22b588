"""Sets aside what texts share word for word, and warns of it."""

import polars as pl

from ..etl.text.shared_text import FEWEST_REPEATS, without_shared_lines, without_shared_runs
from ..etl.text.words import WORD
from ..notices import Notice, Notices
from ..settings.training import Typography
from ..wording import counted, some
from .documents import in_one_typography

NEARLY_ALL = 0.9
NAMED, NAMED_CHARS = 3, 60


def set_aside(texts: pl.DataFrame, settings: Typography, notices: Notices) -> pl.Series:
    """The texts in one typography and without those passages, which a notice names.

    Each row has a `text`, the `case` within which it is compared, a boolean `is_unknown`, and a
    `writer` or null. A passage goes if both sides of a case have it, or if a writer's texts keep
    repeating it.
    """
    texts = texts.with_row_index("doc").with_columns(n_by_writer=pl.len().over("writer"))
    texts, lines = without_shared_lines(texts)
    texts = in_one_typography(texts, settings)
    left, runs = without_shared_runs(texts)
    notices += _named(lines, runs)
    return left


def _named(lines: pl.DataFrame, runs: pl.DataFrame) -> list[Notice]:
    passages = (
        pl.concat([lines, runs], how="vertical_relaxed")
        .group_by("core")
        .agg(pl.col("piece").mode().min(), n_texts=pl.col("doc").n_unique())
        .drop("core")
        .sort(
            pl.col("n_texts") * pl.col("piece").str.len_chars(), "piece", descending=[True, False]
        )
    )
    if passages.is_empty():
        return []
    named = [
        f"“{text[:NAMED_CHARS]}{'...' * (len(text) > NAMED_CHARS)}” ({counted(n_texts, 'text')})"
        for text, n_texts in passages.head(NAMED).iter_rows()
    ]
    more = f", and {passages.height - NAMED:,} more" if passages.height > NAMED else ""
    return [
        Notice(
            "shared-passages",
            f"Passages that texts share word for word were set aside: {', '.join(named)}{more}.",
            count=passages.height,
        )
    ]


def telltale_marks(known: pl.DataFrame, unknown: pl.DataFrame) -> list[Notice]:
    """A warning of what nearly all the unknown texts share with one author alone."""
    token = pl.col("text").str.extract_all(rf"{WORD}|\S").list.unique().alias("token")

    def spread(texts: pl.DataFrame, *by: str) -> pl.DataFrame:
        size = pl.len().over(by) if by else pl.len()
        tokens = texts.select(*by, token, size=size).explode("token")
        return tokens.group_by(*by, "token").agg(share=pl.len() / pl.first("size"))

    if unknown.height < FEWEST_REPEATS:
        return []
    usual = spread(unknown).filter(pl.col("share") >= NEARLY_ALL).select("token")
    # In a text or two, any word may be missing.
    if (known["author"].unique_counts() < FEWEST_REPEATS).all():
        return []
    shares = spread(known, "author").join(usual, "token", "semi")
    is_alone = pl.col("share").sum().over("token") - pl.col("share") < 1 - NEARLY_ALL
    found = shares.filter(pl.col("share") >= NEARLY_ALL, is_alone).sort("author", "token")
    return [
        Notice(
            "telltale-marks",
            f"Nearly all the unknown texts have {some([f'“{one}”' for one in tokens])}, and of "
            f"the known ones only {author}'s do.",
            "If that comes from a website or a converter, it decides the answers: remove it.",
            count=len(tokens),
        )
        for author, tokens in found.group_by("author", maintain_order=True).agg("token").iter_rows()
    ]
