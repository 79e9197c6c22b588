"""spaCy's tokens, without calling spaCy on every document.

spaCy splits text at white space first, and each chunk's tokens depend on that chunk alone. So each
distinct chunk is tokenized once, and token_stream.py lays the tokens back onto the text.
"""

import re
import threading
from functools import cache
from string import ascii_letters
from typing import Any

import polars as pl

from ...errors import BlackgramError

SPACE = r"\s\x1c-\x1f"  # what Python's str.isspace accepts
# spaCy's time is quadratic in a chunk's length, so longer runs without white space are cut.
LONGEST_CHUNK = 256
MOST_CACHED_TOKENS = 500_000
_CACHE_SCHEMA = {"outline": pl.String, "start": pl.Int64, "length": pl.Int64}


def is_written(column: str) -> pl.Expr:
    """Whether a column of strings holds anything but white space."""
    return pl.col(column).str.contains(f"[^{SPACE}]")


class ChunkTokenizer:
    """One language's spaCy tokenizer, behind a cache that lasts across batches."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._lock = threading.Lock()
        self._reset()
        self._words_in_rules = _words_in_rules(self._spacy) if lang == "en" else []

    def _reset(self) -> None:
        """A new tokenizer too, since spaCy remembers every string that it has seen."""
        self._spacy = blank_tokenizer(self._lang)
        self._spacy.vocab.lex_attr_getters = {}  # shapes, stop words and the like go unused
        self._cached = pl.DataFrame(schema=_CACHE_SCHEMA)

    def split(self, chunks: pl.Series) -> pl.DataFrame:
        """Every `token` of the chunks in order, with the index of its chunk as `owner`."""
        token = pl.col("token")
        is_word = token.str.contains("^[A-Za-z]+$") & ~token.is_in(self._words_in_rules)
        whole = pl.DataFrame({"token": chunks}).with_row_index("owner")
        is_plain = whole.select(is_word & (self._lang == "en")).to_series()
        others = whole.filter(~is_plain)
        others = others.with_columns(outline=self._outlines(others["token"]))
        with self._lock:
            if self._cached.height > MOST_CACHED_TOKENS:
                self._reset()
            new = others.select("outline").unique().join(self._cached, on="outline", how="anti")
            self._cached = cached = pl.concat([self._cached, self._ask_spacy(new["outline"])])
        split = others.join(cached, on="outline", maintain_order="left_right").select(
            "owner", token.str.slice("start", "length")
        )
        return split.merge_sorted(whole.filter(is_plain), "owner")

    def _outlines(self, chunks: pl.Series) -> pl.Series:
        """Stand-ins that spaCy splits at the same places: `Qqqqq's,` for `Smith's,`.

        Of a word that they do not name, the English rules see only the length and the case.
        """
        if self._lang != "en":
            return chunks
        run = pl.element()
        is_named = run.is_in(self._words_in_rules) | (run.str.len_bytes() == 1)
        outline = run.str.replace_many(list(ascii_letters), ["q"] * 26 + ["Q"] * 26)
        runs = chunks.str.extract_all("[A-Za-z]+|[^A-Za-z]+")
        return runs.list.eval(pl.when(is_named).then(run).otherwise(outline)).list.join("")

    def _ask_spacy(self, chunks: pl.Series) -> pl.DataFrame:
        if chunks.is_empty():
            return pl.DataFrame(schema=_CACHE_SCHEMA)
        # A line break is a token of its own, so no rule can reach from one chunk into the next.
        joined = self._spacy(chunks.str.join("\n").item())
        lengths = chunks.str.len_chars().cast(pl.Int64)
        chunk_starts = (lengths + 1).cum_sum() - lengths - 1
        token_starts = pl.Series(joined.to_array("IDX")).cast(pl.Int64)
        owners = chunk_starts.search_sorted(token_starts, side="right") - 1
        return pl.DataFrame(
            {
                "outline": chunks.gather(owners),
                "start": token_starts - chunk_starts.gather(owners),
                "length": token_starts.shift(-1) - token_starts,
            }
        ).filter(pl.col("start") < lengths.gather(owners))


def _words_in_rules(tokenizer: Any) -> list[str]:
    """Those of exceptions such as `cannot` and `Mr.`, and of affixes such as `km`."""
    affixes = [one.__self__.pattern for one in (tokenizer.prefix_search, tokenizer.suffix_search)]
    return sorted(set(re.findall("[A-Za-z]+", " ".join([*tokenizer.rules, *affixes]))))


@cache
def chunk_tokenizer(lang: str) -> ChunkTokenizer:
    return ChunkTokenizer(lang)


def check_language(lang: str) -> None:
    chunk_tokenizer(lang)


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
