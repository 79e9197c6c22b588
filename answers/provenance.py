"""What it takes to get an answer again."""

import hashlib
import json
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import polars as pl

from ..settings import flag_of

LIBRARIES = ("blackgram", "numpy", "scipy", "scikit-learn", "polars", "ftfy")


def provenance(settings: Mapping[str, Any], texts: Mapping[str, pl.DataFrame]) -> dict[str, str]:
    """The settings, the versions, and a hash of each set of rows, whatever their order."""
    given = {key: value for key, value in settings.items() if value is not None}
    facts = {
        "settings": ", ".join(f"{flag_of(key)} {value}" for key, value in given.items()),
        "versions": ", ".join(f"{name} {version(name)}" for name in LIBRARIES),
    }
    for name, rows in texts.items():
        lines = sorted(map(json.dumps, rows.iter_rows()))
        hashed = hashlib.sha256("\n".join(lines).encode()).hexdigest()
        facts[f"SHA-256 of {name} ({rows.height:,})"] = hashed
    return facts
