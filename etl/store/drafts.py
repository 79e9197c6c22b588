"""A new level set's first rows, which wait in memory so that the file can be let go."""

from ... import sql
from .corpora import Corpus, changed_meanwhile, check_unchanged
from .lease import Lease


def begin_draft(lease: Lease, corpus: Corpus) -> None:
    """Until the file is let go, _store.level_sets and _store.set_aside are tables in memory."""
    sql.run(lease.connection, "store/drafts/begin", corpus_key=corpus.key)


def take_to_store(lease: Lease, corpus: Corpus, level_set: int) -> None:
    """Take the file for writing, and store the draft, unless what it rests on has changed."""
    lease.take()
    keys = {"corpus_key": corpus.key, "level_set": level_set}
    check_unchanged(lease.connection, corpus)
    if not sql.row(lease.connection, "store/drafts/still_fits", **keys)["still_fits"]:
        raise changed_meanwhile("The database")
    sql.run(lease.connection, "store/drafts/store", **keys)
