"""The ZIP archives of XML parts that .docx, .odt, .xlsx and EPUB files are."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from ....errors import BlackgramError, first_line
from .. import limits
from ..streams import InputFile
from .layout import Element

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Office wraps an encrypted file in its older format


class Archive:
    def __init__(self, file: InputFile, parts: zipfile.ZipFile) -> None:
        self._file, self.parts, self._n_bytes = file, parts, 0

    def read(self, name: str) -> bytes:
        """Only the parts that are read count towards the limit, so pictures are free."""
        part = self.parts.NameToInfo.get(name)
        if part is None:
            raise self._file.damaged(f"it lacks its part {name[:80]}")
        if part.flag_bits & 1:
            raise self._file.encrypted()
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self._file.damaged("it is packed in an unusual way")  # which has no bound
        self._n_bytes += part.file_size
        if self._n_bytes > limits.UNPACKED_BYTES:
            raise limits.unpacks_too_far(self._file.name)
        with self.parts.open(part) as stream:
            return stream.read(part.file_size + 1)  # a bound, in case the stated size is false

    def xml(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            raise self._file.damaged(f"its part {name[:80]} is not well-formed") from error

    def first(self, name: str, path: str) -> Element:
        """An element that every file of the format has."""
        found = self.xml(name).find(path)
        if found is None:
            raise self._file.damaged(f"its part {name[:80]} is of another kind")
        return found


@contextmanager
def opened(file: InputFile) -> Iterator[Archive]:
    with file.open(seekable=True) as stream:
        if stream.read(4) == _COMPOUND_FILE:
            raise BlackgramError(
                f"{file.name} is encrypted, or is an old .doc or .xls file under another name.\n"
                "Save it again as .docx or .xlsx, without a password."
            )
        try:
            with zipfile.ZipFile(stream) as parts:
                yield Archive(file, parts)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
            raise file.damaged(first_line(error) or "it is cut short") from None
