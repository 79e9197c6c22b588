import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackgram.etl.readers import limits, streams
from support.sources import (
    HEADER,
    ROWS,
    batches,
    csv_text,
    notes,
    other_columns,
    read,
    refusal,
    save,
)

CLEAN = csv_text()
AS_SAVED = {
    "clean": CLEAN,
    "semicolons": csv_text(delimiter=";"),
    "tabs": csv_text(delimiter="\t"),
    "bars": csv_text(delimiter="|"),
    "bom": "\ufeff" + csv_text(quoting=csv.QUOTE_ALL),
    "crlf": csv_text(lineterminator="\r\n"),
    "cr": csv_text(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line break": CLEAN.rstrip("\n"),
    "title": "Posts, by author; 2004\n\n" + CLEAN,
    "title that is a column's name": "Text,,\n,,\n" + CLEAN,
    "title with a stray quote": '12" records\n"Collected posts\n' + CLEAN,
    "title as wide as the table": "Posts,by author,2004\n" + CLEAN,
    "comments": "# Exported: today\n# Source: a blog\n" + CLEAN,
    "fenced": f"```csv\n{CLEAN}```\n",
    "sep line": "sep=;\n" + csv_text(delimiter=";"),
    "empty rows": csv_text([HEADER, (), ROWS[0], ("", "", ""), ("  ",), *ROWS[1:], ()]),
    "header case": csv_text([("DOC_ID", "Author", "TEXT"), *ROWS]),
    "header spaces": csv_text([("Doc ID ", " author", "text\xa0"), *ROWS]),
    "synonyms": csv_text([("id", "writer", "body"), *ROWS]),
    "columns reversed": csv_text(row[::-1] for row in (HEADER, *ROWS)),
    "trailing separator": csv_text((*row, "") for row in (HEADER, *ROWS)),
    "trailing separator in rows only": csv_text([HEADER, *((*row, "") for row in ROWS)]),
    "empty first column": csv_text(("", *row) for row in (HEADER, *ROWS)),
    "space after separator": csv_text(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "two files joined": csv_text([HEADER, *ROWS[:2]]) + csv_text([HEADER, *ROWS[2:]]),
    "two files with a bom joined": "".join(
        "\ufeff" + csv_text([HEADER, *half]) for half in (ROWS[:2], ROWS[2:])
    ),
}


@pytest.mark.parametrize("variant", AS_SAVED)
def test_a_table_as_saved_gives_the_clean_documents(tmp_path, variant):
    (batch,) = batches(save(tmp_path / "posts.csv", AS_SAVED[variant]))
    assert batch.documents.rows() == ROWS
    assert batch.other_columns.width == 0


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    texts=st.lists(st.text(',;\t|"\n\r\\ a\x00é\u2028', min_size=1), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_text_survives(tmp_path_factory, texts, separator, quoting):
    rows = [(str(n), "ann", text) for n, text in enumerate(texts)]
    text = csv_text([HEADER, *rows], delimiter=separator, quoting=quoting, lineterminator="\r\n")
    assert read(save(tmp_path_factory.getbasetemp() / "any.csv", text)) == rows


def test_the_names_choose_the_separator_where_the_shape_cannot(tmp_path):
    path = save(tmp_path / "a.csv", "author;text;Ort, Land, Zeit\nann;Hi;Oslo, NO, 1\n")
    assert read(path) == [(None, "ann", "Hi")]


def test_quoting_that_first_appears_far_down(tmp_path):
    rows = [(str(n), "ann", "plain") for n in range(30_000)] + ROWS
    assert read(save(tmp_path / "a.csv", csv_text([HEADER, *rows]))) == rows


def test_a_cell_of_several_megabytes(tmp_path):
    rows = [("1", "ann", 'Très "long", ' * 400_000), *ROWS]
    assert read(save(tmp_path / "a.csv", csv_text([HEADER, *rows]))) == rows


def test_batches_and_pieces_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 1)
    path = save(tmp_path / "a.csv", csv_text(lineterminator="\r\n"))
    for size in range(2, 25):
        monkeypatch.setattr(streams, "PIECE_CHARS", size)
        assert [batch.documents.rows() for batch in batches(path)] == [[row] for row in ROWS]


def test_other_columns_stay_text_under_distinct_names(tmp_path):
    path = save(tmp_path / "a.csv", ",author,text,zip,Zip,*,^a$\n0,ann,Hi.,01234,,x,y\n")
    assert other_columns(path) == {
        "column_1": ["0"],
        "zip": ["01234"],
        "Zip_2": [None],
        "*_": ["x"],
        "^a$_": ["y"],
    }


def test_rows_without_author_or_text_are_passed_on(tmp_path):
    path = save(tmp_path / "a.csv", "author,text\n,Hi.\nann,\nbob\n")
    assert read(path) == [(None, None, "Hi."), (None, "ann", None), (None, "bob", None)]


def test_an_unquoted_separator_is_refused_with_its_line(tmp_path):
    path = save(tmp_path / "a.csv", 'Title\nauthor,text\nann,"One\ntwo"\nbob,Well, no.\n')
    assert f"Line 5 of {path} has 3 cells" in refusal(path)


@pytest.mark.parametrize("separator", "\t|")
@pytest.mark.parametrize(
    "texts",
    [['"Oh!" said Emma.', '"Yes."'], ['"Never closed', "Yes."], ['"Go on', "No.", 'So be it."']],
)
def test_a_table_that_never_quotes_keeps_its_quotes(tmp_path, separator, texts):
    lines = [f"author{separator}text", *(f"ann{separator}{text}" for text in texts)]
    path = save(tmp_path / "a.tsv", "\n".join(lines))
    assert read(path) == [(None, "ann", text) for text in texts]
    assert "quote no cells" in notes(path)


@pytest.mark.parametrize("text", ["One.\n\tTwo.", '"Oh!" said Emma.'])
def test_a_quoted_tsv_is_not_taken_for_one_that_never_quotes(tmp_path, text):
    path = save(tmp_path / "a.tsv", csv_text([("author", "text"), ("ann", text)], delimiter="\t"))
    assert read(path) == [(None, "ann", text)]


def test_stray_quotes_between_commas_are_refused_until_the_user_says_so(tmp_path):
    path = save(tmp_path / "a.csv", 'author,text\nann,"Oh!" said Emma.\n')
    assert "Line 2" in refusal(path)
    assert "--no-quoting" in refusal(path)
    assert read(path, quoting=False) == [(None, "ann", '"Oh!" said Emma.')]


def test_quotes_that_swallow_rows_of_a_ragged_table_are_pointed_out(tmp_path):
    text = 'author\ttext\nann\t"Go on\nbob\tNo.\ncy\tSo be it."\ndi\n'
    said = notes(save(tmp_path / "a.tsv", text))
    assert "Line 2" in said
    assert "--no-quoting" in said


@pytest.mark.parametrize("content", ["", "\n\n", "\ufeff", ",,\n"])
def test_an_empty_file_says_so(tmp_path, content):
    assert "is empty" in refusal(save(tmp_path / "a.csv", content))


def test_a_header_alone_has_no_rows(tmp_path):
    assert read(save(tmp_path / "a.csv", "author,text\n")) == []
