"""Runs and look-ups in long arrays of integers, several times as quick as in a frame."""

import numpy as np
import polars as pl

SIEVE_BITS = 20  # so that it fits in the processor's cache


def changes(values: np.ndarray) -> np.ndarray:
    """Whether each value differs from the one before it."""
    differs = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def grouped(keys: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places in the order of their keys, and whether each is its key's first."""
    place_bits = int(places.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + place_bits < 64:
        # Sorting one integer that holds both the key and the place beats any hash table.
        keys = keys.astype(np.int64, copy=False) << place_bits
        keys |= places
        keys.sort()
        places = keys & ((1 << place_bits) - 1)
        keys >>= place_bits
    else:
        order = keys.argsort(kind="stable")
        keys, places = keys[order], places[order]
    return places, changes(keys)


def runs(is_first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run starts, and its length."""
    starts = np.flatnonzero(is_first)
    return starts, np.diff(starts, append=len(is_first))


def in_run(flags: np.ndarray, is_first: np.ndarray) -> np.ndarray:
    """How many of the flags are set in each one's run."""
    starts, lengths = runs(is_first)
    return np.add.reduceat(flags, starts, dtype=np.int32).repeat(lengths)


def spread(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The numbers of those ranges, one range after another."""
    ends = lengths.cumsum()
    numbers = (starts - ends + lengths).repeat(lengths)
    numbers += np.arange(len(numbers))
    return numbers


def marked(size: int, places: np.ndarray) -> np.ndarray:
    flags = np.zeros(size, bool)
    flags[places] = True
    return flags


def among(hashes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The places of the hashes that are wanted. Their first bits rule out most of the others."""
    rest = np.uint64(64 - SIEVE_BITS)
    sieve = marked(1 << SIEVE_BITS, (wanted >> rest).view(np.int64))
    places = np.flatnonzero(sieve.take((hashes >> rest).view(np.int64)))
    return places[pl.Series(hashes.take(places)).is_in(pl.Series(wanted).implode()).to_numpy()]
