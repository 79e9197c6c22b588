from pathlib import Path

import pytest

from blackgram.etl.readers.columns import USUAL_NAMES
from support.sources import batches, other_columns, read, refusal, save


@pytest.fixture
def table(tmp_path):
    """A one-row table in which each cell repeats its column's name, in brackets."""

    def saved(header):
        row = ",".join(f"<{name}>" for name in header.split(","))
        return save(tmp_path / "posts.csv", f"{header}\n{row}\n")

    return saved


@pytest.mark.parametrize(
    ("header", "chosen"),
    [
        ("user,author,body,text,id,doc_id", ("<doc_id>", "<author>", "<text>")),
        ("Author Name,authorId,Full-Text", (None, "<authorId>", "<Full-Text>")),
        ("screen_name,tweet,ID", ("<ID>", "<screen_name>", "<tweet>")),
        ("speaker,speech,post_id,comment_id", (None, "<speaker>", "<speech>")),
        ("ＡＵＴＨＯＲ,content,comment", (None, "<ＡＵＴＨＯＲ>", "<content>")),
    ],
)
def test_usual_names(table, header, chosen):
    assert read(table(header)) == [chosen]


def test_a_missing_column_lists_those_there_and_names_the_flag(table):
    path = table("id,blogger,body")
    assert refusal(path) == (
        f"{path} has no author column. Its columns are: id, blogger, body.\n"
        "Name it with --author-column blogger."
    )
    assert read(path, author_column="Blogger") == [("<id>", "<blogger>", "<body>")]


def test_the_columns_listed_are_the_headers_and_not_the_titles(tmp_path):
    path = save(tmp_path / "a.csv", "My posts\n\nwho;what;when\nann;Well, then.;today\n")
    assert "Its columns are: who, what, when." in refusal(path)


@pytest.mark.parametrize("header", ["body", "words"])
def test_the_one_column_listed_is_the_header_and_not_a_text(tmp_path, header):
    path = save(tmp_path / "a.csv", f'{header}\n"Well, then; go."\nOne, two\nOne,two.\n')
    assert f"no column nope. Its columns are: {header}." in refusal(path, text_column="nope")


def test_a_row_of_data_is_not_taken_for_the_header(tmp_path):
    path = save(tmp_path / "a.csv", "who,kind,words\nann,review,Good.\nbob,post,Bad.\n")
    assert "Its columns are: who, kind, words." in refusal(path)


@pytest.mark.parametrize("flag", ["author_column", "text_column", "id_column"])
def test_a_named_column_must_exist(table, flag):
    message = refusal(table("id,author,text"), **{flag: "nope"})
    assert "has no column nope" in message
    assert f"--{flag.replace('_', '-')}" in message


def test_two_likely_columns_are_a_question(table):
    assert "hold the text: body, content" in refusal(table("author,body,content"))
    assert "Rename" in refusal(table("author,text,text"))
    assert read(table("author,text,Text"), text_column="Text") == [(None, "<author>", "<Text>")]


def test_a_column_named_for_one_role_takes_no_other(table):
    assert read(table("id,text"), author_column="id") == [(None, "<id>", "<text>")]
    assert "both name" in refusal(table("id,text"), author_column="text", text_column="text")


def test_a_displaced_column_is_kept_under_a_prefix(table):
    path = table("author,editor,text")
    assert other_columns(path, author_column="editor") == {"source_author": ["<author>"]}


def test_texts_of_unknown_authorship_need_no_author(table):
    assert read(table("text"), need_author=False) == [(None, None, "<text>")]


def test_one_author_however_typed(tmp_path):
    path = save(tmp_path / "a.csv", "author,text\nZoë,A\n Zoe\u0308\xa0,B\n")
    assert [author for _, author, _ in read(path)] == ["Zoë", "Zoë"]


def test_a_table_for_each_author(tmp_path):
    for author in ("ann", "bob"):
        save(tmp_path / f"author={author}" / "part.csv", f"text\nBy {author}.\n")
    found = batches(tmp_path, author_pattern="author=(\\w+)/")
    assert [batch.documents.row(0) for batch in found] == [
        (None, "ann", "By ann."),
        (None, "bob", "By bob."),
    ]


def test_the_manual_lists_the_usual_names():
    page = (Path(__file__).parents[3] / "docs/formats.md").read_text(encoding="utf-8")
    for ranks in USUAL_NAMES.values():
        assert f"| {'; '.join(', '.join(rank.split()) for rank in ranks)} |" in page
