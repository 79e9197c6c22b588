"""Names and words as users type them."""

from collections.abc import Collection, Iterable

from ...errors import BlackgramError

MOST_SUGGESTED = 3


def check_unicode(what: str, typed: str) -> None:
    """Bytes that the locale cannot decode reach Python as lone surrogates."""
    if any("\ud800" <= char <= "\udfff" for char in typed):
        raise BlackgramError(f"{what} is not UTF-8 text.\nSet the terminal's encoding to UTF-8.")


def check_known(kind: str, name: str, names: Collection[str]) -> None:
    if name not in names:
        cure = nearest_names(name, names) if names else "The database has none."
        raise BlackgramError(f"There is no {kind} named {name}.\n{cure}")


def nearest_names(typed: str, names: Iterable[str]) -> str:
    """A sentence that lists the names that hold what was typed, then those spelled most like it."""
    from difflib import get_close_matches

    wanted = typed.casefold()[:200]
    folded = {name.casefold(): name for name in names}
    holding = sorted((name for name in folded if wanted in name), key=lambda one: (len(one), one))
    nearest = dict.fromkeys(holding + get_close_matches(wanted, folded, MOST_SUGGESTED, cutoff=0))
    listed = [folded[name] for name in nearest][:MOST_SUGGESTED]
    return f"The nearest names are: {', '.join(listed)}."
