"""CoNLL-U: the text that a treebank's sentences were made from."""

import io

from conllu import TokenList, parse_incr
from conllu.exceptions import ParseException

from .. import limits
from ..streams import InputFile, Row
from .layout import PARAGRAPH, tidy


def read_conllu(file: InputFile) -> list[Row]:
    works: list[tuple[Row, list[str]]] = []
    with file.damaged_by(ParseException):
        for sentence in parse_incr(io.StringIO(file.text(limits.RECORD_CHARS))):
            about = sentence.metadata
            author = about.get("author") or about.get("meta::author")
            is_others = bool(works) and author not in (None, works[-1][0]["author"])
            if not works or is_others or about.keys() & {"newdoc", "newdoc id"}:
                works.append(({"author": author, "title": about.get("newdoc id")}, []))
            is_new = about.keys() & {"newpar", "newpar id"}
            works[-1][1].append((PARAGRAPH if is_new else "") + _written(sentence))
    if not works:
        raise file.empty()
    return [row | {"text": tidy(parts)} for row, parts in works]


def _written(sentence: TokenList) -> str:
    """`del` stands for the words `de` and `el` that follow it, and 8.1 for a word left unsaid."""
    text, last = "", 0
    for token in sentence:
        ids = token["id"] if isinstance(token["id"], tuple) else (token["id"] or 0,)
        if ids[0] > last and "." not in ids:
            text += token["form"] + " " * ((token.get("misc") or {}).get("SpaceAfter") != "No")
            last = ids[-1]
    written = sentence.metadata.get("text")
    return written + " " * (not text or text.endswith(" ")) if written else text
