"""PDF: the lines of the text layer, each with its place and its size of type."""

import ctypes
import math
import re
import zlib
from collections import Counter
from contextlib import closing, suppress
from typing import Any, NamedTuple

from ....errors import BlackgramError
from .. import limits
from ..streams import InputFile, whole_characters
from .pages import Line, prose, without_margins, without_notes

_HYPHEN = "\ufffe"  # how PDFium gives a hyphen at the end of a line
# What may be a note's mark is a piece of its own.
_PIECE = re.compile(rf"(\d+|[*†‡]+|[^\W\d]+{_HYPHEN}?|\S)(\s*)")
_NOTE_MARK = re.compile(r"\d{1,4}|[*†‡]+|[ivx]{1,6}")
_NO_LETTER = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


class _Piece(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    angle: int


def read_pdf(file: InputFile) -> list[dict[str, str | None]]:
    import pypdfium2 as pdfium

    content = file.head(limits.PDF_BYTES + 1)
    _check_size(file.name, content)
    pages, has_picture, n_chars = [], [], 0
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            for page in document:
                with closing(page):
                    layer = page.get_textpage()
                    n_chars += layer.count_chars()
                    if n_chars > limits.DOCUMENT_CHARS:
                        raise limits.document_too_long(file.name)
                    pages.append(_lines(_pieces(layer)))
                    has_picture.append(any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])))
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise file.encrypted() from None
        raise file.damaged("its pages cannot be found") from None
    pages = without_margins(pages)  # first, since libraries stamp a line on each page of a scan
    n_scanned = sum(picture and not page for page, picture in zip(pages, has_picture, strict=True))
    text = prose(without_notes(pages))
    legible = _NO_LETTER.sub("", text)
    if not text or 2 * n_scanned > len(pages) or len(legible) < 0.8 * len(text):
        raise BlackgramError(
            f"{file.name} is a scan, or has no readable text on most of its pages.\n"
            "Give it a text layer with an OCR program, such as OCRmyPDF."
        )
    return [{"text": legible}]


def _check_size(source: str, content: bytes) -> None:
    """PDFium unpacks a page whole, whatever its size. It leaves the pictures packed."""
    if len(content) > limits.PDF_BYTES:
        raise limits.exceeded(source, limits.PDF_BYTES, "bytes", "Cut it into several files.")
    for start in re.finditer(rb"(?<!end)stream\r?\n", content):
        about = content[max(0, start.start() - 2000) : start.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image|/EmbeddedFile", about):
            continue
        packed = memoryview(content)[start.end() : content.find(b"endstream", start.end())]
        with suppress(zlib.error):
            unpacked = zlib.decompressobj().decompress(packed, limits.UNPACKED_BYTES + 1)
            if len(unpacked) > limits.UNPACKED_BYTES:
                raise limits.unpacks_too_far(source)


def _pieces(layer: Any) -> list[_Piece]:
    """Words and marks, placed as if their text ran level."""
    from pypdfium2 import raw

    pieces, handle = [], layer.raw
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    text = layer.get_text_range(errors="surrogatepass")
    n_wide = 0  # PDFium counts a character such as an emoji as two
    for found in _PIECE.finditer(text):
        index = raw.FPDFText_GetCharIndexFromTextIndex(handle, found.start() + n_wide)
        n_wide += 0 if found[1].isascii() else sum(char > "\uffff" for char in found[1])
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        if not math.isfinite(x.value + y.value + matrix.a + matrix.b + matrix.c + matrix.d):
            continue  # a damaged page may place text nowhere
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        size = raw.FPDFText_GetFontSize(handle, index) * (matrix.d * cos - matrix.c * sin)
        word = whole_characters(found[1]).replace(_HYPHEN, "-") + " " * bool(found[2])
        along, up = x.value * cos + y.value * sin, y.value * cos - x.value * sin
        pieces.append(_Piece(word, along, up, round(abs(size), 1), round(angle * 4)))
    # Watermarks and stamps in the margin run another way than the text.
    usual = Counter(piece.angle for piece in pieces).most_common(1)
    return [piece for piece in pieces if piece.angle == usual[0][0]]


def _lines(pieces: list[_Piece]) -> list[Line]:
    rows: list[list[_Piece]] = []
    for piece in pieces:
        last = rows[-1][-1] if rows else None
        if last is None or abs(piece.y - last.y) > 0.7 * max(piece.size, last.size):
            rows.append([])
        rows[-1].append(piece)
    return [_line(row) for row in rows]


def _line(row: list[_Piece]) -> Line:
    usual = sorted(row, key=lambda piece: piece.size)[len(row) // 2]
    words, marks = [], []
    for number, piece in enumerate(row):
        is_raised = piece.size < 0.9 * usual.size and piece.y > usual.y + 0.15 * usual.size
        if is_raised and _NOTE_MARK.fullmatch(mark := piece.text.strip()):
            if number:
                marks.append(mark)
            # A note keeps the mark that it starts with, to be known by.
            words.append(piece.text[len(mark) :] if number else f"{mark} ")
        else:
            words.append(piece.text)
    text = " ".join("".join(words).split())
    return Line(text, row[0].x, row[-1].x, usual.y, usual.size, tuple(marks))
