"""The header, the credits and the licence that Project Gutenberg puts around a book."""

import re

_START = re.compile(
    r"^ *(?:\*{3} ?START OF TH\w+ PROJECT GUTENBERG[^*]{0,400}\*{3}|\*END.{0,9}THE SMALL PRINT.*)"
    r"\s*(?:(?:Produced|E-?text prepared|Transcribed) by .*(?:\n.+){0,5})?",
    re.I | re.M,
)
_END = re.compile(r"^ *(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.I | re.M)


def without_licence(text: str) -> str:
    """A file may hold several books, one after another."""
    books = _START.split(text)[1:] if "GUTENBERG" in text.upper() else []
    return "\n\n".join(_END.split(book)[0].strip() for book in books) if books else text
