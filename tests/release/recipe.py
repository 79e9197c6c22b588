"""The corpus and the settings that a release is frozen with.

Earlier releases were frozen with these too, so add to them and change none. What is left unsaid
is a default, which the tests thereby hold.
"""

from pathlib import Path

import polars as pl

DATABASE = "frozen.duckdb"
PREPARED = "arms"
OVERRIDES = [
    {"action": "remove", "ngram": "Yours,", "note": "every sign-off"},
    {"action": "keep", "author": "Zoë", "ngram": "café", "match": "overlap"},
    {"action": "keep", "doc_id": "Ames/2", "position": 0, "note": "déjà lu"},
    {"action": "remove", "doc_id": "Иван/5", "position": 1},
]
RUNS = {
    "run-1": {},
    "reviewed": {
        "name": "reviewed",
        "ratio": 0.2,
        "scope": "author",
        "bucket_tokens": 500,
        "max_n": 2,
        "seed": 1,
        "overrides": OVERRIDES,
    },
}
BRIEFLY = {"steps": 4, "batch_size": 8}
MODELS = {
    "bag": BRIEFLY,
    "sna": BRIEFLY | {"encoder": "sna-small"},
    "masked": BRIEFLY | {"encoder": "sna-small", "arm": "distorted", "frequent_words": 6},
}
BASELINES = ("char-ngrams", "cosine-delta")
EXPERIMENT = BRIEFLY | {"encoder": "sna-small", "seeds": 2}
EXPORTS = {
    "filtered": {},
    "raw": {},
    "random": {},
    "removed": {},
    "distorted": {"frequent_words": 6},
}


def corpus(name):
    """A frame, since a database records the absolute path of a file that it reads."""
    rows = pl.read_ndjson(Path(__file__).parent / "corpus" / f"{name}.jsonl")
    return rows.with_columns(pl.col("year").cast(pl.Int16), pl.col("sent").str.to_date())


def ingest_and_filter(db, **text):
    """The jobs' results."""
    results = {
        name: db.ingest(corpus(name), corpus=name, **text) for name in ("reference", "unseen")
    }
    return results | {name: db.filter("reference", **settings) for name, settings in RUNS.items()}


def model_folder(home, name):
    return (home / DATABASE).with_suffix(".models") / name


def pipeline_file(home, name):
    return home / "pipelines" / f"{name}.pickle"
