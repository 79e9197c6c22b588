"""A lookup's rows as CSV or JSON, to the letter as frames print, but without importing Polars.

The values are text, whole numbers, truth values, floats up to 1, and lists of those.
"""

import json
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from ..etl.output.spreadsheets import guarded_cell


def json_lines(names: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    keys = [_as_json(name) for name in names]
    pairs = (zip(keys, map(_as_json, row), strict=True) for row in rows)
    return "".join("{" + ",".join(map(":".join, row)) + "}\n" for row in pairs)


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    return "".join(",".join(map(_as_cell, row)) + "\n" for row in rows)


def _as_json(value: Any) -> str:
    if isinstance(value, float):  # Python turns to exponents sooner, and pads them
        digits = repr(value)
        return f"{Decimal(digits):f}" if digits.endswith("e-05") else digits.replace("e-0", "e-")
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _as_cell(value: Any) -> str:
    if value is None:
        return ""
    return guarded_cell(value if isinstance(value, str) else _as_json(value))
