"""Readable names for hashed habits, found by reading the texts again."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .features import DIGIT, END, HASH_BITS, LOWER, START, UPPER, Reading, code_units, scrambled
from .habits import HABITS, LONGEST_WORD, habit_streams

CHARS_AT_ONCE = 2_000_000
# Not `a` and `A`, which are words too. A last capital adds 1 to the shape of the first letter.
MASKS = {LOWER: "xx", UPPER: "Xx", DIGIT: "00", LOWER + 1: "xX", UPPER + 1: "XX", DIGIT + 1: "0X"}
BOUNDS = {chr(START[0]): "<start>", chr(END[0]): "<end>"}


def habit_names(
    strings: Sequence[str], function_words: np.ndarray, columns: np.ndarray
) -> list[str]:
    """A distinct name for each of those columns of `count_habits`, like `masked: of the Xx`.

    Where n-grams share a hash, the column is named for the commonest.
    """
    names: dict[int, str] = {}
    for text in _readings(strings):
        if not len(missing := np.setdiff1d(columns, list(names))):
            break
        names |= _found(text, function_words, missing)
    seen: Counter[str] = Counter()
    distinct = []
    for name in (names[column] for column in columns.tolist()):
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return distinct


def _readings(strings: Sequence[str]) -> Iterator[Reading]:
    """Each has texts from all over the corpus, so that the first usually names every column."""
    n_batches = min(len(strings), 1 + sum(map(len, strings)) // CHARS_AT_ONCE)
    for first in range(n_batches):
        parts = [
            part for one in strings[first::n_batches] for part in (START, code_units(one), END)
        ]
        yield Reading.of(np.concatenate(parts))


def _found(text: Reading, function_words: np.ndarray, columns: np.ndarray) -> dict[int, str]:
    streams, names = habit_streams(text, function_words), {}
    owners = np.cumsum(text.units == START[0])
    for family, (stream, n) in enumerate(HABITS):
        symbols, places = streams[stream][0], np.asarray(streams[stream][1])
        if len(symbols) < n:
            continue
        ngrams = sliding_window_view(symbols, n)
        hashes = np.zeros(len(ngrams), np.uint32)
        for part in ngrams.T:
            hashes = scrambled(hashes + part)
        features = family << HASH_BITS | hashes >> (32 - HASH_BITS)
        wanted = np.flatnonzero(np.isin(features, columns))
        _, firsts, counts = np.unique(hashes[wanted], return_index=True, return_counts=True)
        starts = wanted[firsts]
        # An n-gram across two texts was never counted, so it is the last resort.
        is_within = owners[places[starts]] == owners[places[starts + n - 1]]
        tokens = np.searchsorted(text.starts, places)
        for at in starts[np.argsort(counts * is_within, kind="stable")]:
            parts = (_spelled(text, stream, int(symbols[i]), tokens[i]) for i in range(at, at + n))
            names[int(features[at])] = f"{stream}: {' '.join(parts)}"
    return names


def _spelled(text: Reading, stream: str, symbol: int, token: int) -> str:
    if stream == "lengths":
        return f"{symbol}{'+' * (symbol == LONGEST_WORD)}"
    if stream in ("skeleton", "marks"):
        return MASKS.get(symbol) or _printable(chr(symbol))
    start = text.starts[token]
    word = "".join(map(chr, text.units[start : start + text.lengths[token]]))
    if (symbol - int(text.words[token])) % 2**32 <= 2:  # its own hash, plus its case
        return _printable(word)
    return MASKS.get(symbol) or f"-{_printable(word[-1])}"


def _printable(word: str) -> str:
    return BOUNDS.get(word) or (word if word.isprintable() else ascii(word)[1:-1])
