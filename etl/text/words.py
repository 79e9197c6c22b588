"""What a word is.

Evidence is counted on words, not tokens: `D-Ill.` and `(D, Ill)` give the same author away, and so
does a site's name in a hundred different links.
"""

import re
from functools import cache

from .normal_forms import UNSPACED
from .tokenizer import blank_tokenizer

LETTER = r"\p{L}\p{M}\p{N}"
# Stored runs depend on WORD and WORD_OR_MASK, since `apply` finds their clues by them.
WORD = rf"\p{{Han}}|[{LETTER}--\p{{Han}}]+"
# What a masking tool leaves behind counts as a word, so that it can be caught giving authors away.
WORD_OR_MASK = rf"{WORD}|\[(?:…|\.\.\.)\]|[\p{{So}}*#]+|[~+=^|§]{{3,}}"
# A WORD of a script with spaces, for the jobs that take kana and Thai a character at a time.
SPACED_WORD = rf"[{LETTER}--[{UNSPACED}]]+"
# For what is quoted to a reader, to whom `don` and `t` would say nothing.
CONTRACTED_WORD = rf"{SPACED_WORD}(?:['’]{SPACED_WORD})?"
# spaCy counts these among its English stop words, but they carry meaning.
_NOT_FUNCTION_WORDS = (
    "amount back became become becomes becoming bottom call empty first former front full get "
    "give go keep last latter made make move name next part please put say see seem seemed "
    "seeming seems serious show side take third top used using"
)


@cache
def function_words(lang: str) -> list[str]:
    """spaCy's stop words, and the pieces of their contractions: `don`, `t` and `dont`."""
    from spacy.symbols import NORM, ORTH
    from spacy.util import get_lang_class

    rules = getattr(blank_tokenizer(lang), "rules", None) or {}  # the Chinese one has none
    stop_words = get_lang_class(lang).Defaults.stop_words
    contractions = [
        spelling
        for spelling, parts in rules.items()
        if len(parts) > 1 and all(one.get(NORM, one[ORTH]).lower() in stop_words for one in parts)
    ]
    found = set(re.findall(r"\w+", " ".join([*stop_words, *contractions]).lower()))
    return sorted(found - set(_NOT_FUNCTION_WORDS.split()) | {"im"} if lang == "en" else found)
