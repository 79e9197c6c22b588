"""A rolling attribution's stretches and changes of hand, as a page or a terminal shows them."""

import re
from typing import Any


def with_separators(stretch: str) -> str:
    """Its name ends with its first and last character."""
    return re.sub(r"\d+(?=( to \d+)?$)", lambda found: f"{int(found[0]):,}", stretch)


def in_whole_words(change: dict[str, Any]) -> dict[str, Any]:
    """A long run without a space stays cut, since it may be Chinese."""
    left = re.sub(r"^\S{0,30} ", "", change["left"])
    right = re.sub(r" \S{0,30}$", "", change["right"])
    seam = found.start() if (found := re.search(r" \S{0,30}$", left)) else len(left)
    return change | {"left": left[:seam], "right": (left[seam:] + right).lstrip()}
