"""What holds for every format: paths, compression, encodings, pipes and --where."""

import bz2
import gzip
import io
import json

import polars as pl
import pyarrow as pa
import pytest
import pyzstd

from blackgram.commands.parsing import with_wildcards
from blackgram.errors import BlackgramError
from blackgram.etl.readers import Request, limits, read_batches
from blackgram.etl.readers.formats import DOCUMENT_FORMATS
from blackgram.settings import resolved
from blackgram.settings.etl import ReadSettings
from support.sources import (
    ROWS,
    csv_text,
    jsonl_text,
    other_columns,
    read,
    records,
    refusal,
    save,
    save_workbook,
)

TEXTS = {"csv": csv_text(), "jsonl": jsonl_text(records(), ensure_ascii=False)}
COMPRESSORS = {
    "gz": gzip.compress,
    "GZ": lambda data: gzip.compress(data[:50]) + gzip.compress(data[50:]),
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
    "bz2": bz2.compress,
}


def save_as(path, objects):
    rows = [tuple(objects[0]), *(tuple(one.values()) for one in objects)]
    if path.suffix.lower() == ".parquet":
        with path.open("wb") as file:
            pl.DataFrame(objects).write_parquet(file)
    elif path.suffix.lower() == ".xlsx":
        save_workbook(path, Posts=rows)
    else:
        save(path, csv_text(rows) if path.suffix.lower() == ".csv" else jsonl_text(objects))
    return path


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx", "CSV", "Parquet"])
def test_a_path_is_a_path(tmp_path, suffix):
    folder = tmp_path / "year=2004 (it's é)"
    folder.mkdir()
    save_as(folder / f"a1x.{suffix}", records([("9", "decoy", "Matched as a pattern.")]))
    path = save_as(folder / f"a[1]*.{suffix}", records())
    assert read(str(path)) == ROWS
    assert other_columns(path) == {}


def test_on_windows_only_stars_and_question_marks_are_patterns(tmp_path):
    one, other = (str(save(tmp_path / name, "")) for name in ("a[1].csv", "a1.csv"))
    assert with_wildcards([one, "select *"]) == [one, "select *"]
    assert with_wildcards([str(tmp_path / "a[1]*"), str(tmp_path / "a?.csv")]) == [one, other]


def test_files_under_two_roots_are_read(tmp_path):
    """To POSIX, // is another root, as D: is to Windows."""
    one, other = (save(tmp_path / name, "Hi.") for name in ("c/Ann_a.txt", "d/Bob_b.txt"))
    assert read(one, f"/{other}") == [("Ann_a.txt", "Ann", "Hi."), ("Bob_b.txt", "Bob", "Hi.")]


def test_a_dump_with_a_long_window_and_a_bare_name(tmp_path):
    with pyzstd.open(
        tmp_path / "RC_2019-01.zst", "wb", level_or_option={pyzstd.CParameter.windowLog: 31}
    ) as dump:
        dump.write(TEXTS["jsonl"].encode())
    assert read(tmp_path / "RC_2019-01.zst") == read(tmp_path) == ROWS


def test_a_missing_source_is_refused_before_any_is_read(tmp_path):
    with pytest.raises(BlackgramError, match=r"nope\.csv does not exist"):
        read_batches(
            [save(tmp_path / "a.csv", ""), tmp_path / "nope.csv"], Request(resolved(ReadSettings))
        )
    assert "does not exist" in refusal("")
    assert "unquoted" in refusal(tmp_path / "*.csv")
    assert "not in a known format" in refusal(save(tmp_path / "a.png", "PNG"))


def test_a_format_is_one_function_and_one_line(tmp_path, monkeypatch):
    monkeypatch.setitem(DOCUMENT_FORMATS, ".md", lambda file: [{"text": file.text(99).strip("# ")}])
    save(tmp_path / "ann/a.md", "# Hi.")
    assert read(tmp_path) == [("ann/a.md", "ann", "Hi.")]
    assert ".md" in refusal(save(tmp_path / "a.png", "PNG"))


@pytest.mark.parametrize("compression", COMPRESSORS)
@pytest.mark.parametrize("suffix", TEXTS)
def test_compressed_files_whole_and_cut_short(tmp_path, suffix, compression):
    packed = COMPRESSORS[compression](TEXTS[suffix].encode())
    path = tmp_path / f"a.{suffix}.{compression}"
    assert read(save(path, packed)) == ROWS
    assert f"{path} cannot be read" in refusal(save(path, packed[:-6]))


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "Ann_a.txt"])
def test_text_that_is_not_utf8_is_refused_with_its_place_then_read(tmp_path, name):
    line = {"a.csv": "ann,{}\n", "a.jsonl": '{{"author": "ann", "text": "{}"}}\n'}
    line = line.get(name, "{}\n")
    first = "author,text\n" if name == "a.csv" else "\n"
    text = first + line.format("Plain.") * 3_000 + line.format("Café “noir”")
    path = save(tmp_path / name, text.encode("cp1252"))
    assert f"{path} is not UTF-8 text: line 3,002 has byte 0xe9" in refusal(path)
    assert "--encoding" in refusal(path)
    assert "Café “noir”" in read(path, encoding="cp1252")[-1][2]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32", "gb18030"])
def test_other_encodings(tmp_path, encoding):
    path = save(tmp_path / "a.csv", TEXTS["csv"].encode(encoding))
    assert "--encoding" in refusal(path)
    assert read(path, encoding=encoding) == ROWS


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a_b.txt", "Plain words."),
        ("a_b.txt", "Всё это так и было"),
        ("a.csv", "author,text\nann,Plain words."),
        ("a.json", '{"author": "ann", "text": "Café words."}'),
        ("a_b.html", "<p>Plain words.</p>"),
        ("a.eml", "From: a@b.org\nContent-Type: text/plain; charset=latin-1\n\nCafé words."),
        ("a.mbox", "From a Mon 10:00 2004\nFrom: a@b.org\n\nPlain words."),
        ("1.male.20.Arts.Leo.xml", "<post>Plain words.</post>"),
    ],
)
def test_wide_text_without_its_mark_is_told_its_encoding(tmp_path, name, text, encoding):
    path = save(tmp_path / name, text.encode(encoding))
    assert f"--encoding {encoding}." in refusal(path)
    assert read(path, encoding=encoding)[0][2] in text


def test_a_stray_nul_is_text(tmp_path):
    assert (
        read(save(tmp_path / "a_b.txt", "One\0 stray and two\0\0"))[0][2]
        == "One\0 stray and two\0\0"
    )


@pytest.mark.parametrize("encoding", ["klingon", "hex", ""])
def test_an_unknown_encoding(tmp_path, encoding):
    assert "is unknown" in refusal(save(tmp_path / "a.csv", TEXTS["csv"]), encoding=encoding)


@pytest.mark.parametrize("text", [*TEXTS.values(), "\n " + json.dumps(records())], ids=range(3))
def test_standard_input(monkeypatch, text):
    piped = io.TextIOWrapper(io.BytesIO(text.encode()))
    monkeypatch.setattr("sys.stdin", piped)
    assert read("-") == ROWS
    assert not piped.closed


POSTS = [
    {"id": 2**60 + n, "writer": f"a{n % 2}", "body": f"Text {n}.", "Year": 998 + n}
    for n in range(4)
]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("year > 999", [2, 3]),
        ("year between 999 and 1000 and author = 'a1'", [1]),
        ("year % 2 = 0 or year in (1001)", [0, 2, 3]),
        ("writer <> 'a0' and body like '%3.' -- a comment", [3]),
        (f"id = {2**60 + 1}", [1]),
        ("nullif(author, 'a0') = 'a1'", [1, 3]),
    ],
)
def test_where_selects_alike_in_every_format(tmp_path, monkeypatch, suffix, where, kept):
    monkeypatch.setattr(limits, "BATCH_BYTES", 400)
    path = save_as(tmp_path / f"a.{suffix}", POSTS)
    assert [text for *_, text in read(path, where=where)] == [f"Text {n}." for n in kept]


def test_where_keeps_the_other_columns_in_step():
    assert other_columns(pl.DataFrame(POSTS), where="author = 'a1'") == {"Year": [999, 1001]}


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("yaer > 1", "Its columns are"),
        ('author = "a1"', "single quotes"),
        ("year > 5000", "selects none of the 4 rows"),
        ("year >", "not a SQL condition"),
        ("", "not a SQL condition"),
        ("true; select 1", "not a SQL condition"),
        ("year = (select 999)", "not a SQL condition"),
        ("row_number() over () < 3", "not a SQL condition"),
    ],
)
def test_a_wrong_where_says_why(where, cause):
    assert cause in refusal(pl.DataFrame(POSTS), where=where)
