"""The text that HTML shows, in a page, a book or a mail, without notes and page numbers."""

import re

import lxml.html
from lxml import etree

from ....errors import BlackgramError
from ..streams import codec_for
from .layout import LINE, PARAGRAPH, Element, running_text

HEAD_BYTES = 200_000  # scripts and styles may stand before the <meta>
BLOCKS = (
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd", "pre"),
    *("blockquote", "table", "tr", "hr", "section", "article", "header", "footer", "center"),
    *("main", "details", "summary"),
)
MARKS = dict.fromkeys(BLOCKS, PARAGRAPH) | {"br": LINE, "td": " ", "th": " "}
NOT_PROSE = {
    *("head", "title", "script", "style", "noscript", "template", "svg", "math", "iframe", "del"),
    *("button", "select", "textarea", "label", "dialog", "nav", "aside", "figcaption", "rt", "rp"),
}
# Whole class names, ids and roles.
APPARATUS = re.compile(
    r"(doc-)?((foot|end|rear|side)notes?(-ref(erence)?)?|noteref|page-?(break|num(ber)?)|toc)"
    r"|fnanchor|reflist|mw-editsection|pg-boilerplate|copyright-page|colophon|imprint|titlepage"
    r"|mso(foot|end)note(text|reference)|sd(foot|end)note(anc|\d+)|sr-only|screen-reader-text"
)
_CHARSET = re.compile(rb"<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*[\"']?([\w-]+)", re.I)
_NOTE_MARK = re.compile(r"\[?(\d{1,4}|[ivx]{1,6}|[a-z*†‡])\]?")
_VERSE = re.compile(r"(verse?|line|v|l)-?(n|no|nr|num|number)?")


def declared_encoding(content: bytes) -> str:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    found = not content.startswith(b"\xef\xbb\xbf") and _CHARSET.search(content, 0, HEAD_BYTES)
    return (found and codec_for(found[1].decode())) or "utf-8"


def parse(content: str, source: str) -> Element:
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Browsers show what follows these tags, and the parser would drop it.
    content = re.sub(r"(?i)</(body|html)\s*>", "", content.removeprefix("\ufeff"))
    page = etree.fromstring(content.encode(errors="replace") or b" ", parser)
    if parser.error_log.filter_from_fatals():  # it has stopped there
        raise BlackgramError(
            f"{source} has too many tags that are never closed.\nSave it as text from a browser."
        )
    return lxml.html.Element("html") if page is None else page


def shown_text(content: bytes, source: str, encoding: str | None = None) -> str:
    page = parse(content.decode(encoding or declared_encoding(content)), source)
    return running_text(page, MARKS, is_apparatus) or ""


def labels(element: Element) -> list[str]:
    given = " ".join(element.get(key, "") for key in ("class", "id", "role", "epub:type"))
    return given.lower().replace("_", "-").split()


def is_apparatus(element: Element) -> bool:
    """Notes and their marks, numbers of pages and verses, contents, and what is not shown."""
    if element.tag in NOT_PROSE or element.get("hidden") is not None or _numbers_a_verse(element):
        return True
    if element.tag == "a" and "#" in element.get("href", ""):
        mark = "".join(element.itertext()).strip()
        is_raised = element.getparent().tag == "sup" or element.find(".//sup") is not None
        if (is_raised or mark.startswith("[")) and _NOTE_MARK.fullmatch(mark):
            return True
    is_hidden = "display:none" in element.get("style", "").replace(" ", "")
    return is_hidden or any(map(APPARATUS.fullmatch, labels(element)))


def _numbers_a_verse(element: Element) -> bool:
    """It is named so, or stands against a word's start, unlike those of x², ¹⁴C and 3rd."""
    is_short = element.tag not in MARKS and len(element) < 2 and not any(map(len, element))
    if not (is_short and element.text_content().strip().isdigit()):
        return False
    previous = element.getprevious()
    before = (element.getparent().text if previous is None else previous.tail) or ""
    word = (
        r"\s?[“‘\"(]?([^\W\d][^\W\dA-Z]|[IAOa] )" if element.tag == "sup" else r"[A-Z][a-z]|[IAO] "
    )
    is_leading = not re.search(r"[\w)\]]", before[-1:]) and re.match(word, element.tail or "")
    return bool(is_leading) or any(map(_VERSE.fullmatch, labels(element)))
