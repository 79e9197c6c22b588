"""The forms in which texts, names and terms are compared. A bare node imports this too."""

from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import polars as pl

# The scripts that put no space between words, for a regex's character class.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
APOSTROPHES = "'’‘ʼ＇"
# Letters whose strokes and joins Unicode does not count as accents, as they are typed without.
STROKED = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe"}
INVISIBLE = r"\p{Cf}"
_PARTED = rf"[{UNSPACED}\p{{Khmer}}\p{{Lao}}\p{{Myanmar}}]"
_PARTING = rf"({_PARTED})\u200b|(\p{{Arabic}})\u200c|{INVISIBLE}(\p{{M}})"
_MAY_CHANGE = {"NFC": r"[^\x00-\u02ff\u2010-\u2027]", "NFD": r"[^\x00-\xbf\u2010-\u2027]"}


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def plain_text(text: str) -> str:
    """The same however its accents and line ends were saved. Saved models depend on it."""
    return composed(text).replace("\r\n", "\n").replace("\r", "\n").strip()


def plain_texts(texts: pl.Expr) -> pl.Expr:
    """As `plain_text`, for a column."""
    return in_form(texts, "NFC").str.replace_all("\r\n?", "\n").str.strip_chars()


def in_form(texts: pl.Expr, form: Literal["NFC", "NFD"]) -> pl.Expr:
    """Normalizing is slow, so it is kept from the texts that it cannot change."""
    import polars as pl

    may_change = texts.str.contains(_MAY_CHANGE[form])
    return pl.when(may_change).then(texts).str.normalize(form).fill_null(texts)


def visible(texts: pl.Expr) -> pl.Expr:
    """Without soft hyphens and the like, which would part a name or an address unseen.

    One becomes a space in the scripts where it parts words, and before an accent, which would
    otherwise join another letter than it does in the tokens.
    """
    import polars as pl

    hiding = pl.when(texts.str.contains(INVISIBLE)).then(texts)
    shown = hiding.str.replace_all(_PARTING, "$1$2 $3").str.replace_all(INVISIBLE, "")
    return shown.fill_null(texts)


def without_accents(texts: pl.Expr) -> pl.Expr:
    return in_form(texts, "NFD").str.replace_all("[\u0300-\u036f]", "")


def beyond_ascii(texts: pl.Expr) -> pl.Expr:
    """Null where a text is all ASCII."""
    import polars as pl

    return pl.when(texts.str.len_bytes() != texts.str.len_chars()).then(texts)


def terms_of(tokens: pl.Expr) -> pl.Expr:
    """Tokens in the lower case that n-grams are spelled in, which is Python's."""
    return in_form(tokens.str.to_lowercase(), "NFC")


def ngram_terms(tokens: pl.Expr, keep_apostrophes: bool) -> pl.Expr:
    """As `terms_of`, and with one kind of apostrophe unless the corpus keeps its typography."""
    terms = terms_of(tokens)
    return terms if keep_apostrophes else terms.str.replace_all(f"[{APOSTROPHES[1:]}]", "'")
