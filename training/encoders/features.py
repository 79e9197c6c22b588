"""The bag encoder's features: hashed n-grams of characters, shapes, words and punctuation.

Saved models depend on every constant here.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...etl.text.normal_forms import plain_text

# A feature is its family's number, followed by HASH_BITS bits of its hash.
FAMILIES = (
    *(("characters", n) for n in (1, 2, 3, 4)),
    ("shapes", 4),
    ("shapes", 6),
    ("words", 1),
    ("words", 2),
    ("punctuation", 3),
)
HASH_BITS = 20
N_FEATURES = len(FAMILIES) << HASH_BITS
FEATURE_BITS = 24  # the rest of a 32-bit key numbers the window
WINDOWS_AT_ONCE = 64  # so that the keys are sorted within the processor's cache
START, END = np.array([[2], [3]], np.uint16)
SPACE = ord(" ")
UPPER, LOWER, DIGIT = map(ord, "Aa0")

Families = tuple[tuple[str, int], ...]  # each is a stream's name, and the n of its n-grams
# Readings of a text: the symbols of each, and the places that they come from.
Streams = dict[str, tuple[np.ndarray, np.ndarray | slice]]


@dataclass(frozen=True)
class Counts:
    """How often each window has each feature, in the order of the windows."""

    windows: np.ndarray
    features: np.ndarray
    counts: np.ndarray


def code_units(text: str) -> np.ndarray:
    return np.frombuffer(plain_text(text).encode("utf-16-le", "surrogatepass"), "<u2")


def count_features(windows: list[np.ndarray]) -> Counts:
    return counted(windows, FAMILIES, lambda units: plain_streams(Reading.of(units)))


def counted(
    windows: list[np.ndarray], families: Families, streams_of: Callable[[np.ndarray], Streams]
) -> Counts:
    parts = []
    for first in range(0, len(windows), WINDOWS_AT_ONCE):
        some = windows[first : first + WINDOWS_AT_ONCE]
        keys, counts = np.unique(_keys(some, families, streams_of), return_counts=True)
        parts.append((first + (keys >> FEATURE_BITS), keys & (1 << FEATURE_BITS) - 1, counts))
    return Counts(*(np.concatenate(column, dtype=np.int32) for column in zip(*parts, strict=True)))


def scrambled(values: np.ndarray) -> np.ndarray:
    """A hash of each 32-bit value."""
    values = values * np.uint32(0x9E3779B1)
    values ^= values >> 15
    values *= np.uint32(0x85EBCA6B)
    return values ^ (values >> 13)


def _keys(
    windows: list[np.ndarray], families: Families, streams_of: Callable[[np.ndarray], Streams]
) -> np.ndarray:
    """A key for every occurrence of a feature."""
    units = np.concatenate([part for window in windows for part in (START, window, END)])
    owners = np.repeat(np.arange(len(windows), dtype=np.uint32), [len(w) + 2 for w in windows])
    keys = []
    for stream, (symbols, places) in streams_of(units).items():
        owner = owners[places] << FEATURE_BITS
        hashes = np.zeros(len(symbols), np.uint32)
        for n in range(1, 1 + max((n for name, n in families if name == stream), default=0)):
            last = symbols[n - 1 :]
            hashes = scrambled(hashes[: len(last)] + last)
            if (stream, n) in families:
                family = families.index((stream, n)) << HASH_BITS
                key = owner[n - 1 :] | family | (hashes >> (32 - HASH_BITS))
                keys.append(key[owner[: len(last)] == owner[n - 1 :]])
    return np.concatenate(keys)


@dataclass(frozen=True)
class Reading:
    """A text cut into words: runs of letters and digits, and single marks."""

    units: np.ndarray
    shapes: np.ndarray  # of each unit
    in_word: np.ndarray
    starts: np.ndarray  # these three are of each word
    lengths: np.ndarray
    words: np.ndarray  # hashes, in lower case

    @classmethod
    def of(cls, units: np.ndarray) -> "Reading":
        shape_of, lower_case_of = _alphabet()
        shapes = shape_of.take(units)
        in_word = (shapes == UPPER) | (shapes == LOWER) | (shapes == DIGIT)
        starts = np.flatnonzero(np.r_[True, ~(in_word[1:] & in_word[:-1])])
        lengths = np.diff(starts, append=len(units))
        offsets = np.arange(len(units)) - np.repeat(starts, lengths)
        letters = scrambled(lower_case_of.take(units) + (offsets.astype(np.uint32) << 16))
        words = np.add.reduceat(letters, starts, dtype=np.uint32)
        visible = np.flatnonzero(units[starts] != SPACE)
        return cls(units, shapes, in_word, starts[visible], lengths[visible], words[visible])


def plain_streams(text: Reading) -> Streams:
    shapes, in_word = text.shapes, text.in_word
    # "Hello, 2020" has the shape "Aa, 0".
    new_shape = np.flatnonzero(np.r_[True, (shapes[1:] != shapes[:-1]) | ~in_word[1:]])
    marks = np.flatnonzero(~in_word & (text.units != SPACE))
    return {
        "characters": (text.units, slice(None)),
        "shapes": (shapes[new_shape], new_shape),
        "words": (text.words, text.starts),
        "punctuation": (text.units[marks], marks),
    }


@cache
def _alphabet() -> tuple[np.ndarray, np.ndarray]:
    """The shape and the lower case of each UTF-16 code unit."""

    def shape(character: str) -> int:
        category = unicodedata.category(character)
        if category in ("Lu", "Lt"):
            return UPPER
        return {"L": LOWER, "M": LOWER, "N": DIGIT}.get(category[0], ord(character))

    characters = list(map(chr, range(1 << 16)))
    return (
        np.array([shape(character) for character in characters], np.uint32),
        np.array([ord(character.lower()[0]) for character in characters], np.uint32),
    )
