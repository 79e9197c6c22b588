"""Rows as plain Python values, to be printed. Importing Polars takes longer than a lookup does."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from . import Relation

if TYPE_CHECKING:
    import polars as pl

PAGE_ROWS = 500
_NUMBER = re.compile(r"u?(tiny|small|big)?int(eger)?|hugeint|float|double|decimal")


class Page(NamedTuple):
    is_numeric: dict[str, bool]  # by column
    rows: list[tuple[Any, ...]]


def is_plain(rows: Relation) -> bool:
    """Whether DuckDB gives Python the same values as a frame would."""
    others = ("VARCHAR", "JSON", "BOOLEAN", "VARCHAR[]")
    return all(_NUMBER.fullmatch(kind.id) or str(kind) in others for kind in rows.types)


def pages_of(rows: Relation, streamed: Iterator[tuple[Any, ...]] | None = None) -> Iterator[Page]:
    """At least one. A relation runs to its end first, so rows that may have none are `streamed`."""
    kinds = zip(rows.columns, rows.types, strict=True)
    is_numeric = {name: bool(_NUMBER.fullmatch(kind.id)) for name, kind in kinds}
    remaining = streamed or rows.iter_rows()
    yield Page(is_numeric, list(islice(remaining, PAGE_ROWS)))
    while page := list(islice(remaining, PAGE_ROWS)):
        yield Page(is_numeric, page)


def pages_of_frames(frames: Iterable["pl.DataFrame"]) -> Iterator[Page]:
    """Full pages and then the rest, however the rows were batched."""

    def page(rows: "pl.DataFrame") -> Page:
        return Page({name: kind.is_numeric() for name, kind in rows.schema.items()}, rows.rows())

    waiting = None
    for frame in frames:
        waiting = frame if waiting is None else waiting.vstack(frame)
        while waiting.height > PAGE_ROWS:
            yield page(waiting.head(PAGE_ROWS))
            waiting = waiting.slice(PAGE_ROWS)
    if waiting is not None:
        yield page(waiting)
