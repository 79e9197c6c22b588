"""The header, the credits and the licence that Project Gutenberg puts around a book."""

import re

_START = re.compile(
    r"^ *(?:\*{3}\s?START\sOF\sTH\w+\sPROJECT\sGUTENBERG[^*]{0,400}\*{3}|\*END.{0,9}SMALL\sPRINT.*)"
    r"\s*(?:(?:Produced|E-?text\sprepared|Transcribed)\sby\s.*(?:\n.+){0,5})?",
    re.I | re.M,
)
_END = re.compile(r"^ *(?:\*{3}\s?)?END\sOF\s(?:THE\s|THIS\s)?PROJECT\sGUTENBERG", re.I | re.M)


def without_licence(text: str) -> str:
    """A file may hold several books, one after another."""
    books = _START.split(text)[1:] if "GUTENBERG" in text.upper() else []
    return "\n\n".join(_END.split(book)[0].strip() for book in books) if books else text
