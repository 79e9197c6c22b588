"""`--fallback-column`: a second label, such as a site, for documents whose author is rare."""

from dataclasses import replace

import polars as pl

from ...errors import BlackgramError
from ..readers import Batch
from ..readers.batch import as_strings
from ..readers.columns import listed
from ..text.normal_forms import in_form
from ..text.tokenizer import is_written


def with_fallback(batch: Batch, column: str | None) -> Batch:
    """Its documents gain `fallback`, which a row with no author takes at once.

    The author is kept as the column `original_author`, so that their name can still be removed.
    """
    if column is None:
        return replace(
            batch, documents=batch.documents.with_columns(fallback=pl.lit(None, pl.String))
        )
    names = {name.lower(): name for name in batch.other_columns.columns}
    if column.lower() not in names:
        raise BlackgramError(
            f"{batch.source} has no column {column}. Its other columns are: "
            f"{listed(list(names.values()))}.\nGive --fallback-column one of them."
        )
    values = as_strings(batch.source, batch.other_columns[names[column.lower()]]).str.strip_chars()
    documents = (
        batch.documents.with_columns(fallback=values.replace("", None))
        .with_columns(in_form(pl.col("fallback"), "NFC"))
        .with_columns(author=pl.when(is_written("author")).then("author").otherwise("fallback"))
    )
    other = batch.other_columns.with_columns(original_author=batch.documents["author"])
    return replace(batch, documents=documents, other_columns=other)
