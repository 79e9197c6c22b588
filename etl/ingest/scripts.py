"""Texts in a script without spaces, which the corpus's language cannot cut into words."""

import polars as pl

from ...notices import Notice
from ..text.normal_forms import UNSPACED

UNSPACED_LANGUAGES = {"zh": "Chinese", "ja": "Japanese", "th": "Thai"}
SAMPLED_TEXTS = 200
SAMPLED_CHARS = 500


def language_advice(texts: pl.Series, lang: str) -> list[Notice]:
    sample = texts.gather_every(1 + len(texts) // SAMPLED_TEXTS).str.head(SAMPLED_CHARS)
    n_letters, n_unspaced, n_kana, n_thai = (
        int(sample.str.count_matches(f"[{letters}]").sum())
        for letters in (r"\p{L}", UNSPACED, r"\p{Hiragana}\p{Katakana}", r"\p{Thai}")
    )
    if lang in UNSPACED_LANGUAGES or 2 * n_unspaced <= n_letters:
        return []
    code = "th" if 2 * n_thai > n_unspaced else "ja" if 10 * n_kana > n_unspaced else "zh"
    return [
        Notice(
            "language",
            f"The texts look {UNSPACED_LANGUAGES[code]}, and the tokenizer for {lang} takes whole "
            f"clauses of that for words, so that no phrase repeats.",
            f"Add --lang {code}.",
        )
    ]
