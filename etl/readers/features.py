"""What a Hugging Face data set says of its columns, which an export gives back."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypedDict

import polars as pl
import pyarrow as pa

from ...notices import Notices
from .columns import Columns

Features = dict[str, Any]  # by column, as `datasets` writes them in JSON
METADATA_KEY = b"huggingface"
_WHOLE_NUMBERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


class Shape(TypedDict):
    names: dict[str, str]  # the source's own, for `author` and `text`
    author: dict[str, Any] | None  # its feature, if it holds labels or whole numbers
    others: Features  # those that say more than a column's type does


def features_in(schema: pa.Schema) -> Features:
    with suppress(LookupError, TypeError, ValueError):  # then it is a plain table
        return dict(json.loads(schema.metadata[METADATA_KEY])["info"]["features"])
    return {}


def label_names(feature: Any) -> list[str]:
    return list(map(str, feature.get("names") or [])) if _is_a("ClassLabel", feature) else []


def shape_of(features: Features, columns: Columns, is_dataset: bool) -> Shape | None:
    """A Parquet file keeps only its features. Its columns are named as any other table's are."""
    author: Any = features.get(columns.author or "")
    is_number = is_dataset and _is_a("Value", author) and author.get("dtype") in _WHOLE_NUMBERS
    own = {"author": columns.author, "text": columns.text} if is_dataset else {}
    shape = Shape(
        names={role: name for role, name in own.items() if name},
        author=author if is_number or label_names(author) else None,
        others={
            name: one
            for name, one in features.items()
            if name not in (columns.author, columns.text) and not _is_a("Value", one)
        },
    )
    return shape if any(shape.values()) else None


def with_label_names(rows: pl.DataFrame, column: str | None, shape: Shape | None) -> pl.DataFrame:
    """The label -1 stands for none."""
    names = label_names(shape and shape["author"])
    if not (column and names and rows[column].dtype.is_integer()):
        return rows
    numbers = pl.col(column).cast(pl.Int64)
    return rows.with_columns(numbers.replace_strict(dict(enumerate(names)), default=None))


def shared_shape(shapes: Sequence[Shape | None], notices: Notices) -> Shape | None:
    if all(one == shapes[0] for one in shapes):
        return shapes[0] if shapes else None
    notices.add(
        "unlike-datasets",
        "The sources differ in their columns' names or features, so the output is a plain table, "
        "in which labels other than the author are only numbers.",
        "To get a data set back, give all the sources the same features, and read them anew.",
    )
    return None


def _is_a(kind: str, feature: Any) -> bool:
    return isinstance(feature, dict) and feature.get("_type") == kind
