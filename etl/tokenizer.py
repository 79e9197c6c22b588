"""spaCy's tokens, without calling spaCy on every document.

spaCy splits text at white space first, and each chunk's tokens depend on that chunk alone. So each
distinct chunk is tokenized once, and the tokens are joined back onto the text in Polars.
"""

import re
import sys
import threading
from functools import cache
from string import ascii_letters
from typing import Any, Literal

import polars as pl

from ..errors import BlackgramError

SPACE = r"\s\x1c-\x1f"  # what Python's str.isspace accepts
# spaCy's time is quadratic in a chunk's length, so longer runs without white space are cut.
LONGEST_CHUNK = 256
MOST_CACHED_TOKENS = 500_000
_CACHE_SCHEMA = {"outline": pl.String, "start": pl.Int64, "length": pl.Int64}
_SPACE_CHARACTERS = "".join(filter(str.isspace, map(chr, range(0x3001))))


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
    decomposed = chunk == _normalized(chunk, "NFD")
    chunks = (
        pl.DataFrame({"piece": pieces})
        .with_columns(chunk=pl.col("piece").str.strip_chars_end(_SPACE_CHARACTERS))
        .with_columns(decomposed=decomposed)
        .with_columns(shown=pl.when("decomposed").then(_normalized(chunk, "NFC")).otherwise(chunk))
    )
    width = pl.when("decomposed").then(_normalized(token, "NFD")).otherwise(token).str.len_chars()
    first = pl.col("piece").ne_missing(pl.col("piece").shift(1))
    before = pl.col("width").cum_sum() - pl.col("width")
    return (
        _tokenizer(lang)
        .split(chunks)
        .with_columns(width=width)
        .with_columns(start=before - pl.when(first).then(before).forward_fill())
        .select(
            "piece",
            "width",
            token=_normalized(token, "NFC"),
            term=_normalized(token.str.to_lowercase(), "NFC"),
            written=chunk.str.slice("start", "width"),
            space=pl.when(first.shift(-1, fill_value=True))
            .then(pl.col("piece").str.strip_prefix(chunk))
            .otherwise(pl.lit("")),
        )
    )


def _normalized(text: pl.Expr, form: Literal["NFC", "NFD"]) -> pl.Expr:
    """Normalizing is slow, and changes nothing in ASCII."""
    beyond_ascii = pl.when(text.str.len_bytes() != text.str.len_chars()).then(text)
    return pl.coalesce(beyond_ascii.str.normalize(form), text)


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

    def split(self, chunks: pl.DataFrame) -> pl.DataFrame:
        """Each row once for every `token` of its `shown`, a row's tokens together and in order."""
        shown = pl.col("shown")
        is_word = shown.str.contains("^[A-Za-z]+$") & ~shown.is_in(self._words_in_rules)
        marked = chunks.with_columns(is_plain=is_word & (self._lang == "en"))
        others = marked.filter(~pl.col("is_plain"))
        others = others.with_columns(outline=self._outlines(others["shown"]))
        with self._lock:
            if self._cached.height > MOST_CACHED_TOKENS:
                self._reset()
            new = others.select("outline").unique().join(self._cached, on="outline", how="anti")
            self._cached = cached = pl.concat([self._cached, self._ask_spacy(new["outline"])])
        split = (
            others.join(cached, on="outline", maintain_order="left_right")
            .with_columns(token=shown.str.slice("start", "length"))
            .drop(_CACHE_SCHEMA)
        )
        return pl.concat([marked.filter("is_plain").with_columns(token=shown), split])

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
def _tokenizer(lang: str) -> ChunkTokenizer:
    return ChunkTokenizer(lang)


def check_language(lang: str) -> None:
    _tokenizer(lang)


def blank_tokenizer(lang: str) -> Any:
    spacy = _spacy_without_torch()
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
