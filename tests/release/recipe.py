"""The corpus and the settings that a release is frozen with.

Earlier releases were frozen with these too, so add to them and change the meaning of none. The
tests ask of a release only what its own expected.json holds.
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
    "run-1": {"selector": "tfidf"},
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
# By corpus. The forum is too small to measure, and has quotes, placeholders and two spellings.
CLEAN_RUNS = {
    "letters": {
        "name": "clean",
        "preset": "clean",
        "overrides": [
            {"action": "keep", "author": "Ann", "ngram": "Gull Harbour", "match": "overlap"},
            {"action": "remove", "ngram": "garden gate", "note": "a test"},
        ],
    },
    "forum": {"name": "small", "preset": "clean"},
}
BRIEFLY = {"steps": 4, "batch_size": 8}
MODELS = {
    "bag": BRIEFLY,
    "sna": BRIEFLY | {"encoder": "sna-small"},
    "masked": BRIEFLY | {"encoder": "sna-small", "arm": "distorted", "frequent_words": 6},
    "style": BRIEFLY | {"encoder": "style"},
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
    if "year" not in rows:
        return rows
    return rows.with_columns(pl.col("year").cast(pl.Int16), pl.col("sent").str.to_date())


def ingest_and_filter(db, **text):
    for name in ("reference", "unseen"):
        db.ingest(corpus(name), corpus=name, **text)
    for settings in RUNS.values():
        db.filter("reference", **settings)


def clean_and_measure(db):
    for name, settings in CLEAN_RUNS.items():
        db.run(corpus(name), corpus=name, **settings)
    db.leaks(corpus="letters")
    db.filter("reference", **RUNS["reviewed"])  # the latest again


def model_folder(home, name):
    return (home / DATABASE).with_suffix(".models") / name
