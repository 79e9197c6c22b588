"""HTML: the text of a page, without its notes and without the site around it."""

import codecs
import re
from dataclasses import replace

from lxml import etree

from ....errors import BlackgramError
from .. import limits
from ..streams import HEAD_BYTES, InputFile
from .layout import LINE, PARAGRAPH, Element, running_text

BLOCKS = (
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd", "pre"),
    *("blockquote", "table", "tr", "hr", "section", "article", "header", "footer", "center"),
)
MARKS = dict.fromkeys(BLOCKS, PARAGRAPH) | {"br": LINE, "td": " ", "th": " "}
NOT_PROSE = {
    *("head", "title", "script", "style", "noscript", "template", "svg", "math", "iframe", "del"),
    *("button", "select", "textarea", "label", "dialog", "nav", "aside", "figcaption", "rt", "rp"),
}
# Whole class names, ids and roles: `content-sidebar-wrap` is no sidebar.
APPARATUS = re.compile(
    r"(doc-)?((foot|end|rear|side)notes?(-ref(erence)?)?|noteref|page-?(break|num(ber)?)|toc)"
    r"|fnanchor|reflist|mw-editsection|pg-boilerplate|copyright-page|colophon|imprint|titlepage"
    r"|mso(foot|end)note(text|reference)|sd(foot|end)note(anc|\d+)|sr-only|screen-reader-text"
)
SITE = re.compile(
    r"((site|main|top|bottom|left|right|page|post|entry|global|primary)-?)?"
    r"(nav|navbar|navigation|menu|footer|sidebar|masthead|banner|breadcrumbs?|comments?|cookies?"
    r"|share|sharing|social|related|newsletter|ads?|advert|pagination|byline|meta)"
    r"(-?(area|bar|banner|notice|consent|list|links|posts|buttons|section|wrapper))?"
    r"|(site-?)?header|nav(header|footer)|contentinfo|complementary|dialog|search"
)
_CHARSET = re.compile(rb"<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*[\"']?([\w-]+)", re.I)
_NOTE_MARK = re.compile(r"\[?(\d{1,4}|[ivx]{1,6}|[a-z*†‡])\]?")


def read_html(file: InputFile) -> list[dict[str, str | None]]:
    if not file.encoding:
        file = replace(file, encoding=declared_encoding(file.head(HEAD_BYTES)))
    content = file.text(limits.UNPACKED_BYTES)
    if "\0" in content:
        raise file.damaged("it holds bytes that are no text")
    page = parse(content, file.name)
    for element in [one for one in page.iterfind("body//*") if _is_of_the_site(one)]:
        element.clear(keep_tail=True)
    return [{"text": running_text(_main_part(page), MARKS, is_apparatus)}]


def declared_encoding(start: bytes) -> str | None:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    found = None if start.startswith(codecs.BOM_UTF8) else _CHARSET.search(start)
    return codec_for(found[1].decode()) if found else None


def codec_for(label: str) -> str | None:
    """As in browsers and mail programs, Latin-1 means its Windows superset, with curly quotes."""
    try:
        b"a".decode(label, "ignore")
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(label).name
    return {"iso8859-1": "cp1252", "gb2312": "gb18030", "ascii": None}.get(name, name)


def parse(content: str, source: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Browsers show what follows these tags, and the parser would drop it.
    content = re.sub(r"(?i)</(body|html)\s*>", "", content)
    page = etree.fromstring(content.encode(errors="replace") or b" ", parser)
    if parser.error_log.filter_from_fatals():  # it has stopped there
        raise BlackgramError(
            f"{source} has too many tags that are never closed.\nSave it as text from a browser."
        )
    return etree.Element("html") if page is None else page


def labels(element: Element) -> list[str]:
    given = " ".join(element.get(key, "") for key in ("class", "id", "role", "epub:type"))
    return given.lower().replace("_", "-").split()


def is_apparatus(element: Element) -> bool:
    """Notes and their marks, page numbers, contents, and what a browser does not show."""
    if element.tag in NOT_PROSE or element.get("hidden") is not None:
        return True
    if element.tag == "a" and "#" in element.get("href", ""):
        mark = "".join(element.itertext()).strip()
        is_raised = element.getparent().tag == "sup" or element.find(".//sup") is not None
        if (is_raised or mark.startswith("[")) and _NOTE_MARK.fullmatch(mark):
            return True
    is_hidden = "display:none" in element.get("style", "").replace(" ", "")
    return is_hidden or any(map(APPARATUS.fullmatch, labels(element)))


def _is_of_the_site(element: Element) -> bool:
    if element.tag == "header":  # an article's own header is its title
        return next(element.iterancestors("article", "main", "section"), None) is None
    if element.tag == "footer" or element.get("title") in ("header", "footer") or _is_menu(element):
        return True
    is_named = element.tag not in ("span", "a") and any(map(SITE.fullmatch, labels(element)))
    return is_named and element.tag != "main" and element.find(".//main") is None


def _is_menu(element: Element) -> bool:
    """Old sites do not name their menus, but those are nearly all links."""
    if element.tag not in ("ul", "ol", "p", "div", "td", "center"):
        return False
    links = element.findall(".//a[@href]")
    # Each link by itself, since one that is never closed may hold the whole text.
    n_linked = sum(n for n in map(_n_letters, links) if n < 100)
    is_leaf = element.tag in ("ul", "ol") or next(element.iterdescendants(*BLOCKS), None) is None
    return bool(links) and is_leaf and n_linked > 0.8 * _n_letters(element)


def _n_letters(element: Element) -> int:
    return len(re.sub(r"\W+", "", "".join(element.itertext())))


def _main_part(page: Element) -> Element:
    """The narrowest part that the page itself marks as its content, unless it is a mere teaser."""
    part = page
    for path in (".//main | .//*[@role='main']", ".//article[node()]"):
        found = part.xpath(path)
        if len(found) == 1 and 3 * _n_shown(found[0]) > _n_shown(part):
            part = found[0]
    return part


def _n_shown(element: Element) -> int:
    return len(running_text(element, {}, is_apparatus) or "")
