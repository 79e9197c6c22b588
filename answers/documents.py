"""Frames of documents, made fit to be compared."""

from collections.abc import Iterable

import polars as pl

from ..etl.readers.columns import listed
from ..etl.text.normal_forms import plain_texts
from ..etl.text.typography import uniform
from ..notices import Notices
from ..settings.training import Typography

IS_BLANK = pl.col("text").str.strip_chars() == ""
PLAIN_TEXT = plain_texts(pl.col("text"))


def without_repeats(
    documents: pl.DataFrame, notices: Notices, given: Iterable[str] = ()
) -> pl.DataFrame:
    """A held-out text would find its own copy. Sorted, so that the order of rows is no matter.

    A `given` author who drops out can no longer be an answer, so the user hears of it.
    """
    kept = documents.sort("author", "doc_id", "text", "group").filter(
        pl.col("text").is_first_distinct(), pl.col("author").n_unique().over("text") == 1
    )
    why = "Texts left out as repeats, or for being filed under two authors"
    notices.tally("repeated-texts", why, documents.height - kept.height)
    if lost := sorted(set(given) - {"", *kept["author"]}):
        cause = f"These authors are left out, having only blank or shared texts: {listed(lost)}."
        notices.add("lost-authors", cause, count=len(lost))
    return kept


def in_one_typography(documents: pl.DataFrame, settings: Typography) -> pl.DataFrame:
    if settings["keep_typography"]:
        return documents
    return documents.with_columns(text=pl.Series(uniform(documents["text"]), dtype=pl.String))
