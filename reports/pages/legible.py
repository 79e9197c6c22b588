"""Showing users' text so that it neither turns its neighbours around nor loses its emoji."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count
from os.path import commonprefix

LONGEST_LABEL = 36
_FLAG_HALF = "[\U0001f1e6-\U0001f1ff]"
# Accents, variation selectors, the keycap, skin tones, and the tags of a region's flag.
_ADD_ON = "[\u0300-\u036f\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
_GLYPH = re.compile(f"{_FLAG_HALF}{{2}}|.(?:{_ADD_ON}|\u200d\\S?)*", re.DOTALL)
_IN_PIECES = re.compile(f"{_FLAG_HALF} {_FLAG_HALF}| {_ADD_ON}| ?\u200d ?")
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_END_OF_RIGHT_TO_LEFT = re.compile(f"(?<={_RIGHT_TO_LEFT})(?![ .\u200c-]*{_RIGHT_TO_LEFT})")
_APART = r"\s_/\\.,:;#?&=()…-"
_WORD, _GAP = re.compile(f"([^{_APART}]+)"), re.compile(f"[{_APART}]*…[{_APART}]*")
_OVERRIDE = re.compile("[\u202d\u202e]")
_EMBEDDING = re.compile("[\u202a-\u202c\u2066-\u2069]")

Word = tuple[str, int]  # and which use of it in the name: the second 1 tells 1/1 from 1/2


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
    if (n_columns := _n_columns(shown)) <= width:
        return "".join(shown)
    n_kept = width * len(shown) // n_columns - 1
    return "".join([*shown[: (n_kept + 1) // 2], "…", *shown[len(shown) - n_kept // 2 :]])


def labels(names: Iterable[str], width: int = LONGEST_LABEL) -> dict[str, str]:
    """A label for each name, and no two the same. A long one keeps what tells it from the rest."""
    distinct = sorted(set(names))
    n_holders = Counter(word for name in distinct for word in _words(name))
    alike = defaultdict(list)
    for name in distinct:
        alike[label(_without_common_words(name, n_holders, width), width)].append(name)
    shown = {group[0]: short for short, group in alike.items() if len(group) == 1}
    taken = set(shown.values())
    for short, group in alike.items():
        if len(group) == 1:
            continue
        # Their long words differ inside, so show them from a little before they part.
        start = len(commonprefix(group)) - width // 8  # noqa: RUF071 (they are not paths)
        for name in group:
            told = label(f"…{name[start:]}", width) if start > 0 else short
            numbered = (told if number == 1 else f"{told} ({number})" for number in count(1))
            shown[name] = next(one for one in numbered if one not in taken)
            taken.add(shown[name])
    return shown


def _words(name: str) -> list[Word]:
    seen: defaultdict[str, count[int]] = defaultdict(count)
    return [(word, next(seen[word])) for word in _WORD.findall(name)]


def _without_common_words(name: str, n_holders: Counter[Word], width: int) -> str:
    """Those that most names have go first, until it fits. Its rarest words always stay."""
    pieces, counts = _WORD.split(name), [n_holders[word] for word in _words(name)]
    for most in sorted(set(counts), reverse=True)[:-1]:
        if _n_columns(glyphs(name)) <= width:
            break
        pieces[1::2] = (
            word if n < most else "…" for word, n in zip(pieces[1::2], counts, strict=True)
        )
        name = _GAP.sub("…", "".join(pieces))
    return name


def _n_columns(shown: list[str]) -> int:
    return sum(1 + (unicodedata.east_asian_width(one[0]) == "W") for one in shown)
