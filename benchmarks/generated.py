"""A large corpus shaped like the paper's: 1200 unequal authors, and a growing vocabulary."""

from pathlib import Path

import numpy as np
import polars as pl

N_AUTHORS = 1200
LEAST_DOCUMENTS, MOST_DOCUMENTS = 100, 30_000
SENTENCE_WORDS = 15
PET_SHARE = 0.03  # of an author's words come from a vocabulary of their own
SYLLABLES = ["a", "e", "o", "u", "ti", "ni", "ri", "ki", "li", "pi"]  # one for each digit


def write_corpus(folder: Path, n_tokens: int, n_files: int) -> None:
    """Parquet files of like size. With 400 million tokens there are about 3.1 million documents."""
    rng = np.random.default_rng(0)
    sizes = np.clip(rng.lognormal(7.15, 1.3, N_AUTHORS), LEAST_DOCUMENTS, MOST_DOCUMENTS)
    n_documents = np.maximum(1, sizes * min(1, n_tokens / 400e6)).astype(int)
    words_per_document = n_tokens / n_documents.sum() / (1 + 1 / SENTENCE_WORDS)
    folder.mkdir()
    files = (n_documents.cumsum() - n_documents) * n_files // n_documents.sum()
    for file in np.unique(files):
        pl.concat(
            _texts(rng, author, count, int(count * words_per_document)).with_columns(
                author=pl.lit(f"author-{author}"),
                doc_id=pl.format("{}-{}", pl.lit(author), "doc_id"),
            )
            for author, count in enumerate(n_documents)
            if files[author] == file
        ).write_parquet(folder / f"{file:03}.parquet")


def _texts(rng: np.random.Generator, author: int, n_documents: int, n_words: int) -> pl.DataFrame:
    # Zipf-Mandelbrot ranks with no upper end, so the number of distinct words keeps growing.
    ranks = np.minimum(3 * rng.pareto(0.3, n_words), 1e12).astype(np.int64)
    ranks[rng.random(n_words) < PET_SHARE] += 1000 * (author + 10)
    word = pl.col("rank").cast(pl.String).str.replace_many(list("0123456789"), SYLLABLES) + "n"
    ends_document = pl.col("doc_id").ne_missing(pl.col("doc_id").shift(-1))
    return (
        pl.DataFrame(
            {
                "doc_id": np.sort(rng.integers(n_documents, size=n_words)),
                "rank": ranks,
                "ends": rng.random(n_words) < 1 / SENTENCE_WORDS,
            }
        )
        .select(
            "doc_id",
            text=word
            + pl.when(pl.col("ends") | ends_document).then(pl.lit(".")).otherwise(pl.lit("")),
        )
        .group_by("doc_id", maintain_order=True)
        .agg("text")
        .with_columns(pl.col("text").list.join(" "))
    )
