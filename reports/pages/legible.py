"""Showing users' text so that it neither turns its neighbours around nor loses its emoji."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

LONGEST_LABEL = 36
_FLAG_HALF = "[\U0001f1e6-\U0001f1ff]"
# Accents, variation selectors, the keycap, skin tones, and the tags of a region's flag.
_ADD_ON = "[\u0300-\u036f\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
_GLYPH = re.compile(f"{_FLAG_HALF}{{2}}|.(?:{_ADD_ON}|\u200d\\S?)*", re.DOTALL)
_IN_PIECES = re.compile(f"{_FLAG_HALF} {_FLAG_HALF}| {_ADD_ON}| ?\u200d ?")
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_END_OF_RIGHT_TO_LEFT = re.compile(f"(?<={_RIGHT_TO_LEFT})(?![ .\u200c-]*{_RIGHT_TO_LEFT})")
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")
_OVERRIDE = re.compile("[\u202d\u202e]")
_EMBEDDING = re.compile("[\u202a-\u202c\u2066-\u2069]")


def disarmed(text: str) -> str:
    """Of the same length, without the controls that set the direction of what follows them."""
    return _EMBEDDING.sub("\u2060", _OVERRIDE.sub("\ufffd", text))


def as_prose(message: str) -> str:
    """A right-to-left name in an English sentence would take the next name or number with it."""
    return _END_OF_RIGHT_TO_LEFT.sub("\u200e", message)


def glyphs(text: str) -> list[str]:
    """What a reader takes for its characters. An emoji may be many code points."""
    return _GLYPH.findall(text)


def with_whole_emoji(ngram: str) -> str:
    """The parts of an emoji are tokens, so an n-gram has spaces between them."""
    return _IN_PIECES.sub(lambda found: found[0].replace(" ", ""), ngram)


def label(name: str, width: int = LONGEST_LABEL) -> str:
    """For a plot: without what XML forbids, and cut in the middle, as ids differ at either end."""
    shown = glyphs(
        "".join(
            char if char.isprintable() or unicodedata.category(char) in ("Cf", "Zs") else "\ufffd"
            for char in disarmed(name).replace("\u2060", "")
        )
    )
    n_columns = sum(1 + (unicodedata.east_asian_width(one[0]) == "W") for one in shown)
    if n_columns <= width:
        return "".join(shown)
    n_kept = width * len(shown) // n_columns - 1
    return "".join([*shown[: (n_kept + 1) // 2], "…", *shown[len(shown) - n_kept // 2 :]])


def labels(names: Iterable[str], width: int = LONGEST_LABEL) -> dict[str, str]:
    """A label for each name, and no two the same."""
    alike = defaultdict(list)
    for name in sorted(set(names)):
        alike[label(name, width)].append(name)
    shown = {group[0]: short for short, group in alike.items() if len(group) == 1}
    taken = set(shown.values())
    for short, group in alike.items():
        if len(group) == 1:
            continue
        words = [_WORD_OR_NUMBER.findall(name) for name in group]
        shared, start = set.intersection(*map(set, words)), "".join(glyphs(short)[: width // 3])
        for name, own in zip(group, words, strict=True):
            telling = [word for word in own if word not in shared]
            told = label("…".join([start, *telling, ""]), width) if telling else short
            numbered = (told if number == 1 else f"{told} ({number})" for number in count(1))
            shown[name] = next(one for one in numbered if one not in taken)
            taken.add(shown[name])
    return shown
