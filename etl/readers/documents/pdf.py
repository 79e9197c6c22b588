"""PDF: the lines of the text layer, each with its place and its size of type."""

import ctypes
import math
import re
import zlib
from collections import defaultdict
from contextlib import closing, suppress
from typing import Any

from ....errors import BlackgramError
from .. import limits
from ..streams import InputFile, Row, whole_characters
from .pages import Line, prose, without_margins, without_notes
from .placing import ACCENTS, Piece, in_reading_order

_HYPHEN = "\ufffe"  # how PDFium gives a hyphen at the end of a line
# What may be a note's mark is a piece of its own.
_PIECE = re.compile(rf"(\d+|[*†‡]+|[^\W\d{''.join(ACCENTS)}]+{_HYPHEN}?|\S)(\s*)")
_NOTE_MARK = re.compile(r"\d{1,4}|[*†‡]+|[ivx]{1,6}")
_NO_LETTER = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def read_pdf(file: InputFile) -> list[Row]:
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
                    pages.append([_line(row) for row in in_reading_order(_pieces(layer))])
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


def _pieces(layer: Any) -> list[Piece]:
    """Words and marks, placed as if their text ran level."""
    by_angle = defaultdict(list)
    n_wide = 0  # PDFium counts a character such as an emoji as two
    for found in _PIECE.finditer(layer.get_text_range(errors="surrogatepass")):
        first = _placed(layer, found.start() + n_wide)
        n_wide += 0 if found[1].isascii() else sum(char > "\uffff" for char in found[1])
        last = _placed(layer, found.end(1) - 1 + n_wide) if found[1][1:] else first
        if first is None or last is None:
            continue
        (x, y, size, angle), (last_x, last_y, last_size, _) = first, last
        word = whole_characters(found[1]).replace(_HYPHEN, "-") + " " * bool(found[2])
        if size > 1.8 * last_size:  # a drop cap, which PDFium has joined to some line beside it
            by_angle[angle].append(Piece(word[0], x, x, y, size))
            word, y, size = word[1:], last_y, last_size
            x = (_placed(layer, found.start() + n_wide + 1) or last)[0]
        by_angle[angle].append(Piece(word, x, last_x, y, size))
    # Watermarks and stamps in the margin run another way than the text.
    return max(by_angle.values(), key=len, default=[])


def _placed(layer: Any, at: int) -> tuple[float, float, float, int] | None:
    """A character's x, y, size and direction. A damaged page may place it nowhere."""
    from pypdfium2 import raw

    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    index = raw.FPDFText_GetCharIndexFromTextIndex(layer.raw, at)
    raw.FPDFText_GetCharOrigin(layer.raw, index, x, y)
    raw.FPDFText_GetMatrix(layer.raw, index, matrix)
    if not math.isfinite(x.value + y.value + matrix.a + matrix.b + matrix.c + matrix.d):
        return None
    angle = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(angle), math.sin(angle)
    size = raw.FPDFText_GetFontSize(layer.raw, index) * (matrix.d * cos - matrix.c * sin)
    along, up = x.value * cos + y.value * sin, y.value * cos - x.value * sin
    return along, up, round(abs(size), 1), round(math.degrees(angle) / 15) % 24


def _line(row: list[Piece]) -> Line:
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
