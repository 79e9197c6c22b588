import pytest

from support.sources import read, refusal, save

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
