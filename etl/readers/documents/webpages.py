"""A web page's story, without the site around it.

trafilatura tells which part of the page holds the story. That part is then read whole, since the
library's own text lacks verse, lists, the ends of letters and all chapters but the first.
"""

import re
from dataclasses import replace

from .. import limits
from ..streams import UNREADABLE, InputFile, Row, WrongEncodingError
from . import html
from .gutenberg import without_licence
from .layout import Element, running_text

# Whole class names, ids and roles: `content-sidebar-wrap` is no sidebar.
_SITE = re.compile(
    r"((site|main|top|bottom|left|right|page|post|entry|global|primary)-?)?"
    r"(nav|navbar|navigation|menu|footer|sidebar|masthead|banner|breadcrumbs?|comments?|cookies?"
    r"|share|sharing|social|related|newsletter|ads?|advert|pagination|byline|meta)"
    r"(-?(area|bar|banner|box|notice|consent|list|links|posts|buttons|section|wrapper))?"
    r"|(site-?)?header|nav(header|footer)|contentinfo|complementary|dialog|search|sharedaddy"
)
_RUNNING = {"p", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}  # and so no box
# Teasers and players hold a picture or a link among short lines, as an illustrated poem does.
_WIDGETS = (
    ".//div[@class][.//div][.//img or .//a[@href] or .//button][not(.//h1)]"
    "[not(descendant-or-self::*[contains(@class, 'poe') or contains(@class, 'stanza')])]"
)
_TOO_DEEP = "/*" * 100  # no site is, but unclosed tags are, and trafilatura recurses


def read_html(file: InputFile) -> list[Row]:
    encoding = file.encoding or html.declared_encoding(file.head(html.HEAD_BYTES))
    try:
        content = replace(file, encoding=encoding).text(limits.UNPACKED_BYTES)
    except WrongEncodingError as error:
        return [{UNREADABLE: str(error)}]
    if "\0" in content:
        raise file.damaged("it holds bytes that are no text")
    page = html.parse(content, file.name)
    is_site = page.xpath("//script | //nav | //a[@href]") and not page.xpath(_TOO_DEEP)
    for element in [one for one in page.iterfind("body//*") if html.is_apparatus(one)]:
        element.clear(keep_tail=True)
    wrappers = _wrappers(page)
    for element in [one for one in page.iterfind("body//*") if _is_of_the_site(one, wrappers)]:
        element.clear(keep_tail=True)
    text = _text(page)
    if (book := without_licence(text)) != text or not is_site:
        return [{"text": book or None}]
    return [{"text": _text(_story(page)) or None}]


def _story(page: Element) -> Element:
    """On the way down to what trafilatura finds, the boxes to either side are emptied."""
    import trafilatura  # slow to import

    mains = page.findall(".//main")
    story = part = mains[0] if len(mains) == 1 and 2 * _size(mains[0]) > _size(page) else page
    found = (trafilatura.extract(page, include_comments=False) or "").split("\n")
    ends = [end for line in found if len(end := _letters(line)[-40:]) > 20]
    sample, whole = ends[:: 1 + len(ends) // 50], _letters("".join(found))

    def n_held(part: Element) -> int:
        return sum(map(_letters(part.text_content()).__contains__, sample))

    def is_furniture(box: Element) -> bool:
        """It has no paragraph that was found, and none too long for a teaser."""
        texts = map(_letters, _text(box).split("\n\n"))
        return not any(len(one) > 150 or (len(one) > 20 and one[-40:] in whole) for one in texts)

    most = 0.8 * n_held(story)
    while boxes := {one: n_held(one) for one in part if one.tag not in _RUNNING}:
        inner = max(boxes, key=boxes.__getitem__)
        if boxes[inner] <= most or next(inner.iterdescendants("br", *html.BLOCKS), None) is None:
            break
        others = [box for box in boxes if box is not inner and box.tag in html.MARKS]
        alike = {box for box in others if _are_alike(box, inner)}
        for box in others:
            if box not in alike and is_furniture(box):
                titles = box.findall(".//h1")
                box.clear(keep_tail=True)
                box.extend(titles)
        if not all(map(is_furniture, alike)):
            return story  # it is one of several parts, which are all read whole
        part = inner
    for box in part.xpath(_WIDGETS) if most else ():
        if is_furniture(box):
            box.clear(keep_tail=True)
    return story


def _are_alike(one: Element, other: Element) -> bool:
    """As the chapters of a book are, and the posts of a blog's archive."""
    first, second = (re.sub(r"\d+| .*", "", box.get("class", "")) for box in (one, other))
    is_named = bool(first) or one.tag in ("article", "section", "tr")
    return is_named and one.tag == other.tag and first == second


def _text(part: Element) -> str:
    return running_text(part, html.MARKS, lambda one: one.tag == "head") or ""


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)


def _size(element: Element) -> int:
    return len(_letters(element.text_content()))


def _wrappers(page: Element) -> set[Element]:
    """What holds nearly the whole page may bear a menu's name, if a tag was never closed."""
    sizes: dict[Element, int] = {}
    for one in reversed(list(page.iter())):
        own = (one.text or "") + "".join(child.tail or "" for child in one)
        sizes[one] = 0 if one.tag == "head" else len(own.strip()) + sum(map(sizes.__getitem__, one))
    titled = set(page.xpath("//h1/ancestor::*"))
    large = {one for one in sizes if sizes[one] > (0.5 if one in titled else 0.95) * sizes[page]}
    large = {one for one in large if "comment" not in " ".join(html.labels(one))}  # a busy thread
    return large.union(page.xpath("//main/ancestor-or-self::*"))


def _is_of_the_site(element: Element, wrappers: set[Element]) -> bool:
    if element.tag == "header":  # an article's own header is its title
        return next(element.iterancestors("article", "main", "section"), None) is None
    if element.tag == "footer" or element.get("title") in ("header", "footer") or _is_menu(element):
        return True
    is_named = any(map(_SITE.fullmatch, html.labels(element)))
    is_box = element.tag not in ("span", "a") and element not in wrappers
    return is_named and is_box and not _is_chapter(element)


def _is_chapter(element: Element) -> bool:
    """Its id is made from its heading, and may well be `sharing` or `navigation`."""
    if re.search("comment|sidebar|footer", element.get("id", "comment")):
        return False
    headings = element.xpath("*[1][self::h2 or self::h3][../p[string-length() > 150]]")
    titled = element.xpath(f"../*[name(*[1]) = '{headings[0].tag}']") if headings else []
    return sum(_are_alike(element, one) for one in titled) > 2


def _is_menu(element: Element) -> bool:
    """Old sites do not name their menus, but those are nearly all links."""
    if element.tag not in ("ul", "ol", "p", "div", "td", "center"):
        return False
    inner = element.iterdescendants(("ul", "ol") if element.tag in ("ul", "ol") else html.BLOCKS)
    if next(inner, None) is not None:
        return False
    # Each link by itself, since one that is never closed may hold the whole text.
    n_linked = sum(size for size in map(_size, element.iterfind(".//a[@href]")) if size < 100)
    return n_linked > 0 and n_linked > 0.8 * _size(element)
