"""The ZIP archives of XML parts that .docx, .odt, .xlsx and EPUB files are."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lxml import etree

from ....errors import BlackgramError
from .. import limits
from ..streams import InputFile
from .layout import Element

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Office wraps an encrypted file in its older format
_ZIPS_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass
class Archive:
    file: InputFile
    parts: zipfile.ZipFile
    unpacked: list[int]  # one count of bytes, shared with any archive that holds this one

    def read(self, name: str) -> bytes:
        """Only the parts that are read count towards the limit, so pictures are free."""
        part = self.parts.NameToInfo.get(name)
        if part is None:
            raise self.file.damaged(f"it lacks its part {name[:80]}")
        if part.flag_bits & 1:
            raise self.file.encrypted()
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.file.damaged("it is packed in an unusual way")  # which has no bound
        self.unpacked[0] += part.file_size
        if self.unpacked[0] > limits.UNPACKED_BYTES:
            raise limits.unpacks_too_far(self.file.name)
        with self.parts.open(part) as stream:
            return stream.read(part.file_size + 1)  # a bound, in case the stated size is false

    def xml(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            raise self.file.damaged(f"its part {name[:80]} is not well-formed") from error

    def first(self, name: str, path: str) -> Element:
        """An element that every file of the format has."""
        found = self.xml(name).find(path)
        if found is None:
            raise self.file.damaged(f"its part {name[:80]} is of another kind")
        return found


@contextmanager
def opened(file: InputFile, unpacked: list[int] | None = None) -> Iterator[Archive]:
    with file.open(seekable=True) as stream:
        if stream.read(4) == _COMPOUND_FILE:
            raise BlackgramError(
                f"{file.name} is encrypted, or is an old .doc or .xls file under another name.\n"
                "Save it again as .docx or .xlsx, without a password."
            )
        with file.damaged_by(*_ZIPS_FAULTS), zipfile.ZipFile(stream) as parts:
            yield Archive(file, parts, unpacked or [0])
