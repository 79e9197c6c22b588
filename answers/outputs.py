"""Writing answers to files, whole or not at all."""

import json
from collections.abc import Collection, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import BlackgramError
from ..etl.output.table_files import FORMATS
from ..etl.output.targets import check_run_target
from ..etl.store.warehouse import Warehouse
from ..files import user_path, written_whole
from .sources import as_list, is_on_disk
from .verify.pairs import Id
from .verify.pan import ANSWERS


def target(
    out: str | Path, warehouse: Warehouse, *inputs: Any, suffixes: Collection[str] = FORMATS
) -> Path:
    """The path, once it is known to be writable and to hold nothing that was or will be read."""
    path = user_path(out)
    sources = chain.from_iterable(map(as_list, inputs))
    check_run_target(warehouse, path, list(filter(is_on_disk, sources)), suffixes)
    return path


def answers_target(out: str | Path, warehouse: Warehouse, *inputs: Any) -> Path:
    if Path(out).suffix.lower() != ".jsonl":
        raise BlackgramError(f"{out} is not a name for JSON lines.\nEnd it in .jsonl.")
    return target(out, warehouse, *inputs)


def pan_target(out: str | Path, warehouse: Warehouse, *inputs: Any) -> Path:
    """A folder stands for its answers.txt, as at PAN."""
    path = user_path(out)
    if not path.suffix or path.is_dir():
        path.mkdir(parents=True, exist_ok=True)
        path /= ANSWERS
    return target(path, warehouse, *inputs, suffixes=(".txt", ".jsonl"))


def write_answers(path: Path, answers: Mapping[Id, float]) -> None:
    is_json = path.suffix.lower() == ".jsonl"
    with written_whole(path) as partial, partial.open("w", encoding="utf-8") as file:
        for key, one in answers.items():
            print(
                json.dumps({"id": key, "value": one}) if is_json else f"{key} {one:.6f}", file=file
            )
