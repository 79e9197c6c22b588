"""The folder that a Hugging Face data set's `save_to_disk` writes."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from ....errors import BlackgramError
from ..batch import Batch
from ..columns import Request
from ..frames import ARROWS_FAULTS, read_parts, several_splits
from ..streams import InputFile, as_text


def shards_in(folder: Path) -> list[Path]:
    """The files that it lists, which leaves out the caches that `map` puts beside them."""
    if splits := _entry(folder / "dataset_dict.json", "splits", list):
        example = as_text(folder / str(splits[0]))
        raise several_splits(as_text(folder), map(str, splits), example)
    with suppress(LookupError, TypeError):
        listed = _entry(folder / "state.json", "_data_files", list)
        if shards := [folder / Path(one["filename"]).name for one in listed]:
            return shards
    if _entry(folder / "dataset_info.json", "features", dict) and any(folder.glob("*.arrow")):
        raise BlackgramError(
            f"{as_text(folder)} holds a data set, but no state.json that lists its files.\n"
            "Load it with the datasets library, and write it with save_to_disk."
        )
    return []


def read_saved(folder: Path, request: Request) -> Iterator[Batch]:
    features = _entry(folder / "dataset_info.json", "features", dict)
    for file in map(InputFile, shards_in(folder)):
        with file.open() as stream, file.damaged_by(*ARROWS_FAULTS):
            parts = pa.ipc.open_stream(stream)
            yield from read_parts(as_text(folder), parts, request, features, is_dataset=True)


def _entry(path: Path, key: str, kind: type) -> Any:
    """Empty if there is no such file, or if it is another program's."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return kind(json.loads(path.read_text(encoding="utf-8-sig"))[key])
    return kind()
