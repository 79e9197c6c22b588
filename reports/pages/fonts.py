"""Finding installed fonts for the scripts that matplotlib's own font lacks, such as Chinese."""

import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

OWN_FONT = "DejaVu Sans"


def fallbacks(text: str) -> tuple[list[str], set[str]]:
    """The families that the text needs beside matplotlib's own, and the letters that none has."""
    own = font_manager.get_font(font_manager.findfont(OWN_FONT))
    visible = (char for char in set(text) if unicodedata.category(char)[0] not in "CZ")
    lacking = frozenset(char for char in visible if not own.get_char_index(ord(char)))
    return _covering(lacking) if lacking else ([], set())


@cache
def _covering(letters: frozenset[str]) -> tuple[list[str], set[str]]:
    found = []
    # matplotlib's own list is as old as its cache, so it would miss a font installed since.
    for path in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):  # a damaged font, or one of bitmaps
            font = FT2Font(path)
            if has := {char for char in letters if font.get_char_index(ord(char))}:
                found.append((font_manager.ttfFontProperty(font), has))
    # That font has a box for every letter.
    found = [one for one in found if "lastresort" not in one[0].name.lower().replace(" ", "")]
    found.sort(key=lambda one: (one[0].style != "normal", abs(int(one[0].weight) - 400)))
    families, lacking = [], set(letters)
    while found:
        entry, has = max(found, key=lambda one: len(one[1] & lacking))
        if not has & lacking:
            break
        font_manager.fontManager.addfont(entry.fname)
        families.append(entry.name)
        lacking -= has
    return families, lacking
