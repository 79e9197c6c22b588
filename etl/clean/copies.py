"""Near-copies among new documents, of one another and of the documents that a run saw."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl
import pyarrow as pa

from ... import sql
from ...sql import Connection
from ..store.runs import Run
from ..text.normal_forms import terms_of, visible
from ..text.words import WORD

BATCH_TOKENS = 800_000  # about as much text as a staged file has
# Only to keep rows short, so it need not be right: a sketch loses the runs that cross a cut.
_SENTENCE_END = r"[.!?]\s|[。！？]"


def new_copies(connection: Connection, run: Run, staged: Path) -> pl.DataFrame:
    """The `doc_id` of each row in `identified` that is a near-copy, or of such a passage.

    A row that is a stored document is a copy only if the run set that one aside as a copy.
    """
    keys = {"level_set": run.level_set, "corpus_key": run.corpus_key}
    batches = sql.rows(
        connection,
        "clean/new_copies/begin",
        **keys,
        last_doc_key=run.last_doc_key,
        batch_tokens=BATCH_TOKENS,
    )
    for bounds in batches:
        _add(connection, sql.frame(connection, "clean/new_copies/seen", **bounds))
    for texts in _staged_texts(connection, staged):
        _add(connection, texts)
    copies = sql.frame(connection, "clean/new_copies/find")
    sql.run(connection, "clean/new_copies/end")
    return copies


def _staged_texts(connection: Connection, staged: Path) -> Iterator[pl.DataFrame]:
    for rows in sql.frame(connection, "clean/new_copies/unseen").partition_by("part"):
        with pa.OSFile(str(staged / f"{rows['part'][0]}.arrow")) as file:
            texts = pl.Series(pa.ipc.open_file(file).read_all()["text"])
        yield rows.with_columns(text=texts.gather(rows["part_row"]))


def _add(connection: Connection, texts: pl.DataFrame) -> None:
    """Both sides go this one way, since the new one has no tokens yet."""
    cut = terms_of(visible(pl.col("text"))).str.replace_all(_SENTENCE_END, "\0").str.split("\0")
    pieces = texts.lazy().select("doc", "author", terms=cut).explode("terms", empty_as_null=False)
    words = pl.col("terms").str.extract_all(WORD).list.join(" ")
    connection.register("some_pieces", pieces.with_columns(words).collect().to_arrow())
    sql.run(connection, "clean/new_copies/add")
    connection.unregister("some_pieces")
