"""A small corpus, the ways to save it, and what the readers make of a source."""

import csv
import io
import json

import polars as pl
import pytest
import xlsxwriter

from blackgram.errors import BlackgramError
from blackgram.etl.readers import Request, read_batches
from blackgram.notices import Notices
from blackgram.settings import resolved
from blackgram.settings.etl import ReadSettings

HEADER = ("doc_id", "author", "text")
ROWS = [
    ("007", "Zoë", 'She said "no"; then, at last, she left.'),
    ("7", "NA", "Two lines,\nand a\ttab | bar."),
    ("1.10", "null", '"Oh!" said Emma 😀.'),
    ("1.1", "1e5", " =1+1 starts with a space, and ends with \\"),
]


def batches(*sources, need_author=True, notices=None, **settings):
    heard = Notices() if notices is None else notices
    request = Request(resolved(ReadSettings, settings), need_author, notices=heard)
    return list(read_batches(sources, request))


def read(*sources, **settings):
    """The (doc_id, author, text) of every row."""
    return [row for batch in batches(*sources, **settings) for row in batch.documents.rows()]


def notes(*sources, **settings):
    batches(*sources, notices=(notices := Notices()), **settings)
    return "\n".join(dict.fromkeys(map(str, notices)))


def other_columns(*sources, **settings):
    parts = [batch.other_columns for batch in batches(*sources, **settings)]
    return pl.concat(parts, how="diagonal").to_dict(as_series=False)


def refusal(*sources, **settings):
    """The message of the error that reading must raise, which has a cause and a cure."""
    with pytest.raises(BlackgramError) as raised:
        read(*sources, **settings)
    cause, cure = str(raised.value).split("\n")
    assert cause
    assert cure
    return str(raised.value)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def csv_text(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def records(rows=ROWS, header=HEADER):
    return [dict(zip(header, row, strict=True)) for row in rows]


def jsonl_text(objects, **options):
    return "".join(json.dumps(one, **options) + "\n" for one in objects)


def save_workbook(path, hidden=(), **sheets):
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
            if name in hidden:
                sheet.hide()
    return path
