"""EPUB: a book's chapters in reading order, as one document."""

import posixpath
from urllib.parse import unquote

from ..streams import InputFile, Row
from . import archives, html
from .gutenberg import without_licence

# What the older version of the format calls the pages that are not the work itself.
NOT_CHAPTERS = {"cover", "title-page", "toc", "copyright-page", "colophon", "notes", "index"}
_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(file: InputFile) -> list[Row]:
    texts = []
    with archives.opened(file) as archive:
        locked = set()  # free books list their fonts here too
        if _ENCRYPTION in archive.parts.namelist():
            references = archive.xml(_ENCRYPTION).iterfind(".//{*}CipherReference")
            locked = {unquote(one.get("URI", "")) for one in references}
        for name in _chapters(archive):
            if name in locked:
                raise file.encrypted()
            texts.append(html.shown_text(archive.read(name), file.name))
    return [{"text": without_licence("\n\n".join(filter(None, texts))) or None}]


def _chapters(archive: archives.Archive) -> list[str]:
    path = archive.first("META-INF/container.xml", ".//{*}rootfile").get("full-path", "")
    package = archive.xml(path)
    # A link into the middle of a file does not speak for the whole file.
    guide = package.iterfind("{*}guide/{*}reference")
    left_out = {one.get("href") for one in guide if one.get("type") in NOT_CHAPTERS}
    links = {
        item.get("id"): item.get("href", "")
        for item in package.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "")
        and "nav" not in item.get("properties", "").split()
        and item.get("href") not in left_out
    }
    return [
        posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(links[key])))
        for entry in package.iterfind("{*}spine/{*}itemref")
        if (key := entry.get("idref")) in links and entry.get("linear") != "no"
    ]
