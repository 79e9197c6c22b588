"""Any result as JSON values or as a notebook's tables, from its fields and properties."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from html import escape
from inspect import getmembers_static
from typing import Any

MOST_SHOWN = 600  # characters of one value, in a notebook


class Result:
    def as_dict(self) -> dict[str, Any]:
        """As `--format result` prints it."""
        return plain(self)

    def _repr_html_(self) -> str:
        # Or Jupyter would take the text between two dollar signs for a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{_html(self)}</div>'


def plain(value: Any) -> Any:
    """A frame becomes a list of rows, and a number that JSON lacks becomes None."""
    if is_dataclass(value):
        value = _members(value)
    elif hasattr(value, "to_dicts"):  # a frame, known without Polars, which a GPU node may lack
        value = value.to_dicts()
    elif hasattr(value, "tolist"):  # NumPy's arrays and numbers
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(name): plain(one) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return [plain(one) for one in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat()
    return value if value is None or isinstance(value, int | str) else str(value)


def _members(result: Any) -> dict[str, Any]:
    """Without `warnings`, which only repeats the notices."""
    names = [one.name for one in fields(result) if one.repr]
    names += dict(getmembers_static(type(result), lambda one: isinstance(one, property)))
    return {name: getattr(result, name) for name in names if name[0] != "_" and name != "warnings"}


def _html(value: Any) -> str:
    if is_dataclass(value):
        rows = (
            f'<tr><th>{name}</th><td style="text-align: left">{shown}</td></tr>'
            for name, one in _members(value).items()
            if (shown := _html(one if name != "notices" else getattr(value, "warnings", one)))
        )
        return f"<table>{''.join(rows)}</table>"
    if hasattr(value, "to_dicts"):
        return value._repr_html_() if value.height else ""  # Polars escapes names and cells
    if isinstance(value, Mapping):
        value = [f"{name}: {one}" for name, one in value.items()]
    if isinstance(value, list | tuple):
        separator = "\n" if any(str(one).endswith(".") for one in value) else ", "
        value = separator.join(map(str, value))
    text = str(round(value, 4) if isinstance(value, float) else value)
    cut = text[:MOST_SHOWN] + "…" * (len(text) > MOST_SHOWN)
    return "" if value is None else escape(cut).replace("\n", "<br>")
