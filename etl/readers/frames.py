"""Typed tables: Parquet files, Hugging Face data sets, and Polars, pandas and Arrow frames."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import BlackgramError
from . import limits
from .batch import MAIN, Batch, as_strings, batch_of
from .columns import USUAL_NAMES, Columns, Request, distinct, storable
from .features import Features, features_in, shape_of, with_label_names
from .streams import InputFile
from .tables.values import column_of, typed_column

FRAME = "the frame"
MOST_ROWS = 65_536
DATASET_ROWS = 1000
ARROWS_FAULTS = (pa.ArrowException, OSError, UnicodeError)


@dataclass(frozen=True)
class StoredTexts:
    """Documents that a database holds, with doc_id, author, text and their other columns."""

    name: str
    parts: Iterable[pl.DataFrame]
    work: str | None


def read_stored(source: StoredTexts, request: Request) -> Iterator[Batch]:
    """A flag may name another of its columns, or be meant for another source."""
    for rows in source.parts:
        own = {role: name for role, name in request.given.items() if name in rows.columns}
        request.note_idle_columns(source.name, request.given.keys() - own.keys())
        if request.settings["author_pattern"] is not None:
            request.notices.add("idle-flag", f"--author-pattern does not apply to {source.name}.")
        if source.work == "work" and "source_work" in rows.columns:
            cause = f"In {source.name}, work is the id of the text that a passage was cut from."
            request.notices.add("own-work", cause, "Its source's own work column is source_work.")
        names = {"author": "author", "text": "text", "id": "doc_id"} | own
        columns = Columns(names["author"], names["text"], names["id"])
        batch = batch_of(source.name, rows, columns, is_stored=True)
        yield replace(batch, columns=replace(columns, in_table=False, work=source.work))


def read_parquet(file: InputFile, request: Request) -> Iterator[Batch]:
    with file.open(seekable=True) as stream, file.damaged_by(*ARROWS_FAULTS):
        parquet = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        groups = [parquet.metadata.row_group(n) for n in range(parquet.num_row_groups)]
        row_bytes = max((g.total_byte_size // max(1, g.num_rows) for g in groups), default=0)
        n_rows = min(MOST_ROWS, 1 + limits.BATCH_BYTES // (1 + row_bytes))
        parts = parquet.iter_batches(n_rows, use_threads=False)
        yield from read_parts(file.name, parts, request, features_in(parquet.schema_arrow))


def several_splits(source: str, splits: Iterable[str], example: str) -> BlackgramError:
    return BlackgramError(
        f"{source} is divided into splits: {', '.join(splits)}.\n"
        f"Name one, like {example}. Clean the others with `apply`, so that nothing is learned "
        "from them."
    )


def read_frame(frame: Any, request: Request) -> Iterator[Batch]:
    if hasattr(frame, "with_format"):  # one of Hugging Face's
        if isinstance(frame, dict):
            raise several_splits("The data set", frame, f"data[{next(iter(frame), 'train')!r}]")
        tables = frame.with_format("arrow").iter(DATASET_ROWS)  # as shuffled or filtered
        features = frame.features.to_dict() if frame.features else {}
        return read_parts("the data set", tables, request, features, is_dataset=True)
    pandas = sys.modules.get("pandas")  # whoever has such a frame has imported it
    parts: Iterable[pl.DataFrame]
    if isinstance(frame, pl.DataFrame):
        parts = [frame]
    elif isinstance(frame, pl.LazyFrame):
        parts = frame.collect_batches()
    elif pandas and isinstance(frame, pandas.DataFrame):
        parts = [_from_pandas(frame, request)]
    elif hasattr(frame, "__arrow_c_stream__") and not hasattr(frame, "dtype"):
        parts = pa.RecordBatchReader.from_stream(frame)
    else:
        raise BlackgramError(
            f"A {type(frame).__name__} is not a source.\n"
            "Give a path, a Polars, pandas or Arrow table, or a Hugging Face Dataset."
        )
    return read_parts(FRAME, parts, request)


def _from_arrow(part: pa.RecordBatch) -> pl.DataFrame:
    part.validate(full=True)  # Polars trusts Arrow's strings to be UTF-8
    columns = map(_series, part.columns)
    return pl.DataFrame(dict(zip(distinct(part.schema.names), columns, strict=True)))


def _series(column: pa.Array) -> pl.Series:
    """Types that Polars lacks become text."""
    if column.type == pa.uuid():
        return column_of(FRAME, "", column.to_pylist(), "id")
    kind = pa.string() if pa.types.is_decimal256(column.type) else _storage_of(column.type)
    return pl.Series(column if kind == column.type else column.cast(kind))


def _storage_of(kind: pa.DataType) -> pa.DataType:
    """Without a library's own types, such as a data set's Array2D, on which DuckDB crashes."""
    if isinstance(kind, pa.ExtensionType):
        return _storage_of(kind.storage_type)
    inner = [kind.field(at) for at in range(kind.num_fields)]
    plain = [one.with_type(_storage_of(one.type)) for one in inner]
    if plain == inner:
        return kind
    return pa.struct(plain) if pa.types.is_struct(kind) else pa.large_list(plain[0])


def _from_pandas(frame: Any, request: Request) -> pl.DataFrame:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names, columns = distinct(map(str, frame.columns)), {}
    roles = {name: role for role in USUAL_NAMES for name in request.candidates(role, names)[:1]}
    for name, (_, column) in zip(names, frame.items(), strict=True):
        if column.dtype.kind in "biufmM":  # numbers and times
            columns[name] = pl.Series(pa.array(column))
            continue
        values = column.astype(object).where(column.notna(), None).tolist()
        columns[name] = column_of(FRAME, name, values, roles.get(name))
    return pl.DataFrame(columns)


def read_parts(
    source: str,
    parts: Iterable[pl.DataFrame | pa.RecordBatch],
    request: Request,
    features: Features | None = None,
    is_dataset: bool = False,
) -> Iterator[Batch]:
    for given in parts:
        part = given if isinstance(given, pl.DataFrame) else _from_arrow(given)
        limits.check_width(source, part.width)
        plain = pl.DataFrame({storable(column.name): _for_duckdb(column) for column in part})
        rows = _with_nested(plain, request)
        columns = request.columns(source, rows.columns)
        shape = shape_of(features or {}, columns, is_dataset)
        rows = with_label_names(rows, columns.author, shape)
        texts = as_strings(source, rows[columns.text])
        sizes = texts.str.len_bytes().fill_null(0).cast(pl.Int64) + limits.CELL_BYTES
        start = 0
        for length in (sizes.cum_sum() // (2 * limits.BATCH_BYTES)).rle().struct["len"]:
            batch = batch_of(source, own := rows.slice(start, length), columns)
            others = batch.other_columns
            if is_dataset and columns.doc_id and columns.doc_id.lower() not in MAIN:
                # The ids come back with their own name and type, which doc_id cannot give them.
                others = pl.DataFrame([own[columns.doc_id], *others])
            yield replace(batch, other_columns=others, shape=shape)
            start += length


def _for_duckdb(column: pl.Series) -> pl.Series:
    """The column in the nearest type that the database takes."""
    dtype = column.dtype
    if dtype == pl.Object:
        return typed_column(column.name, column.to_list())
    if isinstance(dtype, pl.Struct) and distinct(column.struct.fields) != column.struct.fields:
        return column.struct.json_encode()
    nearest = _nearest_type(dtype)
    return column if nearest == dtype else column.cast(nearest)


def _nearest_type(dtype: Any) -> Any:
    if isinstance(dtype, pl.List | pl.Array):
        inner = _nearest_type(dtype.inner)
        return dtype if inner == dtype.inner else pl.List(inner)
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _nearest_type(field.dtype) for field in dtype.fields})
    if dtype in (pl.Int128, pl.UInt128):
        return pl.String
    return pl.Float32 if dtype == pl.Float16 else dtype


def _with_nested(rows: pl.DataFrame, request: Request) -> pl.DataFrame:
    """Give a struct's field that the user named by its path, like `user.name`, its own column."""
    for path in request.named.values():
        outer, *fields = path.split(".")
        with suppress(pl.exceptions.PolarsError):  # no such field: the column is reported missing
            column = rows[outer]
            for field in fields:
                if column.dtype == pl.List:
                    column = column.list.eval(pl.element().struct.field(field))
                else:
                    column = column.struct.unnest()[field]
            if path not in rows.columns:
                rows = rows.with_columns(column.alias(path))
    return rows
