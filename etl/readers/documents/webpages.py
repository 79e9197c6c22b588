"""A web page's story, without the site around it.

trafilatura tells which paragraphs are the story. Their words come from the page itself, since its
own text adds bullets and bars, and lacks short lines from the middle of a story.
"""

import re
from collections import defaultdict
from dataclasses import replace
from html import unescape
from itertools import pairwise

from ...text.normal_forms import composed
from .. import limits
from ..streams import HEAD_BYTES, UNREADABLE, InputFile, Row, WrongEncodingError
from . import html
from .gutenberg import without_licence
from .layout import Element, running_text

MOST_BRIDGED = 3  # paragraphs that stay for lying between two of the story
# trafilatura keeps these where the story is short. An article's own header is its title.
_SITE = (
    "body//footer | body//div[contains(@class, 'footer')][not(*)]"
    " | body//header[not(ancestor::article | ancestor::main | ancestor::section)]"
)
# Among paragraphs, it takes for furniture the <div>s of verse, and of text pasted from a mail.
_LINES = (
    "//div[preceding-sibling::p[1]]/descendant-or-self::div[not(.//div | .//p | .//li | .//td)]"
)
_TOO_DEEP = "/*" * 100  # no site is, but unclosed tags are, and trafilatura recurses


def read_html(file: InputFile) -> list[Row]:
    file = replace(file, encoding=file.encoding or html.declared_encoding(file.head(HEAD_BYTES)))
    try:
        content = file.text(limits.UNPACKED_BYTES)
    except WrongEncodingError as error:
        return [{UNREADABLE: str(error)}]
    if "\0" in content:
        raise file.damaged("it holds bytes that are no text")
    page = html.parse(content, file.name)
    parts = [one for one in page.iterfind("body//*") if html.is_apparatus(one) or _is_menu(one)]
    for element in [*parts, *page.xpath(_SITE)]:
        element.clear(keep_tail=True)
    text = running_text(page, html.MARKS, lambda one: one.tag == "head") or ""
    if (book := without_licence(text)) != text or page.xpath(_TOO_DEEP):
        return [{"text": book}]
    mains = [running_text(main, html.MARKS, lambda _: False) or "" for main in page.iter("main")]
    text = mains[0] if len(mains) == 1 and 2 * len(mains[0]) > len(text) else text
    return [{"text": "\n\n".join(_story(page, text.split("\n\n"))) or None}]


def _story(page: Element, paragraphs: list[str]) -> list[str]:
    import trafilatura  # slow to import

    for line in page.xpath(_LINES):
        line.tag = "p"
    lines = [*map(_letters, (trafilatura.extract(page, include_comments=False) or "").split("\n"))]
    whole, exact = _with_other_posts(page, "".join(lines)), set(lines)
    # By either end, since it drops some words inside a paragraph, such as a <time>.
    keys = enumerate(map(_letters, paragraphs))
    found = [n for n, one in keys if one in exact or one[:50] in whole or one[-50:] in whole]
    headings = {_letters(one.text_content()) for one in page.iter("h1", "h2", "h3")}
    if found and found[0] and _letters(paragraphs[found[0] - 1]) in headings:
        found.insert(0, found[0] - 1)
    gaps = (range(a, b) for a, b in pairwise(found) if b - a <= MOST_BRIDGED + 1)
    return (
        [paragraphs[n] for n in sorted(set(found).union(*gaps))] if whole and found else paragraphs
    )


def _with_other_posts(page: Element, story: str) -> str:
    """Of the posts in a blog's archive, trafilatura may take only the first."""
    by_class = defaultdict(list)
    for element in page.iter("div", "section", "article"):
        if name := re.search(
            r"\S*(?:post|entry)-?(?:body|content|text)\b", element.get("class", "")
        ):
            by_class[name[0]].append(_letters(element.text_content()))
    middle = story[len(story) // 2 :][:50]
    return story + "".join(
        "".join(posts) for posts in by_class.values() if posts[1:] and middle in "".join(posts)
    )


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", composed(unescape(text)))


def _is_menu(element: Element) -> bool:
    """Old sites do not name their menus, but those are nearly all links."""
    if element.tag not in ("ul", "ol", "p", "div", "td", "center"):
        return False
    inner = element.iterdescendants(("ul", "ol") if element.tag in ("ul", "ol") else html.BLOCKS)
    if next(inner, None) is not None:
        return False
    # Each link by itself, since one that is never closed may hold the whole text.
    sizes = [len(_letters(one.text_content())) for one in element.iterfind(".//a[@href]")]
    n_linked = sum(size for size in sizes if size < 100)
    return n_linked > 0 and n_linked > 0.8 * len(_letters(element.text_content()))
