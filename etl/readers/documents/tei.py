"""TEI XML: the running text of each `<body>`, and the author and title from its header."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.entities import html5
from typing import Any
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
NOT_THE_AUTHORS = {"note", "fw", "figDesc", "desc", "del"}
NOT_SPOKEN = {"speaker", "stage", "castList", "castItem", "set"}
SECOND_BEST = {"corr", "reg", "expan", "rdg"}
_ROOT = re.compile(rb"<(?:!DOCTYPE\s+)?(?:\w+:)?(?:TEI|teiCorpus)\b")
_PROLOGUE_BYTES = 100_000


@dataclass
class _Work:
    author: list[str] = field(default_factory=list)
    title: list[str] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    headings: set[int] = field(default_factory=set)  # places in `text`
    n_spoken: int = 0  # characters of speeches, and of all the text, without their layout
    n_written: int = 0
    states_joins: bool = False

    def row(self) -> Row:
        is_play = 2 * self.n_spoken > self.n_written  # whose headings number acts and scenes
        kept = (part for n, part in enumerate(self.text) if not (is_play and n in self.headings))
        parts = {"author": self.author, "title": self.title, "text": kept}
        return {
            name: tidy([tagged.respaced("".join(texts), self.states_joins)])
            for name, texts in parts.items()
        }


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
    return [work.row() for work in reader.works]


class _Reader:
    def __init__(self, source: str) -> None:
        self.works: list[_Work] = []
        self._source = source
        self._n_chars = 0
        self._token_ends: list[str] = []  # the marks that close each open <w> and <pc>
        self._depths = Counter[str]()  # how many elements of each name are open
        # By each open <choice> and <app>: the rank of the part read so far, and where it starts.
        self._chosen: dict[tuple[str, int], tuple[int, int]] = {}
        self._author_lang: str | None = None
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
            self.works.append(_Work())
            self._n_chars = 0
        elif tag in NOT_THE_AUTHORS or self._is_passed_over(tag, parent, target or []):
            target, left_out = None, True
        elif tag in NOT_SPOKEN:
            self._characters(" ")
            target, left_out = None, True
        elif target is None and tag in ("front", "back"):
            left_out = True  # a letter quoted in a preface has a body too
        elif target is None and self.works and not left_out:
            target = self._target(tag, parent, attributes.get("xml:lang"))
        elif tag == "idno" and self._in_author():
            target, left_out = None, True
        self._open.append((tag, target, left_out))
        self._depths[tag] += 1
        if tag in ("w", "pc"):
            self._start_token(attributes)
        if tag in ("lb", "pb", "cb"):
            self._characters(JOIN if attributes.get("break") == "no" else " ")
        elif tag in ("s", "cell") or self._in_author():
            self._characters(" ")
        self._mark_block(tag)

    def _is_passed_over(self, tag: str, parent: str, text: list[str]) -> bool:
        """One alternative is read: the first of the best rank, which replaces an earlier one."""
        if tag in ("choice", "app"):
            self._chosen.pop((tag, self._depths[tag] + 1), None)
        if parent != "choice" and tag not in ("lem", "rdg"):
            return tag == "wit"
        kind = "choice" if parent == "choice" else "app"
        key, rank = (kind, self._depths[kind]), tag in SECOND_BEST
        best, start = self._chosen.get(key, (2, len(text)))
        if rank < best:
            text[start:] = [""] * (len(text) - start)
            self._chosen[key] = rank, start
        return rank >= best

    def _start_token(self, attributes: dict[str, str]) -> None:
        before, after = tagged.joins(attributes)
        if (before or after) and self.works:
            self.works[-1].states_joins = True
        is_part = bool(self._token_ends)  # as of a contraction
        self._characters(before + tagged.START * (not is_part))
        self._token_ends.append(tagged.END * (not is_part) + after)

    def _in_author(self) -> bool:
        return bool(self.works) and self._open[-1][1] is self.works[-1].author

    def _target(self, tag: str, parent: str, lang: str | None) -> list[str] | None:
        work = self.works[-1]
        if parent == "titleStmt" and tag == "author":
            if (
                work.author and lang and self._author_lang not in (None, lang)
            ):  # the same name, translated
                return None
            self._author_lang = lang
            work.author.extend(";" if work.author else "")
            return work.author
        if parent == "titleStmt" and tag == "title" and not work.title:
            return work.title
        return work.text if tag == "body" else None

    def _end(self, qualified: str) -> None:
        tag = self._open[-1][0]
        if tag in ("w", "pc"):
            self._characters(self._token_ends.pop())
        self._mark_block(tag)
        self._depths[self._open.pop()[0]] -= 1

    def _mark_block(self, tag: str) -> None:
        if tag in PARAGRAPHS or tag == "l":
            self._characters(LINE if tag == "l" else PARAGRAPH)

    def _characters(self, text: str) -> None:
        tag, target, _ = self._open[-1]
        if target is not None and tag not in ("choice", "app", "rdgGrp", "subst"):
            if target is (work := self.works[-1]).text:
                if self._depths["head"] or self._depths["trailer"]:
                    work.headings.add(len(target))
                else:
                    work.n_written += len(text.strip())
                    work.n_spoken += len(text.strip()) * bool(self._depths["sp"])
            target.append(text)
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
