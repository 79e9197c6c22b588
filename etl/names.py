"""What to suggest for a mistyped name."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_SUGGESTED = 3


def nearest_names(typed: str, names: Iterable[str]) -> str:
    """A sentence that lists the names that hold what was typed, then those spelled most like it."""
    wanted = typed.casefold()[:200]
    folded = {name.casefold(): name for name in names}
    holding = sorted((name for name in folded if wanted in name), key=lambda one: (len(one), one))
    nearest = dict.fromkeys(holding + get_close_matches(wanted, folded, MOST_SUGGESTED, cutoff=0))
    listed = [folded[name] for name in nearest][:MOST_SUGGESTED]
    return f"The nearest names are: {', '.join(listed)}."
