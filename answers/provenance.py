"""What it takes to get an answer again."""

import hashlib
import json
import shlex
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import polars as pl

from ..settings import as_arguments, declared
from ..settings.answers import CaseSettings

LIBRARIES = ("blackgram", "numpy", "scipy", "scikit-learn", "polars", "ftfy", "spacy")


def provenance(settings: Mapping[str, Any], texts: Mapping[str, pl.DataFrame]) -> dict[str, str]:
    given = " ".join(
        shlex.join(as_arguments(key, value))
        for key, value in settings.items()
        if value is not None and key not in declared(CaseSettings)
    )
    hashes = {f"SHA-256 of {name} ({len(rows):,})": hash_of(rows) for name, rows in texts.items()}
    return {"settings": given, "versions": versions()} | hashes


def versions() -> str:
    return ", ".join(f"{name} {version(name)}" for name in LIBRARIES)


def hash_of(rows: pl.DataFrame) -> str:
    """Whatever their order."""
    return hashlib.sha256("\n".join(sorted(map(json.dumps, rows.iter_rows()))).encode()).hexdigest()
