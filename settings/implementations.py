"""The arms, metrics and encoders that there are. Flags, views and reports follow these tables.

They import nothing heavy: an entry names its code as `module:object`, which is loaded on first use.
"""

from pkgutil import resolve_name
from typing import Any


def implementation(reference: str) -> Any:
    return resolve_name(f"blackgram.{reference}")
