"""TEI XML: the running text of each `<body>`, and the author and title from its header."""

import re
from html.entities import html5
from typing import Any
from xml.parsers import expat

from ...errors import BlackgramError
from . import limits
from .layout import JOIN, LINE, PARAGRAPH, tidy
from .streams import InputFile

ROOTS = {"TEI", "TEI.2", "teiCorpus", "teiCorpus.2"}
PARAGRAPHS = {
    *("p", "ab", "head", "lg", "sp", "speaker", "item", "row", "u", "div", "trailer", "epigraph"),
    *("opener", "closer", "byline", "dateline", "salute", "signed", "castItem"),
    *(f"div{level}" for level in range(8)),
}
# The editor's and the printer's words, and those that the author struck out.
NOT_THE_AUTHORS = {"note", "fw", "figDesc", "desc", "del", "rdg"}
EDITORS_CHOICES = {"corr", "reg", "expan"}


def read_tei(file: InputFile) -> list[dict[str, str | None]]:
    """The author, title and text of each work: one, unless the file is a `<teiCorpus>`."""
    content: str | bytes
    if file.encoding:
        content = file.text(limits.RECORD_CHARS)
    else:  # XML names its own encoding
        with file.open() as stream:
            content = stream.read(limits.RECORD_CHARS + 1)
        if len(content) > limits.RECORD_CHARS:
            raise limits.file_too_long(file.name, limits.RECORD_CHARS)
    reader = _Reader(file.name)
    try:
        reader.parser.Parse(content, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise BlackgramError(
            f"{file.name} is not well-formed XML: {error}.\n"
            "Mend it there or, if it is not in the encoding that it declares, give --encoding."
        ) from None
    return [{part: tidy(texts) for part, texts in work.items()} for work in reader.works]


class _Reader:
    def __init__(self, source: str) -> None:
        self.works: list[dict[str, list[str]]] = []
        self._source = source
        self._n_chars = 0
        self._after_word = False  # tagged texts may have nothing between two <w>
        # Each open element, the list that its text goes to, and whether it is left out.
        self._open: list[tuple[str, list[str] | None, bool]] = []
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
        if not self._open and tag not in ROOTS:
            raise BlackgramError(
                f"{self._source} is not TEI: its root is <{tag[:40]}>.\n"
                "Move it away, or convert it to TEI, plain text or a table."
            )
        if len(self._open) >= limits.NESTING:
            raise limits.nested_too_deeply(self._place)
        parent, target, left_out = self._open[-1] if self._open else ("", None, False)
        if tag in ("TEI", "TEI.2"):
            self.works.append({"author": [], "title": [], "text": []})
            self._n_chars = 0
        elif tag in NOT_THE_AUTHORS or (parent == "choice" and tag in EDITORS_CHOICES):
            target, left_out = None, True
        elif target is None and tag in ("front", "back"):
            left_out = True  # a letter quoted in a preface has a body too
        elif target is None and self.works and not left_out:
            target = self._target(tag, parent)
        elif tag == "idno" and self._in_author():
            target, left_out = None, True
        self._open.append((tag, target, left_out))
        if tag in ("lb", "pb", "cb"):
            self._characters(JOIN if attributes.get("break") == "no" else " ")
        elif (
            tag in ("s", "cell", "stage") or (tag == "w" and self._after_word) or self._in_author()
        ):
            self._characters(" ")
        self._mark_block(tag)

    def _in_author(self) -> bool:
        return bool(self.works) and self._open[-1][1] is self.works[-1]["author"]

    def _target(self, tag: str, parent: str) -> list[str] | None:
        work = self.works[-1]
        if parent == "titleStmt" and tag in ("author", "title") and not work[tag]:
            return work[tag]
        return work["text"] if tag == "body" else None

    def _end(self, qualified: str) -> None:
        self._mark_block(self._open[-1][0])
        self._after_word = self._open.pop()[0] == "w"

    def _mark_block(self, tag: str) -> None:
        if tag in PARAGRAPHS or tag == "l":
            self._characters(LINE if tag == "l" else PARAGRAPH)

    def _characters(self, text: str) -> None:
        tag, target, _ = self._open[-1]
        if target is not None and tag not in ("choice", "app", "subst"):
            target.append(text)
            self._after_word = False
            self._n_chars += len(text)
            if self._n_chars > limits.DOCUMENT_CHARS:
                raise limits.document_too_long(self._source)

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
