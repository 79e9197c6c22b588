"""Word and OpenDocument texts: the body, as it reads with every tracked change accepted."""

import re

from ..streams import InputFile
from . import archives
from .layout import LINE, PARAGRAPH, Element, attribute, name_of, running_text

# Word keeps heads, notes and comments in other parts, and deleted text in other elements than <t>.
WORD_MARKS = {"p": PARAGRAPH, "br": LINE, "cr": LINE, "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
WORD_LEFT_OUT = {"del", "moveFrom", "pPr", "txbxContent", "Fallback", "oMath", "rt"}
WORD_CONTENTS = re.compile(r"toc ?(\d|heading)", re.I)
OPEN_MARKS = {"p": PARAGRAPH, "h": PARAGRAPH, "line-break": LINE, "tab": " ", "s": " "}
OPEN_LEFT_OUT = {
    *("note", "note-ref", "annotation", "tracked-changes", "page-number", "number", "ruby-text"),
    *("frame", "custom-shape", "table-of-content", "alphabetical-index", "bibliography"),
}


def read_docx(file: InputFile) -> list[dict[str, str | None]]:
    with archives.opened(file) as archive:
        links = archive.xml("_rels/.rels")
        main = [one for one in links if one.get("Type", "").endswith("/officeDocument")]
        part = main[0].get("Target", "").lstrip("/") if main else "word/document.xml"
        body = archive.first(part, "{*}body")
    return [{"text": running_text(body, WORD_MARKS, _is_left_out_of_docx, "t".__eq__)}]


def _is_left_out_of_docx(element: Element) -> bool:
    tag = name_of(element.tag)
    if tag == "r":
        hidden = element.find("{*}rPr/{*}vanish")
        return hidden is not None and attribute(hidden, "val") not in ("0", "false", "off")
    if tag == "p":
        style = element.find("{*}pPr/{*}pStyle")
        return style is not None and bool(WORD_CONTENTS.fullmatch(attribute(style, "val")))
    if tag == "sdt":  # style names are translated, and this one is not
        kind = element.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery")
        return kind is not None and attribute(kind, "val") == "Table of Contents"
    return tag in WORD_LEFT_OUT


def read_odt(file: InputFile) -> list[dict[str, str | None]]:
    with archives.opened(file) as archive:
        if archive.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise file.encrypted()
        body = archive.first("content.xml", "{*}body/{*}text")
    return [{"text": running_text(body, OPEN_MARKS, lambda one: name_of(one.tag) in OPEN_LEFT_OUT)}]
