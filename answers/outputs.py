"""Writing answers to files, whole or not at all."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow.parquet as pq

from ..errors import BlackgramError
from ..etl.output.spreadsheets import guarded_csv
from ..etl.output.targets import check_run_target
from ..etl.store.warehouse import Warehouse
from ..files import user_path, written_whole
from .documents import as_list, is_on_disk
from .pairs import Id


def target(out: str | Path, warehouse: Warehouse, *inputs: Any) -> Path:
    """The path, once it is known to be writable and to hold nothing that was or will be read."""
    path = user_path(out)
    sources = chain.from_iterable(map(as_list, inputs))
    check_run_target(warehouse, path, list(filter(is_on_disk, sources)))
    return path


def answers_target(out: str | Path, warehouse: Warehouse, *inputs: Any) -> Path:
    if Path(out).suffix.lower() != ".jsonl":
        raise BlackgramError(f"{out} is not a name for JSON lines.\nEnd it in .jsonl.")
    return target(out, warehouse, *inputs)


def write_answers(path: Path, answers: Mapping[Id, float]) -> None:
    with written_whole(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.writelines(
            json.dumps({"id": key, "value": one}) + "\n" for key, one in answers.items()
        )


def write_frames(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    """At least one frame, as .parquet, .jsonl or .csv."""
    kind, remaining = path.suffix.lower(), iter(frames)
    first = next(remaining)
    with written_whole(path) as partial, partial.open("wb") as file:
        if kind == ".parquet":
            with pq.ParquetWriter(file, first.to_arrow().schema, compression="zstd") as writer:
                for frame in chain([first], remaining):
                    writer.write_table(frame.to_arrow())
            return
        for frame in chain([first], remaining):
            if kind == ".jsonl":
                frame.write_ndjson(file)
            else:
                file.write(guarded_csv(_with_vector_columns(frame), header=frame is first).encode())


def _with_vector_columns(frame: pl.DataFrame) -> pl.DataFrame:
    """CSV has no lists, so a vector gets a column for each number."""
    if "vector" not in frame.columns:
        return frame
    vectors = frame["vector"].to_numpy()
    names = [f"v{index}" for index in range(vectors.shape[1])]
    return frame.drop("vector").hstack(pl.from_numpy(vectors, names, orient="row"))
