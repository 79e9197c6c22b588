"""A user's sources as a frame of texts, and long texts as passages."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

import polars as pl

from ..errors import BlackgramError
from ..etl.readers import Batch, Source, read_batches
from ..etl.readers.columns import listed
from ..etl.readers.emptiness import Emptiness
from ..etl.readers.subsets import known_and_unknown
from ..etl.text.normal_forms import plain_texts
from ..etl.text.typography import uniform
from ..files import user_path
from ..settings.answers import AttributeSettings, GroupedTexts
from ..settings.etl import ReadSettings
from ..settings.training import Typography
from ..wording import tallies

Sources = Source | list[Source]
PASSAGE_CHARS = 10_000
IS_BLANK = pl.col("text").str.strip_chars() == ""
PLAIN_TEXT = plain_texts(pl.col("text"))


def n_passages(size: int = PASSAGE_CHARS) -> pl.Expr:
    return (pl.col("text").str.len_chars() // size).clip(lower_bound=1)


def as_list(sources: Sources) -> list[Source]:
    return sources if type(sources) is list else [sources]


def is_on_disk(source: object) -> bool:
    """Unlike a table, a record or a corpus's name."""
    if not isinstance(source, str | os.PathLike):
        return False
    return os.path.lexists(user_path(source))


def numbered_batches(
    sources: Sources,
    reading: ReadSettings,
    warnings: list[str],
    flag: str = "--where",
    uses_authors: bool = True,
) -> Iterator[pl.DataFrame]:
    """Every row, with or without an author. One that has no id gets its number, from 1."""
    n_read = 0
    for batch in read_batches(
        as_list(sources), reading, need_author=False, flag=flag, uses_authors=uses_authors
    ):
        warnings += [note for note in batch.notes if note not in warnings]
        number = (pl.int_range(pl.len()) + n_read + 1).cast(pl.String)
        yield batch.documents.with_columns(
            pl.col("doc_id").replace("", None).fill_null(number), pl.col("text").fill_null("")
        )
        n_read += batch.documents.height
    if not n_read:
        raise BlackgramError("The source has no rows.\nGive it at least one text.")


def labelled_documents(
    sources: Sources, settings: GroupedTexts, warnings: list[str]
) -> pl.DataFrame:
    """doc_id, author, text and group of the rows that have both an author and a text."""
    frames, group_by = [], settings["group_by"]
    columns: dict[str, None] = {}
    emptiness = Emptiness()
    for batch in read_batches(_stylos_set(sources, "known", warnings), settings):
        emptiness.see(batch)
        warnings += [note for note in batch.notes if note not in warnings]
        columns |= dict.fromkeys(batch.other_columns.columns)
        frames.append(batch.documents.with_columns(group=_group_of(batch, group_by)))
    if not frames:
        raise BlackgramError("The source has no rows.\nGive it texts with their authors.")
    if group_by is not None and group_by not in columns:
        raise BlackgramError(
            f"The texts have no column {group_by}. Their other columns are: "
            f"{listed(list(columns))}.\nGive --group-by one of them."
        )
    rows = pl.concat(frames)
    whole = rows.filter(pl.col("author") != "", ~IS_BLANK)
    if whole.is_empty():
        raise emptiness.error()
    warnings += tallies({"Rows left out for lack of an author or a text": len(rows) - len(whole)})
    kept = without_repeats(whole.with_columns(PLAIN_TEXT), warnings)
    warnings += lost_authors(rows["author"].drop_nulls(), kept)
    return kept


def _stylos_set(
    sources: Sources, side: Literal["known", "unknown"], warnings: list[str]
) -> list[Source]:
    """A folder that holds both of stylo's sets stands for the one on this side."""
    chosen: list[Source] = []
    for source in as_list(sources):
        is_folder = is_on_disk(source) and user_path(source).is_dir()
        if is_folder and (sets := known_and_unknown(user_path(source))):
            chosen += (folders := sets[side == "unknown"])
            warnings.append(f"The {side} texts are those in {listed(list(map(str, folders)))}.")
        else:
            chosen.append(source)
    return chosen


def lost_authors(given: Iterable[str], kept: pl.DataFrame) -> list[str]:
    """A warning, since a candidate who drops out can no longer be an answer."""
    lost = sorted(set(given) - {"", *kept["author"]})
    warning = f"These authors are left out, having only blank or shared texts: {listed(lost)}."
    return [warning] * bool(lost)


def unknown_documents(
    sources: Sources, settings: AttributeSettings, warnings: list[str]
) -> pl.DataFrame:
    reading = settings | {"author_column": None, "author_pattern": None}
    reading["where"] = settings["unknown_where"]
    sources = _stylos_set(sources, "unknown", warnings)
    rows = pl.concat(
        numbered_batches(sources, reading, warnings, "--unknown-where", uses_authors=False)
    )
    ids = rows["doc_id"]
    if shared := ids.filter(ids.is_duplicated()).unique(maintain_order=True).to_list():
        warnings.append(
            f"Several unknown texts have these ids: {listed(shared)}. Their answers come in the "
            "sources' order.\nGive one folder that holds them all, or an --id-column."
        )
    return rows


def _group_of(batch: Batch, group_by: str | None) -> pl.Expr | pl.Series:
    if group_by not in batch.other_columns.columns:
        return pl.lit(None, pl.String)
    column = batch.other_columns[str(group_by)]
    if column.dtype.is_nested():
        raise BlackgramError(
            f"Column {group_by} holds lists or objects.\nGive --group-by a column of plain values."
        )
    return column.cast(pl.String).str.strip_chars().replace("", None)


def without_repeats(documents: pl.DataFrame, warnings: list[str]) -> pl.DataFrame:
    """A held-out text would find its own copy. Sorted, so that the order of rows is no matter."""
    kept = documents.sort("author", "doc_id", "text", "group").filter(
        pl.col("text").is_first_distinct(), pl.col("author").n_unique().over("text") == 1
    )
    why = "Texts left out as repeats, or for being filed under two authors"
    warnings += tallies({why: documents.height - kept.height})
    return kept


def in_one_typography(documents: pl.DataFrame, settings: Typography) -> pl.DataFrame:
    if settings["keep_typography"]:
        return documents
    return documents.with_columns(text=pl.Series(uniform(documents["text"]), dtype=pl.String))


def passages(documents: pl.DataFrame, counts: pl.Expr) -> pl.DataFrame:
    """Each row once for each of that many equal parts of its text."""
    cut = [
        _equal_parts(text, count)
        for text, count in documents.select(pl.col("text"), count=counts).iter_rows()
    ]
    return documents.with_columns(text=pl.Series(cut, dtype=pl.List(pl.String))).explode("text")


def _equal_parts(text: str, count: int) -> Sequence[str]:
    """Cut at a space, where the script has one nearby."""
    size = len(text) // count
    aims = range(size, size * count, size) if count > 1 else []
    cuts = [0, *(max(aim, text.find(" ", aim, aim + min(size, 40))) for aim in aims), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]
