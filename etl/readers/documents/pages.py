"""Printed pages into prose. Only place and size tell a running head or a note from the text."""

import re
import unicodedata
from collections import Counter, defaultdict
from itertools import chain, pairwise
from statistics import median, mode
from typing import NamedTuple

from .placing import AFTER_CAP

_PAGE_NUMBER = re.compile(
    r"[\W_]{0,3}([Pp]age )?(\d{1,4}|[ivx]{1,6})( ?(of|/) ?\d+)?[-–—\]) ]{0,3}"
)
_NOTE_START = re.compile(r"\d+|[*†‡]+|[ivx]+(?![a-z])")
_NOTES_HEADING = re.compile(r"(end ?|foot)?notes", re.I)
_CHAPTER = re.compile(r"(chapter|part|appendix) \w+$", re.I)
_CONTENTS = re.compile(r"(\. ?){6}\s*(\d+|[ivx]+)$")
_BROKEN_WORD = re.compile(r"\b(\w+)[-\xad\u2010]\n(\w+)")
_DROP_CAP = re.compile(rf"(\w){AFTER_CAP}( ?)(\w*)")
_SENTENCE_END = tuple('.!?:"”’)')


class Line(NamedTuple):
    text: str
    left: float
    right: float  # where its last word or mark starts
    y: float  # upwards
    size: float
    marks: tuple[str, ...] = ()  # the raised marks that were taken out of it

    @property
    def slot(self) -> tuple[int, int]:
        """With the size, or a note's "Ibid." would take the next column's last line with it."""
        return round(self.y), round(self.size)


Page = list[Line]


def without_margins(pages: list[Page]) -> list[Page]:
    """Without page numbers, and without the heights at which the outer lines mostly repeat."""
    body = _body_size(pages)
    edges = [_outer_lines(page, body) for page in pages]
    keys = {
        (number, line): _likenesses(line, number)
        for number, lines in enumerate(edges)
        for line in lines
    }
    counts = Counter(chain.from_iterable(keys.values()))
    repeats = defaultdict(list)
    for number, page in enumerate(pages):
        for line in page:
            is_repeated = any(counts[key] > 1 for key in keys.get((number, line), ()))
            repeats[line.slot].append(is_repeated)
    margins = {slot for slot, found in repeats.items() if 2 * sum(found) > len(found)}
    kept = []
    for page, outer in zip(pages, edges, strict=True):
        heads = {line for line in outer if line.slot in margins or _is_folio(line, page, body)}
        kept.append([line for line in page if line not in heads])
    return kept


def _outer_lines(page: Page, body: float) -> set[Line]:
    """Large type is a chapter's heading, however often it repeats."""
    heights = sorted({round(line.y) for line in page})
    outer = heights[:2] + heights[-2:]
    return {line for line in page if round(line.y) in outer and line.size < 1.25 * body}


def _likenesses(line: Line, page_number: int) -> set[tuple[int, object]]:
    """A running head keeps its words, or begins or ends in a number that keeps step."""
    numbers = re.findall(r"^\d{1,4}\b|\b\d{1,4}$", line.text)
    words = re.sub(r"\d+", "", line.text).strip()
    return {(round(line.y), key) for key in (words, *(int(n) - page_number for n in numbers))}


def _is_folio(line: Line, page: Page, body: float) -> bool:
    """What is known as a margin from one page alone: a number, or a browser's date and address."""
    heights = [other.y for other in page]
    is_printers = line.size < 0.9 * body and re.search(r"\d:\d\d|://.* \d+/\d+$", line.text)
    is_outermost = line.y in (min(heights), max(heights))
    return is_outermost and bool(is_printers or _PAGE_NUMBER.fullmatch(line.text))


def _body_size(pages: list[Page]) -> float:
    """From the upper half of each page, since notes may outweigh the text."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in sorted(page, key=lambda line: -line.y)[: len(page) // 2 + 2]:
            sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def without_notes(pages: list[Page]) -> list[Page]:
    """Notes begin with a mark that the text has raised, in small type or under their heading."""
    body, marks = _body_size(pages), {"*", "†", "‡"}
    kept, runs_on, in_endnotes = [], False, False

    def starts_note(line: Line) -> bool:
        return bool((mark := _NOTE_START.match(line.text)) and mark[0] in marks)

    for page in pages:
        marks.update(mark for line in page for mark in line.marks)
        large = [line for line in page if line.size > 0.93 * body]
        text, in_note, runs_on = [], runs_on, False
        for line, following in zip(page, [*page[1:], None], strict=False):
            # A star after the heading is more likely a bullet.
            is_numbered = following and following.text[:1].isalnum() and starts_note(following)
            if is_numbered and _NOTES_HEADING.fullmatch(line.text):
                in_endnotes = True
            elif line.size > 1.1 * body or _CHAPTER.match(line.text):
                in_endnotes = False
            is_at_foot = line.size <= 0.93 * body and not any(
                other.y < line.y and other.left <= line.right and line.left <= other.right
                for other in large
            )
            in_note = in_note or (is_at_foot and starts_note(line))
            if is_at_foot and in_note:
                runs_on = not line.text.endswith(_SENTENCE_END)
            elif not in_endnotes:
                text.append(line)
        kept.append(text)
    return kept


def prose(pages: list[Page]) -> str:
    """The lines of each paragraph joined, also across pages. Entries of the contents go."""
    lines = [line for page in pages for line in page if not _CONTENTS.search(line.text)]
    if not lines:
        return ""
    steps = [round(above.y - below.y) for above, below in pairwise(lines) if above.y > below.y]
    step, width = mode(steps or [0]), median(line.right - line.left for line in lines)
    parts = [lines[0].text]
    for above, line in pairwise(lines):
        is_set_off = above.y - line.y > 1.2 * step + 1 or abs(above.size - line.size) > 1
        is_indented = 0.8 * line.size < line.left - above.left < 6 * line.size and above.y > line.y
        is_short = above.right - above.left < 0.7 * width
        is_new = is_set_off or is_short or (is_indented and above.text.endswith(_SENTENCE_END))
        parts += ["\n\n" if is_new and not above.text.endswith("-") else "\n", line.text]
    text = re.sub("[ﬀ-ﬆ]", lambda tied: unicodedata.normalize("NFKC", tied[0]), "".join(parts))
    # No space follows a closed dash, or stands between Chinese or Japanese characters.
    text = re.sub(r"(?<=\S—|.[\u3000-\u9fff，])\n(?!\n)", "", _unbroken(text))
    return re.sub(r"(?<!\n)\n(?!\n)", " ", text).replace("\xad", "")


def _unbroken(text: str) -> str:
    """The document's other words tell whether a hyphen at a line's end is the author's.

    They also tell `A man` from `And` after a drop cap, which browsers set alike.
    """
    whole = _BROKEN_WORD.sub(" ", _DROP_CAP.sub(" ", text)).lower()
    words = {*re.findall(r"\w+", whole), *re.findall(r"\b(?=(\w+-\w+))", whole)}
    broken = _BROKEN_WORD.findall(text.lower())
    is_hyphenated = 10 * sum(start + end in words for start, end in broken) > len(broken)

    def joined(found: re.Match[str]) -> str:
        closed, hyphened = found[1] + found[2], f"{found[1]}-{found[2]}"
        is_printers = is_hyphenated and found[2].islower() and hyphened.lower() not in words
        return closed if is_printers or closed.lower() in words or "\xad" in found[0] else hyphened

    def begun(found: re.Match[str]) -> str:
        cap, gap, rest = found.groups()
        is_one, are_two = (cap + rest).lower() in words, rest.lower() in words
        return cap + (gap if is_one == are_two else " " * are_two) + rest

    return _DROP_CAP.sub(begun, _BROKEN_WORD.sub(joined, text))
