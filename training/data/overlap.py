"""Saying which authors and texts an unseen corpus shares with a reference corpus."""

from collections.abc import Sequence

from ... import sql
from ...errors import BlackgramError
from ...etl.store.corpora import Corpus
from ...notices import Notice
from ...sql import Connection
from ...wording import counted, some

NAMED = 5
# A few quizzes and wire stories turn up in any two crawls, and move no score.
TOLERATED_COPIES = 0.01


def overlaps_with(connection: Connection, reference: Corpus, *, wholes: bool) -> dict[str, str]:
    """A description for each other corpus that shares something with the reference corpus.

    `wholes` are larger corpora that hold all its texts, such as the one that it was split from.
    """
    return {
        found["corpus"]: describe_overlap(**found, reference=f"the corpus {reference.name}")
        for found in sql.rows(
            connection, "training/evaluation/overlaps", corpus_key=reference.key, wholes=wholes
        )
    }


def check_near_copies(
    connection: Connection, reference: Corpus, unseen: Sequence[Corpus], allowed: bool
) -> list[Notice]:
    """Warnings, or a refusal if more than a few unseen documents are near-copies of known ones."""
    keys = {"corpus_key": reference.key, "others": [corpus.key for corpus in unseen]}
    notices = []
    for found in sql.rows(connection, "training/evaluation/near_overlaps", **keys):
        doc_ids = found["doc_ids"]
        description = (
            f"The corpus {found['corpus']} overlaps the corpus {reference.name}: it has near-copies"
            f" of its texts in {counted(len(doc_ids), 'document')} ({some(doc_ids, NAMED)})."
        )
        is_few = len(doc_ids) <= TOLERATED_COPIES * found["n_documents"]
        notices += refuse_overlaps([description], allowed or is_few)
    return notices


def describe_overlap(
    corpus: str, authors: Sequence[str], doc_ids: Sequence[str], reference: str
) -> str:
    shared = [
        f"{counted(len(names), noun)} ({some(names, NAMED)})"
        for noun, names in (("author", authors), ("text", doc_ids))
        if names
    ]
    return f"The corpus {corpus} overlaps {reference}: they share {' and '.join(shared)}."


def refuse_overlaps(descriptions: list[str], allowed: bool) -> list[Notice]:
    """They are only warnings, if allowed."""
    if descriptions and not allowed:
        raise BlackgramError(
            "\n".join(descriptions) + "\nIts scores would not be of unseen authors. "
            "Separate the corpora with `blackgram split`, or add --allow-overlap."
        )
    return [Notice("overlap", one) for one in descriptions]
