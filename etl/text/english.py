"""Shortcuts through spaCy's English rules. Tests hold them to spaCy's own tokens."""

import re
from functools import lru_cache
from typing import Any

import numpy as np

LONGEST_HOST = 63  # in a longer name, spaCy's pattern for URLs counts the letters
REMEMBERED_MATCHES = 20_000


def _rules() -> Any:
    from spacy.lang.en import EnglishDefaults

    return EnglishDefaults


def quick_tokenizer() -> Any:
    """No pipeline around it, and patterns that give up at once where nothing can start."""
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_prefix_regex
    from spacy.vocab import Vocab

    rules = _rules()
    suffixes, infixes = ("|".join(one) for one in (rules.suffixes, rules.infixes))
    suffix = re.compile(f"(?:(?![A-Za-z0-9])|(?<=[0-9])(?![0-9]))(?:{suffixes})$")
    infix = re.compile(f"(?![A-Za-z0-9])(?:{infixes})")
    remembered = lru_cache(REMEMBERED_MATCHES)  # what is left of different chunks is often the same
    return Tokenizer(
        Vocab(),
        rules.tokenizer_exceptions,
        compile_prefix_regex(rules.prefixes).match,
        remembered(suffix.search),
        remembered(lambda text: tuple(infix.finditer(text))),
        url_match=rules.url_match,
        max_cache_size=2**31 - 1,
    )


def words_in_rules() -> list[str]:
    """Those of exceptions such as `cannot` and `Mr.`, and of affixes such as `km`."""
    rules = _rules()
    written = " ".join([*rules.tokenizer_exceptions, *rules.prefixes, *rules.suffixes])
    return re.findall("[A-Za-z]+", written)


def token_starts(tokenizer: Any, lines: str) -> np.ndarray:
    """spaCy is shown `Qqq` for the outline `Qqqqqq`, so that it finds most in its own cache."""
    chars = np.frombuffer(lines.encode("utf-32-le"), np.uint32)
    lengths = np.diff(np.r_[0, np.flatnonzero(chars == ord("\n")) + 1, len(chars)])
    is_spare = np.repeat(lengths <= LONGEST_HOST, lengths) & np.isin(chars, [ord("q"), ord("Q")])
    is_spare[:2] = False
    is_spare[2:] &= (chars[2:] == chars[1:-1]) & (chars[2:] == chars[:-2])
    kept = np.flatnonzero(~is_spare)
    return kept[tokenizer(chars[kept].tobytes().decode("utf-32-le")).to_array("IDX")]
