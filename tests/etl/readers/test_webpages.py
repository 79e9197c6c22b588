import time

import pytest

from support.sources import notes, read, refusal, save

STORY = "<h1>Title</h1><p>One <a href='/a'>linked</a>\n wo<i>rd</i>.<br>Two.<p>Three."


def text_of(tmp_path, content, **settings):
    return read(save(tmp_path / "ann_a.html", content), **settings)[0][2]


@pytest.mark.parametrize(
    "page",
    [
        "<header>SITE</header><nav>MENU</nav><div>{}</div><footer>FOOT</footer>",
        "<p>SITE</p><main><article>{}</article><div id=comments>COMMENT</div></main>",
        "<body class=sidebar><div class=content-sidebar-wrap>{}</div><div class=site_footer>FOOT",
        "<table><tr><td><a href=a>Home</a> | <a href=b>About</a><td>{}</table>",
        "<title>TITLE</title><script>A</script><p hidden>B</p><form>{}<!-- C --></form>",
        "{}<sup><a href='#n'>1</a></sup><del>OLD</del><ol class=footnotes><li>NOTE</ol>",
        "<html><body></body></html>{}",
    ],
)
def test_only_the_story_is_read(tmp_path, page):
    assert text_of(tmp_path, page.format(STORY)) == "Title\n\nOne linked word.\nTwo.\n\nThree."


def test_a_teaser_is_not_taken_for_the_story(tmp_path):
    assert "Three." in text_of(tmp_path, f"<article>Next</article>{STORY}")


def test_preformatted_lines_stay_lines(tmp_path):
    assert text_of(tmp_path, "<pre>a\n<b>b</b>\n\nc</pre>d\ne") == "a\nb\n\nc\n\nd e"


@pytest.mark.parametrize(
    ("head", "encoding"),
    [("", "utf-8"), ("", "utf-8-sig"), ("", "utf-16"), ("<meta charset=ISO-8859-1>", "cp1252")],
)
def test_a_page_declares_its_encoding(tmp_path, head, encoding):
    assert text_of(tmp_path, f"{head}<p>“Café”".encode(encoding)) == "“Café”"


def test_an_encoding_is_never_guessed(tmp_path):
    assert text_of(tmp_path, b"<p>Caf\xe9", encoding="cp1252") == "Café"
    assert "--encoding" in refusal(tmp_path)


def test_a_page_is_read_whole_or_refused(tmp_path):
    assert text_of(tmp_path, "") is None
    assert text_of(tmp_path, "<font>a" * 500) == "a" * 500
    assert "never closed" in refusal(save(tmp_path / "a_b.html", "<font>a" * 5_000))
    assert "is damaged" in refusal(save(tmp_path / "a_b.html", b"PK\3\4\0\0"))


PROSE = [
    f"On the {day} day we rowed out past the buoy, and my aunt told us once more how she had lost "
    "her hat there, in a wind that nobody else could remember."
    for day in ("first", "second", "third")
]
ARTICLE = "".join(f"<p>{one}</p>" for one in PROSE)


@pytest.mark.parametrize(
    "page",
    [
        "<div class='row site_header'><ul><li><a href=/>Home</a></ul><div class=story>{}</div>",
        "<div class=story>{}</div><details class=CommentBox open><summary>Bo</summary><p>Me too.",
        "<div class=a1>Sign in for more.</div><div class=b2><div>{}</div></div><div>All rights.",
    ],
)
def test_a_story_is_found_whatever_the_site_calls_its_parts(tmp_path, page):
    assert text_of(tmp_path, page.format(ARTICLE)) == "\n\n".join(PROSE)


def test_a_story_keeps_its_heading_verse_and_characters(tmp_path):
    verse = [f"Row, row, {word} row" for word in ("and", "and", "then", "now", "do", "and")]
    lines = "".join(f"<div>{one}</div>" for one in verse)
    last = "Cafe\u0301\xa0&amp;amp; tea."
    page = f"<div class=entry-content><h1>Hats</h1>{ARTICLE}<div>{lines}</div>"
    page += f"<ul><li>Oar</ul><p>{last}"
    wanted = ["Hats", *PROSE, *verse, "Oar", "Cafe\u0301\xa0&amp; tea."]
    assert text_of(tmp_path, page).split("\n\n") == wanted


@pytest.mark.parametrize(
    ("label", "text", "codec"),
    [
        ("windows-874", "สวัสดี…", "cp874"),
        ("x-sjis", "今日は①", "cp932"),
        ("ks_c_5601-1987", "똠방각하", "cp949"),
        ("gbk", "你好𠀀", "gb18030"),
        ("us-ascii", "Café", "utf-8"),
        ("utf-16", "Café", "utf-8"),
    ],
)
def test_a_label_means_what_it_does_to_a_browser(tmp_path, label, text, codec):
    assert text_of(tmp_path, f"<meta charset={label}><p>{text}".encode(codec)) == text
    if label != "utf-16":
        mail = f"From: a@b.org\nContent-Type: text/plain; charset={label}\n\n{text}"
        assert read(save(tmp_path / "a.eml", mail.encode(codec)))[0][2] == text


def test_a_mislabelled_page_is_named_and_stops_no_folder(tmp_path):
    bad = save(tmp_path / "bob_b.html", b"<meta charset=utf-8><p>Caf\xe9")
    save(tmp_path / "ann_a.html", "<p>Tea.")
    assert read(tmp_path) == [("ann_a.html", "ann", "Tea.")]
    assert f"unreadable: 1. The first: {bad} is not" in notes(tmp_path)


def test_lists_that_are_never_closed_are_read_quickly(tmp_path):
    started = time.process_time()
    text = text_of(tmp_path, ("<ul><li><a href=x>A link</a> " + "and words " * 50) * 1000)
    assert text.count("A link") == 1000
    assert time.process_time() - started < 3


def test_a_paragraph_stays_whole_around_a_date(tmp_path):
    page = f"<article><p><time>In May</time> {PROSE[0]}<p>{PROSE[1]} <ins>Twice.</ins></article>"
    assert text_of(tmp_path, page) == f"In May {PROSE[0]}\n\n{PROSE[1]} Twice."


@pytest.mark.parametrize(
    "post", ["<article>{}</article>", "<div class=post><div class=entry-content>{}</div></div>"]
)
def test_every_post_of_an_archive_page_is_read(tmp_path, post):
    posts = [
        [f"In {year}: {one}".replace("hat", f"{year} hat") for one in PROSE]
        for year in range(2001, 2005)
    ]
    page = "".join(post.format("<p>" + "<p>".join(one)) for one in posts)
    assert text_of(tmp_path, page).split("\n\n") == [line for one in posts for line in one]
