"""Sources, as people keep them, into batches of documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ...settings import ReadSettings

Source = str | Path | Any


@dataclass(frozen=True)
class Batch:
    """Some rows of one source."""

    source: str
    documents: pl.DataFrame  # doc_id, author, text: all String, and null where the row has none
    other_columns: pl.DataFrame  # the same rows' other columns; may have no columns


def read_batches(
    sources: Sequence[Source], settings: ReadSettings, *, need_author: bool = True
) -> Iterator[Batch]:
    for source in sources:
        rows = source if isinstance(source, pl.DataFrame) else pl.read_parquet(source)
        if "doc_id" not in rows.columns:
            rows = rows.with_columns(doc_id=pl.lit(None, pl.String))
        main = ["doc_id", "author", "text"]
        name = "frame" if isinstance(source, pl.DataFrame) else str(source)
        yield Batch(name, rows.select(main), rows.drop(main))
