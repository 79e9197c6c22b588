"""The most that a source may hold. docs/formats.md states the same figures."""

from ...errors import BlackgramError

DOCUMENT_CHARS = 32_000_000  # over three times the longest novels
RECORD_CHARS = 128_000_000  # a line of a table, a JSON object, an XML or blog file, a mail
NESTING = 200  # of JSON values and XML elements
ENTITY_CHARS = 1_000
COLUMNS = 2_000
WORKBOOK_BYTES = 500_000_000  # unpacked
UNPACKED_BYTES = 50_000_000  # markup, whose tree takes up to thirty times as much memory
PDF_BYTES = 500_000_000
SHEET_CELLS = 50_000_000  # up to its last filled row and column
HEADER_ROWS = 50  # searched for a table's header

BATCH_BYTES = 16_000_000
CELL_BYTES = 60  # what a value costs in Python beside its characters


def exceeded(place: str, limit: int, unit: str, cure: str) -> BlackgramError:
    return BlackgramError(f"{place} is over the limit of {limit:,} {unit}.\n{cure}")


def document_too_long(place: str) -> BlackgramError:
    return exceeded(place, DOCUMENT_CHARS, "characters", "Cut it into several documents.")


def file_too_long(source: str, limit: int) -> BlackgramError:
    return exceeded(source, limit, "characters", "Check that it is the right file, or cut it up.")


def unpacks_too_far(source: str) -> BlackgramError:
    return exceeded(source, UNPACKED_BYTES, "bytes unpacked", "Save it as text, or cut it up.")


def nested_too_deeply(place: str) -> BlackgramError:
    return exceeded(place, NESTING, "levels of nested parts", "Flatten it.")


def check_width(source: str, n_columns: int) -> None:
    if n_columns > COLUMNS:
        cure = "Keep one document a row, and only the columns that you need."
        raise exceeded(source, COLUMNS, "columns", cure)
