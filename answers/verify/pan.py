"""Verification problems in the layout of PAN 2014 and 2015: a folder each, and truth.txt."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from scipy import sparse

from ...errors import BlackgramError
from ...etl.readers import limits
from ...etl.readers.streams import InputFile, as_text
from ...files import user_path
from ...wording import some
from ..sources import is_on_disk

UNKNOWN, KNOWN, TRUTH, ANSWERS = "unknown.txt", "known*.txt", "truth.txt", "answers.txt"


def is_collection(source: Any) -> bool:
    return is_on_disk(source) and bool(_problems(user_path(source)))


def _problems(folder: Path) -> list[Path]:
    return sorted({one.parent for one in folder.glob(f"*/{UNKNOWN}")})


def cases_in(folder: Path, encoding: str | None = None) -> pl.DataFrame:
    """case, is_unknown and text."""
    if not (problems := _problems(folder)):
        inner = [as_text(one) for one in sorted(folder.glob("*/")) if _problems(one)]
        raise BlackgramError(
            f"{folder} has no folder with an {UNKNOWN}.\n"
            + (f"Give --pan one of {some(inner)}." if inner else "Give --pan the problems' folder.")
        )
    rows = []
    for problem in problems:
        if not (known := sorted(problem.glob(KNOWN))):
            raise BlackgramError(f"{problem} holds no {KNOWN}.\nUnpack the collection again.")
        rows += [
            (
                as_text(Path(problem.name)),
                path.name == UNKNOWN,
                InputFile(path, encoding).text(limits.DOCUMENT_CHARS),
            )
            for path in (*known, problem / UNKNOWN)
        ]
    return pl.DataFrame(rows, ["case", "is_unknown", "text"], orient="row")


def read_truth(path: Path) -> dict[str, bool]:
    return {name: said.upper() == "Y" for name, said in _lines(path, "[YNyn]", "Y")}


def read_answers(path: Path) -> list[dict[str, Any]]:
    return [{"id": name, "value": float(said)} for name, said in _lines(path, r"\d*\.?\d+", "0.9")]


def _lines(path: Path, pattern: str, example: str) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(InputFile(path).text(limits.DOCUMENT_CHARS).splitlines(), 1):
        if found := re.fullmatch(rf"\s*(\S.*?)\s+({pattern})\s*", line):
            yield found[1], found[2]
        elif line.strip():
            raise BlackgramError(
                f"Line {number:,} of {path} is not in PAN's format.\nWrite it like: EN001 {example}"
            )


def authored(source: Any) -> pl.DataFrame:
    """Texts to calibrate on. Problems that share a text by their known author have one author."""
    folder = user_path(source)
    if not (folder / TRUTH).exists():
        raise BlackgramError(f"{folder} has no {TRUTH}.\nCalibrate on problems that have one.")
    is_same = pl.col("case").is_in(
        [case for case, same in read_truth(folder / TRUTH).items() if same]
    )
    rows = cases_in(folder).filter(is_same | ~pl.col("is_unknown"))
    numbered = rows.select("text", number=pl.col("case").rle_id())
    links = numbered.select("number", first=pl.min("number").over("text")).to_numpy().T
    graph = sparse.coo_matrix(([1] * rows.height, tuple(links)), (rows.height,) * 2)
    linked = rows.with_columns(
        author=sparse.csgraph.connected_components(graph, False)[1][links[0]]
    )
    named = linked.select("text", author=pl.first("case").over("author"))
    return named.unique(maintain_order=True)
