"""A Word document's body, as it reads with every tracked change accepted."""

import posixpath
import re
from dataclasses import replace
from email import message_from_bytes, policy

from lxml.etree import SubElement

from ....errors import BlackgramError
from ..streams import InputFile, Row, codec_for
from . import archives, html
from .layout import LINE, PARAGRAPH, Element, attribute, inherits, name_of, running_text

# Word keeps heads, notes and comments in other parts, and deleted text in other elements than <t>.
MARKS = {"br": LINE, "cr": LINE, "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
MARKS |= dict.fromkeys(["paragraphEnd", "tc", "altChunk"], PARAGRAPH)
LEFT_OUT = {"del", "moveFrom", "pPr", "txbxContent", "Fallback", "oMath", "rt"}
# Word translates a style's id, but neither its name nor a field's instruction.
_GENERATED_STYLE = re.compile(r"toc ?(\d|heading)|bibliography", re.I)
_GENERATED_FIELD = re.compile(
    r"\s*((TOC|INDEX|BIBLIOGRAPHY|NOTEREF)\b|ADDIN .{0,40}(BIBL|REFLIST))", re.I
)


def read_docx(file: InputFile) -> list[Row]:
    with archives.opened(file) as archive:
        return [{"text": _text(archive)}]


def _text(archive: archives.Archive) -> str | None:
    part = _links(archive, "").get("officeDocument", "word/document.xml")
    body, links = archive.first(part, "{*}body"), _links(archive, part)
    styles = archive.xml(links["styles"]).iterfind("{*}style") if "styles" in links else ()
    by_id = {attribute(style, "styleId"): style for style in styles}
    generated = {
        key for key, one in by_id.items() if _GENERATED_STYLE.fullmatch(_value(one, "name"))
    }
    hidden = inherits({key: (_value(one, "basedOn"), _hides(one)) for key, one in by_id.items()})
    left_out = _generated_fields(body)
    for paragraph in list(body.iter("{*}p")):
        style = _value(paragraph, "pPr/{*}pStyle")
        if style in generated or _GENERATED_STYLE.fullmatch(style):
            left_out.add(paragraph)
        for run in paragraph.iter("{*}r"):
            by_style = style in hidden or _value(run, "rPr/{*}rStyle") in hidden
            if by_style if (own := _hides(run)) is None else own:
                left_out.add(run)
        if not _runs_on(paragraph):
            SubElement(paragraph, "paragraphEnd")
    for chunk in list(body.iter("{*}altChunk")):
        for line in _embedded(archive, links.get(attribute(chunk, "id"), "?")).split("\n"):
            SubElement(chunk, "t").text = line
            SubElement(chunk, "br")
    for gallery in body.iterfind(".//{*}sdt"):
        if _value(gallery, "sdtPr/*/{*}docPartGallery") in ("Table of Contents", "Bibliographies"):
            left_out.add(gallery)
    return running_text(
        body, MARKS, lambda one: one in left_out or name_of(one.tag) in LEFT_OUT, "t".__eq__
    )


def _links(archive: archives.Archive, part: str) -> dict[str, str]:
    """The parts that a part refers to, by the link's id and by its kind."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    return {
        key: posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        for link in (archive.xml(listing) if listing in archive.parts.NameToInfo else ())
        for key in (link.get("Id", ""), link.get("Type", "").rpartition("/")[2])
    }


def _value(element: Element, path: str) -> str:
    found = element.find("{*}" + path)
    return "" if found is None else attribute(found, "val") or "on"


def _hides(element: Element) -> bool | None:
    value = _value(element, "rPr/{*}vanish")
    return value not in ("0", "false", "off") if value else None


def _runs_on(paragraph: Element) -> bool:
    """Into the next one, as a drop cap does, and a paragraph whose end was deleted."""
    caps = {attribute(frame, "dropCap") for frame in paragraph.iterfind("{*}pPr/{*}framePr")}
    changes = {name_of(one.tag) for one in paragraph.iterfind("{*}pPr/{*}rPr/*")}
    return bool(caps & {"drop", "margin"} or changes & {"del", "moveFrom"})


def _generated_fields(body: Element) -> set[Element]:
    """The texts of contents and bibliographies. A field may span paragraphs, and hold others."""
    found = {
        one for one in body.iter("{*}fldSimple") if _GENERATED_FIELD.match(attribute(one, "instr"))
    }
    fields: list[list[Element]] = []
    for element in body.iter("{*}fldChar", "{*}instrText", "{*}t"):
        if (edge := attribute(element, "fldCharType")) == "begin":
            fields.append([])
        elif edge == "end" and fields:
            inside = fields.pop()
            if _GENERATED_FIELD.match("".join(one.text or "" for one in inside[:9])):
                found.update(inside)
            elif fields:
                fields[-1] += inside
        elif fields:
            fields[-1].append(element)
    return found


def _embedded(archive: archives.Archive, name: str) -> str:
    """A file that a converter has put in whole, for Word to take in when it opens the document."""
    content, kind, source = archive.read(name), name.rpartition(".")[2].lower(), archive.file.name
    if content.startswith(b"PK\3\4"):
        with archives.opened(replace(archive.file, content=content), archive.unpacked) as inner:
            return _text(inner) or ""
    if kind in ("mht", "mhtml"):
        page = message_from_bytes(content, policy=policy.default).get_body(("html",))
        if page is not None and isinstance(markup := page.get_payload(decode=True), bytes):
            return html.shown_text(markup, source, codec_for(page.get_content_charset("")))
    elif "htm" in kind:
        return html.shown_text(content, source)
    elif kind == "txt":
        return content.decode(html.declared_encoding(content[:3])).removeprefix("\ufeff")
    raise BlackgramError(
        f"{source} holds text in an embedded .{kind[:9]} file.\nOpen it in Word, and save it again."
    )
