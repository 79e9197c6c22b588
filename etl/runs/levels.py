"""A corpus's level set: the costly part of a run, which a selector fills."""

from ... import sql
from ...progress import Progress
from ...settings import resolved
from ...settings.etl import LevelSettings
from ...sql import Connection
from ..clean.evidence import store_evidence
from ..filter.tfidf import store_weights
from ..store.corpora import Corpus, check_unchanged
from ..store.drafts import begin_draft
from ..store.lease import Lease
from ..text.words import function_words

BATCH_TOKENS = 400_000
# Each batch is read for many buckets, or reads all the clues. So a large corpus has larger ones.
LARGE_CORPUS, LARGE_BATCH_TOKENS = 10_000_000, 1_000_000
SELECTORS = {"tfidf": store_weights, "evidence": store_evidence}


def find_level_set(connection: Connection, corpus: Corpus, settings: LevelSettings) -> int | None:
    identity = {"corpus_key": corpus.key, "fingerprint": corpus.fingerprint}
    for found in sql.rows(connection, "runs/levels/find", **identity):
        level_set = found.pop("level_set")
        if found == resolved(LevelSettings, settings):
            return level_set
    return None


def level_set_for(
    lease: Lease,
    connection: Connection,
    corpus: Corpus,
    settings: LevelSettings,
    progress: Progress,
) -> int:
    """It is called and it returns with the file taken, but lets go of it to build a level set."""
    if (stored := find_level_set(connection, corpus, settings)) is not None:
        return stored
    lease.share()
    check_unchanged(connection, corpus)
    begin_draft(lease, corpus)
    settings = resolved(LevelSettings, settings)
    level_set = sql.row(connection, "runs/levels/add", corpus_key=corpus.key, settings=settings)[
        "level_set"
    ]
    keys = {"corpus_key": corpus.key, "level_set": level_set}
    if settings["drop_copies"]:
        progress("Finding near-copies", 0)
        sql.run(connection, "clean/copies", **keys)
    if settings["drop_furniture"]:
        progress("Finding furniture", 0)
        sql.run(
            connection,
            "clean/furniture",
            **keys,
            function_words=function_words(corpus.settings["lang"]),
        )
    size = LARGE_BATCH_TOKENS if corpus.n_tokens >= LARGE_CORPUS else BATCH_TOKENS
    authors = sql.frame(connection, "runs/levels/authors", **keys, batch_tokens=size)
    select = SELECTORS[settings["selector"]]
    select(lease, connection, corpus, level_set, authors, settings, progress)
    return level_set
