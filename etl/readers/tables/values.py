"""Python values of any mix of types, as JSON and pandas hold them, into columns."""

import json
from collections.abc import Iterable
from typing import Any, Self

import polars as pl
import pyarrow as pa

from ..authors import name_lists
from ..batch import not_text
from ..columns import distinct
from ..streams import whole_characters

TYPED_DEPTH = 8
TYPED_FIELDS = 200


class WrittenNumber(float):
    """A JSON fraction that remembers its spelling: the ids 1.1 and 1.10 differ."""

    written: str

    def __new__(cls, written: str) -> Self:
        number = super().__new__(cls, written)
        number.written = written
        return number


def column_of(source: str, name: str, values: list[Any], role: str | None) -> pl.Series:
    """An author, a text or an id is text as written, and only an author may be a list."""
    if role is None:
        return typed_column(name, values)
    if role == "author":  # pandas holds the lists of a Parquet file as NumPy's arrays
        values = [value.tolist() if getattr(value, "ndim", 0) else value for value in values]
        if any(isinstance(value, list | tuple | dict) for value in values):
            return name_lists(source, name, values)
    if any(isinstance(value, list | dict) for value in values):
        raise not_text(source, name)
    return _strings(name, values)


def typed_column(name: str, values: list[Any]) -> pl.Series:
    """The values under the one type that holds them all, or else as text."""
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) > 1 and not all(kind in (int, float, WrittenNumber) for kind in kinds):
        return _strings(name, values)
    if kinds == {str} or (kinds & {list, dict} and not _is_regular(values)):
        return _strings(name, values)
    try:
        return pl.Series(name, pa.array(values))
    except (pa.ArrowException, OverflowError, UnicodeError):
        return _strings(name, values)


def field_at(value: Any, keys: list[str]) -> Any:
    """Of a list, that field of each item."""
    if keys and isinstance(value, list):
        return [field_at(item, keys) for item in value]
    if keys:
        return field_at(value.get(keys[0]), keys[1:]) if isinstance(value, dict) else None
    return value


def levels(values: Iterable[Any]) -> Iterable[list[Any]]:
    """The lists and objects among `values`, then those inside them, and so on."""
    while level := [value for value in values if isinstance(value, list | dict)]:
        yield level
        values = [
            inner
            for value in level
            for inner in (value.values() if isinstance(value, dict) else value)
        ]


def _is_regular(values: list[Any]) -> bool:
    """A struct has a column for every key of every row, and Parquet stores no empty one."""
    n_fields = 0
    for depth, level in enumerate(levels(values), 1):
        objects = [value for value in level if isinstance(value, dict)]
        keys = list({key for value in objects for key in value})
        n_fields += len(keys)
        if depth > TYPED_DEPTH or n_fields > TYPED_FIELDS or not all(objects):
            return False
        if distinct(map(str, keys)) != keys:
            return False
    return True


def _strings(name: str, values: list[Any]) -> pl.Series:
    texts = [value if value is None or type(value) is str else _spelled(value) for value in values]
    return pl.Series(name, [text and whole_characters(text) for text in texts], pl.String)


def _spelled(value: Any) -> str:
    if isinstance(value, WrittenNumber):
        return value.written
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
