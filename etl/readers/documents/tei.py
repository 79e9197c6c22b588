"""TEI XML: the running text of each `<body>`, and the author and title from its header."""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ....errors import BlackgramError
from .. import limits
from ..streams import InputFile, Row
from . import tagged
from .layout import JOIN, LINE, PARAGRAPH, tidy

ROOTS = {"TEI", "TEI.2", "teiCorpus", "teiCorpus.2"}
PARAGRAPHS = {
    *("p", "ab", "head", "lg", "sp", "item", "row", "u", "div", "trailer", "epigraph"),
    *("opener", "closer", "byline", "dateline", "salute", "signed"),
    *(f"div{level}" for level in range(8)),
}
# The editor's and the printer's words, and those that the author struck out.
NOT_THE_AUTHORS = {"note", "fw", "figDesc", "desc", "del", "wit"}
NOT_SPOKEN = {"speaker", "stage", "castList", "castItem", "set"}
HEADINGS, TOKENS = {"head", "trailer"}, {"w", "pc"}
SECOND_BEST = {"corr", "reg", "expan", "rdg"}
_ROOT = re.compile(rb"<(?:!DOCTYPE\s+)?(?:\w+:)?(?:TEI|teiCorpus)\b")
_PROLOGUE_BYTES = 100_000


def may_be_tei(file: InputFile) -> bool:
    """Unlike the schemas, stylesheets and lists that lie beside a corpus."""
    return bool(_ROOT.search(file.head(_PROLOGUE_BYTES).replace(b"\0", b"")))


def read_tei(file: InputFile) -> list[Row]:
    """The author, title and text of each work: one, unless the file is a `<teiCorpus>`."""
    content: str | bytes
    if file.encoding:
        content = file.text(limits.RECORD_CHARS)
    else:  # XML names its own encoding
        content = file.head(limits.RECORD_CHARS + 1)
        if len(content) > limits.RECORD_CHARS:
            raise limits.file_too_long(file.name, limits.RECORD_CHARS)
    if not content:
        raise file.empty()
    reader = _Reader(file.name)
    try:
        reader.parser.Parse(content, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise BlackgramError(
            f"{file.name} is not well-formed XML: {error}.\n"
            "Mend it there or, if it is not in the encoding that it declares, give --encoding."
        ) from None
    return reader.rows


def _row(work: Element) -> Row:
    statements = work.findall(".//titleStmt")  # a later one describes the printed source
    authors = next(filter(None, (one.findall("author") for one in statements)), [])
    for part in (part for author in authors for part in author.iter()):
        part.text = f" {part.text or ''}"
    lang = authors[0].get("xml:lang") if authors else None  # in another, it is the same name
    names = (
        _text(one, {"idno"}) for one in authors if not lang or one.get("xml:lang", lang) == lang
    )
    title = work.find(".//titleStmt/title")
    bodies = list(_bodies(work))
    speeches = [one for body in bodies for one in body.iter("sp")]
    is_play = speeches and 2 * _size(speeches) > _size(bodies)  # whose headings number its scenes
    text = "".join(_text(body, HEADINGS if is_play else set()) for body in bodies)
    has_joins = any(any(tagged.joins(one.attrib)) for one in work.iter() if one.tag in TOKENS)
    return {
        "author": tidy([";".join(names)]),
        "title": None if title is None else tidy([_text(title, set())]),
        "text": tidy([tagged.respaced(text, has_joins)]),
    }


def _bodies(element: Element) -> Iterator[Element]:
    """Not that of a letter which is quoted in a preface."""
    for child in element:
        if child.tag not in ("teiHeader", "front", "back", *NOT_THE_AUTHORS):
            yield from [child] if child.tag == "body" else _bodies(child)


def _size(parts: list[Element]) -> int:
    return sum(len(re.sub(r"\W", "", _text(part, HEADINGS))) for part in parts)


def _text(element: Element, left_out: set[str], in_token: bool = False) -> str:
    tag = element.tag
    if tag in NOT_THE_AUTHORS or tag in NOT_SPOKEN or tag in left_out:
        return " " * (tag in NOT_SPOKEN)
    if tag in ("choice", "app"):
        options = [*element, *element.iterfind("rdgGrp/*")]
        options = [one for one in options if tag == "choice" or one.tag in ("lem", "rdg")]
        options.sort(key=lambda one: one.tag in SECOND_BEST)
        return _text(options[0], left_out, in_token) if options else ""
    parts = [element.text or ""]
    for child in element:
        parts += [_text(child, left_out, in_token or tag in TOKENS), child.tail or ""]
    text = "".join(parts[1::2] if tag == "subst" else parts)
    if tag in TOKENS:  # one may hold others, as a contraction does
        before, after = tagged.joins(element.attrib)
        return before + (text if in_token else tagged.START + text + tagged.END) + after
    if tag in ("lb", "pb", "cb", "s", "cell"):
        return (JOIN if element.get("break") == "no" else " ") + text
    mark = LINE if tag == "l" else PARAGRAPH * (tag in PARAGRAPHS)
    return mark + text + mark


class _Reader:
    """It holds one work's tree at a time, and unlike ElementTree's parser it sees the entities."""

    def __init__(self, source: str) -> None:
        self.rows: list[Row] = []
        self._source, self._tree, self._depth, self._n_chars = source, TreeBuilder(), 0, 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._characters
        self.parser.EntityDeclHandler = self._entity_declared
        self.parser.SkippedEntityHandler = self._entity_skipped
        self.parser.ExternalEntityRefHandler = self._external_entity

    @property
    def _place(self) -> str:
        return f"Line {self.parser.CurrentLineNumber:,} of {self._source}"

    def _start(self, qualified: str, attributes: dict[str, str]) -> None:
        tag = qualified.rpartition(":")[2]
        if not self._depth and tag not in ROOTS:
            raise BlackgramError(
                f"{self._source} is not TEI: its root is <{tag[:40]}>.\n"
                "Move it away, or convert it to TEI, plain text or a table."
            )
        self._depth += 1
        if self._depth > limits.NESTING:
            raise limits.nested_too_deeply(self._place)
        self._tree.start(tag, attributes)

    def _end(self, qualified: str) -> None:
        self._depth -= 1
        element = self._tree.end(qualified.rpartition(":")[2])
        if element.tag in ("TEI", "TEI.2"):
            self.rows.append(_row(element))
            element.clear()

    def _characters(self, text: str) -> None:
        self._n_chars += len(text)  # which entities multiply
        if self._n_chars > limits.RECORD_CHARS:
            raise limits.file_too_long(self._source, limits.RECORD_CHARS)
        self._tree.data(text)

    def _entity_declared(self, name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        nested = re.search(r"&(?!#|(amp|lt|gt|quot|apos);)", value or "")
        if nested or len(value or "") > limits.ENTITY_CHARS:
            raise self._entity_refused(
                f"declares the entity {name}, which expands to other entities or to more than the "
                f"limit of {limits.ENTITY_CHARS:,} characters"
            )

    def _entity_skipped(self, name: str, is_parameter: bool) -> None:
        """An entity from a DTD, which is never fetched. Most are HTML's too, like `&mdash;`."""
        if is_parameter:
            return
        if f"{name};" not in html5:
            raise self._entity_refused(f"uses the entity &{name};, which the file does not declare")
        self._characters(html5[f"{name};"])

    def _external_entity(self, *_: Any) -> int:
        raise self._entity_refused("uses an external entity, and those are never opened")

    def _entity_refused(self, cause: str) -> BlackgramError:
        return BlackgramError(f"{self._place} {cause}.\nWrite its text in place.")
