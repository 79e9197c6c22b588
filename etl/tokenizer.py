"""spaCy's tokens, without calling spaCy on every document.

spaCy splits text at white space first, and each chunk's tokens depend on that chunk alone. So each
distinct chunk is tokenized once, and the tokens are joined back onto the text in Polars.
"""

import sys
import threading
from functools import cache
from typing import Any

import polars as pl

from ..errors import BlackgramError

SPACE = r"\s\x1c-\x1f"  # what Python's str.isspace accepts
# spaCy's time is quadratic in a chunk's length, so longer runs without white space are cut.
LONGEST_CHUNK = 256
MOST_CACHED_TOKENS = 1_000_000
_CACHE_SCHEMA = {"chunk": pl.String, "token": pl.String}


def is_written(column: str) -> pl.Expr:
    """Whether a column of strings holds anything but white space."""
    return pl.col(column).str.contains(f"[^{SPACE}]")


def pieces_of(texts: pl.Expr) -> pl.Expr:
    """Each text's chunks, with the white space that follows them."""
    return texts.str.extract_all(rf"[^{SPACE}]{{1,{LONGEST_CHUNK}}}[{SPACE}]*")


def tokens_of(pieces: pl.Series, lang: str) -> pl.DataFrame:
    """The tokens of distinct pieces, in order.

    `token` has composed accents and `term` is its lower case. `written` and `space`, joined over
    a piece's rows, give the piece back exactly.
    """
    chunk, token = pl.col("chunk"), pl.col("token")
    # spaCy's rules do not know combining accents, so it is shown the composed form.
    decomposed = chunk == chunk.str.normalize("NFD")
    chunks = (
        pl.DataFrame({"piece": pieces})
        .with_columns(chunk=pl.col("piece").str.replace(rf"[{SPACE}]+$", ""))
        .with_columns(
            decomposed=decomposed,
            shown=pl.when(decomposed).then(chunk.str.normalize("NFC")).otherwise(chunk),
        )
    )
    tokens = _tokenizer(lang).split(chunks["shown"].unique()).rename({"chunk": "shown"})
    width = pl.when("decomposed").then(token.str.normalize("NFD")).otherwise(token).str.len_chars()
    first = pl.col("piece").ne_missing(pl.col("piece").shift(1))
    before = pl.col("width").cum_sum() - pl.col("width")
    return (
        chunks.join(tokens, on="shown", maintain_order="left_right")
        .with_columns(width=width)
        .with_columns(start=before - pl.when(first).then(before).forward_fill())
        .select(
            "piece",
            "width",
            token=token.str.normalize("NFC"),
            term=token.str.to_lowercase().str.normalize("NFC"),
            written=chunk.str.slice("start", "width"),
            space=pl.when(first.shift(-1, fill_value=True))
            .then(pl.col("piece").str.strip_prefix(chunk))
            .otherwise(pl.lit("")),
        )
    )


class ChunkTokenizer:
    """One language's spaCy tokenizer, behind a cache that lasts across batches."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._lock = threading.Lock()
        self._reset()

    def _reset(self) -> None:
        """A new tokenizer too, since spaCy remembers every string that it has seen."""
        self._spacy = blank_tokenizer(self._lang)
        self._spacy.vocab.lex_attr_getters = {}  # shapes, stop words and the like go unused
        self._cached = pl.DataFrame(schema=_CACHE_SCHEMA)

    def split(self, chunks: pl.Series) -> pl.DataFrame:
        """A row for each token of each of the distinct `chunks`, a chunk's tokens in order."""
        frame = pl.DataFrame({"chunk": chunks}).with_columns(plain=self._is_plain_word())
        others = frame.filter(~pl.col("plain")).select("chunk")
        with self._lock:
            if self._cached.height > MOST_CACHED_TOKENS:
                self._reset()
            new = others.join(self._cached, on="chunk", how="anti")
            self._cached = cached = pl.concat([self._cached, self._ask_spacy(new["chunk"])])
        return pl.concat(
            [
                frame.filter("plain").select("chunk", token="chunk"),
                cached.join(others, on="chunk", how="semi", maintain_order="left"),
            ]
        )

    def _is_plain_word(self) -> pl.Expr:
        """English rules split no run of letters but their listed exceptions, such as `cannot`."""
        if self._lang != "en":
            return pl.lit(False)
        chunk = pl.col("chunk")
        return chunk.str.contains("^[A-Za-z]+$") & ~chunk.is_in(list(self._spacy.rules))

    def _ask_spacy(self, chunks: pl.Series) -> pl.DataFrame:
        if chunks.is_empty():
            return pl.DataFrame(schema=_CACHE_SCHEMA)
        # A line break is a token of its own, so no rule can reach from one chunk into the next.
        joined = self._spacy(chunks.str.join("\n").item())
        lengths = chunks.str.len_chars().cast(pl.Int64)
        chunk_starts = (lengths + 1).cum_sum() - lengths - 1
        token_starts = pl.Series(joined.to_array("IDX")).cast(pl.Int64)
        owners = chunk_starts.search_sorted(token_starts, side="right") - 1
        return (
            pl.DataFrame(
                {
                    "chunk": chunks.gather(owners),
                    "start": token_starts - chunk_starts.gather(owners),
                    "length": token_starts.shift(-1) - token_starts,
                }
            )
            .select("chunk", token=pl.col("chunk").str.slice("start", "length"))
            .filter(pl.col("token") != "")
        )


@cache
def _tokenizer(lang: str) -> ChunkTokenizer:
    return ChunkTokenizer(lang)


def check_language(lang: str) -> None:
    _tokenizer(lang)


def blank_tokenizer(lang: str) -> Any:
    spacy = _spacy_without_torch()
    try:
        language = spacy.util.get_lang_class(lang)
    except ImportError as error:
        raise BlackgramError(
            f"spaCy has no rules for the language {lang!r}.\n"
            "Give --lang a code such as en, fr, de, ru or zh, or xx for rules that fit any."
        ) from error
    try:
        return language().tokenizer
    except ImportError as error:
        raise BlackgramError(f"--lang {lang} needs another package.\n{error}") from error


def _spacy_without_torch() -> Any:
    """spaCy imports torch wherever it is installed, at a cost of seconds and 200 MB."""
    hide = "torch" not in sys.modules and "spacy" not in sys.modules
    if hide:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        import spacy
    finally:
        if hide:
            del sys.modules["torch"]
    return spacy
