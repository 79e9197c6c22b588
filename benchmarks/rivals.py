"""The same work by spaCy and scikit-learn, and a floor. Only the call named is timed."""

import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from blackgram import Database

AUTHORS_OF_A_BUCKET = """
    select string_agg(array_to_string(tokens, ' '), ' ') as text,
        sum(len(tokens))::bigint as n_tokens
    from bucket_sentences join sentences using (corpus, author, doc_id, position)
    where bucket = $bucket group by author
"""


def spacy_seconds(files: list[Path]) -> float:
    import spacy

    texts = pl.read_parquet(files, columns=["text"])["text"].to_list()
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.max_length = sys.maxsize
    return seconds_of(deque, nlp.pipe(texts), 0)


def bucket_yardsticks(database: Path) -> tuple[int, float, float]:
    """The latest run's bucket tokens, and the seconds that scikit-learn and a plain sort take."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    db, n_tokens, fitting, sorting = Database(database), 0, 0.0, 0.0
    for bucket in db.sql("select distinct bucket from bucket_authors order by 1")["bucket"]:
        authors = db.sql(AUTHORS_OF_A_BUCKET, {"bucket": bucket})
        n_tokens += authors["n_tokens"].sum()
        vectorizer = TfidfVectorizer(
            sublinear_tf=True, ngram_range=(1, 3), tokenizer=str.split, token_pattern=None
        )
        fitting += seconds_of(vectorizer.fit_transform, authors["text"].to_list())
        keys = np.random.default_rng(0).integers(2**63, size=3 * authors["n_tokens"].sum())
        sorting += seconds_of(keys.sort)
    return n_tokens, fitting, sorting


def seconds_of(function: Callable[..., object], *args: object) -> float:
    started = time.perf_counter()
    function(*args)
    return time.perf_counter() - started
