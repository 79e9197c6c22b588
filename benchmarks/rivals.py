"""The same work by spaCy and scikit-learn, and a floor. Only the call named is timed."""

import multiprocessing
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from blackgram import Database


def spacy_seconds(files: list[Path], processes: int) -> float:
    import spacy

    texts = pl.read_parquet(files, columns=["text"])["text"].to_list()
    multiprocessing.set_start_method("fork", force=True)  # as spaCy runs by default on Linux
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.max_length = sys.maxsize
    started = time.perf_counter()
    for _ in nlp.pipe(texts, n_process=processes):
        pass
    return time.perf_counter() - started


def first_row(database: Path, query: str) -> tuple:
    return Database(database).sql(query).row(0)


def bucket_yardsticks(database: Path) -> tuple[int, float, float]:
    """The buckets' tokens, and the seconds that scikit-learn and a plain sort take on them."""
    n_tokens, fitting, sorting = 0, 0.0, 0.0
    for bucket in buckets(Database(database)):
        n_tokens += bucket["n_tokens"].sum()
        fitting += scikit_learn_seconds(bucket["text"].to_list())
        sorting += sorting_seconds(bucket["n_tokens"].sum())
    return n_tokens, fitting, sorting


def buckets(db: Database) -> Iterator[pl.DataFrame]:
    """Each bucket of the latest run: a row per author, with their tokens joined by spaces."""
    for bucket in db.sql("select distinct bucket from bucket_authors order by 1")["bucket"]:
        yield db.sql(
            "select string_agg(array_to_string(tokens, ' '), ' ') as text, "
            "sum(len(tokens))::bigint as n_tokens "
            "from bucket_sentences join sentences using (corpus, author, doc_id, position) "
            "where bucket = $bucket group by author",
            {"bucket": bucket},
        )


def scikit_learn_seconds(texts: list[str]) -> float:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(
        sublinear_tf=True, ngram_range=(1, 3), tokenizer=str.split, token_pattern=None
    )
    started = time.perf_counter()
    vectorizer.fit_transform(texts)
    return time.perf_counter() - started


def sorting_seconds(n_tokens: int) -> float:
    keys = np.random.default_rng(0).integers(2**63, size=3 * n_tokens)
    started = time.perf_counter()
    keys.sort()
    return time.perf_counter() - started
