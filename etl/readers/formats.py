"""Which reader reads which suffix. A new format is a function, and a line in one of the tables."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from . import limits
from .batch import Batch
from .columns import Request
from .documents.conllu import read_conllu
from .documents.epub import read_epub
from .documents.gutenberg import without_licence
from .documents.opendocument import read_odt
from .documents.pdf import read_pdf
from .documents.tei import read_tei
from .documents.webpages import read_html
from .documents.word import read_docx
from .frames import read_parquet
from .messages.mail import SEPARATOR, read_eml, read_mbox
from .messages.whatsapp import chat_rows, read_zipped_chat, stamp_of
from .records import read_records
from .streams import COMPRESSIONS, InputFile, Row
from .tables.delimited import read_delimited
from .tables.workbooks import read_workbook


def read_plain_text(file: InputFile) -> list[Row]:
    """WhatsApp's chats and the monthly archives of mailing lists are named .txt too."""
    lines = file.pieces(errors="replace") if file.path.is_file() else ()  # a pipe is read only once
    start = "".join(islice(lines, 9)).lstrip()
    if SEPARATOR.match(start.encode()) and "\nFrom: " in start:
        return read_mbox(file)
    text = file.text(limits.RECORD_CHARS if stamp_of(start) else limits.DOCUMENT_CHARS)
    messages = chat_rows(text, file)
    return [{"text": without_licence(text)}] if messages is None else messages


def read_piped(file: InputFile, request: Request) -> Iterator[Batch]:
    """A pipe has no suffix, so its first character tells JSON from CSV."""
    pieces = file.pieces(newline="")
    first = next((piece for piece in pieces if piece.strip()), "")
    read = read_records if first.lstrip().startswith(("{", "[")) else read_delimited
    return read(file, request, chain([first], pieces))


# Files with a document in each row.
TABLE_FORMATS: dict[str, Callable[[InputFile, Request], Iterator[Batch]]] = {
    **dict.fromkeys([".parquet", ".pq"], read_parquet),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], read_records),
    **dict.fromkeys([".csv", ".tsv", ".tab"], read_delimited),
    **dict.fromkeys([".xlsx", ".xlsm"], read_workbook),
}
# Documents that often lie beside a corpus, as its codebook or the originals of its texts. A folder
# gives them only if it holds no other texts and no tables.
FORMATTED: dict[str, Callable[[InputFile], list[Row]]] = {
    ".docx": read_docx,
    ".odt": read_odt,
    ".pdf": read_pdf,
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    ".epub": read_epub,
    ".eml": read_eml,
    ".mbox": read_mbox,
    ".conllu": read_conllu,
    ".zip": read_zipped_chat,
}
# Files that are documents themselves. A row has `text`, and may have `author` and other columns.
DOCUMENT_FORMATS: dict[str, Callable[[InputFile], list[Row]]] = {
    **dict.fromkeys([".txt", ".text"], read_plain_text),
    **dict.fromkeys([".xml", ".tei"], read_tei),
    **FORMATTED,
}


def known_formats() -> str:
    return (
        f"Give {', '.join([*TABLE_FORMATS, *DOCUMENT_FORMATS])} files, or a folder of them. "
        f"Text formats may also end in {', '.join(COMPRESSIONS)}."
    )
