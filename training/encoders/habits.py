"""Features that a topic hardly touches: n-grams of a text whose content words are masked.

Saved models depend on every constant here.
"""

import numpy as np
from scipy import sparse

from .features import (
    DIGIT,
    END,
    HASH_BITS,
    START,
    UPPER,
    Counts,
    Reading,
    Streams,
    counted,
    scrambled,
)

FUNCTION_WORDS = 150
COMMON_HABITS = 4096
# In "She walked to Paris, slowly." with the function words "she" and "to":
HABITS = (
    *(("masked", n) for n in (1, 2, 3)),  # She a to A , a .
    *(("endings", n) for n in (1, 2)),  # She -d to A , -y .
    *(("skeleton", n) for n in (3, 5)),  # A a A , a .
    ("marks", 3),  # , .
    ("openings", 1),  # She
    ("lengths", 1),  # 3 6 2 5 6
)
QUOTES = list(map(ord, '"“”'))
STOPS = list(map(ord, ".?!"))
LONGEST_QUOTATION = 100  # words: a mark that is left open does not silence all the rest
LONGEST_WORD = 14


def count_words(windows: list[np.ndarray]) -> sparse.csr_matrix:
    """A row for each window, and a column for each hash of a word of letters."""

    def streams(units: np.ndarray) -> Streams:
        text = Reading.of(units)
        is_word = text.in_word[text.starts] & (text.shapes[text.starts] != DIGIT)
        return {"words": (text.words[is_word], text.starts[is_word])}

    return _matrix(counted(windows, (("words", 1),), streams), len(windows), 1)


def count_habits(windows: list[np.ndarray], function_words: np.ndarray) -> sparse.csr_matrix:
    """The function words are columns of `count_words`."""
    found = counted(windows, HABITS, lambda units: habit_streams(Reading.of(units), function_words))
    return _matrix(found, len(windows), len(HABITS))


def _matrix(found: Counts, n_windows: int, n_families: int) -> sparse.csr_matrix:
    offsets = np.searchsorted(found.windows, np.arange(n_windows + 1))
    shape = n_windows, n_families << HASH_BITS
    return sparse.csr_matrix((found.counts.astype(np.float32), found.features, offsets), shape)


def spread_of(counts: sparse.csr_matrix) -> np.ndarray:
    """The share of the rows that have each column."""
    n_rows, n_columns = counts.shape
    return (np.bincount(counts.indices, minlength=n_columns) / max(n_rows, 1)).astype(np.float32)


def commonest(spread: np.ndarray, n: int) -> np.ndarray:
    used = np.flatnonzero(spread)
    return used[np.argsort(-spread[used], kind="stable")[:n]]


def rates(counts: sparse.csr_matrix, columns: np.ndarray) -> np.ndarray:
    """The logarithms of those columns' counts, at unit length."""
    order = np.argsort(columns)
    places = np.searchsorted(columns[order], counts.indices)
    wanted = np.flatnonzero(np.r_[columns[order], -1][places] == counts.indices)
    rows = np.searchsorted(counts.indptr, wanted, "right") - 1
    logs = np.zeros((counts.shape[0], len(columns)), np.float32)
    logs[rows, order[places[wanted]]] = np.log1p(counts.data[wanted])
    return logs / np.linalg.norm(logs, axis=1, keepdims=True).clip(min=1e-9)


def habit_streams(text: Reading, function_words: np.ndarray) -> Streams:
    """The symbols whose n-grams `count_habits` counts."""
    own = np.flatnonzero(~_is_quoted(text))
    starts, lengths, words = text.starts[own], text.lengths[own], text.words[own]
    shapes, lasts = text.shapes[starts], starts + lengths - 1
    is_word = text.in_word[starts]
    is_kept = ~is_word | np.isin(scrambled(words) >> (32 - HASH_BITS), function_words, kind="table")
    is_shouted = (lengths > 1) & (text.shapes[lasts] == UPPER)
    case = (shapes == UPPER).astype(np.uint32) + is_shouted
    masked = np.where(is_kept, words + case, shapes + is_shouted)
    has_ending = ~is_kept & (shapes != UPPER) & (shapes != DIGIT)
    endings = np.where(has_ending, text.units[lasts].astype(np.uint32) << 16, masked)
    is_new_shape = np.r_[True, (shapes[1:] != shapes[:-1]) | ~is_word[1:]]
    is_opening = np.r_[False, np.isin(shapes[:-1], [*STOPS, *START])] & is_word
    return {
        "masked": (masked, starts),
        "endings": (endings, starts),
        "skeleton": (shapes[is_new_shape], starts[is_new_shape]),
        "marks": (shapes[~is_word], starts[~is_word]),
        "openings": (np.where(is_kept, masked, words + case)[is_opening], starts[is_opening]),
        "lengths": (lengths[is_word].clip(max=LONGEST_WORD).astype(np.uint32), starts[is_word]),
    }


def _is_quoted(text: Reading) -> np.ndarray:
    """Of each word: whether it stands within quotation marks, and so is someone else's."""
    starts, first_units = text.starts, text.units[text.starts]
    is_bound = np.isin(first_units, [*QUOTES, *START, *END])
    places = np.flatnonzero(is_bound)
    follows = text.in_word.take(starts[places] + 1, mode="clip")
    is_quote = np.isin(first_units[places], QUOTES)
    opens = is_quote & follows & ~text.in_word[starts[places] - 1]
    is_closed = np.r_[is_quote[1:], False]
    is_short = np.diff(places, append=len(starts)) <= LONGEST_QUOTATION
    return (opens & is_closed & is_short)[is_bound.cumsum() - 1] & ~is_bound
