"""spaCy's tokens, without calling spaCy on every document.

spaCy splits text at white space first, and each chunk's tokens depend on that chunk alone. So each
distinct chunk is tokenized once, and token_stream.py lays the tokens back onto the text.
Stored corpora depend on these tokens.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from ...errors import BlackgramError
from . import english

SPACE = r"\s\x1c-\x1f"  # what Python's str.isspace accepts
# spaCy's time is quadratic in a chunk's length, so longer runs without white space are cut.
LONGEST_CHUNK = 256
MOST_CHARS = 4_000_000  # spaCy remembers every string that it has seen, so it is then made anew


def is_written(column: str) -> pl.Expr:
    """Whether a column of strings holds anything but white space."""
    return pl.col(column).str.contains(f"[^{SPACE}]")


class ChunkTokenizer:
    """One language's spaCy tokenizer, for any number of threads."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._lock = threading.Lock()
        self._spacy = _bare_tokenizer(lang)
        self._n_chars = 0

    def split(self, chunks: pl.Series) -> pl.DataFrame:
        """Every `token` of the chunks in order, with the index of its chunk as `owner`."""
        places = self._ask_spacy(chunks.unique(maintain_order=True))
        return (
            pl.DataFrame({"chunk": chunks})
            .with_row_index("owner")
            .join(places, on="chunk", maintain_order="left_right")
            .select("owner", token=pl.col("chunk").str.slice("start", "length"))
        )

    def _ask_spacy(self, chunks: pl.Series) -> pl.DataFrame:
        # A line break is a token of its own, so no rule can reach from one chunk into the next.
        joined = chunks.str.join("\n").item()
        token_starts = pl.Series(self._token_starts(joined)).cast(pl.Int64)
        lengths = chunks.str.len_chars().cast(pl.Int64)
        chunk_starts = (lengths + 1).cum_sum() - lengths - 1
        owners = chunk_starts.search_sorted(token_starts, side="right") - 1
        return pl.DataFrame(
            {
                "chunk": chunks.gather(owners),
                "start": token_starts - chunk_starts.gather(owners),
                "length": token_starts.shift(-1) - token_starts,
            }
        ).filter(pl.col("start") < lengths.gather(owners))

    def _token_starts(self, lines: str) -> np.ndarray:
        with self._lock:
            if self._n_chars > MOST_CHARS:
                self._spacy, self._n_chars = _bare_tokenizer(self._lang), 0
            self._n_chars += len(lines)
            if self._lang == "en":
                return english.token_starts(self._spacy, lines)
            return self._spacy(lines).to_array("IDX")


def _bare_tokenizer(lang: str) -> Any:
    tokenizer = english.quick_tokenizer() if lang == "en" else blank_tokenizer(lang)
    tokenizer.vocab.lex_attr_getters = {}  # shapes, stop words and the like go unused
    return tokenizer


@cache
def chunk_tokenizer(lang: str) -> ChunkTokenizer:
    return ChunkTokenizer(lang)


def check_language(lang: str) -> None:
    chunk_tokenizer(lang)


@contextmanager
def loading_language(lang: str) -> Iterator[Callable[[], object]]:
    """spaCy loads while the block runs. The function raises an error that it has met by then."""
    with ThreadPoolExecutor(1) as beside:
        loaded = beside.submit(check_language, lang)
        yield lambda: loaded.done() and loaded.result()
        loaded.result()


def blank_tokenizer(lang: str) -> Any:
    import spacy

    try:
        language = spacy.util.get_lang_class(lang)
    except (ImportError, AttributeError) as error:  # the latter for a module that is no language
        raise BlackgramError(
            f"spaCy has no rules for the language {lang!r}.\n"
            "Give --lang a code such as en, fr, de, ru or zh, or xx for rules that fit any."
        ) from error
    try:
        return language().tokenizer
    except ImportError as error:
        raise BlackgramError(f"--lang {lang} needs another package.\n{error}") from error
