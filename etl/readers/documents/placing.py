"""The words of a PDF's page in reading order, where the file stores them in another."""

import re
from collections import Counter
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from ...text.normal_forms import composed

# As TeX sets them: signs of their own, placed over a letter.
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", _COMBINING, strict=True))
AFTER_CAP = "\x03"  # between a drop cap and what may be the rest of its word
_YEARS = range(1500, 2100)


class Piece(NamedTuple):
    """A word or a mark, with any space after it."""

    text: str
    x: float
    last_x: float  # where its last character starts
    y: float
    size: float


def in_reading_order(pieces: list[Piece]) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for piece in _with_drop_caps(_unnumbered(_accented(pieces))):
        last = rows[-1][-1] if rows else None
        if last is None or abs(piece.y - last.y) > 0.7 * max(piece.size, last.size):
            rows.append([])
        rows[-1].append(piece)
    return _by_columns(rows)


def _accented(pieces: list[Piece]) -> list[Piece]:
    """The ´ of don´t has a place of its own, and stays."""
    kept: list[Piece] = []
    for piece in pieces:
        if kept and abs(piece.x - kept[-1].last_x) < 0.2 * piece.size:
            before, text = kept[-1], None
            if (accent := ACCENTS.get(before.text.strip())) and piece.text[0].isalpha():
                text = piece.text[0].replace("ı", "i") + accent + piece.text[1:]
            elif (accent := ACCENTS.get(piece.text[0])) and before.text.strip().isalpha():
                piece, text = before, before.text.strip() + accent + piece.text[1:]
            if text and abs(piece.y - kept[-1].y) < piece.size:
                kept[-1] = piece._replace(text=composed(text))
                continue
        kept.append(piece)
    return kept


def _unnumbered(pieces: list[Piece]) -> list[Piece]:
    """Without the lines' numbers, which keep step, one under another, where no word stands."""
    words = [one for one in pieces if not one.text.strip().isdecimal()]
    cover = Counter(x for one in words for x in range(int(one.x), int(one.last_x) + 3)[:200])
    left, most = min(cover, default=0), max(cover.values(), default=0)

    def is_apart(one: Piece) -> bool:
        """A title may cross the space between columns. A list's numbers start where it does."""
        n_over = max(cover[int(one.x)], cover[int(one.last_x)])
        return n_over <= (most // 10 if one.x > left + 100 else 0)

    lines = [list(line) for _, line in groupby(pieces, lambda one: round(one.y / 4))]
    ends = [line[-1] for line in lines] + [line[0] for line in lines if line[0].text[-1] == " "]
    numbers = {one for one in ends if re.fullmatch(r"\d{1,5} ?", one.text) and is_apart(one)}
    in_order = sorted((int(one.text), one.y) for one in numbers)
    pitch = 3 * median([one.size for one in words] or [0])  # stanzas and entries lie further apart
    n_in_step = sum(
        b - a in (1, 2, 5, 10) and 0 < y - below < pitch * (b - a)
        for (a, y), (b, below) in pairwise(in_order)
        if b - a > 1 or a not in _YEARS
    )
    is_numbered = 2 * n_in_step >= len(numbers) - 1 and n_in_step and len(words) > 4 * len(numbers)
    return [one for one in pieces if one not in numbers] if is_numbered else pieces


def _with_drop_caps(pieces: list[Piece]) -> list[Piece]:
    """A large letter begins the first of the lines beside it."""
    usual, pieces = median([one.size for one in pieces] or [0]), list(pieces)
    caps = [one for one in pieces if one.size > 1.8 * usual and re.fullmatch(r"\D ?", one.text)]
    for cap in sorted(caps[:20], key=lambda one: -one.x):  # the letter before its quotation mark
        near = [
            one for one in pieces if one.size < cap.size / 1.5 and 0 < one.x - cap.x < 2 * cap.size
        ]
        beside = [one for one in near if -usual < one.y - cap.y < 0.7 * cap.size]
        first = max(beside, key=lambda one: (round(one.y), -one.x), default=cap)
        is_dropped = first.y > cap.y + usual / 2
        if is_dropped or (cap.text[0].isupper() and first.text[0].islower()):
            # "A man" and "And" may differ in whether the first line starts later than the others.
            start = min(one.x for one in beside) + 0.15 * usual
            is_apart = first.x > start if is_dropped else cap.text.endswith(" ")
            gap = AFTER_CAP * (cap.text[0] in "AI") + " " * (is_apart and cap.text[0] in "AIO")
            joined, x = cap.text[0] + gap + first.text, first.x if is_dropped else cap.x
            pieces[pieces.index(first)] = first._replace(text=joined, x=x)
            pieces.remove(cap)
    return pieces


def _is_prose(pieces: list[Piece]) -> bool:
    return sum(len(one.text) for one in pieces if one.text.strip().isalpha()) > 15


def _by_columns(rows: list[list[Piece]]) -> list[list[Piece]]:
    """Some files store each line across the page. A table's cells are too short to count."""
    starts = Counter(
        round(row[n].x)
        for row in rows
        for n in range(4, len(row) - 3)
        if row[n].x - row[n - 1].last_x > 1.7 * row[n].size
        if _is_prose(row[:n][-6:]) and _is_prose(row[n : n + 6])
    )
    edge = min((x - 1 for x, count in starts.items() if count > 2), default=None)
    if edge is None:
        return rows

    def crosses(row: list[Piece]) -> bool:
        return any(one.x < edge < one.last_x + 1.2 * one.size for one in row)

    ordered = []
    for is_across, group in groupby(rows, crosses):
        run = list(group)
        sides = [
            [[one for one in row if (one.x > edge) == side] for row in run]
            for side in (False, True)
        ]
        is_split = not is_across and sum(all(halves) for halves in zip(*sides, strict=True)) > 2
        left, right = ([row for row in side if row] for side in sides)
        ordered += left + _by_columns(right) if is_split else run
    return ordered
