"""Texts that are plainly in another language than the corpus's."""

import re
import runpy
from functools import cache
from importlib.metadata import distribution

import polars as pl

from ...notices import Notice
from ..text.normal_forms import UNSPACED

UNSPACED_LANGUAGES = {"zh": "Chinese", "ja": "Japanese", "th": "Thai"}
SAMPLED_TEXTS = 200
SAMPLED_CHARS = 500
FEWEST_WORDS = 200
# About a sixth of any English prose, so English is known before spaCy has loaded.
_ENGLISH = ["the", "and", "of", "to", "that", "it", "you", "with", "this", "have"]
_OTHERS = "bg ca cs da de el es fi fr hr hu id it nb nl pl pt ro ru sv tr uk ar fa he hi"


def language_advice(texts: pl.Series, lang: str) -> list[Notice]:
    sample = texts.gather_every(1 + len(texts) // SAMPLED_TEXTS).str.head(SAMPLED_CHARS)
    n_letters, n_unspaced, n_kana, n_thai = (
        int(sample.str.count_matches(f"[{letters}]").sum())
        for letters in (r"\p{L}", UNSPACED, r"\p{Hiragana}\p{Katakana}", r"\p{Thai}")
    )
    if 2 * n_unspaced <= n_letters:
        return _instead_of_english(sample) if lang == "en" else []
    if lang in UNSPACED_LANGUAGES:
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


def _instead_of_english(sample: pl.Series) -> list[Notice]:
    """English is only the default. Any other language was chosen, and is not doubted."""
    words = pl.Series(re.findall(r"[^\s\d.,;:!?'’\"()]+", " ".join(sample.drop_nulls()).lower()))
    if len(words) < FEWEST_WORDS or words.is_in(_ENGLISH).sum() > 0.04 * len(words):
        return []
    known = {code: words.filter(words.is_in(_stop_words(code))) for code in _OTHERS.split()}
    code = max(known, key=lambda code: len(known[code]))
    if len(known[code]) < 0.2 * len(words) or known[code].n_unique() < 15:
        return []
    cause = (
        f"The texts are read as English, but their common words are those of the language {code}. "
        "Its function words would be taken for topic words, and its abbreviations for ends of "
        "sentences."
    )
    return [Notice("language", cause, f"Add --lang {code}.")]


@cache
def _stop_words(lang: str) -> list[str]:
    """From spaCy's file, since loading all these languages would take ten seconds."""
    path = distribution("spacy").locate_file(f"spacy/lang/{lang}/stop_words.py")
    return list(runpy.run_path(str(path))["STOP_WORDS"])
