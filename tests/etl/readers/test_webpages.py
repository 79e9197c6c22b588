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
MENU = "<nav><a href=/>Home</a></nav>"


@pytest.mark.parametrize(
    "page",
    [
        "<div class='row site_header'><ul><li><a href=/>Home</a></ul><div class=story>{}</div>",
        "<div class=story>{}</div><details class=CommentBox open><summary>Bo</summary><p>Me too.",
        "<div class=a1><a href=in>Sign in</a> for more.</div><div class=b2>{}</div><div>Ours.",
    ],
)
def test_a_story_is_found_whatever_the_site_calls_its_parts(tmp_path, page):
    assert text_of(tmp_path, page.format(ARTICLE)) == "\n\n".join(PROSE)


def test_a_story_keeps_its_heading_verse_and_characters(tmp_path):
    verse = [f"Row, row, {word} row" for word in ("and", "and", "then", "now", "do", "and")]
    lines = "".join(f"<div>{one}</div>" for one in verse)
    last = "Cafe\u0301\xa0&amp;amp; tea."
    page = f"{MENU}<div class=entry-content><h1>Hats</h1>{ARTICLE}<div>{lines}</div>"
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
        ("cp850", "Café", "cp850"),
        ("iso-2022-kr", "한국", "iso2022_kr"),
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


@pytest.mark.parametrize("start", ["<ul><li>", "<div class=menu><h1>A</h1><main>"])
def test_tags_that_are_never_closed_are_read_quickly(tmp_path, start):
    started = time.process_time()
    text = text_of(tmp_path, (f"{start}<a href=x>A link</a> " + "and words " * 50) * 1000)
    assert text.count("A link") == 1000
    assert time.process_time() - started < 3


def test_a_paragraph_stays_whole_around_a_date(tmp_path):
    page = (
        f"{MENU}<article><p><time>In May</time> {PROSE[0]}<p>{PROSE[1]} <ins>Twice.</ins></article>"
    )
    assert text_of(tmp_path, page) == f"In May {PROSE[0]}\n\n{PROSE[1]} Twice."


@pytest.mark.parametrize(
    "post", ["<article>{}</article>", "<div class=post><div class=entry-content>{}</div></div>"]
)
def test_every_post_of_an_archive_page_is_read(tmp_path, post):
    posts = [
        [f"In {year}: {one}".replace("hat", f"{year} hat") for one in PROSE]
        for year in range(2001, 2005)
    ]
    page = MENU + "".join(post.format("<p>" + "<p>".join(one)) for one in posts)
    assert text_of(tmp_path, page).split("\n\n") == [line for one in posts for line in one]


LINES = "".join(f"<div>Row, row, {word} row</div>" for word in "and then now do so on".split())


@pytest.mark.parametrize(
    "story",
    [
        f"<div class=stanza>{LINES}</div>{ARTICLE}",
        f"<div class=salute>Dear Bo,</div>{ARTICLE}<div class=closer>Yours,<br>Ann</div>",
        "".join(
            f"<div class=part><h2>{n}</h2><div class=text>{ARTICLE.replace('hat', n)}</div></div>"
            for n in ("One", "Two", "Three")
        ),
        f"{ARTICLE}<dl><dt>Oar<dd>A long pole.</dl><ul>{'<li>a rope and a hook' * 6}</ul>",
        f"<p class=lead>We went out.</p><div class=entry-content>{ARTICLE}</div>",
        "<p>Gone fishing.</p>",
        f"<div class=poem><img src=a.png>{LINES}</div>{ARTICLE}",
        f"<div class=intro><p>{PROSE[0].upper() * 2}</div><div class=article-body>{ARTICLE}</div>",
    ],
    ids=["verse", "letter", "chapters", "lists", "lead", "short", "illustrated", "preface"],
)
@pytest.mark.parametrize(
    "site",
    [
        "<main><article><header><h1>Hats</h1></header><div>{}</div></article></main>",
        "<div id=content><h1>Hats</h1>{}</div><div id=sidebar><p>I keep two cats by the sea.</div>",
        "<table><tr><td><a href=a>About</a><td><h2>Hats</h2>{}</table>",
    ],
)
def test_a_site_around_a_story_changes_none_of_it(tmp_path, story, site):
    comments = "<div class=comments><p>I read all this twice, and could not agree more.</div>"
    whole = text_of(tmp_path, f"<h1>Hats</h1>{story}")
    assert text_of(tmp_path, MENU + site.format(story) + comments) == whole


@pytest.mark.parametrize(
    "part",
    [
        "<section id={0}><h2>{0}</h2>{1}</section>",
        "<tr><td>{0}<td><div class=text>{1}</div>",
        "<div class=day><div>{0}</div><div class=entry-content>{1}</div></div>",
    ],
    ids=["sections", "rows", "boxes"],
)
def test_every_part_of_a_story_keeps_its_heading_whatever_that_says(tmp_path, part):
    names = ["rowing", "navigation", "sharing"]
    long = {name: [f"{name} {one} {one}".replace("hat", name) for one in PROSE] for name in names}
    story = "".join(part.format(name, "<p>" + "<p>".join(long[name])) for name in names)
    page = f"{MENU}<table>{story}</table>" if "<tr>" in part else MENU + story
    page += f"<section id=comments><h2>Comments</h2>{ARTICLE}</section>"
    assert text_of(tmp_path, page).split("\n\n") == [x for one in names for x in (one, *long[one])]


def test_a_teaser_inside_the_story_goes(tmp_path):
    teaser = "<div class=x1><img src=a.png><div>Most read</div><div>Ten hats</div></div>"
    page = f"{MENU}<article>{ARTICLE}{teaser}</article>"
    assert text_of(tmp_path, page) == "\n\n".join(PROSE)


def test_a_label_may_follow_long_scripts(tmp_path):
    page = f"<script>{'x;' * 5000}</script><meta charset=windows-1252><p>Café"
    assert text_of(tmp_path, page.encode("cp1252")) == "Café"


def test_exponents_and_other_numbers_are_no_verses(tmp_path):
    page = "So (a+b)<sup>2</sup> is in <sup>13</sup>CO2, version <i class=version>3</i>."
    assert text_of(tmp_path, page) == "So (a+b)2 is in 13CO2, version 3."


def test_a_short_post_is_read_and_not_its_many_comments(tmp_path):
    page = f"{MENU}<div>Gone <i>fishing</i>.</div><div id=comments>{ARTICLE * 9}</div>"
    assert text_of(tmp_path, page) == "Gone fishing."
