import pytest

from support.sources import HEADER, ROWS, other_columns, read, refusal, save, save_workbook

TABLE = [HEADER, *ROWS]
NOTES = [("Exported from a blog",), ("Text", "is in the next sheet")]
AS_SAVED = {
    "clean": {"Posts": TABLE},
    "title": {"Posts": [("Posts of 2004",), (), *TABLE]},
    "offset": {"Posts": [(), (), *((None, *row) for row in TABLE)]},
    "empty rows": {"Posts": [HEADER, (), ROWS[0], (), (" ",), *ROWS[1:]]},
    "header as typed": {"Posts": [("Doc ID", "Author ", "BODY"), *ROWS]},
    "notes first": {"Notes": NOTES, "Empty": [], "Posts": TABLE},
    "notes last": {"Posts": TABLE, "Notes": NOTES},
    "over two sheets": {"2003": [HEADER, *ROWS[:2]], "2004": [HEADER, *ROWS[2:]]},
    "hidden copy": {"Posts": TABLE, "Old": TABLE, "hidden": ["Old"]},
}


@pytest.mark.parametrize("variant", AS_SAVED)
def test_a_workbook_as_saved_gives_the_clean_documents(tmp_path, variant):
    assert read(save_workbook(tmp_path / "posts.xlsx", **AS_SAVED[variant])) == ROWS


def test_numbers_read_as_they_are_shown(tmp_path):
    rows = [(*HEADER, "score"), (1, 123456789012, 1984, 2.5)]
    path = save_workbook(tmp_path / "a.xlsx", Posts=rows)
    assert read(path) == [("1", "123456789012", "1984")]
    assert other_columns(path) == {"score": ["2.5"]}


def test_escaped_characters_come_back(tmp_path):
    row = ("1", "ann", "One.\r\nTwo_x000D_\x1b.")
    assert read(save_workbook(tmp_path / "a.xlsx", Posts=[HEADER, row])) == [row]


def test_a_missing_column_names_the_sheet(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", Cover=[("Hi",)], Posts=[("who", "text"), ("a", "b")])
    assert "(sheet Posts) has no author column" in refusal(path)


def test_what_is_no_workbook_is_refused(tmp_path):
    whole = save_workbook(tmp_path / "whole.xlsx", Posts=TABLE).read_bytes()
    for content in (b"", b"author,text\n", whole[:-100], whole[:200] + bytes(2000) + whole[2200:]):
        assert "a.xlsx is damaged" in refusal(save(tmp_path / "a.xlsx", content))
    assert "is encrypted" in refusal(save(tmp_path / "a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600)))
    assert "is empty" in refusal(save_workbook(tmp_path / "b.xlsx", Posts=[]))
