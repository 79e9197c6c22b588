"""The columns beside the text that give the label away, however clean the text is."""

from ... import sql
from ...notices import Notice
from ...sql import Connection
from .sample import SAMPLE

MOST_DOCUMENTS = 40  # of an author
# Of the way from chance to certainty. On news, the site gains 0.23, the date 0.15, the topic 0.08.
LEAST_GAIN = 0.2
LEAST_Z = 5  # standard errors above chance, so that luck among few documents says nothing


def telling_columns(
    connection: Connection, corpus_key: int, last_doc_key: int, label: str = "author"
) -> list[Notice]:
    """A notice for each, the most telling first."""
    found = sql.rows(
        connection,
        "clean/telling_columns",
        corpus_key=corpus_key,
        last_doc_key=last_doc_key,
        **SAMPLE | {"most_documents": MOST_DOCUMENTS},
        least_gain=LEAST_GAIN,
        least_z=LEAST_Z,
    )
    return [
        Notice(
            "telling-column",
            f"The column {one['name']} gives the {label} away: by itself, it names the {label} of "
            f"{one['named']:.0%} of held-out documents, against {one['chance']:.0%} by chance.",
            "Drop it before you train on the export.",
        )
        for one in found
    ]
