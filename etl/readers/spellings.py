"""Authors whose names differ only in case or spacing."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from ...wording import some
from .batch import Batch

_AUTHOR = pl.col("author")
FOLDED = _AUTHOR.str.normalize("NFKC").str.to_uppercase().str.replace_all(r"[\s\p{Cf}]", "")


def compared(batches: Iterable[Batch], stored: Sequence[str], notes: list[str]) -> Iterator[Batch]:
    """The same batches, and then a note of the names that are alike."""
    counts = []
    for batch in batches:
        counts.append(_counts(batch))
        yield batch
    groups = _alike(counts, stored).group_by("folded", maintain_order=True).agg("author")
    shown = [" and ".join(f"{name[:60]!r}" for name in names[:4]) for names in groups["author"]]
    if shown:
        notes.append(
            f"These authors differ only in case or spacing, and count as different people: "
            f"{some(shown)}.\nIf each is one person, add --join-authors."
        )


def joined(batches: Iterable[Batch], stored: Sequence[str]) -> Iterator[Batch]:
    """Under the stored spelling, or else the commonest, which is known only after the last row."""
    counts = []
    with tempfile.TemporaryFile() as waiting:
        for batch in batches:
            counts.append(_counts(batch))
            pickle.dump(batch, waiting)
        renamed = (
            _alike(counts, stored)
            .with_columns(chosen=_AUTHOR.first().over("folded"))
            .filter(~pl.col("is_stored"))
        )
        chosen = _AUTHOR.replace(renamed["author"], renamed["chosen"])
        waiting.seek(0)
        for _ in counts:
            batch = pickle.load(waiting)
            yield replace(batch, documents=batch.documents.with_columns(chosen))


def _counts(batch: Batch) -> pl.DataFrame:
    return batch.documents.group_by("author").agg(n_rows=pl.len().cast(pl.Int64))


def _alike(counts: list[pl.DataFrame], stored: Sequence[str]) -> pl.DataFrame:
    """The names that were read and their look-alikes, each group with its best spelling first."""
    known = pl.DataFrame({"author": pl.Series(stored, dtype=pl.String)})
    is_one_case = (_AUTHOR.str.to_uppercase() == _AUTHOR) | (_AUTHOR.str.to_lowercase() == _AUTHOR)
    is_ragged = _AUTHOR.str.contains(r"[\s\p{Cf}--[ ]]|  ")
    return (
        pl.concat([known.with_columns(n_rows=pl.lit(0, pl.Int64)), *counts])
        .group_by("author")
        .agg(pl.sum("n_rows"), is_stored=(pl.col("n_rows") == 0).any())
        .with_columns(folded=FOLDED)
        .filter(pl.col("folded") != "", ((pl.len() > 1) & (pl.sum("n_rows") > 0)).over("folded"))
        .sort("folded", ~pl.col("is_stored"), -pl.col("n_rows"), is_one_case, is_ragged, "author")
    )
