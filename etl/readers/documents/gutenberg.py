"""The header, the credits and the licence that Project Gutenberg puts around a book."""

import re

_START = re.compile(
    r"^ *(?:\*{3}\s?START\sOF\sTH\w+\sPROJECT\sGUTENBERG[^*]{0,400}\*{3}|\*END.{0,9}SMALL\sPRINT.*)"
    r"\s*(?:(?:Produced|(?:This\s)?E-?text\s(?:was\s)?pr\w+|Transcribed)\sby\s.*(?:\n.+){0,5})?",
    re.I | re.M,
)
_END = re.compile(r"^ *(?:\*{3}\s?)?END\sOF\s(?:THE\s|THIS\s)?PROJECT\sGUTENBERG", re.I | re.M)
# Up to the next book, since the licence may end in the small print that starts an older one.
_LICENCE = re.compile(
    r"^ *\*{3}\s?END\sOF\sTH\w+\sPROJECT\sGUTENBERG.*?(?=^ *\*{3}\s?START\sOF\sTH|\Z)",
    re.I | re.M | re.S,
)


def without_licence(text: str) -> str:
    """A file may hold several books, one after another, or have lost its header already."""
    if "GUTENBERG" not in text.upper() or not (_START.search(text) or _LICENCE.search(text)):
        return text
    header, *books = _START.split(_LICENCE.sub("", text))
    return "\n\n".join(_END.split(book)[0].strip() for book in books or [header])
