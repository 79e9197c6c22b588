"""The authors whom a user names, against those whom the texts have."""

from collections.abc import Sequence
from difflib import get_close_matches

from ...errors import BlackgramError
from ...etl.readers.columns import listed


def check_authors(named: Sequence[str], present: Sequence[str]) -> None:
    if named and not present:
        raise BlackgramError(
            "The texts have no authors.\nSay where they are, with --author-column or "
            "--author-pattern."
        )
    for name in named:
        if name not in present:
            likeliest = get_close_matches(name, present, len(present), cutoff=0)
            raise BlackgramError(f"No text is by {name}.\nChoose from: {listed(likeliest)}.")
