"""The Blog Authorship Corpus's own files, which look like XML and often are not."""

import codecs
import html
import re
from collections.abc import Iterator
from dataclasses import replace

from ....errors import BlackgramError
from .. import limits
from ..streams import InputFile, Row

FILE_NAME = re.compile(
    r"(?P<author>\d+)\.(?P<gender>[a-z]+)\.(?P<age>\d+)\.(?P<topic>.+)\.(?P<sign>[^.]+)\.xml", re.I
)
_TAG = re.compile(r"<(/?(?:date|post|blog))>", re.I)
# Only with its semicolon: `?a=1&copy=2` in a link is no entity.
_ENTITY = re.compile(r"&(?:[a-zA-Z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_LINK = re.compile(r"urlLink\b *")  # what the corpus's makers put in the place of each link
# The files are UTF-8, with stray bytes of what was pasted from Windows.
_STRAY_BYTES = {0xDC00 + n: bytes([n]).decode("cp1252", "replace") for n in range(128, 256)}


def read_posts(file: InputFile) -> Iterator[Row]:
    """The date and text of each post. A post that is never closed ends at the next tag."""
    if file.encoding and codecs.lookup(file.encoding).name in ("iso8859-1", "cp1252"):
        file = replace(file, encoding=None)  # which reads those too, and garbles no UTF-8
    text = file.text(limits.RECORD_CHARS, errors="strict" if file.encoding else "surrogateescape")
    _, *parts = _TAG.split(re.sub("[\udc80-\udcff]", lambda b: _STRAY_BYTES[ord(b[0])], text))
    if not parts:
        raise BlackgramError(
            f"{file.name} is named like a file of the Blog Authorship Corpus, but has no <post>.\n"
            "Rename it, or move it away."
        )
    date = None
    for tag, content in zip(parts[::2], parts[1::2], strict=True):
        if tag.lower() == "date":
            date = content.strip()
        elif tag.lower() == "post":
            post = _ENTITY.sub(lambda entity: html.unescape(entity[0]), content)
            yield {"date": date, "text": _LINK.sub("", post).strip()}
            date = None
