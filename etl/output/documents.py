"""Documents on their way out, to a file or to memory, with their source's own columns."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from ... import sql
from ...errors import BlackgramError
from ...notices import Noticed
from ...sql import Connection
from ..readers.columns import storable
from ..readers.features import METADATA_KEY, Features, Shape, label_names
from ..text.normal_forms import composed
from .table_files import write_table


@dataclass(frozen=True)
class Layout:
    column_types: dict[str, str]  # of the columns within `metadata`
    label: str | None  # the name of the authors' column, if there is to be one
    shape: Shape | None
    authors: list[str]


@dataclass(frozen=True)
class Written(Noticed):
    path: Path | None
    _table: pa.Table | None = field(kw_only=True, repr=False)
    _features: Features = field(kw_only=True, repr=False)

    @property
    def rows(self) -> pl.DataFrame | None:
        """The documents, unless they went to a file."""
        return None if self._table is None else pl.DataFrame(self._table)

    def to_dataset(self) -> Any:
        """The rows as a Hugging Face `Dataset`."""
        if self._table is None:
            raise BlackgramError(f"The rows went to {self.path}.\nName no file, to keep them.")
        try:
            from datasets import Dataset
        except ImportError:
            raise BlackgramError("to_dataset needs datasets.\nRun: pip install datasets") from None
        return Dataset(_with_features(self._table, self._features))


def write_documents(
    connection: Connection, path: Path | None, parts: Iterable[pa.Table], layout: Layout
) -> Written:
    """A part's `metadata` becomes columns. Only Parquet can hold a data set's features."""
    structure = json.dumps({"doc_id": "VARCHAR"} | layout.column_types)

    def typed(part: pa.Table) -> pa.Table:
        connection.register("untyped", part)
        return sql.table(connection, "output/typed_columns", structure=structure)

    remaining = map(typed, parts)
    names = _own_names((first := next(remaining)).column_names, layout)
    features = _features(layout, names.get("author"))
    tables = (
        one.select(list(names)).rename_columns(list(names.values()))
        for one in chain([first], remaining)
    )
    if path is None:
        return Written(None, _table=pa.concat_tables(tables), _features=features)
    if path.suffix.lower() == ".parquet":
        tables = (_with_features(one, features) for one in tables)
    write_table(path, tables, exact_by=connection)
    return Written(path, _table=None, _features=features)


def _own_names(columns: list[str], layout: Layout) -> dict[str, str]:
    """A source's own `author` or `text` had given way to the chosen column, and is named back."""
    own = {"author": layout.label} | (layout.shape["names"] if layout.shape else {})
    names = {name: name for name in columns}
    for role, name in own.items():
        if name is None:
            del names[role]
        elif name.lower() not in map(str.lower, columns) or (layout.shape and name.lower() == role):
            displaced = [one for one in columns if one.lower() == f"source_{role}"]
            names |= {one: one.removeprefix("source_") for one in displaced if name.lower() != role}
            names[role] = storable(name)
    return names


def _features(layout: Layout, label: str | None) -> Features:
    """An author who is not among the labels, as from a fallback column, becomes a new one."""
    if layout.shape is None:
        return {}
    feature, authors = layout.shape["author"], list(filter(None, layout.authors))
    if names := label_names(feature):
        known = set(map(_as_read, names))
        feature = {"_type": "ClassLabel", "names": names + sorted(set(authors) - known)}
    elif not all(re.fullmatch("-?[0-9]+", author) for author in authors):
        feature = None
    return layout.shape["others"] | ({label: feature} if label and feature else {})


def _as_read(name: str) -> str:
    return composed(name.strip())


def _with_features(rows: pa.Table, features: Features) -> pa.Table:
    """The authors were read as text, and become numbers again."""
    kept = {name: one for name, one in features.items() if name in rows.column_names}
    for name, feature in kept.items():
        if rows[name].type != pa.string() or "_type" not in feature:
            continue
        texts = pl.Series(rows[name])
        if names := label_names(feature):
            numbers = {_as_read(one): number for number, one in enumerate(names)}
            column = texts.replace_strict(numbers, default=-1, return_dtype=pl.Int64).to_arrow()
        elif feature["_type"] == "Value":
            column = texts.replace("", None).to_arrow().cast(feature["dtype"])
        else:
            continue
        rows = rows.set_column(rows.column_names.index(name), name, column)
    metadata = {METADATA_KEY: json.dumps({"info": {"features": kept}})}
    return rows.replace_schema_metadata(metadata) if kept else rows
