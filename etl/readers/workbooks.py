"""Excel workbooks."""

import zipfile
from collections.abc import Iterator

import fastexcel
import polars as pl

from ...errors import BlackgramError
from . import limits
from .batch import Batch
from .columns import Request
from .grids import header_rank, read_grid
from .streams import InputFile


def read_workbook(file: InputFile, request: Request) -> Iterator[Batch]:
    """Every visible sheet that has the columns, so that a sheet of notes does no harm."""
    sheets = _sheets(file)
    ranks = {
        name: [header_rank(row, request) for row in cells.head(limits.HEADER_ROWS).rows()]
        for name, cells in sheets.items()
    }
    if not sheets:
        raise BlackgramError(f"{file.name} is empty.\nGive a table with a header and rows.")
    best = max(max(ranked) for ranked in ranks.values())
    for name, cells in sheets.items():
        if best in ranks[name]:
            rows = cells.slice(ranks[name].index(best)).iter_rows()
            source = file.name if len(sheets) == 1 else f"{file.name} (sheet {name})"
            yield from read_grid(source, next(rows), rows, request)


def _sheets(file: InputFile) -> dict[str, pl.DataFrame]:
    try:
        with file.open() as stream:
            with zipfile.ZipFile(stream) as archive:
                unpacked = sum(part.file_size for part in archive.infolist())
            if unpacked > limits.WORKBOOK_BYTES:
                raise BlackgramError(
                    f"{file.name} unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} "
                    "bytes.\nSave it as CSV."
                )
            stream.seek(0)
            workbook = fastexcel.read_excel(stream.read())
        sheets = [
            workbook.load_sheet(name, header_row=None, dtypes="string")
            for name in workbook.sheet_names
        ]
        return {
            sheet.name: sheet.to_polars().fill_null("")
            for sheet in sheets
            if sheet.visible == "visible" and sheet.height
        }
    except (zipfile.BadZipFile, fastexcel.FastExcelError) as error:
        raise BlackgramError(
            f"{file.name} is not a readable workbook: {str(error).splitlines()[0]}.\n"
            "Save it again as .xlsx or CSV, without a password."
        ) from None
