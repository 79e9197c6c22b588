"""An OpenDocument text's body, as it reads with every tracked change accepted."""

from ..streams import InputFile, Row
from . import archives
from .layout import LINE, PARAGRAPH, Element, attribute, inherits, name_of, running_text

MARKS = {"p": PARAGRAPH, "h": PARAGRAPH, "line-break": LINE, "tab": " ", "s": " "}
LEFT_OUT = {
    *("note", "note-ref", "annotation", "tracked-changes", "page-number", "number", "ruby-text"),
    *("frame", "custom-shape", "table-of-content", "bibliography"),
}


def read_odt(file: InputFile) -> list[Row]:
    with archives.opened(file) as archive:
        if archive.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise file.encrypted()
        body = archive.first("content.xml", "{*}body/{*}text")
        named = [archive.xml("styles.xml")] if "styles.xml" in archive.parts.NameToInfo else []
    styles = {}
    for style in (one for part in (*named, body.getroottree()) for one in part.iter("{*}style")):
        shown = "".join(attribute(one, "display") for one in style.iter("{*}text-properties"))
        is_hidden = shown == "none" if shown else None
        styles[attribute(style, "name")] = (attribute(style, "parent-style-name"), is_hidden)
    hidden = inherits(styles)

    def is_left_out(element: Element) -> bool:
        tag, given = name_of(element.tag), {name_of(key): one for key, one in element.items()}
        is_hidden = given.get("display") == "none" or given.get("is-hidden") == "true"
        is_generated = tag in LEFT_OUT or tag.endswith("-index")
        return is_hidden or is_generated or given.get("style-name") in hidden

    return [{"text": running_text(body, MARKS, is_left_out)}]
