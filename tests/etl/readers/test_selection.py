"""`--where` selects from text what it would from the typed table."""

import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import duckdb
import polars as pl
import pytest

from blackgram import BlackgramError
from blackgram.etl.readers import limits
from support.sources import csv_text, read, refusal, save

AUTHORS_AS_WRITTEN = {"join_authors": False, "drop_placeholders": False}  # which is quicker
NUMBERS = ["year", "n", "price", "ratio", "(year)", "-n", "abs(n)", "coalesce(n, 0)", "7", "2.5"]
NUMBERS += ["year(day)", "length(zip)", "greatest(n, year)", "round(price)", "nullif(n, 3)"]
NUMBERS += ["case when flag then n else year end", "date_diff('day', day, seen)", "big % 10"]
CONDITIONS = [
    "year // 10 = 200",
    "(year) // (10) % 2 = 0",
    "(year - n) // 10 = 200",
    "price // 2 = 1.25",
    "n < year",
    "year > '999'",
    "n in (1, 3, '10')",
    "n in [1, 3]",
    "n = any([1, 3])",
    "(n, year) < (10, 2000)",
    "list_max([n, year]) between 100 and 2003",
    "case n when 3 then true when 10 then flag end",
    "n is null",
    "n is distinct from 3",
    "n & 1 = 1",
    "big > 9007199254740995",
    "big = 9007199254740993",
    "huge % 7 = 3",
    f"huge - 1 > {10**30 + 20}",
    "price * 3 = 7.5",
    "ratio > 0 and ratio < 1e-15",
    "day >= '2004-1-9'",
    "day < date '2004-02-01'",
    "day + n > seen",
    "seen - interval 3 day < day",
    "extract(month from day) = 2",
    "strftime(seen, '%H') = '06'",
    "zip = '007'",
    "zip in ('7', '010')",
    "zip like '0%'",
    "topic < 'b'",
    "flag",
    "flag = true",
    "not flag",
    "flag::int + price::double > 3",
]


def typed_table(rng):
    def column(values, dtype=None):
        return pl.Series([rng.choice([*values, None]) for _ in range(60)], dtype=dtype)

    return pl.DataFrame(
        {
            "author": "ann",
            "text": map(str, range(60)),
            "year": column([98, 999, 2000, 2004, 2009, 2010]),
            "n": column([-7, 1, 3, 10, 25, 300]),
            "big": column(range(2**53, 2**53 + 8)),
            "huge": column(range(10**30, 10**30 + 40), pl.Decimal(38, 0)),
            "price": column(
                [Decimal(n) / 100 for n in (250, 7, 300, 1099, -125)], pl.Decimal(18, 2)
            ),
            "ratio": column([1e-20, 0.1 + 0.2, -2.5, 12.0]),
            "day": column([date(2004, 1, 1) + timedelta(7 * n) for n in range(9)]),
            "seen": column([datetime(2004, 1, 1) + timedelta(hours=126 * n) for n in range(9)]),
            "zip": column(["007", "7", "010", "10"]),
            "topic": column(["arts", "b", "1984"]),
            "flag": column([True, False]),
        }
    )


def drawn(rng):
    def number():
        left, operator = rng.choice(NUMBERS), rng.choice(["+", "-", "*", "/", "//", "%"])
        return rng.choice([left, f"({left} {operator} {rng.choice(['n', '10', '3'])})"])

    compared = f"{number()} {rng.choice(['=', '<>', '<', '>='])} {number()}"
    return rng.choice(
        [compared, f"{compared} {rng.choice(['and', 'or'])} {rng.choice(CONDITIONS)}"]
    )


def kept(source, where):
    try:
        return [text for *_, text in read(source, where=where, **AUTHORS_AS_WRITTEN)]
    except BlackgramError as error:
        if "selects none" not in str(error):
            raise
        return []


@pytest.mark.parametrize("seed", range(2))
def test_a_csv_selects_as_duckdb_does_on_the_typed_table(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(limits, "BATCH_BYTES", [10**6, 34 * 13 * limits.CELL_BYTES][seed % 2])
    rng = random.Random(seed)
    table = typed_table(rng)
    table.write_csv(tmp_path / "a.csv")
    typed = duckdb.connect().from_arrow(table.cast({"n": pl.Int32}).to_arrow())
    for where in [*CONDITIONS, *(drawn(rng) for _ in range(60))]:
        expected = typed.filter(where).pl()["text"].to_list()
        assert kept(tmp_path / "a.csv", where) == expected, where


def table_of(tmp_path, cells):
    """Rows like `1|2`, of the columns a and b. Each row's text is its number."""
    rows = [("ann", n, *row.split("|")) for n, row in enumerate(cells.split())]
    return save(tmp_path / "a.csv", csv_text([("author", "text", "a", "b"), *rows]))


@pytest.mark.parametrize("batch_bytes", [1, 10**6])
@pytest.mark.parametrize(
    ("cells", "where", "rows"),
    [
        ("2000 unknown 2004 NaN 1999", "a // 10 = 200", "02"),
        ("7.4 x 7 0x7", "(a) = 7", "2"),
        ("2004 1999 20", "a like '20%' and length(a) < a", "02"),
        ("2004 1999", "a <> '' and a <> 'unknown'", "01"),
        ("1.50 1.5", "a::varchar = '1.5' or a || '' = '1.500'", "1"),
        ("07 11 06", "a = 7 or a > 10", "01"),
        ("07 11 06", "a < '08'", "02"),
        ("7 007", "a = '007'", "1"),
        ("7 007 8", "a::bigint = 7", "01"),
        ("2000.0 2004.0 2010.0", "a::bigint // 10 = 200", "01"),
        ("NA|1 9|10", "try_cast(a as bigint) < try_cast(b as bigint)", "1"),
        ("3,5 2,5", "replace(a, ',', '.')::double > 3", "0"),
        ("1 2 3 4 5 6", "hash(a) = hash('2')", "1"),
        ("|9 10|9 8|9", "greatest(a, b) > '9'", "1"),
        ("| 2004-05-01|", "year(a) = 2004 and b is null", "1"),
        ("2004-05-01 2003-05-01", "a >= '2004'", "0"),
        ("2004-05-01T01:00:00+02:00 2004-05-01T01:00:00Z", "a < '2004-05-01 00:00:00Z'", "0"),
        ("9:30 10:15", "a < '10:00'", "0"),
        ("05/01/2004 05/01/2003", "year(strptime(a, '%d/%m/%Y')) = 2004", "0"),
        (f"{10**40} {10**40 + 1}", f"a > '{10**40}'", "1"),
    ],
)
def test_cells_of_no_one_type(tmp_path, monkeypatch, batch_bytes, cells, where, rows):
    monkeypatch.setattr(limits, "BATCH_BYTES", batch_bytes)
    assert kept(table_of(tmp_path, cells), where) == list(rows)


@pytest.mark.parametrize("batch_bytes", [1, 10**6])
@pytest.mark.parametrize(
    ("cells", "where", "cause"),
    [
        ("007 7", "a = 7", "has both 007 and 7"),
        ("007|7", "a = b", "which has '007', selects other rows as text than as a number"),
        ("NA|1 9|10", "a < b", "which has 'NA'"),
        ("1.1 1.10", "a = '1.10'", "other rows as text"),
        ("2000.0 2004.0", "a // 10 = 200", "// rounds only whole numbers"),
        ("4 3,5", "a > 3", "'3,5', which is no plain number"),
        ("05/01/2004", "a > '2003-01-01'", "no plain date"),
    ],
)
def test_an_ambiguous_condition_says_why(tmp_path, monkeypatch, batch_bytes, cells, where, cause):
    monkeypatch.setattr(limits, "BATCH_BYTES", batch_bytes)
    assert cause in refusal(table_of(tmp_path, cells), where=where)


def test_a_late_fraction_cannot_change_what_division_meant(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 1)
    assert kept(table_of(tmp_path, "3.5 3 2"), "a // 2 = 1") == ["2"]
    assert "begins with whole" in refusal(table_of(tmp_path, "3 2 3.5"), where="a // 2 = 1")


def test_a_quoted_id_is_matched_as_written():
    rows = pl.DataFrame({"id": ["1.1", "1.10"], "author": "ann", "text": ["x", "y"]})
    assert kept(rows, "id = '1.10' and doc_id in ('1.10')") == ["y"]


def test_text_in_a_typed_table_stays_text():
    rows = pl.DataFrame({"author": "ann", "text": ["x", "y"], "code": ["9", "10"], "n": 1})
    assert kept(rows, "code < '5'") == ["y"]
    assert kept(rows, "code // 2 = 4") == ["x"]
