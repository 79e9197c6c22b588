"""Stand-ins for pieces of English, of which there are far fewer: `Qqqqq's, ` for `Smith's, `.

Of a word that they do not name, the rules for tokens and sentences see only length and case.
"""

import re
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .buffers import bytes_of, strings
from .english import words_in_rules
from .token_kinds import words_in_kinds
from .tokenizer import LONGEST_CHUNK

_CASE_BIT = np.uint8(0x20)


def outlined(pieces: pa.Array) -> pa.Array:
    utf8, bounds = bytes_of(pieces)
    is_letter = (utf8 | _CASE_BIT) - np.uint8(ord("a")) < 26
    starts_run = np.r_[True, is_letter[1:] != is_letter[:-1], True]
    starts_run[bounds] = True
    runs = np.flatnonzero(starts_run)
    lengths = np.diff(runs)
    is_named = pc.is_in(strings(utf8, runs), _named_words()).to_numpy(zero_copy_only=False)
    is_hidden = is_letter & np.repeat(~is_named & (lengths > 1), lengths)
    # A combining accent needs its letter, and the cut in a long piece may leave a named word.
    is_shown = np.diff(bounds) > LONGEST_CHUNK
    is_shown[bounds.searchsorted(np.flatnonzero(utf8 | 1 == 0xCD), "right") - 1] = True
    if is_shown.any():
        is_hidden &= ~np.repeat(is_shown, np.diff(bounds))
    return strings(np.where(is_hidden, utf8 & _CASE_BIT | np.uint8(ord("Q")), utf8), bounds)


@cache
def _named_words() -> pa.Array:
    named = " ".join([*words_in_rules(), *words_in_kinds("en")])
    return pa.array(set(re.findall("[A-Za-z]+", named)), pa.large_string())


def filled_in(spelled: pa.Array, outlines: pa.Array, pieces: pa.Array) -> pa.Array:
    """Outlines in another spacing, with their pieces' letters back. No accent composes with a q."""
    utf8, bounds = bytes_of(spelled)
    filled = utf8.copy()
    filled[_is_q(utf8)] = bytes_of(pieces)[0][_is_q(bytes_of(outlines)[0])]
    return strings(filled, bounds)


def _is_q(utf8: np.ndarray) -> np.ndarray:
    return utf8 | _CASE_BIT == ord("q")
