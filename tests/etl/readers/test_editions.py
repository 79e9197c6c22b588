"""Texts as Project Gutenberg and treebanks publish them."""

import pytest

from support.sources import read, refusal, save

BOOK = [
    "The Project Gutenberg eBook of Hats",
    "*** START OF THE PROJECT GUTENBERG EBOOK HATS ***",
    "Produced by Some\nVolunteers",
    "It was a hat.",
    "It blew away.",
    "End of Project Gutenberg's Hats, by Ann Lee",
    "*** END OF THE PROJECT GUTENBERG EBOOK HATS ***",
    "The licence.",
]


@pytest.mark.parametrize(("suffix", "separator"), [("txt", "\n\n"), ("html", "<p>")])
@pytest.mark.parametrize("n_books", [1, 2])
def test_gutenbergs_header_and_licence_go(tmp_path, suffix, separator, n_books):
    path = save(tmp_path / f"Lee_Hats.{suffix}", separator.join(BOOK * n_books))
    assert read(path)[0][2] == "\n\n".join(BOOK[3:5] * n_books)


def test_a_text_about_gutenberg_stays_whole(tmp_path):
    text = "I read it.\nEnd of Project Gutenberg, they said.\nNo.\n"
    assert read(save(tmp_path / "Lee_Note.txt", text))[0][2] == text


def token(number, form, misc="_"):
    return "\t".join([number, form, *"_" * 7, misc])


def test_conllu_gives_each_document_as_it_was_written(tmp_path):
    lines = [
        *("# newdoc id = a", "# author = Ann", "# text = Hi, you.", token("1", "Hi"), ""),
        *("# newpar", token("1-2", "Del"), token("1", "De"), token("2", "el")),
        *(token("2.1", "NO"), token("3", "mar", "SpaceAfter=No"), token("4", "."), ""),
        *("# newdoc", "# meta::author = Bob", token("1", "Yes"), ""),
    ]
    assert read(save(tmp_path / "all.conllu", "\n".join(lines))) == [
        ("all.conllu-1", "Ann", "Hi, you.\n\nDel mar."),
        ("all.conllu-2", "Bob", "Yes"),
    ]
    assert "is damaged" in refusal(save(tmp_path / "a_b.conllu", "Plain words."))


def test_conllu_changes_author_and_adds_no_space(tmp_path):
    joined = token("1", "好。", "SpaceAfter=No")
    lines = ["# author = Ann", *("# text = 好。", joined, "") * 2, "# author = Bob", joined, ""]
    path = save(tmp_path / "all.conllu", "\n".join(lines))
    assert [row[1:] for row in read(path)] == [("Ann", "好。好。"), ("Bob", "好。")]


@pytest.mark.parametrize(
    "parts",
    [BOOK[3:], [*BOOK, "*END*THE SMALL PRINT! Ver.04*END*", "More licence."]],
    ids=["no header", "small print last"],
)
def test_a_licence_goes_whatever_stands_around_it(tmp_path, parts):
    path = save(tmp_path / "Lee_Hats.txt", "\n\n".join(parts))
    assert read(path)[0][2] == "\n\n".join(BOOK[3:5])
