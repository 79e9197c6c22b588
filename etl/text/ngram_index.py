"""An inverted index of n-grams, from which both rules and the attack count.

An n-gram that occurs once can give nobody away. So such *singles* are left out, and so is every
longer n-gram that holds one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import changes, grouped, runs


@dataclass(frozen=True)
class Uses:
    """A *use* is all the occurrences of one n-gram in a share: a document, or part of a bucket."""

    n: int
    places: np.ndarray  # of the occurrences, use after use
    starts: np.ndarray  # these are of each use: where its places start,
    shares: np.ndarray  # whose it is,
    tf: np.ndarray  # how many places it has,
    df: np.ndarray  # how many uses its n-gram has,
    is_new: np.ndarray  # and whether it is the first of those


def uses_by_order(
    terms: np.ndarray,
    shares: np.ndarray,
    is_last: np.ndarray,
    max_n: int,
    *,
    keep_singles: bool = False,
    least_df: np.ndarray | None = None,
) -> Iterator[Uses]:
    """Each array has a value for each place: its term, its share, and whether it ends a sentence.

    A share's places are together, and two buckets have no term in common. An n-gram with fewer
    uses than the `least_df` of their shares is not made longer.
    """
    keys, places = terms, np.arange(len(terms))
    for n in range(1, max_n + 1):
        places, is_new = grouped(keys, places) if keep_singles else _repeated(keys, places)
        yield (uses := _uses(n, places, is_new, shares.take(places)))
        if n == max_n:
            break
        numbers = np.zeros(len(terms), np.int32)
        found = is_new.cumsum(dtype=np.int32)
        if least_df is not None:
            found *= (uses.df >= least_df.take(uses.shares)).repeat(uses.tf)
        numbers[places] = found
        if n == 1:
            endings, n_endings = numbers, int(numbers.max(initial=0)) + 1
        # An n-gram can repeat only if both of the shorter ones in it do.
        is_indexed = numbers > 0
        places = np.flatnonzero(is_indexed[:-1] & is_indexed[1:] & ~is_last[:-1])
        keys = numbers.take(places).astype(np.int64)
        keys *= n_endings
        keys += endings[n:].take(places)


def uses_from(
    places: np.ndarray,
    terms: np.ndarray,
    shares: np.ndarray,
    is_last: np.ndarray,
    least_df: Sequence[int],
) -> Iterator[Uses]:
    """As `uses_by_order` for the n-grams that start at some `places`, with the single terms too.

    A long text is counted several times as fast in such parts, which fit in the processor's cache.
    `least_df` has the uses that an n-gram of each order needs to be made longer.
    """
    places, is_new = grouped(terms.take(places), places)
    yield (uses := _uses(1, places, is_new, shares.take(places)))
    for n, least in enumerate(least_df, 1):
        goes_on = np.flatnonzero(
            (uses.df >= least).repeat(uses.tf) & ~is_last[n - 1 :].take(places)
        )
        places, keys = places.take(goes_on), is_new.cumsum().take(goes_on)
        endings = terms[n:].take(places)
        keys *= int(endings.max(initial=0)) + 1
        keys += endings
        places, is_new = _repeated(keys, places)
        yield (uses := _uses(n + 1, places, is_new, shares.take(places)))


def _repeated(keys: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places, is_new = grouped(keys, places)
    repeats = np.flatnonzero(~(is_new & np.r_[is_new[1:], True]))
    return places.take(repeats), is_new.take(repeats)


def _uses(n: int, places: np.ndarray, is_new: np.ndarray, shares: np.ndarray) -> Uses:
    starts, tf = runs(is_new | changes(shares))
    _, df = runs(is_first := is_new.take(starts))
    return Uses(n, places, starts, shares.take(starts), tf, df.repeat(df), is_first)
