"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator

import fastexcel
import polars as pl

from .. import limits
from ..batch import Batch
from ..columns import Request
from ..documents import archives
from ..streams import InputFile
from .grids import find_header, read_grid

_FILLED_CELL = re.compile(rb'[<:]c [^<>]{0,99}?r="([A-Z]{1,3})(\d{1,10})"[^<>/]{0,99}>')


def read_workbook(file: InputFile, request: Request) -> Iterator[Batch]:
    """Every visible sheet that has the columns, so that a sheet of notes does no harm."""
    sheets = _sheets(file)
    if not sheets:
        raise file.empty()
    headers = {}
    for name, cells in sheets.items():
        top = enumerate(cells.head(limits.HEADER_ROWS).rows())
        headers[name] = find_header(((index, "", row) for index, row in top), request.n_named)
    for name, header in headers.items():
        if header.rank == max(headers.values()).rank:
            rows = sheets[name].slice(header.rows_above).iter_rows()
            source = file.name if len(sheets) == 1 else f"{file.name} (sheet {name})"
            yield from read_grid(source, next(rows), rows, request)


def _sheets(file: InputFile) -> dict[str, pl.DataFrame]:
    with archives.opened(file) as archive:
        _check_size(file.name, archive.parts)
    with file.damaged_by(fastexcel.FastExcelError):
        workbook = fastexcel.read_excel(file.path.read_bytes())
        sheets = [
            workbook.load_sheet(name, header_row=None, dtypes="string")
            for name in workbook.sheet_names
        ]
        return {
            sheet.name: sheet.to_polars().fill_null("")
            for sheet in sheets
            if sheet.visible == "visible" and sheet.height
        }


def _check_size(source: str, archive: zipfile.ZipFile) -> None:
    """The library lays each sheet out whole, and aborts the process where that does not fit."""
    if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
        raise limits.exceeded(source, limits.WORKBOOK_BYTES, "bytes unpacked", "Save it as CSV.")
    for part in archive.namelist():
        if "worksheets/" not in part:
            continue
        last_column, last_row = b"  A", 0
        for cell in _FILLED_CELL.finditer(archive.read(part)):
            last_column = max(last_column, cell[1].rjust(3))
            last_row = max(last_row, int(cell[2]))
        width = sum((letter - 64) * 26**n for n, letter in enumerate(last_column.strip()[::-1]))
        if width * last_row > limits.SHEET_CELLS:
            place = f"A sheet of {source}, up to {last_column.strip().decode()}{last_row},"
            cure = "Clear any stray cell far from the table, or save it as CSV."
            raise limits.exceeded(place, limits.SHEET_CELLS, "cells", cure)
