"""Which documents a leak is measured on. The SQL is in sql/clean/sample/."""

import polars as pl

from ... import sql
from ...settings.etl import LevelSettings
from ...sql import Connection

SAMPLE = {
    "least_documents": 6,  # of an author: four to learn from, and two to try
    "most_documents": 240,
    "most_characters": 800_000,
    "held_out": 0.25,  # of each of those
    # Authors are told apart in panels, so that a figure means the same in a corpus of any size.
    "panel_authors": 80,
}
TOO_SMALL = (
    "The corpus is too small to measure: that takes two authors with "
    f"{SAMPLE['least_documents']} different documents each.\n"
    "Add documents, or cut long ones into passages with `ingest --chunk-tokens 500`."
)


def draw_sample(
    connection: Connection, keys: dict[str, int], settings: LevelSettings
) -> pl.DataFrame:
    """Fills the table `sampled`. Returns its first panel, which too small a corpus leaves empty."""
    for step in ("documents", "draw", *("copies", "draw") * (not settings["drop_copies"])):
        sql.run(connection, f"clean/sample/{step}", **keys, **SAMPLE)
    return sql.frame(connection, "clean/sample/panel")
