import gzip
import os
from itertools import cycle

import pytest

from support.sources import ROWS, batches, csv_text, notes, other_columns, read, refusal, save

TEXT = "Café, first line.\nSecond line.\n"


def folder_of(root, *names):
    for name in names:
        save(root / name, TEXT)
    return root


def authors(*sources, **settings):
    return [(doc_id, author) for doc_id, author, _ in read(*sources, **settings)]


def test_the_top_folder_names_the_author(tmp_path):
    folder_of(tmp_path, "bob/2004/may/a_b.txt", "007/one.TXT", "Zoe\u0308/one.txt")
    assert read(tmp_path) == [
        ("007/one.TXT", "007", TEXT),
        ("Zoë/one.txt", "Zoë", TEXT),
        ("bob/2004/may/a_b.txt", "bob", TEXT),
    ]


@pytest.mark.parametrize(
    ("name", "content", "settings"),
    [
        ("a.txt", "\ufeff" + TEXT, {}),
        ("a.txt", TEXT.replace("\n", "\r\n"), {}),
        ("a.txt", TEXT.replace("\n", "\r"), {}),
        ("a.txt.gz", gzip.compress(TEXT.encode(), mtime=0), {}),
        ("a.txt", TEXT.encode("utf-16"), {"encoding": "utf-16"}),
    ],
    ids=["bom", "crlf", "cr", "gzip", "utf-16"],
)
def test_a_text_as_saved_gives_the_clean_document(tmp_path, name, content, settings):
    save(tmp_path / "ann" / name, content)
    assert read(tmp_path, **settings) == [("ann/a.txt", "ann", TEXT)]


def test_litter_is_ignored_and_other_files_are_reported(tmp_path):
    litter = ["ann/._a.txt", ".git/x.txt", "__MACOSX/ann/a.txt", "ann/Thumbs.db"]
    folder_of(tmp_path, "ann/a.txt", "ann/b.docx", "index.csv", "read_me.txt", *litter)
    (batch,) = batches(tmp_path)
    assert batch.documents["author"].to_list() == ["ann", None]
    cause, cure = notes(tmp_path).split("\n")[:2]
    assert cause == f"Passed over 2 of the 4 files in {tmp_path}: ann/b.docx, index.csv."
    assert f"{tmp_path}/*/*.docx" in cure


def test_links_are_followed_but_not_in_a_circle(tmp_path):
    folder_of(tmp_path, "corpus/ann/a.txt", "elsewhere/b.txt")
    (tmp_path / "corpus/bob").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "corpus/ann/again").symlink_to(tmp_path / "corpus")
    assert authors(tmp_path / "corpus") == [("ann/a.txt", "ann"), ("bob/b.txt", "bob")]


def test_a_broken_link_is_named(tmp_path):
    folder_of(tmp_path, "ann/a.txt")
    (tmp_path / "ann/b.txt").symlink_to(tmp_path / "gone")
    assert "ann/b.txt cannot be read" in refusal(tmp_path)


def test_a_name_that_is_not_utf8(tmp_path):
    folder_of(tmp_path, os.fsdecode(b"Zo\xeb/a.txt"), os.fsdecode(b"Zo\xe9/a.txt"))
    assert [author for _, author in authors(tmp_path)] == ["Zo\\xe9", "Zo\\xeb"]


def test_a_flat_folder_of_author_title(tmp_path):
    folder_of(tmp_path, "Austen_Emma.txt", "CBronte_Jane_Eyre.txt", "notes.txt", "read_me.txt")
    assert [author for _, author in authors(tmp_path)] == ["Austen", "CBronte", None, None]


def test_a_flat_folder_inside_another_is_pointed_out(tmp_path):
    folder_of(tmp_path, "novels/Austen_Emma.txt", "novels/Eliot_Romola.txt")
    assert f"give {tmp_path}/novels" in notes(tmp_path)


@pytest.mark.parametrize(
    "sets",
    [
        "corpus",
        "primary_set secondary_set",
        "reference_set test_set",
        "test_set training_set",
        "test train",
        "C50test C50train",
    ],
)
def test_stylos_folders_name_no_author(tmp_path, sets):
    names = [
        f"{one}/{name}" for one in sets.split() for name in ("Ames_Mill.txt", "Birch_Tide.txt")
    ]
    assert authors(folder_of(tmp_path, *names)) == list(zip(names, cycle(["Ames", "Birch"])))


@pytest.mark.parametrize("name", ["{}/{}/a.txt", "{}/{}_a.txt", "corpus/{}/{}/a.txt"])
def test_folders_that_may_be_genres_are_pointed_out_with_a_cure(tmp_path, name):
    folder_of(tmp_path, *(name.format(a, b) for a in ("essays", "novels") for b in ("ann", "bob")))
    pattern = notes(tmp_path).partition("--author-pattern ")[2].strip("'.")
    assert [author for _, author in authors(tmp_path, author_pattern=pattern)] == ["ann", "bob"] * 2


def test_the_same_few_names_under_many_authors_raise_no_doubt(tmp_path):
    names = [f"{a}/{b}" for a in ("ann", "bob", "cy") for b in ("2004/a.txt", "post_1.txt")]
    assert not notes(folder_of(tmp_path, *names))


def test_stylos_results_are_passed_over_and_its_sets_are_a_column(tmp_path):
    folder_of(tmp_path, "primary_set/ann/a.txt", "secondary_set/bob/b.txt", "stylo_config.txt")
    assert [author for _, author in authors(tmp_path)] == ["ann", "bob"]
    assert other_columns(tmp_path) == {"subset": ["primary_set", "secondary_set"]}


def test_an_author_pattern_and_its_other_groups(tmp_path):
    folder_of(tmp_path, "novels/1815 Jane Austen - Emma.txt", "novels/notes.txt")
    pattern = r"^(?P<year>\d+) (?P<author>.+) - "
    assert [author for _, author in authors(tmp_path, author_pattern=pattern)] == [
        "Jane Austen",
        None,
    ]
    assert other_columns(tmp_path, author_pattern=pattern) == {"year": ["1815", None]}
    assert authors(tmp_path, author_pattern=r"\d (.+) -")[0][1] == "Jane Austen"


def test_a_pattern_without_a_slash_is_for_the_files_name(tmp_path):
    folder_of(tmp_path, "novels/Austen - Emma.txt")
    assert authors(tmp_path, author_pattern="^(.+?) - ")[0][1] == "Austen"
    assert authors(tmp_path, author_pattern="^(.+?)/")[0][1] == "novels"


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [(None, "No author"), ("(", "invalid"), (".*", "captures nothing"), ("(z)", "finds no author")],
)
def test_names_that_tell_no_author(tmp_path, pattern, cause):
    assert cause in refusal(folder_of(tmp_path, "emma.txt"), author_pattern=pattern)


def test_unknown_texts_need_no_author(tmp_path):
    assert authors(folder_of(tmp_path, "q.txt"), need_author=False) == [("q.txt", None)]


def test_files_listed_by_a_shell_read_as_their_folder(tmp_path):
    folder_of(tmp_path, "ann/post_1.txt", "bob/post_1.txt")
    assert read(*sorted(tmp_path.glob("*/*.txt"))) == read(tmp_path)


def test_authors_folders_listed_by_a_shell_are_pointed_out(tmp_path):
    folder_of(tmp_path, "ann/emma_1.txt", "bob/romola_1.txt")
    assert "give the folder that holds them" in notes(*tmp_path.iterdir())


def test_a_folder_of_tables(tmp_path):
    folder_of(tmp_path, "README.txt")
    for number, row in enumerate(ROWS):
        save(tmp_path / f"part-{number}.csv", csv_text([("id", "author", "text"), row]))
    assert read(tmp_path) == ROWS


def test_a_folder_with_nothing_to_read(tmp_path):
    assert "no file to read" in refusal(folder_of(tmp_path, "ann/a.png"))


def test_formatted_documents_are_read_where_there_is_nothing_else(tmp_path):
    folder_of(tmp_path, "README.txt", "ann/a.html", "ann/a_files/advert.html", "bob/b.HTM")
    assert authors(tmp_path) == [("ann/a.html", "ann"), ("bob/b.HTM", "bob")]


def test_formatted_documents_beside_texts_are_read_if_named(tmp_path):
    folder_of(tmp_path, "ann/a.txt", "bob/b.html")
    assert authors(tmp_path) == [("ann/a.txt", "ann")]
    assert [author for _, author in authors(*sorted(tmp_path.glob("*/*")))] == ["ann", "bob"]


def test_a_codebook_does_not_hide_a_table(tmp_path):
    save(folder_of(tmp_path, "codebook.pdf", "report.html") / "posts.csv", csv_text())
    assert read(tmp_path) == ROWS


def test_an_index_that_hides_the_documents_is_pointed_out(tmp_path):
    save(folder_of(tmp_path, "ann/a.pdf", "bob/b.pdf") / "index.csv", "author,year\nann,1900\n")
    assert f"{tmp_path}/*/*.pdf" in refusal(tmp_path)
